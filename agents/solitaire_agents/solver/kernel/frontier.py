"""The nodes that wait to be expanded, in two queues that take turns.

Each queue sweeps through its rows, and takes the cheapest nodes of each. The greedy queue has rows
for each stage of the stock; the beam has one for each depth, so it keeps coming back to early
choices. Both hold every node, so the search is exhausted as soon as either is empty.
"""

import numpy as np

from solitaire_agents.solver.kernel.guide import Guide
from solitaire_agents.solver.kernel.workspace import (
    BEAM,
    BUCKETS,
    GREEDY,
    NO_NODE,
    ROWS,
    STAGE_ROWS,
    Plan,
    Progress,
)
from solitaire_gym import Array
from solitaire_gym.kernels import (
    Key,
    Rules,
    State,
    count_bits,
    fill_bytes,
    height,
    inline,
    routine,
    wide,
)

_FIRST_BUCKET = 3 * BUCKETS // 4  # of a row's first node, since later ones tend to be cheaper
_ENDGAME_ROWS = 64
_MOST_REPEATS = 0xFFFF


@inline
def _stage(work: Progress, plan: Plan, stock: int, redeals: int) -> int:
    turned = (work.redeals - redeals) * (work.talon + 1) + work.talon - stock
    return (turned + plan.stage_cards - 1) // plan.stage_cards if plan.stage_cards else 0


@inline
def plan_stages(s: State, r: Rules, plan: Plan, g: Guide, work: Progress) -> None:
    work.talon, work.redeals = height(s, r.stock) + height(s, r.waste), s.redeals
    work.last_stage = _stage(work, plan, wide(0), min(wide(s.redeals), 0))
    most = (STAGE_ROWS - _ENDGAME_ROWS) // max(work.last_stage, 1)
    work.stage_depth = max(min(most, g.stage_depth), 1)


@inline
def row_of(s: State, r: Rules, plan: Plan, work: Progress, parent_row: int) -> int:
    """The position's row in the greedy queue. The last stage has all the rows that are left."""
    if not plan.stage_cards:
        return 0
    stage = max(_stage(work, plan, height(s, r.stock), wide(s.redeals)), 0)
    first = stage * work.stage_depth
    last = STAGE_ROWS if stage >= work.last_stage else first + work.stage_depth - 1
    row = min(parent_row + 1, last) if first <= parent_row <= last else first
    return min(row, STAGE_ROWS - 1)


@inline
def repeat_cost(g: Guide, repeats: Array, outline: Key) -> int:
    """Count one more position with this outline. A slot has 16 bits of it, and the count."""
    slot, mark = wide(outline) & (len(repeats) - 1), wide(outline >> np.uint64(48)) << 16
    count = wide(repeats[slot]) - mark
    count = min(count + 1, _MOST_REPEATS) if 0 <= count <= _MOST_REPEATS else 1
    repeats[slot] = mark + count
    square = count * count
    for shift in (1, 2, 4, 8, 16):
        square |= square >> shift
    return g.repeat * (count_bits(square) - 1) >> 1


@routine
def _enqueue(
    work: Progress, nodes: Array, heads: Array, queue: int, level: int, cost: int, node: int
) -> None:
    row = queue * STAGE_ROWS + level
    work.rows_used[queue] = max(work.rows_used[queue], level + 1)
    if not work.lowest[row] and not work.row_size[row]:  # An easy deal clears few rows.
        fill_bytes(heads, 4 * BUCKETS * row, 4 * BUCKETS, 0xFF)
        work.lowest[row], work.least_cost[row] = BUCKETS, cost - _FIRST_BUCKET
    bucket = min(max(cost - work.least_cost[row], 0), BUCKETS - 1)
    nodes[node].following[queue] = heads[row, bucket]
    heads[row, bucket] = node
    work.row_size[row] += 1
    work.lowest[row] = min(wide(work.lowest[row]), bucket)


@inline
def push(work: Progress, g: Guide, nodes: Array, heads: Array, node: int, cost: int) -> None:
    depth, row = wide(nodes[node].depth), wide(nodes[node].row)
    if g.greedy_turn:
        _enqueue(work, nodes, heads, wide(GREEDY), row, cost + (g.step * depth >> 2), node)
    if g.beam_turn:
        _enqueue(work, nodes, heads, wide(BEAM), min(depth, ROWS - STAGE_ROWS - 1), cost, node)


@inline
def _take_from_row(work: Progress, nodes: Array, heads: Array, queue: int, row: int) -> int:
    while work.row_size[row]:
        bucket = wide(work.lowest[row])
        while heads[row, bucket] == NO_NODE:
            bucket += 1
        node = wide(heads[row, bucket])
        heads[row, bucket] = nodes[node].following[queue]
        work.row_size[row] -= 1
        work.lowest[row] = bucket if work.row_size[row] else BUCKETS
        if nodes[node].slot < 0:
            return node
    return NO_NODE


@routine
def pop(work: Progress, g: Guide, nodes: Array, heads: Array) -> int:
    """The next node to expand, or NO_NODE if none is left."""
    work.turn = (work.turn + 1) % (g.greedy_turn + g.beam_turn)
    work.queue = queue = GREEDY if work.turn < g.greedy_turn else BEAM
    rows = work.rows_used[queue]
    width = 1 + work.expanded // (g.widening * rows)
    for _ in range(rows + 1):
        if work.taken_from_row[queue] < width:
            row = queue * STAGE_ROWS + work.row_now[queue]
            node = _take_from_row(work, nodes, heads, queue, row)
            if node != NO_NODE:
                work.taken_from_row[queue] += 1
                return node
        work.row_now[queue] = (work.row_now[queue] + 1) % rows
        work.taken_from_row[queue] = 0
    return NO_NODE


@inline
def give_back_turn(work: Progress) -> None:
    """The last node was of no use, so its row may give another."""
    work.taken_from_row[work.queue] -= 1
