"""Games in which cards are discarded, in pairs or alone."""

from solitaire_gym.games.sources import ALLGOOD, AS_SOLITAIRE, BOTH, in_allgood, in_as_solitaire
from solitaire_gym.rules import (
    ALL_BUT_TOP,
    Game,
    Grid,
    Outranked,
    Pairs,
    Pyramid,
    Reserve,
    Stock,
    Tableau,
    spread,
)

PYRAMID = Game(
    "Pyramid",
    tableau=Tableau((1,) * 28, shape=Pyramid()),
    stock=Stock("waste", draw=1, redeals=2, open=True),
    mechanic=Pairs(total=13),
    options=("covered_pairs",),
    family="pairing",
    source=BOTH,
    differences=in_allgood(covered_pairs=True) + in_as_solitaire(open_stock=False),
)

FIVE_PILES = Game(
    "FivePiles",
    tableau=Tableau((1,) * 5, spaces="any"),
    reserve=Reserve((0, 0), to_tableau=False),
    stock=Stock("tableau", last_to_reserve=True),
    mechanic=Pairs(total=13),
    family="pairing",
    source=ALLGOOD,
    notes=('Spaces may be filled, as in PySolFC. The source is silent; see `spaces="none"`.',),
)

FOURTEEN_OUT = Game(
    "FourteenOut",
    tableau=Tableau(spread(52, piles=12)),
    mechanic=Pairs(total=14),
    family="pairing",
    source=BOTH,
)

SIMPLE_PAIRS = Game(
    "SimplePairs",
    tableau=Tableau((1,) * 9, capacity=1, auto_fill="stock"),
    stock=Stock("nothing"),
    mechanic=Pairs(),
    family="pairing",
    source=ALLGOOD,
)

BLOCK_TEN = SIMPLE_PAIRS.variant(
    "BlockTen", mechanic=Pairs(total=10, courts=True), goal=48, source=ALLGOOD
)

MONTE_CARLO = SIMPLE_PAIRS.variant(
    "MonteCarlo",
    tableau=Tableau((1,) * 25, shape=Grid(columns=5)),
    stock=Stock("grid"),
    mechanic=Pairs(touching=True),
    source=ALLGOOD,
)

NESTOR = Game(
    "Nestor",
    tableau=Tableau((6,) * 8, adjust="distinct ranks"),
    reserve=Reserve((1,) * 4),
    mechanic=Pairs(),
    family="pairing",
    options=("reserve_pairs",),
    source=AS_SOLITAIRE,
    differences=in_as_solitaire(reserve_pairs=False),
    notes=(
        "Piles are dealt one at a time, and a card that repeats a rank goes under the pack.",
        "If the last pile cannot be completed, the pack is shuffled again.",
    ),
)

DOUBLETS = SIMPLE_PAIRS.variant(
    "Doublets",
    tableau=Tableau((4,) * 12, hidden=ALL_BUT_TOP, auto_fill="stock"),
    aliases=("Double Trouble",),
    source=ALLGOOD,
)

ACES_UP = Game(
    "AcesUp",
    tableau=Tableau((1,) * 4, spaces="any"),
    stock=Stock("tableau"),
    mechanic=Outranked(),
    goal=48,
    family="pairing",
    aliases=("Idiot's Delight", "Firing Squad", "Aces High", "Four Aces", "Drivel"),
    source=ALLGOOD,
    notes=("The aces need not end in separate piles.",),
)
