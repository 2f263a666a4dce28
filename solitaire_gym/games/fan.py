"""Fan and its relatives: many short piles, all face up."""

from solitaire_gym.games.sources import ALLGOOD, AS_SOLITAIRE, BOTH
from solitaire_gym.rules import (
    ACE,
    ALTERNATE_COLORS,
    ANY_SUIT,
    SAME_SUIT,
    UNLIMITED,
    Foundation,
    Foundations,
    Game,
    Redeal,
    Tableau,
    down,
    in_suit,
    up,
    up_or_down,
)

_FANS = Tableau((3,) * 17 + (1,), build=down(SAME_SUIT), spaces="none")

FAN = Game(
    "Fan",
    foundations=Foundations(in_suit(ACE)),
    tableau=_FANS.but(spaces="kings"),
    layout="fans",
    family="fan",
    source=BOTH,
)

LA_BELLE_LUCIE = FAN.variant(
    "LaBelleLucie",
    tableau=_FANS,
    redeal=Redeal("shuffle", times=2),
    aliases=("La Bella Lucie",),
    source=ALLGOOD,
)

TREFOIL = LA_BELLE_LUCIE.variant(
    "Trefoil",
    foundations=Foundations(in_suit(ACE), prefill=True),
    tableau=_FANS.but(deal=(3,) * 16),
    source=ALLGOOD,
)

THREE_SHUFFLES_AND_A_DRAW = LA_BELLE_LUCIE.variant(
    "ThreeShufflesAndADraw",
    mercis=1,
    aliases=("3 Shuffles and a Draw",),
    source=ALLGOOD,
    notes=("The draw is a whole move, at any time, and the lifted card need not be playable.",),
)

SCOTCH_PATIENCE = FAN.variant(
    "ScotchPatience",
    foundations=Foundations((Foundation(ACE, up(ALTERNATE_COLORS)),) * 4),
    tableau=_FANS.but(build=down(ANY_SUIT)),
    source=ALLGOOD,
    notes=("The layout follows PySolFC.",),
)

SHAMROCKS = FAN.variant(
    "Shamrocks",
    tableau=_FANS.but(build=up_or_down(ANY_SUIT), capacity=3),
    stall_limit=200,
    source=AS_SOLITAIRE,
    notes=("The source counts 17 fans, which would not hold the pack; there are 18.",),
)

CRUEL = FAN.variant(
    "Cruel",
    foundations=Foundations(in_suit(ACE), prefill=True),
    tableau=_FANS.but(deal=(4,) * 12),
    redeal=Redeal("regroup", times=UNLIMITED),
    stall_limit=200,
    source=AS_SOLITAIRE,
    notes=("The deal, the spaces and the order of the redeal follow PySolFC.",),
)
