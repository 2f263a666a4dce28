"""FreeCell and its relatives: everything is face up, and there is no stock."""

from solitaire_gym.games.sources import ALLGOOD, BOTH, in_as_solitaire
from solitaire_gym.rules import (
    ACE,
    ALTERNATE_COLORS,
    ANY_SUIT,
    SAME_SUIT,
    Cells,
    Foundations,
    Game,
    Tableau,
    down,
    in_suit,
    spread,
)

_TABLEAU = Tableau(spread(52, piles=8), build=down(ALTERNATE_COLORS), groups="cells", spaces="any")

FREE_CELL = Game(
    "FreeCell",
    foundations=Foundations(in_suit(ACE)),
    tableau=_TABLEAU,
    cells=Cells(4),
    options=("piles", "cells"),
    microsoft_deals=True,
    family="freecell",
    source=BOTH,
    notes=('Only the empty cells enlarge a group; with `groups="supermove"` spaces do too.',),
)

BAKERS_GAME = FREE_CELL.variant(
    "BakersGame",
    tableau=_TABLEAU.but(build=down(SAME_SUIT)),
    aliases=("Baker's Game",),
    source=BOTH,
    differences=in_as_solitaire(piles=7, groups="single"),
)

_KINGS_IN_SUIT = _TABLEAU.but(build=down(SAME_SUIT), spaces="kings")

EIGHT_OFF = BAKERS_GAME.variant(
    "EightOff",
    tableau=_KINGS_IN_SUIT.but(deal=(6,) * 8),
    cells=Cells(8, dealt=4),
    options=("cells",),
    microsoft_deals=False,
    source=BOTH,
    notes=("Four cells start full, as in PySolFC and Solvitaire.",),
)

SEAHAVEN_TOWERS = EIGHT_OFF.variant(
    "SeahavenTowers",
    tableau=_KINGS_IN_SUIT.but(deal=(5,) * 10),
    cells=Cells(4, dealt=2, centered=True),
    aliases=("Sea Towers",),
    source=BOTH,
)

CANISTER = Game(
    "Canister",
    foundations=Foundations(in_suit(ACE)),
    tableau=_TABLEAU.but(build=down(ANY_SUIT), groups="run"),
    family="freecell",
    source=ALLGOOD,
)
