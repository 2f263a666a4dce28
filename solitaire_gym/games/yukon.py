"""Yukon and its relatives: any face-up card moves, with all that lies on it."""

from solitaire_gym.games.sources import ALLGOOD, BOTH
from solitaire_gym.rules import (
    ACE,
    ALTERNATE_COLORS,
    SAME_SUIT,
    Foundations,
    Game,
    Hidden,
    Tableau,
    down,
    in_suit,
    up_or_down,
)

_TABLEAU = Tableau(
    (1, 6, 7, 8, 9, 10, 11),
    hidden=Hidden(showing=5),
    build=down(ALTERNATE_COLORS),
    groups="any",
    spaces="kings",
)

YUKON = Game(
    "Yukon", foundations=Foundations(in_suit(ACE)), tableau=_TABLEAU, family="yukon", source=BOTH
)

RUSSIAN_SOLITAIRE = YUKON.variant(
    "RussianSolitaire",
    tableau=_TABLEAU.but(build=down(SAME_SUIT)),
    aliases=("Russian", "Russians"),
    source=BOTH,
)

ALASKA = YUKON.variant("Alaska", tableau=_TABLEAU.but(build=up_or_down(SAME_SUIT)), source=ALLGOOD)
