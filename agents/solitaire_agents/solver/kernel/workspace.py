"""The records that the solver's kernel works on."""

from collections.abc import Callable
from typing import Annotated, Final, Protocol

import numpy as np

from solitaire_agents.solver.kernel.guide import Guide
from solitaire_gym import Array
from solitaire_gym.kernels import Flag, PileSets, Small, dtype_of, scratch

# The frontier is a table of buckets, [row, cost]. A row holds the nodes of one part of a stage of
# the stock, or of one depth.
STAGE_ROWS: Final = 320
ROWS: Final = STAGE_ROWS + 448
BUCKETS: Final = 4096
GREEDY, BEAM = range(2)

MAX_LINE: Final = 16384
NO_NODE: Final = -1

# How a slice of the search ends.
PAUSED, FULL, EXHAUSTED, ACCEPTED, REFUSED = range(5)

# Plan.dead_ends
NO_TEST, BLOCKED_CARD, UNMATCHED_CARD, SHORTAGE = range(4)

# Plan.slack: what a position is better for having more of, all else being equal.
NO_SLACK, REDEALS_LEFT, STOCK_LEFT, MOVES_SAVED = range(4)

# The solver's additions to the engine's moves.
DEAL_FIRST: Final = 1 << 48  # in a byte that counts the deals to make before the move
OFFERS_HOST: Final = 1 << 56  # the next move must be onto this card


class Plan(Protocol):
    """How to search one game: the shortcuts that its rules allow, and what its guide reads."""

    in_episode: Flag  # obey the episode's history and limits, with no shortcuts
    engine_plays_safe: Flag  # the user's game has auto play, so a line must leave those moves out
    state_start: int  # the bytes of a state that the search copies
    state_size: int

    merges_runs: Flag
    loop_length: int  # a run so long can end in a host for its own first card; 0 if none can
    discards_from: int  # pile set: a card that leaves play alone does so at once
    waiting_piles: int  # pile set: their cards enter the tableau only when needed
    patient_piles: int  # pile set: their last cards enter the tableau only to be built on
    ordered_piles: int  # pile set: not interchangeable, whatever `State.key` holds
    deals_at_once: Flag
    deals_on_demand: Flag  # onto the one foundation, and only until a chosen card goes there
    arranges: Flag  # the stock may be laid out in any way
    slack: int
    slack_mask: int  # the low bits of a key that hold the slack

    dead_ends: int
    last_deal_may_lock: Flag
    apart: PileSets  # the piles whose cards can never pair with this one's

    # For a lower bound on the moves left.
    points_per_move: int  # the most; 0 if there is no limit
    needs_every_deal: Flag

    scanned_piles: int  # pile set: those that `costs.pile_cost` reads
    ace_is_high: Flag
    rehearses: Flag
    parks: Flag  # the stock is placed by hand
    reads_kinship: Flag
    like: PileSets  # by name, less 64 for a twin: the cards that no rule tells from it
    stage_cards: int


class Node(Protocol):
    """A position, stored as the move that leads to it."""

    move: int
    parent: Small
    depth: Small  # in moves; when shortening, in the user's actions
    row: Small  # in the greedy queue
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
    best_score: int
    last_node: int  # of the last win
    too_long: int  # a line of so many actions is of no use

    talon: int  # at the root: the cards in stock and waste
    redeals: int  # at the root
    last_stage: int
    stage_depth: int

    turn: int
    queue: int  # the last to give a node
    rows_used: Annotated[Array, np.int64, (2,)]  # by each queue
    row_now: Annotated[Array, np.int64, (2,)]
    taken_from_row: Annotated[Array, np.int64, (2,)]
    row_size: Annotated[Array, np.int32, (ROWS,)]
    lowest: Annotated[Array, np.int32, (ROWS,)]  # no bucket of the row below this holds a node
    least_cost: Annotated[Array, np.int64, (ROWS,)]  # that of the row's first bucket

    swaps_left: int  # for `arranging`
    layout: Annotated[Array, np.uint8, (64,)]


class Scratch(Protocol):
    per_pile: PileSets


GUIDE = dtype_of(Guide)
PLAN = dtype_of(Plan)
NODE = dtype_of(Node)
PROGRESS = dtype_of(Progress)

new_scratch: Callable[[], Scratch] = scratch(dtype_of(Scratch))
