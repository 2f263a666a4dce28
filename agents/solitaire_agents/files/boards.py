"""The plain text boards of Freecell Solver and PySolFC.

Foundations: H-2 C-0 D-A S-0
Freecells: 4S - QD
Talon: 9C 8H            the next card first
: <5D> 7C 6H            a line for each pile, its covered card first; <5D> is face down
:                       an empty pile
"""

import re
from dataclasses import dataclass, field

from solitaire_gym import Layout, Position
from solitaire_gym.cards import SUITS, card_text, face, parse_card, parse_rank, rank_of, suit_of
from solitaire_gym.rules import ACE, SAME_SUIT, FinishedRuns, Game, Row, up

_ZONE_OF_HEADING = {
    **dict.fromkeys(("foundations", "foundation", "founds", "decks", "deck"), "foundations"),
    **dict.fromkeys(("freecells", "freecell", "fc", "cells"), "cells"),
    **dict.fromkeys(("talon", "stock"), "stock"),
    "waste": "waste",
}
_WORD = re.compile(r"<[^<>]*>|[^\s,;]+")
_RULED_LINE = re.compile(r"[-=]{3,}")
_NOTHING = ("-", "--", "*")


@dataclass
class Board:
    position: Position = field(default_factory=lambda: {"tableau": []})
    lines: dict[str, int] = field(default_factory=dict)
    """Where each pile or zone is written, by its name in error messages."""


def _card(word: str) -> int:
    # Freecell Solver lets 1 stand for the ace.
    return parse_card(re.sub(r"^1(?!\d)", "A", word))


def _pile(words: list[str]) -> str:
    return " ".join(
        f"<{card_text(_card(word[1:-1]))}>"
        if word[0] + word[-1] == "<>"
        else card_text(_card(word))
        for word in words
        if word not in _NOTHING
    )


def _foundation_top(word: str) -> tuple[str, int]:
    """The suit and the highest rank, from `H-5`, `H-0` or `5H`."""
    suit, dash, rank = word.partition("-")
    if not dash:
        return suit_of(_card(word)), rank_of(_card(word))
    try:
        height = int(rank) if rank in ("0", "1") else parse_rank(rank)
        return suit_of(parse_card(f"A{suit}")), height
    except ValueError:
        raise ValueError(f"{word[:20]!r} is not a foundation: write H-5, or H-0 if empty") from None


def _foundations(game: Game, words: list[str]) -> list[str]:
    piles = game.foundations.piles if game.foundations else ()
    if len(piles) == 1:
        return [_pile(words)]
    tops = [_foundation_top(word) for word in words if word not in _NOTHING]
    if isinstance(game.mechanic, FinishedRuns) and not piles:
        return []  # Finished runs have left play, and are known by their absence.
    if {(pile.start, pile.build) for pile in piles} != {(ACE, up(SAME_SUIT))}:
        raise ValueError(f"a board cannot describe {game.name}'s foundations; use a position file")
    runs = []
    for suit in SUITS:
        heights = [height for top, height in tops if top == suit]
        if len(heights) > len(piles) // len(SUITS):
            raise ValueError(f"there are too many foundations of suit {suit}")
        heights += [0] * (len(piles) // len(SUITS) - len(heights))
        runs += [" ".join(card_text(face(r + 1, suit)) for r in range(top)) for top in heights]
    return runs


def _cells(game: Game, words: list[str]) -> list[str]:
    count = game.cells.count if game.cells else 0
    cells = [_pile([word]) for word in words]
    if len(cells) > count:
        cells = [cell for cell in cells if cell]
    if len(cells) > count:
        raise ValueError(f"{len(cells)} cards are in cells, and {game.name} has {count} cells")
    return cells + [""] * (count - len(cells))


def _read_line(board: Board, game: Game, number: int, line: str) -> None:
    heading, _, cards = line.rpartition(":")
    words = _WORD.findall(cards)
    heading = "".join(heading.lower().split())
    if not heading:
        board.lines[f"tableau[{len(board.position['tableau'])}]"] = number
        board.position["tableau"].append(_pile(words))
        return
    zone = _ZONE_OF_HEADING.get(heading)
    if zone is None:
        raise ValueError(
            f"{heading[:20]!r} is not a heading: write Foundations, Freecells, Talon or Waste"
        )
    if zone in board.lines:
        raise ValueError(f"line {board.lines[zone]} already gave the {zone}; give one board only")
    board.lines[zone] = number
    if zone in ("foundations", "cells"):
        board.position[zone] = (_cells if zone == "cells" else _foundations)(game, words)
    elif _pile(words) and not Layout(game).zones[zone]:
        raise ValueError(f"{game.name} has no {zone}; is this a board of another game?")
    else:
        board.position[zone] = _pile(words[::-1] if zone == "stock" else words)


def read_board(text: str, game: Game) -> Board:
    """The position that a board describes. Whether it is possible is left to the environment."""
    board = Board()
    for number, written in enumerate(re.split(r"\r\n|[\r\n]", text), 1):
        line = written.partition("#")[0].strip()
        if _WORD.search(line) and not _RULED_LINE.fullmatch(line):
            try:
                _read_line(board, game, number, line)
            except ValueError as error:
                raise ValueError(f"line {number}: {error}") from None
    layout = Layout(game)
    found, needed = len(board.position["tableau"]), len(layout.zones["tableau"])
    if found != needed and layout.tableau.shape != Row():
        raise ValueError(
            f"the board has {found} piles, and {game.name} has {needed}. Write each pile on a line "
            "of its own, from its covered card to its free one, and an empty pile as ':'"
        )
    return board
