"""Forty Thieves and its relatives: two decks, and one pass through the stock."""

from solitaire_gym.games.sources import ALLGOOD, AS_SOLITAIRE, BOTH, in_as_solitaire
from solitaire_gym.rules import (
    ACE,
    ALTERNATE_COLORS,
    ANY_SUIT,
    SAME_SUIT,
    TWO_DECKS,
    Foundations,
    Game,
    Hidden,
    Stock,
    Tableau,
    down,
    in_suit,
)

_FOUNDATIONS = Foundations(in_suit(ACE, copies=2))
_TABLEAU = Tableau((4,) * 10, build=down(SAME_SUIT), spaces="any")

FORTY_THIEVES = Game(
    "FortyThieves",
    pack=TWO_DECKS,
    foundations=_FOUNDATIONS,
    tableau=_TABLEAU,
    stock=Stock("waste", draw=1, redeals=0),
    stall_limit=200,
    step_limit=2000,
    family="forty_thieves",
    aliases=("Big Forty", "Napolean at St. Helena", "Napoleon at St. Helena", "Le Cadran"),
    source=BOTH,
)

MARIA_LUISA = FORTY_THIEVES.variant(
    "MariaLuisa", tableau=_TABLEAU.but(deal=(4,) * 9, build=down(ALTERNATE_COLORS)), source=ALLGOOD
)

BUSY_ACES = FORTY_THIEVES.variant("BusyAces", tableau=_TABLEAU.but(deal=(1,) * 12), source=BOTH)

CONGRESS = FORTY_THIEVES.variant(
    "Congress",
    foundations=_FOUNDATIONS.but(prefill=True),
    tableau=_TABLEAU.but(deal=(1,) * 8, build=down(ANY_SUIT), auto_fill="waste"),
    options=("prefill",),
    source=ALLGOOD,
    notes=("PySolFC swaps the names Congress and Parliament; we keep the source's.",),
)

PARLIAMENT = CONGRESS.variant("Parliament", foundations=_FOUNDATIONS, source=ALLGOOD)

DIPLOMAT = FORTY_THIEVES.variant(
    "Diplomat",
    tableau=_TABLEAU.but(deal=(4,) * 8, build=down(ANY_SUIT)),
    options=("waste_to_tableau",),
    source=AS_SOLITAIRE,
    differences=in_as_solitaire(waste_to_tableau=False),
)

ALTERNATION = FORTY_THIEVES.variant(
    "Alternation",
    tableau=_TABLEAU.but(
        deal=(7,) * 8, hidden=Hidden(alternate=True), build=down(ALTERNATE_COLORS), groups="run"
    ),
    options=("piles",),
    source=AS_SOLITAIRE,
    notes=("The source has eight piles; the usual game is `piles=7`.",),
)

MOUNT_OLYMPUS = FORTY_THIEVES.variant(
    "MountOlympus",
    foundations=Foundations(
        in_suit(ACE, copies=2, by=2, length=7) + in_suit(2, copies=2, by=2, length=6), prefill=True
    ),
    tableau=Tableau(
        (1,) * 9, build=down(SAME_SUIT, by=2), groups="run", spaces="any", auto_fill="stock"
    ),
    stock=Stock("tableau"),
    aliases=("Mt. Olympus",),
    source=ALLGOOD,
    notes=("Runs move together, as in PySolFC.",),
)
