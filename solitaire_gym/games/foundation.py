"""Games in which nothing is built on the tableau: every decision serves the foundations."""

from solitaire_gym.games.sources import ALLGOOD, AS_SOLITAIRE, BOTH, in_allgood
from solitaire_gym.rules import (
    ACE,
    ALL_BUT_TOP,
    ANY_CARD,
    ANY_SUIT,
    BASE_RANK,
    KING,
    SAME_SUIT,
    TWO_DECKS,
    UNLIMITED,
    Foundation,
    Foundations,
    Game,
    Redeal,
    Reserve,
    Stock,
    Tableau,
    down,
    in_suit,
    up,
)

_ACE_UP = Foundations((Foundation(ACE, up(ANY_SUIT)),) * 4)
_HEAPS = Tableau((0,) * 4, build=ANY_CARD, spaces="any")

SIR_TOMMY = Game(
    "SirTommy",
    foundations=_ACE_UP,
    tableau=_HEAPS,
    stock=Stock("by hand", open=True),
    options=("prefill",),
    family="foundation",
    source=BOTH,
    differences=in_allgood(prefill=True),
)

CALCULATION = SIR_TOMMY.variant(
    "Calculation",
    foundations=Foundations(
        tuple(Foundation(step, up(ANY_SUIT, by=step)) for step in (1, 2, 3, 4)),
        prefill=True,
        choice=True,
    ),
    options=(),
    source=BOTH,
)

STRATEGY = SIR_TOMMY.variant(
    "Strategy",
    foundations=Foundations(in_suit(ACE), prefill=True, after_stock=True),
    tableau=_HEAPS.but(deal=(0,) * 8),
    options=(),
    source=AS_SOLITAIRE,
    notes=("The source sends each ace up as it appears; laying them out leaves the same choices.",),
)

AULD_LANG_SYNE = Game(
    "AuldLangSyne",
    foundations=_ACE_UP.but(prefill=True),
    tableau=Tableau((1,) * 4),
    stock=Stock("tableau"),
    family="foundation",
    source=ALLGOOD,
)

ACQUAINTANCE = AULD_LANG_SYNE.variant(
    "Acquaintance",
    redeal=Redeal("shuffle into stock", times=2),
    source=ALLGOOD,
    notes=("The source shuffles between passes, which PySolFC calls Scuffle.",),
)

CARPET = Game(
    "Carpet",
    foundations=Foundations(in_suit(ACE), prefill=True),
    tableau=Tableau((1,) * 20, capacity=1, spaces="any", auto_fill="waste"),
    stock=Stock("waste", draw=1, redeals=0),
    options=("prefill",),
    family="foundation",
    source=BOTH,
    notes=('Gaps fill by themselves, as in Allgood. With `auto_fill="none"` they are cells.',),
)

OSMOSIS = Game(
    "Osmosis",
    foundations=Foundations(
        (Foundation(BASE_RANK, ANY_CARD.but(suits=SAME_SUIT)),) * 4,
        base="dealt",
        in_order=True,
        echo=True,
    ),
    reserve=Reserve((4,) * 4, hidden=ALL_BUT_TOP),
    stock=Stock("waste", draw=1, redeals=UNLIMITED),
    family="foundation",
    source=ALLGOOD,
)

PEEK = OSMOSIS.variant("Peek", reserve=Reserve((4,) * 4), source=ALLGOOD)

PRECEDENCE = Game(
    "Precedence",
    pack=TWO_DECKS,
    foundations=Foundations(
        tuple(Foundation(start, down(ANY_SUIT)) for start in range(KING, 5, -1)),
        prefill=True,
        starters=1,
        in_order=True,
        choice=True,
    ),
    stock=Stock("waste", draw=1, redeals=2),
    options=("prefill",),
    family="foundation",
    source=AS_SOLITAIRE,
    notes=("The first king is laid out, as in PySolFC.",),
)

WINDMILL = Game(
    "Windmill",
    pack=TWO_DECKS,
    foundations=Foundations(
        (Foundation(ACE, up(ANY_SUIT), length=52), *(Foundation(KING, down(ANY_SUIT)),) * 4),
        prefill=True,
        starters=1,
        choice=True,
    ),
    tableau=Tableau((1,) * 8, capacity=1, spaces="waste"),
    stock=Stock("waste", draw=1, redeals=0),
    layout="windmill",
    family="foundation",
    source=AS_SOLITAIRE,
    notes=(
        "The first ace and the dealt sails follow PySolFC.",
        "The source has no move from a corner to the centre; `worry_back=True` allows it.",
    ),
)
