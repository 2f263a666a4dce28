"""Spider and its relatives: cards leave play only as whole runs of a suit."""

from solitaire_gym.games.sources import ALLGOOD, BOTH, in_allgood, in_as_solitaire, in_both
from solitaire_gym.rules import (
    ALL_BUT_TOP,
    ANY_SUIT,
    SAME_SUIT,
    TWO_DECKS,
    FinishedRuns,
    Game,
    Hidden,
    Pack,
    Stock,
    Tableau,
    down,
    spread,
    triangle,
)

_TABLEAU = Tableau(
    spread(54, piles=10), hidden=ALL_BUT_TOP, build=down(ANY_SUIT), groups="suit_run", spaces="any"
)

SPIDER = Game(
    "Spider",
    pack=TWO_DECKS,
    tableau=_TABLEAU,
    stock=Stock("tableau", strict=True),
    mechanic=FinishedRuns(),
    options=("suits", "strict_deal"),
    stall_limit=200,
    step_limit=2000,
    family="spider",
    source=BOTH,
    notes=(
        "A space blocks the deal, as in common play.",
        "With fewer cards than piles the deal is allowed, or a removed run could lock the stock.",
    ),
)

SPIDERETTE = SPIDER.variant(
    "Spiderette",
    pack=Pack(),
    tableau=_TABLEAU.but(deal=triangle(7)),
    options=("strict_deal",),
    step_limit=1000,
    source=BOTH,
    differences=in_both(strict_deal=False),
)

WILL_O_THE_WISP = SPIDERETTE.variant(
    "WillOTheWisp",
    tableau=_TABLEAU.but(deal=(4,) * 7),
    options=("strict_deal", "depth"),
    source=ALLGOOD,
    differences=in_allgood(strict_deal=False, groups="run"),
    notes=("The source deals piles of four; the usual game is `depth=3`.",),
)

SIMPLE_SIMON = SPIDERETTE.variant(
    "SimpleSimon",
    tableau=_TABLEAU.but(deal=(8, 8, 8, 7, 6, 5, 4, 3, 2, 1), hidden=None),
    stock=None,
    options=(),
    source=ALLGOOD,
    notes=("The layout follows PySolFC.",),
)

SCORPION = Game(
    "Scorpion",
    tableau=Tableau(
        (7,) * 7,
        hidden=Hidden(most=3, piles=4),
        build=down(SAME_SUIT),
        groups="any",
        spaces="kings",
    ),
    stock=Stock("tableau"),
    mechanic=FinishedRuns(),
    options=("remove_runs",),
    family="spider",
    source=BOTH,
    differences=in_allgood(face_down=4) + in_as_solitaire(remove_runs=False),
)
