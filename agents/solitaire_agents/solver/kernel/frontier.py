"""The nodes that wait to be expanded, in two queues that take turns.

Each queue sweeps through its rows, and takes the cheapest nodes of each. The greedy queue has a row
for each stage of the stock; the beam has one for each depth, so it keeps coming back to early
choices. Both hold every node, so the search is exhausted as soon as either is empty.
"""

from solitaire_agents.solver.kernel.workspace import (
    BEAM,
    BUCKETS,
    GREEDY,
    NO_NODE,
    ROWS,
    STAGES,
    Plan,
    Progress,
)
from solitaire_gym import Array
from solitaire_gym.kernels import fill_bytes, inline, routine, wide


@routine
def _enqueue(
    work: Progress, nodes: Array, heads: Array, queue: int, level: int, cost: int, node: int
) -> None:
    first = queue * STAGES
    while work.rows_used[queue] <= level:  # An easy deal clears only the rows that it uses.
        fresh = first + work.rows_used[queue]
        fill_bytes(heads, 4 * BUCKETS * fresh, 4 * BUCKETS, 0xFF)
        work.lowest[fresh] = BUCKETS
        work.rows_used[queue] += 1
    row, bucket = first + level, min(max(cost, 0), BUCKETS - 1)
    nodes[node].following[queue] = heads[row, bucket]
    heads[row, bucket] = node
    work.row_size[row] += 1
    work.lowest[row] = min(wide(work.lowest[row]), bucket)


@inline
def push(
    work: Progress, plan: Plan, nodes: Array, heads: Array, node: int, cost: int, stock: int
) -> None:
    depth = wide(nodes[node].depth)
    if plan.greedy_turn:
        stage = (work.first_stock - stock) // plan.stage_size if plan.stage_size else 0
        stage = min(max(stage, 0), STAGES - 1)
        _enqueue(work, nodes, heads, wide(GREEDY), stage, cost + plan.step * depth // 4, node)
    if plan.beam_turn:
        _enqueue(work, nodes, heads, wide(BEAM), min(depth, ROWS - STAGES - 1), cost, node)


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
def pop(work: Progress, plan: Plan, nodes: Array, heads: Array) -> int:
    """The next node to expand, or NO_NODE if none is left."""
    work.turn = (work.turn + 1) % (plan.greedy_turn + plan.beam_turn)
    queue = GREEDY if work.turn < plan.greedy_turn else BEAM
    rows = work.rows_used[queue]
    width = 1 + work.expanded // (plan.widening * rows)
    for _ in range(rows + 1):
        if work.taken_from_row[queue] < width:
            node = _take_from_row(work, nodes, heads, queue, queue * STAGES + work.row_now[queue])
            if node != NO_NODE:
                work.taken_from_row[queue] += 1
                return node
        work.row_now[queue] = (work.row_now[queue] + 1) % rows
        work.taken_from_row[queue] = 0
    return NO_NODE
