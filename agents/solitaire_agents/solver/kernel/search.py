"""The kernel: a best-first search that runs in slices, and expands no position twice.

A node stores only its move. The states of recent nodes lie in a ring, and any other is made again
by playing on from its nearest ancestor there.
"""

import numpy as np

from solitaire_agents.solver.kernel.costs import cost_of, note_pile_costs
from solitaire_agents.solver.kernel.dead_ends import is_dead_end
from solitaire_agents.solver.kernel.frontier import pop, push
from solitaire_agents.solver.kernel.key_set import expect, insert
from solitaire_agents.solver.kernel.lines import follow_line, take_and_judge
from solitaire_agents.solver.kernel.position_keys import piles_key, talon_key
from solitaire_agents.solver.kernel.shortcuts import (
    has_looped_run,
    list_useful_moves,
    merges_runs,
    play_part,
)
from solitaire_agents.solver.kernel.workspace import (
    ACCEPTED,
    EXHAUSTED,
    FULL,
    MAX_LINE,
    NO_NODE,
    PAUSED,
    REFUSED,
    Plan,
    Progress,
    new_scratch,
)
from solitaire_gym import Array
from solitaire_gym.constants import MAX_ACTIONS, RUNNING, SLIDE, TRANSFER
from solitaire_gym.kernels import (
    Key,
    Rules,
    State,
    below,
    copy_bytes,
    copy_episode,
    entry,
    has,
    height,
    inline,
    is_won,
    judge,
    key_after_transfer,
    mix,
    move_kind,
    move_source,
    new_move_list,
    new_state,
    position_key,
    restart,
    routine,
    wide,
)

_KEYS_PER_MOVE = 2
_MAX_LOAD = 0.7


@inline
def _copy(target: State, source: State, plan: Plan) -> None:
    copy_bytes(target, plan.state_start, source, plan.state_start, plan.state_size)


@routine
def _play(s: State, r: Rules, plan: Plan, move: int) -> None:
    if plan.in_episode:
        take_and_judge(s, r, move, new_move_list())
        return
    while move and not is_won(s, r):
        move = play_part(s, r, plan, move)


@inline
def _restore(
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
        _copy(s, root, plan)
        nodes[0].slot = 0
    for i in range(steps - 1, -1, -1):
        _play(s, r, plan, nodes[path[i]].move)
        if i < 3:  # Siblings and cousins tend to come next.
            slot = work.saves % len(owners)
            work.saves += 1
            copy_bytes(ring, slot * plan.state_size, s, plan.state_start, plan.state_size)
            nodes[path[i]].slot, owners[slot] = slot, path[i]


@inline
def _key_before_settling(s: State, r: Rules, plan: Plan, move: int, talon: Key) -> Key:
    """The key of the position just after the cards have moved, if that is quick to find; or 0.
    Most moves lead to a known position, and this spares playing them."""
    simple = move_kind(move) in (TRANSFER, SLIDE) and not has(r.talon_piles, move_source(move))
    if not simple or plan.ordered_piles or merges_runs(s, r, plan):
        return np.uint64(0)
    return key_after_transfer(s, r, move) - position_key(s, r) + s.key + talon


@inline
def _write_line(work: Progress, nodes: Array, node: int, last_move: int, line: Array) -> None:
    work.line_length = nodes[node].depth + 1
    line[0, nodes[node].depth] = last_move
    while node:
        line[0, nodes[node].depth - 1] = nodes[node].move
        node = wide(nodes[node].parent)


@entry
def search(
    users: Array,
    user_rules: Array,
    roots: Array,
    rules: Array,
    plans: Array,
    progress: Array,
    nodes: Array,
    table: Array,
    heads: Array,
    ring: Array,
    owners: Array,
    line: Array,
    stop: int,
) -> int:
    """Search from a position that is not yet won, until `stop` positions have been made in all."""
    root, r, plan, work = roots[0], rules[0], plans[0], progress[0]
    s, child, costs = new_state(), new_state(), new_scratch()
    moves, early_keys = new_move_list(), new_move_list()
    if work.nodes == 0:
        copy_episode(root, users[0], r)
        if not plan.in_episode:
            restart(root, r)
        work.first_stock, nodes[0].depth, nodes[0].slot = height(root, r.stock), 0, -1
        push(work, plan, nodes, heads, work.nodes, wide(0), work.first_stock)
        work.nodes += 1

    while work.played < stop:
        crowded = work.keys + _KEYS_PER_MOVE * MAX_ACTIONS > _MAX_LOAD * len(table)
        if crowded or work.nodes + MAX_ACTIONS > len(nodes):
            return FULL
        node = pop(work, plan, nodes, heads)
        if node == NO_NODE:
            return EXHAUSTED
        work.expanded += 1
        work.played += 1
        _restore(s, r, plan, root, work, nodes, ring, owners, line[0], node)
        if nodes[node].depth + 1 == MAX_LINE:
            work.incomplete = True
            continue
        if plan.in_episode:
            judge(s, r, moves)
        elif plan.tests_dead_ends and is_dead_end(s, r):
            continue
        else:
            list_useful_moves(s, r, plan, moves)
            work.incomplete |= has_looped_run(s, r, plan)

        talon, costs_known = talon_key(s, r), False
        for i in range(moves.count):
            early_key = _key_before_settling(s, r, plan, moves.items[i], talon)
            early_keys.items[i] = wide(early_key)
            expect(table, early_key)
        for i in range(moves.count):
            move, early_key = moves.items[i], np.uint64(early_keys.items[i])
            if early_key:
                if not insert(table, early_key):
                    continue
                work.keys += 1
            _copy(child, s, plan)
            _play(child, r, plan, move)
            work.played += 1
            if is_won(child, r):
                _write_line(work, nodes, node, move, line)
                _copy(s, root, plan)
                copy_episode(child, users[0], r)
                accepted = follow_line(s, r, plan, child, user_rules[0], work, line)
                return ACCEPTED if accepted else REFUSED
            if plan.in_episode and child.end != RUNNING:
                continue
            key = piles_key(child, r, plan) + talon_key(child, r)
            if key != early_key:
                if not insert(table, key):
                    continue
                work.keys += 1

            if not costs_known:
                note_pile_costs(s, r, plan, costs)
                costs_known = True
            cost = cost_of(child, r, plan, s, costs)
            cost += below(mix(key + np.uint64(work.seed)), plan.noise + 1)
            new = nodes[work.nodes]
            new.move, new.parent, new.depth, new.slot = move, node, nodes[node].depth + 1, -1
            push(work, plan, nodes, heads, work.nodes, cost, height(child, r.stock))
            work.nodes += 1
    return PAUSED
