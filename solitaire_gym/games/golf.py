"""Golf and its relatives: one foundation, which takes a card one rank above or below its top."""

from solitaire_gym.games.sources import AS_SOLITAIRE, BOTH, in_allgood
from solitaire_gym.rules import (
    ACE,
    ANY_RANK,
    ANY_SUIT,
    Foundation,
    Foundations,
    Game,
    Hidden,
    Peaks,
    Pyramid,
    Stock,
    Tableau,
    up_or_down,
)

_HOLE = Foundation(ANY_RANK, up_or_down(ANY_SUIT), length=52)

GOLF = Game(
    "Golf",
    foundations=Foundations((_HOLE,), prefill=True, wrap=False),
    tableau=Tableau((5,) * 7),
    stock=Stock("foundation"),
    goal="clear tableau",
    options=("dead_king",),
    family="golf",
    source=BOTH,
    differences=in_allgood(dead_king=True),
)

PYRAMID_GOLF = GOLF.variant(
    "PyramidGolf",
    foundations=Foundations((_HOLE,), prefill=True, wrap=True),
    tableau=Tableau((1,) * 28, shape=Pyramid()),
    options=(),
    source=AS_SOLITAIRE,
    notes=("The pyramid is face up, as in Pyramid. PySolFC calls this game Escalator.",),
)

BLACK_HOLE = PYRAMID_GOLF.variant(
    "BlackHole",
    foundations=Foundations((_HOLE.but(start=ACE, suit="S"),), prefill=True, wrap=True),
    tableau=Tableau((3,) * 17),
    stock=None,
    source=AS_SOLITAIRE,
    notes=("The ace of spades starts, as in PySolFC and Solvitaire.",),
)

TRI_PEAKS = PYRAMID_GOLF.variant(
    "TriPeaks",
    tableau=Tableau((1,) * 28, Hidden(showing=0, piles=18), shape=Peaks(count=3, rows=4)),
    aliases=("Three Peaks", "Triple Peaks", "Tri Towers"),
    source="the usual rules",
    notes=("It is an extra: `all` includes it, and means over the 90 games leave it out.",),
    extra=True,
)
