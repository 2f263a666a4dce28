"""Beleaguered Castle and its relatives: everything is face up, and cards move one at a time."""

from solitaire_gym.games.sources import ALLGOOD, AS_SOLITAIRE, BOTH, in_allgood
from solitaire_gym.rules import (
    ACE,
    ANY_SUIT,
    BASE_RANK,
    KING,
    SAME_SUIT,
    Cells,
    Foundation,
    Foundations,
    Game,
    Reserve,
    Tableau,
    down,
    in_suit,
    spread,
    up,
    up_or_down,
)

_TABLEAU = Tableau((6,) * 8, build=down(ANY_SUIT), spaces="any")

BELEAGUERED_CASTLE = Game(
    "BeleagueredCastle",
    foundations=Foundations(in_suit(ACE), prefill=True),
    tableau=_TABLEAU,
    stall_limit=200,
    layout="wings",
    family="castle",
    aliases=("Beleagured Castle", "Belegured Castle"),
    source=BOTH,
)

STREETS_AND_ALLEYS = BELEAGUERED_CASTLE.variant(
    "StreetsAndAlleys",
    foundations=Foundations(in_suit(ACE)),
    tableau=_TABLEAU.but(deal=spread(52, piles=8)),
    source=ALLGOOD,
)

_FORTRESS = Tableau(spread(52, piles=10), build=up_or_down(SAME_SUIT), spaces="any")

FORTRESS = STREETS_AND_ALLEYS.variant("Fortress", tableau=_FORTRESS, source=ALLGOOD)

CHESSBOARD = FORTRESS.variant(
    "Chessboard",
    foundations=Foundations(in_suit(BASE_RANK), base="chosen"),
    tableau=_FORTRESS.but(wrap=True),
    options=("king_meets_ace",),
    source=ALLGOOD,
    differences=in_allgood(king_meets_ace=False),
    notes=("The tableau wraps even before the base rank is chosen, as in PySolFC.",),
)

BAKERS_DOZEN = STREETS_AND_ALLEYS.variant(
    "BakersDozen",
    tableau=_TABLEAU.but(deal=(4,) * 13, spaces="none", adjust="kings sink"),
    layout=None,
    aliases=("Baker's Dozen",),
    source=BOTH,
)

SPANISH_PATIENCE = STREETS_AND_ALLEYS.variant(
    "SpanishPatience", tableau=_TABLEAU.but(deal=(4,) * 13), layout=None, source=ALLGOOD
)

BISLEY = FORTRESS.variant(
    "Bisley",
    foundations=Foundations(in_suit(ACE) + in_suit(KING, by=-1), prefill=True, starters=4),
    tableau=_FORTRESS.but(deal=(4,) * 12, spaces="none"),
    layout=None,
    source=ALLGOOD,
)

GRANDFATHERS_CLOCK = BELEAGUERED_CASTLE.variant(
    "GrandfathersClock",
    foundations=Foundations(
        tuple(
            Foundation(start, up(SAME_SUIT), suit, length=5 if hour <= 4 else 4)
            for hour, (start, suit) in enumerate(
                zip((10, 11, 12, 13, 2, 3, 4, 5, 6, 7, 8, 9), "SHCD" * 3, strict=True), start=1
            )
        ),
        prefill=True,
    ),
    tableau=_TABLEAU.but(deal=(5,) * 8, wrap=True),
    layout="clock",
    aliases=("Grandfather's Clock",),
    source=ALLGOOD,
    notes=("Each foundation ends on the rank of its hour. The starting cards follow PySolFC.",),
)

NAPOLEON = FORTRESS.variant(
    "Napoleon",
    foundations=Foundations(
        tuple(Foundation(BASE_RANK, up_or_down(SAME_SUIT), suit) for suit in "CDHS"),
        base="random",
        prefill=True,
        one_direction=True,
    ),
    tableau=_FORTRESS.but(deal=(5,) * 8, wrap=True),
    reserve=Reserve((4, 4)),
    cells=Cells(2, locked_by_reserve=True),
    source=AS_SOLITAIRE,
    notes=("The source omits the deal, and whether the direction is shared: we follow PySolFC.",),
)
