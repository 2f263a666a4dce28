"""The kernel: a best-first search that runs in slices, and expands no position twice."""

import numpy as np

from solitaire_agents.solver.kernel.arranging import arrange, begin_arranging
from solitaire_agents.solver.kernel.costs import cost_of, note_pile_costs
from solitaire_agents.solver.kernel.counting import (
    has_shortage,
    has_unmatched_card,
    last_deal_locks,
)
from solitaire_agents.solver.kernel.dead_ends import has_blocked_card
from solitaire_agents.solver.kernel.frontier import (
    give_back_turn,
    plan_stages,
    pop,
    push,
    repeat_cost,
    row_of,
)
from solitaire_agents.solver.kernel.key_set import expect, insert, is_outdone
from solitaire_agents.solver.kernel.lines import follow_line
from solitaire_agents.solver.kernel.nodes import copy_state, play_whole, restore, write_line
from solitaire_agents.solver.kernel.position_keys import (
    key_before_settling,
    outline_key,
    piles_key,
    slack_of,
    talon_key,
)
from solitaire_agents.solver.kernel.shortcuts import deals_before, has_looped_run, list_useful_moves
from solitaire_agents.solver.kernel.workspace import (
    ACCEPTED,
    BLOCKED_CARD,
    EXHAUSTED,
    FULL,
    MAX_LINE,
    MOVES_SAVED,
    NO_NODE,
    PAUSED,
    REFUSED,
    SHORTAGE,
    UNMATCHED_CARD,
    Plan,
    Progress,
    new_scratch,
)
from solitaire_gym import Array
from solitaire_gym.constants import DEAL, MAX_ACTIONS, RUNNING
from solitaire_gym.kernels import (
    Rules,
    State,
    below,
    copy_episode,
    entry,
    height,
    inline,
    is_won,
    judge,
    mix,
    move_kind,
    new_move_list,
    new_state,
    restart,
    routine,
    wide,
)

_KEYS_PER_MOVE = 2
_MAX_LOAD = 0.7


@inline
def _is_dead_end(s: State, r: Rules, plan: Plan, last_move: int) -> bool:
    if plan.dead_ends == BLOCKED_CARD:
        return has_blocked_card(s, r)
    if plan.dead_ends == UNMATCHED_CARD:
        return move_kind(last_move) != DEAL and has_unmatched_card(s, r, plan)
    return plan.dead_ends == SHORTAGE and has_shortage(s, r)


@inline
def _fewest_moves_left(s: State, r: Rules, plan: Plan) -> int:
    moves = (r.win_score - s.score) // plan.points_per_move if plan.points_per_move else 0
    return max(moves, 1) + (height(s, r.stock) // r.draw if plan.needs_every_deal else 0)


@routine
def _offer_line(
    root: State, r: Rules, plan: Plan, user: State, rules: Rules, work: Progress, line: Array
) -> int:
    s, episode = new_state(), new_state()
    copy_state(s, root, plan)
    copy_episode(episode, user, r)
    return ACCEPTED if follow_line(s, r, plan, episode, rules, work, line) else REFUSED


@entry
def search(
    users: Array,
    user_rules: Array,
    roots: Array,
    rules: Array,
    plans: Array,
    guides: Array,
    progress: Array,
    nodes: Array,
    table: Array,
    repeats: Array,
    heads: Array,
    ring: Array,
    owners: Array,
    line: Array,
    stop: int,
) -> int:
    """Search from a position that is not yet won, until `stop` positions have been made in all."""
    root, r, plan, g, work = roots[0], rules[0], plans[0], guides[0], progress[0]
    s, child, costs = new_state(), new_state(), new_scratch()
    moves, early_keys, mask = new_move_list(), new_move_list(), plan.slack_mask
    if work.nodes == 0:
        copy_episode(root, users[0], r)
        if not plan.in_episode:
            restart(root, r)
        if plan.last_deal_may_lock and last_deal_locks(root, r):
            return EXHAUSTED
        if plan.arranges:
            begin_arranging(root, r, work)
        plan_stages(root, r, plan, g, work)
        first = nodes[0]
        first.move, first.depth, first.slot = 0, 0, -1
        first.row = row_of(root, r, plan, work, wide(-1))
        note_pile_costs(root, r, plan, g, costs)
        push(work, g, nodes, heads, work.nodes, cost_of(root, r, plan, g, root, costs))
        work.nodes += 1
    if work.swaps_left and arrange(root, r, work, line, stop):
        return _offer_line(root, r, plan, users[0], user_rules[0], work, line)

    while work.played < stop:
        crowded = work.keys + _KEYS_PER_MOVE * MAX_ACTIONS > _MAX_LOAD * len(table)
        if crowded or work.nodes + MAX_ACTIONS > len(nodes):
            return FULL
        node = pop(work, g, nodes, heads)
        if node == NO_NODE:
            return EXHAUSTED
        work.expanded += 1
        work.played += 1
        restore(s, r, plan, root, work, nodes, ring, owners, line[0], node)
        depth, last_move = wide(nodes[node].depth), nodes[node].move
        if depth + 1 >= MAX_LINE:
            work.incomplete = True
            continue
        talon, redeals, stock = talon_key(s, r, plan), wide(s.redeals), height(s, r.stock)
        slack = slack_of(plan, redeals, stock, depth)
        outdone = mask and is_outdone(table, piles_key(s, r, plan, last_move) + talon, mask, slack)
        if outdone or _is_dead_end(s, r, plan, last_move):
            give_back_turn(work)
            continue
        if plan.in_episode:
            judge(s, r, moves)
        else:
            list_useful_moves(s, r, plan, last_move, moves)
            work.incomplete |= has_looped_run(s, r, plan)

        for i in range(moves.count):
            early_key = key_before_settling(s, r, plan, moves.items[i], talon)
            early_keys.items[i] = wide(early_key)
            expect(table, early_key)
        costs_known = False
        for i in range(moves.count):
            move, early_key = moves.items[i], np.uint64(early_keys.items[i])
            if early_key:
                deals = deals_before(move)
                slack = slack_of(plan, redeals, stock - deals, depth + deals + 1)
                if not insert(table, early_key, mask, slack):
                    continue
                work.keys += 1
            copy_state(child, s, plan)
            parts = play_whole(child, r, plan, move)
            child_depth = depth + (parts if plan.slack == MOVES_SAVED else 1)
            work.played += 1
            won, work.best_score = is_won(child, r), max(work.best_score, wide(child.score))
            if child_depth + (0 if won else _fewest_moves_left(child, r, plan)) >= work.too_long:
                continue
            if won:
                write_line(work, nodes, node, move, line)
                return _offer_line(root, r, plan, users[0], user_rules[0], work, line)
            if plan.in_episode and child.end != RUNNING:
                continue
            child_talon = talon_key(child, r, plan)
            key = piles_key(child, r, plan, move) + child_talon
            if key != early_key:
                slack = slack_of(plan, wide(child.redeals), height(child, r.stock), child_depth)
                if not insert(table, key, mask, slack):
                    continue
                work.keys += 1

            if not costs_known:
                note_pile_costs(s, r, plan, g, costs)
                costs_known = True
            cost = cost_of(child, r, plan, g, s, costs)
            if g.repeat:
                cost += repeat_cost(g, repeats, outline_key(child, r, child_talon))
            cost += below(mix(key + np.uint64(work.seed)), g.noise + 1)
            new = nodes[work.nodes]
            new.move, new.parent, new.depth, new.slot = move, node, child_depth, -1
            new.row = row_of(child, r, plan, work, wide(nodes[node].row))
            push(work, g, nodes, heads, work.nodes, cost)
            work.nodes += 1
    return PAUSED
