"""Plain text boards, as Freecell Solver and its relatives write them, and people type them.

Foundations: H-2 C-0 D-A S-0
Freecells: 4S - QD
Talon: 9C 8H            the next card first
: <5D> 7C 6H            a line for each pile, its covered card first; <5D> is face down
:                       an empty pile
"""

import re
from dataclasses import dataclass, field

from solitaire_agents.files import board_words
from solitaire_agents.files.blank_lines import with_empty_lines
from solitaire_agents.files.board_words import WORD, Line, card, pile
from solitaire_agents.files.rows import is_in_rows, read_rows
from solitaire_gym import Layout, Position
from solitaire_gym.rules import Game, Row

_KEY_OF_HEADING = {
    **dict.fromkeys(("foundations", "foundation", "founds", "decks", "deck"), "foundations"),
    **dict.fromkeys(("freecells", "freecell", "fc", "cells", "hand"), "cells"),
    **dict.fromkeys(("talon", "stock"), "stock"),
    **dict.fromkeys(("reserve", "reserves"), "reserve"),
    **dict.fromkeys(("base", "baserank"), "base_rank"),
    **{key: key for key in ("waste", "discards")},
    **{f"{key}left": f"{key}_left" for key in ("redeals", "mercis", "misses")},
}
_RULED_LINE = re.compile(r"[-=]{3,}|```\w*|(tableau|piles|columns)\s*:", re.IGNORECASE)
_ARROWS = re.compile(r"(?P<waste>[^=]*)==>(?P<stock>[^=]*)<==\s*")
_START, _END = "[startboard]", "[endboard]"
_MOST_LINES = _LONGEST_LINE = 2000


@dataclass
class Board:
    position: Position = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    """Where each pile or zone is written, by its name in error messages."""


def _numbered_lines(text: str) -> list[tuple[int, str]]:
    """Those between `[START BOARD]` and `[END BOARD]`, if it has them."""
    lines = list(enumerate(re.split(r"\r\n|[\r\n]", re.sub(r"(\r\n|[\r\n])\Z", "", text)), 1))
    marks = [(number, "".join(line.lower().split())) for number, line in lines if "[" in line]
    starts = [number for number, mark in marks if mark == _START] or [0]
    if len(starts) > 1:
        raise ValueError(
            f"line {starts[0]} starts one board and line {starts[1]} another; give one board only"
        )
    ends = [number - 1 for number, mark in marks if mark == _END and number > starts[0]]
    lines = lines[starts[0] : min(ends, default=len(lines))]
    if len(lines) > _MOST_LINES:
        raise ValueError(f"a board has at most {_MOST_LINES:,} lines, not {len(lines):,}")
    return lines


def _talon(text: str) -> Position:
    """ShootMe's solver writes the waste, top card first, and then the stock between arrows."""
    if "=" not in text:
        return {"stock": pile(WORD.findall(text)[::-1])}
    if not (parts := _ARROWS.fullmatch(text)):
        raise ValueError("with arrows, a talon is written as: waste ==> stock <==")
    zones = {zone: pile(WORD.findall(cards)[::-1]) for zone, cards in parts.groupdict().items()}
    return {zone: cards for zone, cards in zones.items() if cards or zone == "stock"}


def _entries(game: Game, key: str, text: str) -> Position:
    """What a line with a heading adds to the position."""
    words, groups = WORD.findall(text), [WORD.findall(part) for part in text.split("|")]
    match key:
        case "foundations":
            return board_words.foundations(game, groups)
        case "cells":
            return {key: board_words.cells(game, words)}
        case "reserve":
            return {key: board_words.reserve(game, groups)}
        case "stock":
            return _talon(text)
        case "waste" | "discards":
            return {key: pile(words)}
    value = " ".join(words)
    return {key: int(value) if key != "base_rank" and re.fullmatch(r"-?\d{1,9}", value) else value}


def _read_heading(board: Board, game: Game, number: int, heading: str, text: str) -> None:
    key = _KEY_OF_HEADING.get(heading.replace("_", ""))
    if key is None:
        raise ValueError(
            f"{heading[:20]!r} is not a heading: write Foundations, Freecells, Reserve, Talon, "
            "Waste, Discards, Base rank or Redeals left"
        )
    for name, value in _entries(game, key, text).items():
        if name in ("stock", "waste") and value and not Layout(game).zones[name]:
            raise ValueError(f"{game.name} has no {name}; is this a board of another game?")
        if name in board.lines and (name == key or board.position[name] != value):
            raise ValueError(
                f"line {board.lines[name]} already gave the {name}; give one board only"
            )
        board.position[name], board.lines[name] = value, number


def _tableau_lines(board: Board, game: Game, text: str) -> list[Line]:
    """Read the lines with headings, and return the others, with the blank ones next to them."""
    lines: list[Line] = []
    begun = interrupted = False
    for number, written in _numbered_lines(text):
        line = written.partition("#")[0]
        heading, colon, cards = line.rpartition(":")
        try:
            if len(line.rstrip()) > _LONGEST_LINE:
                raise ValueError(f"it is over the limit of {_LONGEST_LINE:,} characters")
            if not WORD.search(written):
                lines += [] if interrupted else [Line(number, blank=True)]
            elif not WORD.search(line) or _RULED_LINE.fullmatch(line.strip()):
                continue
            elif heading.strip():
                _read_heading(board, game, number, "".join(heading.lower().split()), cards)
                lines, interrupted = lines if begun else [], begun
            else:
                lines.append(Line(number, (" " * len(heading + colon) + cards).expandtabs()))
                pile(lines[-1].words)  # A word that is no card is named with its line.
                begun, interrupted = True, False
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
    return lines


def _require_piles_not_rows(layout: Layout, written: list[Line]) -> None:
    deal = layout.tableau.deal
    rows = [sum(size > depth for size in deal) for depth in range(max(deal, default=0))]
    if len(written) != len(deal) and rows and [len(line.words) for line in written] == rows:
        raise ValueError(
            f"line {written[0].number} could be a pile, or the deal's first row, with a card of "
            "each pile. Write each pile on a line of its own, and an empty pile as ':'"
        )


def _tableau(game: Game, lines: list[Line]) -> list[tuple[int, str]]:
    """The line and the cards of each pile."""
    layout, written = Layout(game), [line for line in lines if not line.blank]
    count, places = len(layout.zones["tableau"]), layout.capacity == 1
    each_card = [(line.number, card(word)) for line in written for word in line.words]
    if layout.tableau.shape == Row():
        return [place for place in each_card if place[1]]
    if layout.tableau.shape and is_in_rows(game, lines):
        return read_rows(game, lines)
    if places and any(len(line.words) > 1 for line in written):
        piles = each_card
    else:
        _require_piles_not_rows(layout, written)
        # Where any missing card may lie under the foundation's top, a lost line would not show.
        may_add = 1 if len(layout.foundations) == 1 else count
        lines = with_empty_lines(lines, count, "pile", may_add)
        piles = [(line.number, pile(line.words)) for line in lines]
    if len(piles) != count:
        raise ValueError(
            f"the board has {len(piles)} piles, and {game.name} has {count}. Write each pile on a "
            "line of its own, from its covered card to its free one, and an empty pile as ':'"
        )
    return piles


def read_board(text: str, game: Game) -> Board:
    """The position that a board describes. Whether it is possible is left to the environment."""
    board = Board()
    piles = _tableau(game, _tableau_lines(board, game, text))
    board.position["tableau"] = board_words.without_aces(game, [cards for _, cards in piles])
    board.lines |= {f"tableau[{place}]": number for place, (number, _) in enumerate(piles)}
    board_words.add_starters(game, board.position)
    return board
