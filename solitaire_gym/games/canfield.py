"""Canfield and its relatives: a small tableau fed from a waste, mostly with a base rank."""

from solitaire_gym.games.sources import ALLGOOD, AS_SOLITAIRE, BOTH, in_allgood
from solitaire_gym.rules import (
    ACE,
    ALL_BUT_TOP,
    ALTERNATE_COLORS,
    ANY_SUIT,
    BASE_RANK,
    SAME_SUIT,
    TWO_DECKS,
    UNLIMITED,
    Foundation,
    Foundations,
    Game,
    Reserve,
    Stock,
    Tableau,
    down,
    in_suit,
    up,
)

_TABLEAU = Tableau(
    (1,) * 4,
    build=down(ALTERNATE_COLORS),
    wrap=True,
    groups="run",
    spaces="any",
    auto_fill="reserve",
)

CANFIELD = Game(
    "Canfield",
    foundations=Foundations(in_suit(BASE_RANK), base="dealt"),
    tableau=_TABLEAU,
    reserve=Reserve((13,), hidden=ALL_BUT_TOP),
    stock=Stock("waste", draw=3, redeals=UNLIMITED),
    family="canfield",
    aliases=("Demon",),
    source=BOTH,
    differences=in_allgood(spaces="waste"),
)

DOUBLE_CANFIELD = CANFIELD.variant(
    "DoubleCanfield",
    pack=TWO_DECKS,
    foundations=Foundations(in_suit(BASE_RANK, copies=2), base="dealt"),
    tableau=_TABLEAU.but(deal=(1,) * 5),
    step_limit=2000,
    source=ALLGOOD,
)

AMERICAN_TOAD = DOUBLE_CANFIELD.variant(
    "AmericanToad",
    tableau=_TABLEAU.but(deal=(1,) * 8, build=down(SAME_SUIT)),
    source=ALLGOOD,
    notes=(
        "This is the source's version. The usual one has an open reserve of 20 and one redeal.",
    ),
)

PANTS = CANFIELD.variant(
    "Pants",
    foundations=Foundations(in_suit(ACE)),
    tableau=_TABLEAU.but(wrap=False, spaces="kings", auto_fill="none"),
    reserve=Reserve((10,), hidden=ALL_BUT_TOP),
    source=ALLGOOD,
    notes=(
        "The source is silent on the stock and on groups: we use what Klondike and Canfield share.",
    ),
)

ELISABETH = DOUBLE_CANFIELD.variant(
    "Elisabeth",
    foundations=Foundations((Foundation(BASE_RANK, up(ALTERNATE_COLORS)),) * 8, base="dealt"),
    tableau=_TABLEAU.but(deal=(1,) * 7, auto_fill="none"),
    reserve=Reserve((11,), to_tableau=False),
    stock=Stock("waste", draw=1, redeals=2),
    source=AS_SOLITAIRE,
    notes=("The source gives no sizes, draw or rule for spaces: we borrow them from Terrace.",),
)

_CROSS = Tableau((1,) * 5, build=down(ANY_SUIT), wrap=True, spaces="any")

FOUR_SEASONS = Game(
    "FourSeasons",
    foundations=Foundations(in_suit(BASE_RANK), base="dealt"),
    tableau=_CROSS,
    stock=Stock("waste", draw=1, redeals=0),
    layout="cross",
    family="canfield",
    source=AS_SOLITAIRE,
    notes=("Cards move one at a time, as in PySolFC.",),
)

CORNERS = FOUR_SEASONS.variant(
    "Corners",
    stock=Stock("waste", draw=1, redeals=0, open=True),
    source=ALLGOOD,
    notes=(
        "The source plays from the top of the stock as well as the waste; we take it at its word.",
    ),
)

CZARINA = FOUR_SEASONS.variant("Czarina", tableau=_CROSS.but(auto_fill="stock"), source=ALLGOOD)

SIMPLICITY = FOUR_SEASONS.variant(
    "Simplicity",
    tableau=_CROSS.but(deal=(1,) * 12, build=down(ALTERNATE_COLORS)),
    layout=None,
    source=ALLGOOD,
    notes=("The twelve piles, single moves and one pass follow PySolFC.",),
)
