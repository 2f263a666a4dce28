"""Puzzles, and games that fit no other family."""

from solitaire_gym.games.sources import ALLGOOD, AS_SOLITAIRE, BOTH, in_allgood
from solitaire_gym.rules import (
    ANY_LOWER,
    EQUAL_RANK,
    EVERY_CARD,
    TWO_DECKS,
    Cells,
    Covering,
    FullSets,
    Game,
    Grid,
    Memory,
    Pack,
    PokerLines,
    Redeal,
    Row,
    Sliding,
    Stock,
    Tableau,
    Tower,
    Travelling,
)

ACCORDION = Game(
    "Accordion",
    tableau=Tableau((1,) * 3, shape=Row()),
    stock=Stock("row"),
    mechanic=Covering(jumps=(-1, -3)),
    goal=51,
    options=("deal_all",),
    family="puzzle",
    source=BOTH,
    notes=("The row opens with three cards, as in PySolFC. Dealing never takes a move away.",),
)

DOUBLE_JUMP = ACCORDION.variant(
    "DoubleJump",
    mechanic=Covering(jumps=(3,)),
    goal=49,
    source=ALLGOOD,
    notes=("The source asks for one card left, but a row of three has no jump: three wins.",),
)

GAPS = Game(
    "Gaps",
    tableau=Tableau((1,) * 52, shape=Grid(columns=13), adjust="aces out"),
    redeal=Redeal("shuffle unplaced", times=2),
    mechanic=Sliding(),
    goal=48,
    stall_limit=300,
    family="puzzle",
    aliases=("Montana",),
    options=("strict_redeal",),
    source=BOTH,
    differences=in_allgood(strict_redeal=True),
    notes=("The number of redeals is AS-Solitaire's; the place of the new gaps is Allgood's.",),
)

FIFTEEN_PUZZLE = Game(
    "FifteenPuzzle",
    tableau=Tableau((4,) * 13 + (0, 0), build=EQUAL_RANK, spaces="any", capacity=4),
    mechanic=FullSets(),
    stall_limit=200,
    family="puzzle",
    aliases=("15 Puzzle",),
    source=AS_SOLITAIRE,
    notes=("A finished pile no longer moves, as in PySolFC.",),
)

TOWERS_OF_HANOI = Game(
    "TowersOfHanoi",
    pack=Pack(suits="H", ranks=9),
    tableau=Tableau((3, 3, 3), build=ANY_LOWER, spaces="any"),
    mechanic=Tower(),
    stall_limit=440,
    step_limit=2000,
    family="puzzle",
    aliases=("Towers of Hanoy",),
    source=AS_SOLITAIRE,
    notes=("The score is our own. Every deal can be won, in at most 350 moves.",),
)

CLOCK = Game(
    "Clock",
    tableau=Tableau((4,) * 13, hidden=EVERY_CARD),
    cells=Cells(1),
    mechanic=Travelling(),
    family="puzzle",
    source=AS_SOLITAIRE,
    notes=("This is the traditional game. It has no choices, and 1 deal in 13 is won.",),
)

POKER_SQUARES = Game(
    "PokerSquares",
    tableau=Tableau((0,) * 25, shape=Grid(columns=5), spaces="any"),
    stock=Stock("by hand", open=True),
    mechanic=PokerLines(target=70),
    options=("target",),
    family="puzzle",
    source=AS_SOLITAIRE,
    notes=(
        "The points are the English ones, but the source pays 8 for a flush and not 5.",
        "The target is our choice: the customary one for English points.",
    ),
)

_FACE_DOWN_GRID = Tableau((1,) * 52, hidden=EVERY_CARD, shape=Grid(columns=13))

MEMO = Game(
    "Memo",
    tableau=_FACE_DOWN_GRID,
    mechanic=Memory(match="rank", misses=80),
    options=("misses",),
    family="puzzle",
    source=AS_SOLITAIRE,
    notes=(
        "The limit on misses is our choice: the most with which PySolFC's game can be won.",
        "Observations forget a card that is turned down again, since remembering is the task.",
    ),
)

FINDIT = MEMO.variant(
    "Findit",
    pack=TWO_DECKS.but(apart=True),
    stock=Stock("nothing", open=True),
    mechanic=Memory(match="target", misses=80),
    source=AS_SOLITAIRE,
    notes=("The grid is face down, or there would be nothing to solve. Observations forget.",),
)
