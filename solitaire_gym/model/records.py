"""The records that kernels work on. Each class gives both the static type and the dtype.

A *pile set* is a word with a bit for each pile. Piles are numbered through the zones in order.
Kernels widen a byte with `wide` before doing arithmetic: in Numba, bytes subtract unsigned.
"""

from collections.abc import Callable
from typing import Annotated, Any, Protocol, TypeAlias, cast, get_type_hints

import numpy as np
from numpy.typing import NDArray

from solitaire_gym.constants import (
    MAX_ACTIONS,
    MAX_CARDS,
    MAX_FOUNDATIONS,
    MAX_SECRETS,
    MAX_SLOTS,
    NAMES,
    PLACE,
    SEEN_POSITIONS,
)

Array: TypeAlias = NDArray[Any]
"""A NumPy array of any type and shape."""
Key: TypeAlias = Annotated[Any, np.uint64]
"""A uint64: a hash, or a seed."""
Small: TypeAlias = Annotated[int, np.int32]
"""A record's field of 32 bits."""
Flag: TypeAlias = Annotated[bool, np.bool_]
"""A record's field that is true or false."""
PerPile: TypeAlias = Annotated[Array, np.uint8, (64,)]
PileSets: TypeAlias = Annotated[Array, np.int64, (64,)]
"""A pile set for each pile: int64 of shape (64,)."""
PerName: TypeAlias = Annotated[Array, np.uint8, (NAMES,)]
CardSet: TypeAlias = Annotated[Array, np.int64, (2,)]

wide = cast(Callable[[Any], int], np.int64)
"""Widen a byte before arithmetic, since Numba subtracts bytes unsigned."""


class State(Protocol):
    """One game in progress. Fields that every step reads come first, to share cache lines."""

    # The episode.
    legal: Annotated[Array, np.int64, (MAX_ACTIONS // 64,)]  # a bit for each allowed action
    deal: int
    stream: Key  # draws the next deal's number
    last_move: int
    seen_count: Small
    steps: Small  # taken in this episode
    stall: Small
    best_score: Small
    end: Small  # as `info["end"]`
    fresh: Annotated[int, np.int16]  # no move has been made yet
    game: Annotated[int, np.int16]  # in a batch of several games, the number of its `Rules`

    seen_index: Annotated[Array, np.uint8, (256,)]  # by a key's top byte: its place in `seen`

    # The table: all that the rules read.
    shuffle_seed: Key
    key: Key  # of the piles other than stock and waste; see `keys`
    occupied: int  # pile set
    dirty: int  # pile set: changed since the derived fields were refreshed
    ungrouped: int  # pile set: those of them whose `groups` must be found again
    remembered: int  # pile set: hidden again after being seen
    wanted: int  # faces that some foundation takes
    tops: CardSet  # the cards in `top`
    groups: CardSet  # covered cards that may move with those above them
    reach: CardSet  # stock and waste cards that turning can reach, with direct stock moves
    score: Small  # as `info["score"]`
    founded: Small  # cards on the foundations
    removed: Small  # cards that have left play
    redeals: Small  # left; -1 if unlimited
    shuffles: Small  # made so far
    misses: Small  # left
    mercis: Small  # left
    base: Small  # the base rank, from 0 for the ace
    news: Small  # what the last move did
    height: PerPile
    top: PerPile  # the pile's available card, or 0
    hidden: PerPile  # how many of its cards are unseen
    where: PerName  # the card's pile, OUT or UNSEEN
    depth: PerName  # the cards below it
    accepts: Annotated[Array, np.int64, (MAX_FOUNDATIONS,)]  # faces that each foundation takes
    # The faces of unseen cards: a stack for each pile, from `Rules.secret_start`. Only `piles` and
    # `sampling` read those never seen, so nothing else can depend on a hidden card.
    secret: Annotated[Array, np.uint8, (MAX_SECRETS,)]
    pile_key: Annotated[Array, np.uint64, (64,)]
    under: Annotated[Array, np.uint64, (NAMES - 11,)]  # by name: the key of the cards below it
    cards: Annotated[Array, np.uint8, (MAX_SLOTS,)]  # codes, [pile * width + depth]

    seen: Annotated[Array, np.uint64, (SEEN_POSITIONS,)]  # a ring of position keys


class Rules(Protocol):
    """A game, its options and the environment's keywords, as tables."""

    # Layout.
    piles: int
    width: int
    tableau: int  # the number of tableau piles, which is also the first foundation's number
    foundations: int
    stock: int
    waste: int
    capacity: int  # of a tableau pile
    columns: int  # of a grid
    tableau_piles: int
    foundation_piles: int
    cell_piles: int
    reserve_piles: int
    talon_piles: int  # stock and waste
    turns_up: int  # piles whose top card is always face up
    zone: PerPile
    secret_start: PerPile
    blockers: PileSets  # piles that must be empty before this one gives a card
    touches: PileSets  # piles whose derived fields depend on this one
    neighbours: PileSets  # piles that this one may pair with
    alike: PileSets  # piles that share an action's target with this one
    salt: Annotated[Array, np.uint64, (2, 64)]  # [row deals remain, pile]; see `keys`
    # By code, then for an unseen card in each pile; see `keys`.
    code_key: Annotated[Array, np.uint64, (2 * NAMES + 64,)]
    symmetric: Flag  # tableau piles are interchangeable once no row deal remains

    hot_count: int
    hot_lines: Annotated[Array, np.uint16, (128,)]  # offsets of the state's cache lines in use

    # Pack and deal.
    pack_size: int
    ranks: int
    words: int  # of a card set that are in use
    twins: Flag
    apart: Flag
    pack: Annotated[Array, np.uint8, (MAX_CARDS,)]  # faces
    names: Annotated[Array, np.uint8, (MAX_CARDS,)]
    face: PerName
    rank: PerName  # from 0 for the ace
    suit: PerName
    next_twin: PerName
    of_rank: Annotated[Array, np.int64, (13,)]  # faces
    prefilled: int
    base_from: int
    adjust: int
    dealt: int  # cards laid out by `deal_to`
    dealt_to_tableau: int
    deal_to: Annotated[Array, np.uint8, (MAX_CARDS,)]
    deal_down: Annotated[Array, np.uint8, (MAX_CARDS,)]

    # Building. Each `*_from` is the pile set whose cards may take that route.
    groups: int
    group_piles: int  # piles from which groups move
    takes: Annotated[Array, np.int64, (14, NAMES, 2)]  # [base, host]: cards that go on it
    space_takes: Annotated[Array, np.int64, (14, 2)]
    builds_from: int
    spaces_from: int
    cells_from: int
    foundations_from: int
    fills_from: int
    fill_supply: int  # piles that may yet feed `fills_from`
    one_way_from: int  # a card that leaves these piles cannot come back
    one_way_to: int
    loses_links: Flag  # a card cannot return to a place that would not take it
    spaces_apart: Flag  # each space has its own actions
    waiving: Flag

    # Foundations.
    starts: Annotated[Array, np.int64, (MAX_FOUNDATIONS, 14)]  # [foundation, base]: faces
    follows: Annotated[Array, np.int64, (MAX_FOUNDATIONS, 64)]  # [foundation, top face]: faces
    length: Annotated[Array, np.uint8, (MAX_FOUNDATIONS,)]
    worry_back: Flag
    in_order: Flag
    echo: Flag
    one_direction: Flag
    auto_play: int
    auto_from: int
    # [test, card's suit, foundation]: how far that foundation may trail a safe card.
    safe_lag: Annotated[Array, np.int64, (2, 4, MAX_FOUNDATIONS)]

    # Stock and redeals.
    deal_onto: int
    row_piles: int  # piles that a row deal reaches
    row_deals: Flag  # they are the tableau's
    draw: int
    strict_deal: Flag
    last_to_reserve: Flag
    redeal: int
    redeals: int
    strict_redeal: Flag
    fan_size: int
    mercis: int

    # Other mechanics, and the goal.
    mechanic: int
    # The cards that this one pairs with, may cover, is outranked by or is followed by.
    partners: Annotated[Array, np.int64, (NAMES, 2)]
    lone: CardSet  # cards that are discarded alone
    covered_pairs: Flag
    removes_runs: Flag
    jumps: Annotated[Array, np.int64, (4,)]  # padded with 0
    misses: int
    scores_arrangement: Flag  # rather than cards out
    clears_tableau: Flag
    must_fill: int  # piles that must all hold a card before the game is won
    win_score: int
    top_score: int

    # The environment's keywords.
    direct: Flag
    prune: Flag
    thoughtful: Flag
    score_weight: Annotated[float, np.float64]
    stall_limit: int  # 0 for none
    step_limit: int  # 0 for none

    # Actions.
    actions: int
    max_moves: int  # the most that can be legal at once
    by_place: Flag  # sources are piles, not cards
    onto_cards: Flag  # a build's target is the host card, not its pile
    deal_action: int
    redeal_action: int
    pass_action: int
    action_parts: Annotated[Array, np.uint8, (MAX_ACTIONS, 3)]  # kind, source, target
    # [whether cards leave play, source, target]
    action_of: Annotated[Array, np.int16, (2, PLACE + 64, PLACE + 64)]


class Placing(Protocol):
    """Where a game's piles go in observations that it may share with other games."""

    card_rows: int  # of "cards"
    row: PerPile  # of "piles"
    row_of_code: Annotated[Array, np.uint8, (2 * NAMES,)]  # of "cards"; the last if it names none
    no_cards: Annotated[Array, np.uint8, (128, 16)]  # "cards" with every card unseen


class MoveList(Protocol):
    """The first `count` of `items` are moves."""

    count: int
    # One spare item, since `move_list.add` writes before it decides to keep.
    items: Annotated[Array, np.int64, (MAX_ACTIONS + 1,)]


class Packet(Protocol):
    """Cards in the dealer's hand."""

    count: int
    faces: Annotated[Array, np.uint8, (MAX_CARDS,)]


def dtype_of(record: type) -> np.dtype[Any]:
    """The aligned dtype of a record class; a plain `int` is 64 bits."""
    fields = get_type_hints(record, include_extras=True).items()
    return np.dtype(
        [(name, *getattr(hint, "__metadata__", (np.int64,))) for name, hint in fields], align=True
    )


class Fields:
    """The first record of an array, for Python code: numbers are read as Python's own."""

    def __init__(self, records: Array) -> None:
        self.__dict__["_record"] = records[0]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value = self._record[name]
        return value if value.ndim else value.item()

    def __setattr__(self, name: str, value: object) -> None:
        self._record[name] = value


STATE = dtype_of(State)
"""The NumPy dtype of a `State`."""
RULES = dtype_of(Rules)
PLACING = dtype_of(Placing)

OFFSETS = {name: field[1] for name, field in (STATE.fields or {}).items()}
TABLE_START = OFFSETS["shuffle_seed"]
CARDS_START = OFFSETS["cards"]
SEEN_START = OFFSETS["seen"]


def rules_of(records: Array) -> Rules:
    """The first of an array of `Rules` records, for Python code."""
    return cast(Rules, Fields(records))


def state_of(records: Array) -> State:
    """The first of an array of `State` records, for Python code."""
    return cast(State, Fields(records))


def table_span(r: Rules) -> range:
    """The bytes of a state that `copy_table` copies, for a search that stores many."""
    return range(TABLE_START, CARDS_START + r.piles * r.width)
