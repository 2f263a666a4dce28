"""Klondike and its relatives: a stepped tableau, built down, and a stock."""

from solitaire_gym.games.sources import (
    ALLGOOD,
    AS_SOLITAIRE,
    BOTH,
    in_allgood,
    in_as_solitaire,
    in_both,
)
from solitaire_gym.rules import (
    ACE,
    ALL_BUT_TOP,
    ALTERNATE_COLORS,
    ANY_SUIT,
    BASE_RANK,
    OTHER_SUIT,
    SAME_COLOR,
    TWO_DECKS,
    UNLIMITED,
    Cells,
    Foundations,
    Game,
    Reserve,
    Stock,
    Tableau,
    down,
    in_suit,
    triangle,
)

_TABLEAU = Tableau(
    triangle(7), hidden=ALL_BUT_TOP, build=down(ALTERNATE_COLORS), groups="run", spaces="kings"
)

KLONDIKE = Game(
    "Klondike",
    foundations=Foundations(in_suit(ACE), worry_back=True),
    tableau=_TABLEAU,
    stock=Stock("waste", draw=3, redeals=UNLIMITED),
    family="klondike",
    source=BOTH,
    differences=in_both(worry_back=False),
)

CLASSIC_KLONDIKE = KLONDIKE.variant(
    "ClassicKlondike",
    stock=Stock("waste", draw=1, redeals=0),
    source=ALLGOOD,
    differences=in_allgood(worry_back=False),
)

DOUBLE_KLONDIKE = KLONDIKE.variant(
    "DoubleKlondike",
    pack=TWO_DECKS,
    foundations=Foundations(in_suit(ACE, copies=2), worry_back=True),
    tableau=_TABLEAU.but(deal=triangle(9)),
    step_limit=2000,
    source=ALLGOOD,
    differences=in_allgood(worry_back=False),
)

THUMB_AND_POUCH = CLASSIC_KLONDIKE.variant(
    "ThumbAndPouch",
    foundations=Foundations(in_suit(ACE)),
    tableau=_TABLEAU.but(build=down(OTHER_SUIT), spaces="any"),
    source=ALLGOOD,
    notes=("Any card fills a space, as in PySolFC.",),
)

WHITEHEAD = CLASSIC_KLONDIKE.variant(
    "Whitehead",
    foundations=Foundations(in_suit(ACE)),
    tableau=_TABLEAU.but(hidden=None, build=down(SAME_COLOR), groups="suit_run", spaces="any"),
    source=BOTH,
)

BLIND_ALLEYS = KLONDIKE.variant(
    "BlindAlleys",
    foundations=Foundations(in_suit(ACE), prefill=True),
    tableau=_TABLEAU.but(deal=(3,) * 6, spaces="any"),
    stock=Stock("waste", draw=1, redeals=1),
    options=("prefill",),
    source=AS_SOLITAIRE,
    notes=("The aces start on the foundations, as in PySolFC.",),
)

EAST_HAVEN = KLONDIKE.variant(
    "EastHaven",
    tableau=_TABLEAU.but(deal=(3,) * 7, spaces="any"),
    stock=Stock("tableau"),
    source=BOTH,
    differences=in_both(worry_back=False) + in_as_solitaire(spaces="kings"),
)

AGNES_SOREL = KLONDIKE.variant(
    "AgnesSorel",
    foundations=Foundations(in_suit(BASE_RANK), base="dealt"),
    tableau=_TABLEAU.but(build=down(SAME_COLOR), wrap=True, spaces="none"),
    stock=Stock("tableau"),
    source=ALLGOOD,
    notes=(
        "The source asks for Klondike's layout, so covered cards are hidden; see `face_down=0`.",
        "The wrap and the rule for spaces follow PySolFC.",
    ),
)

AGNES_BERNAUER = AGNES_SOREL.variant(
    "AgnesBernauer",
    tableau=_TABLEAU.but(wrap=True),
    reserve=Reserve((1,) * 7),
    stock=Stock("reserve"),
    source=ALLGOOD,
    notes=("Covered cards are hidden, as in AgnesSorel.",),
)

AGNES = AGNES_SOREL.variant(
    "Agnes",
    tableau=Tableau(triangle(7), build=down(ANY_SUIT), wrap=True, spaces="any"),
    source=AS_SOLITAIRE,
    notes=("The open layout and the wrap are our choice, after PySolFC's Agnes Sorel.",),
)

KING_ALBERT = Game(
    "KingAlbert",
    foundations=Foundations(in_suit(ACE), worry_back=True),
    tableau=Tableau(triangle(9), build=down(ALTERNATE_COLORS), spaces="any"),
    reserve=Reserve((1,) * 7),
    stall_limit=200,
    family="klondike",
    source=BOTH,
    differences=in_both(worry_back=False),
)

FLOWER_GARDEN = KING_ALBERT.variant(
    "FlowerGarden",
    tableau=Tableau((6,) * 6, build=down(ANY_SUIT), spaces="any"),
    reserve=Reserve((1,) * 16),
    source=AS_SOLITAIRE,
    differences=in_as_solitaire(worry_back=False),
    notes=("Pile sizes and spaces follow PySolFC and Solvitaire.",),
)

MISS_MILLIGAN = Game(
    "MissMilligan",
    pack=TWO_DECKS,
    foundations=Foundations(in_suit(ACE, copies=2)),
    tableau=_TABLEAU.but(deal=(1,) * 8, hidden=None),
    cells=Cells(1, waiving=True),
    stock=Stock("tableau"),
    step_limit=2000,
    family="klondike",
    source=AS_SOLITAIRE,
    notes=("The source counts four foundations; two decks need eight.",),
)
