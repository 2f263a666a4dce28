"""What text and pictures share: reading a player's position, and naming and arranging its piles."""

import math
from collections.abc import Mapping
from typing import Any, Literal

from solitaire_gym.cards import RANKS
from solitaire_gym.mechanics import shape_of
from solitaire_gym.mechanics.overlapping import Overlapping
from solitaire_gym.model.zones import Layout
from solitaire_gym.rules import BASE_RANK, Game, Grid, Row

Position = Mapping[str, Any]
Arrangement = Literal[
    "columns", "fans", "wings", "grid", "overlapping", "cross", "windmill", "clock"
]

HIDDEN = "<??>"
MOST_COLUMNS = 13

_COUNTERS = {
    "score": "Score",
    "base_rank": "Base rank",
    "redeals_left": "Redeals left",
    "mercis_left": "Mercis left",
    "misses_left": "Misses left",
}


def is_face_down(card: str) -> bool:
    return card.startswith("<")


def pile_count(game: Game, zone: str) -> int:
    """The most piles that a zone can have."""
    return len(Layout(game).zones[zone])


def cards_at(position: Position, zone: str, index: int = 0) -> list[str]:
    """A pile's cards from bottom to top; none if the position leaves the pile out."""
    piles = position.get(zone, ())
    if isinstance(piles, str):
        return piles.split()
    return piles[index].split() if index < len(piles) else []


def label(game: Game, zone: str, index: int) -> str:
    """The name by which a player calls a pile."""
    if zone in ("stock", "waste"):
        return zone
    if zone == "cells" and game.has_hand:
        return "hand"
    return f"{zone[0]}{index + 1}"


def first_card(game: Game, position: Position, index: int) -> tuple[str, str]:
    """The rank and suit that begin a foundation; either is empty if it is not fixed."""
    assert game.foundations
    pile = game.foundations.piles[index]
    if isinstance(pile.start, int):
        return RANKS[pile.start - 1], pile.suit or ""
    return (position.get("base_rank") or "") if pile.start == BASE_RANK else "", pile.suit or ""


def counters(position: Position) -> list[str]:
    """What a player knows besides the piles, such as "Score 4"."""
    return [
        f"{name} {position[key]}"
        for key, name in _COUNTERS.items()
        if position.get(key) is not None
    ]


def arrangement(game: Game) -> Arrangement:
    """How the tableau is laid out."""
    tableau = game.tableau
    piles, foundations = pile_count(game, "tableau"), pile_count(game, "foundations")
    if tableau is None:
        return "columns"
    if tableau.shape:
        return "overlapping" if overlapping_spots(game) else "grid"
    if game.has_hand and piles == 13:
        return "clock"
    match game.layout:
        case "cross" if (piles, foundations) == (5, 4):
            return "cross"
        case "windmill" if (piles, foundations, tableau.capacity) == (8, 5, 1):
            return "windmill"
        case "wings" if 2 <= piles <= 12 and foundations <= 8:
            return "wings"
    if tableau.capacity == 1:
        return "grid"
    return "fans" if game.layout == "fans" or piles > MOST_COLUMNS else "columns"


def grid_columns(game: Game) -> int:
    """The piles to a row, where the arrangement is "grid"."""
    assert game.tableau
    piles = pile_count(game, "tableau")
    match game.tableau.shape:
        case Grid(columns):
            return columns
        case Row():
            return min(piles, MOST_COLUMNS)
    return math.ceil(math.sqrt(piles))


def overlapping_spots(game: Game) -> list[tuple[int, int]]:
    """Each pile's row, and its place in half cards; nothing unless the tableau's rows overlap."""
    shape = shape_of(game)
    return shape.spots() if isinstance(shape, Overlapping) else []
