"""From a node to its position, and to its line.

A node stores only its move. The states of recent nodes lie in a ring, and any other is made again
by playing on from its nearest ancestor there.
"""

from solitaire_agents.solver.kernel.lines import take_and_judge
from solitaire_agents.solver.kernel.shortcuts import play_part
from solitaire_agents.solver.kernel.workspace import Plan, Progress
from solitaire_gym import Array
from solitaire_gym.kernels import (
    Rules,
    State,
    copy_bytes,
    inline,
    is_won,
    new_move_list,
    routine,
    wide,
)


@inline
def copy_state(target: State, source: State, plan: Plan) -> None:
    copy_bytes(target, plan.state_start, source, plan.state_start, plan.state_size)


@routine
def play_whole(s: State, r: Rules, plan: Plan, move: int) -> int:
    """Play a move and those that must follow it, and count them."""
    if plan.in_episode:
        take_and_judge(s, r, move, new_move_list())
        return 1
    parts = 0
    while move and not is_won(s, r):
        move = play_part(s, r, plan, move)
        parts += 1
    return parts


@inline
def restore(
    s: State,
    r: Rules,
    plan: Plan,
    root: State,
    work: Progress,
    nodes: Array,
    ring: Array,
    owners: Array,
    path: Array,
    node: int,
) -> None:
    steps = 0
    while node and (nodes[node].slot < 0 or owners[nodes[node].slot] != node):
        path[steps] = node
        steps += 1
        node = wide(nodes[node].parent)
    if node:
        copy_bytes(s, plan.state_start, ring, nodes[node].slot * plan.state_size, plan.state_size)
    else:
        copy_state(s, root, plan)
        nodes[0].slot = 0
    for i in range(steps - 1, -1, -1):
        play_whole(s, r, plan, nodes[path[i]].move)
        if i < 3:  # Siblings and cousins tend to come next.
            slot = work.saves % len(owners)
            work.saves += 1
            copy_bytes(ring, slot * plan.state_size, s, plan.state_start, plan.state_size)
            nodes[path[i]].slot, owners[slot] = slot, path[i]


@inline
def write_line(work: Progress, nodes: Array, node: int, last_move: int, line: Array) -> None:
    work.last_node, work.line_length, ancestor = node, 1, node
    while ancestor:
        work.line_length += 1
        ancestor = wide(nodes[ancestor].parent)
    line[0, work.line_length - 1] = last_move
    for place in range(work.line_length - 2, -1, -1):
        line[0, place] = nodes[node].move
        node = wide(nodes[node].parent)
