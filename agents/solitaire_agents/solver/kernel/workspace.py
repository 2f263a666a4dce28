"""The records that the solver's kernel works on."""

from collections.abc import Callable
from typing import Annotated, Final, Protocol

import numpy as np

from solitaire_gym import Array
from solitaire_gym.kernels import Flag, PileSets, Small, dtype_of, scratch

# The frontier is a table of buckets, [row, cost]. A row holds the nodes of one stage of the stock,
# or of one depth.
STAGES: Final = 128
ROWS: Final = STAGES + 448
BUCKETS: Final = 4096
GREEDY, BEAM = range(2)

MAX_LINE: Final = 16384
NO_NODE: Final = -1

# How a slice of the search ends.
PAUSED, FULL, EXHAUSTED, ACCEPTED, REFUSED = range(5)


class Plan(Protocol):
    """How to search one game: the shortcuts that its rules allow, and `guides.Guide`."""

    in_episode: Flag  # obey the episode's history and limits, with no shortcuts
    engine_plays_safe: Flag  # the user's game has auto play, so a line must leave those moves out
    merges_runs: Flag
    loop_length: int  # a run so long can end in a host for its own first card; 0 if none can
    discards_from: int  # pile set: a card that leaves play alone does so at once
    waiting_piles: int  # pile set: their cards enter the tableau only when needed
    ordered_piles: int  # pile set: not interchangeable, whatever `State.key` holds
    tests_dead_ends: Flag
    scanned_piles: int  # pile set: those that `costs.pile_cost` reads
    state_start: int  # the bytes of a state that the search copies
    state_size: int

    # The fields of `Guide`.
    cards_left: int
    above_lower: int
    above_lower_in_suit: int
    broken_link: int
    off_suit_link: int
    face_down: int
    tall_pile: int
    full_pile: int
    unsorted_pile: int
    full_cell: int
    no_room: int
    stock_card: int
    waste_card: int
    reserve_card: int
    above_wanted: int
    uneven_foundations: int
    uneven_ranks: int
    chance_used: int
    mobility: int
    kinship: int
    step: int
    noise: int
    stage_size: int
    greedy_turn: int
    beam_turn: int
    widening: int


class Node(Protocol):
    """A position, stored as the move that leads to it."""

    move: int
    parent: Small
    depth: Small
    slot: Small  # where its state was last saved; -1 until it is expanded
    following: Annotated[Array, np.int32, (2,)]  # the next node in its bucket, for each queue


class Progress(Protocol):
    """All that a search keeps between slices, but for the arrays that grow."""

    seed: int
    played: int  # positions made
    nodes: int
    expanded: int
    keys: int
    saves: int
    incomplete: Flag  # exhaustion will prove nothing
    line_length: int
    first_stock: int

    turn: int
    rows_used: Annotated[Array, np.int64, (2,)]  # by each queue
    row_now: Annotated[Array, np.int64, (2,)]
    taken_from_row: Annotated[Array, np.int64, (2,)]
    row_size: Annotated[Array, np.int32, (ROWS,)]
    lowest: Annotated[Array, np.int32, (ROWS,)]  # no bucket of the row below this holds a node


class Scratch(Protocol):
    per_pile: PileSets


PLAN = dtype_of(Plan)
NODE = dtype_of(Node)
PROGRESS = dtype_of(Progress)

new_scratch: Callable[[], Scratch] = scratch(dtype_of(Scratch))
