"""The table as plain ASCII text.

Cards are written as in positions (`TH`, or `<TH>` if face down but known). A hidden card is `##`
and an empty place `--`.
"""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from solitaire_gym.rendering.naming import (
    HIDDEN,
    Position,
    arrangement,
    cards_at,
    counters,
    grid_columns,
    is_face_down,
    label,
    overlapping_spots,
    pile_count,
)
from solitaire_gym.rules import Game, Row

WIDTH = 79
_BACK = "##"
_EMPTY = "--"
_PITCH = 6
_INDENT = 12


def render_text(game: Game, position: Position) -> str:
    """The player's position for a terminal of 80 columns. It ends with a newline."""
    sections = [
        textwrap.wrap("   ".join([game.name, *counters(position)]), WIDTH),
        [
            *_stock(game, position),
            *_waste(game, position),
            *_foundations(game, position),
            *_listed(game, position, "cells"),
            *_listed(game, position, "reserve"),
        ],
        _tableau(game, position),
    ]
    return "\n\n".join("\n".join(map(str.rstrip, lines)) for lines in sections if lines) + "\n"


def _shown(cards: Iterable[str]) -> list[str]:
    return [_BACK if card == HIDDEN else card for card in cards]


def _written(cards: Iterable[str]) -> str:
    return " ".join(_shown(cards)) or _EMPTY


def _headed(heading: str, text: str) -> list[str]:
    return textwrap.wrap(
        text, WIDTH, initial_indent=heading.ljust(_INDENT), subsequent_indent=" " * _INDENT
    )


def _side_by_side(entries: Sequence[str], width: int = WIDTH) -> list[str]:
    """Entries in aligned columns, as many to a line as fit."""
    pitch = max(map(len, entries)) + 3
    across = max(1, (width + 3) // pitch)
    return [
        line
        for start in range(0, len(entries), across)
        for line in textwrap.wrap(
            "".join(entry.ljust(pitch) for entry in entries[start : start + across]),
            width,
            subsequent_indent="    ",
        )
    ]


def _under(heading: str, entries: Sequence[str]) -> list[str]:
    lines = _side_by_side(entries, WIDTH - _INDENT) if entries else []
    return [("" if row else heading).ljust(_INDENT) + line for row, line in enumerate(lines)]


def _stock(game: Game, position: Position) -> list[str]:
    if game.stock is None:
        return []
    cards = cards_at(position, "stock")
    heading = f"stock ({len(cards)})"
    if all(card == HIDDEN for card in cards[:-1]):
        return _headed(heading, _written(cards[-1:]))
    return _headed(heading, f"next first: {_written(reversed(cards))}")


def _waste(game: Game, position: Position) -> list[str]:
    if not game.has_waste:
        return []
    cards = cards_at(position, "waste")
    covered = f"   under it: {_written(reversed(cards[:-1]))}" if len(cards) > 1 else ""
    return _headed(f"waste ({len(cards)})", _written(cards[-1:]) + covered)


def _foundations(game: Game, position: Position) -> list[str]:
    if game.foundations is None:
        return []
    # Only where the next card depends on covered ones does more than the top matter.
    shown = slice(None) if game.foundations.echo else slice(-1, None)
    return _listed(game, position, "foundations", shown)


def _entries(game: Game, position: Position, zone: str, shown: slice = slice(None)) -> list[str]:
    names = [label(game, zone, index) for index in range(pile_count(game, zone))]
    return [
        f"{name.ljust(len(names[-1]))} {_written(cards_at(position, zone, index)[shown])}"
        for index, name in enumerate(names)
    ]


def _listed(game: Game, position: Position, zone: str, shown: slice = slice(None)) -> list[str]:
    if zone == "cells" and label(game, zone, 0) == "hand":
        return _headed("hand", _written(cards_at(position, zone)))
    return _under(zone, _entries(game, position, zone, shown))


def _tableau(game: Game, position: Position) -> list[str]:
    if game.tableau is None:
        return []
    count = len(position["tableau"]) if game.tableau.shape == Row() else len(game.tableau.deal)
    piles = range(count)
    match arrangement(game):
        case "overlapping":
            return _overlapping(game, position)
        case "grid":
            across = grid_columns(game)
            rows = [piles[start : start + across] for start in piles[::across]]
            return [line for row in rows for line in ["", *_columns(game, position, row)]][1:]
        case "fans" | "wings" | "clock":
            return _side_by_side(_entries(game, position, "tableau"))
    return _columns(game, position, piles)


def _overlapping(game: Game, position: Position) -> list[str]:
    """Two lines for each row: the names of its piles, and their cards."""
    spots = overlapping_spots(game)
    lines = [""] * (2 * spots[-1][0] + 2)
    for index, (row, x) in enumerate(spots):
        for card in _shown(cards_at(position, "tableau", index)):
            for line, text in enumerate((label(game, "tableau", index), card), 2 * row):
                lines[line] = lines[line].ljust(_PITCH * x // 2 + 1) + text
    return lines


def _columns(game: Game, position: Position, piles: range) -> list[str]:
    """Piles running down the page under their names, as a player would lay them out."""
    columns = [
        [label(game, "tableau", index), *(_shown(cards_at(position, "tableau", index)) or [_EMPTY])]
        for index in piles
    ]
    return [
        "".join((cell if is_face_down(cell) else f" {cell}").ljust(_PITCH) for cell in row)
        for row in zip_longest(*columns, fillvalue="")
    ]
