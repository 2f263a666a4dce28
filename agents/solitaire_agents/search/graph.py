"""The kernel: PUCT search on a graph of positions, with sampled outcomes where cards turn up.

No choice in the graph depends on a card that has not been turned up on the way to it, so the search
never plans as if it could see through the cards.
"""

import numpy as np

from solitaire_agents.policy.network import evaluate
from solitaire_agents.search.graph_records import CACHED_MOVES, MAX_OUTCOMES, Edge, Node, Work
from solitaire_gym import Array
from solitaire_gym.constants import CORNERED, IRREVERSIBLE, NEW_CARD, RUNNING, WON
from solitaire_gym.kernels import (
    Key,
    Rules,
    State,
    copy_episode,
    entry,
    history_key,
    inline,
    judge,
    knowledge_key,
    move_action,
    new_move_list,
    resample_for,
    routine,
    take_turn,
    wide,
)

Workspace = tuple[Array, Array, Array]


@inline
def _layout_key(s: State, r: Rules) -> Key:
    """The best score so far decides what counts as progress, so it tells nodes apart."""
    return knowledge_key(s, r) + np.uint64(s.best_score)


@routine
def _open_node(
    s: State,
    r: Rules,
    work: Work,
    node: Node,
    layout: Key,
    edges: Array,
    cache: Array,
    network: Array,
    workspace: Workspace,
) -> None:
    """Value a new node, and give it its edges."""
    moves = new_move_list()
    judge(s, r, moves)
    node.first_edge, node.edges, node.visits = work.edges, 0, 1
    node.value = node.estimate = s.score / r.top_score + (s.end == WON)
    # Going into a corner and out again gains nothing, so only the root looks beyond one.
    if s.end != RUNNING or (s.news & CORNERED and work.edges):
        return

    features, embedded, logits = workspace
    key = history_key(s, layout)
    kept = cache[key & np.uint64(len(cache) - 1)]
    if kept.key == key:
        expected = kept.value
        for i in range(moves.count):
            logits[i] = kept.logits[i]
    else:
        expected = np.float32(evaluate(network, s, r, moves, features, embedded, logits))
        work.evaluations += 1
        if moves.count <= CACHED_MOVES:
            kept.key, kept.value = key, expected
            for i in range(moves.count):
                kept.logits[i] = logits[i]
    node.value = node.estimate = min(node.estimate + expected, 2.0)

    highest, total = logits[0], 0.0
    for i in range(moves.count):
        highest = max(highest, logits[i])
    for i in range(moves.count):
        logits[i] = np.exp((logits[i] - highest) / work.temperature)
        total += logits[i]
    for i in range(moves.count):
        edge = edges[work.edges + i]
        edge.move, edge.prior = moves.items[i], logits[i] / total
        edge.visits = edge.outcomes = 0
        edge.most_outcomes = 1
    node.edges = moves.count
    work.edges += moves.count


@inline
def _select(work: Work, node: Node, edges: Array) -> int:
    reach = work.exploration * np.sqrt(np.float32(node.visits))
    best, best_bound = 0, -np.inf
    for number in range(node.first_edge, node.first_edge + node.edges):
        edge = edges[number]
        value = edge.value if edge.visits else node.value - work.first_play
        bound = value + reach * edge.prior / (1 + edge.visits)
        if bound > best_bound:
            best, best_bound = number, bound
    return best


@inline
def _back_up(work: Work, node: Node, edge: Edge, nodes: Array, edges: Array) -> None:
    """Values are recomputed from the children, which other paths may have changed."""
    total = 0.0
    for i in range(edge.outcomes):
        total += nodes[edge.children[i]].value
    # A few outcomes say little about a move, so they are drawn towards the position's own estimate.
    doubt = work.doubt * (1 - edge.outcomes / edge.most_outcomes)
    edge.value = (total + doubt * node.estimate) / (edge.outcomes + doubt)
    edge.visits += 1
    node.visits += 1
    total = node.estimate
    for number in range(node.first_edge, node.first_edge + node.edges):
        total += edges[number].visits * edges[number].value if edges[number].visits else 0.0
    node.value = total / node.visits


@inline
def _find_or_add(table: Array, nodes: Array, key: Key, new: int) -> int:
    slot = wide(key) & (len(table) - 1)
    while table[slot] and nodes[table[slot]].key != key:
        slot = (slot + 1) & (len(table) - 1)
    if not table[slot]:
        table[slot], nodes[new].key = new, key
    return wide(table[slot])


@inline
def _leader(node: Node, edges: Array) -> tuple[int, int]:
    """The most visited edge, and its lead in visits."""
    best, second = wide(node.first_edge), 0
    for number in range(best + 1, best + node.edges):
        edge = edges[number]
        if (edge.visits, edge.prior) > (edges[best].visits, edges[best].prior):
            best, second = number, wide(edges[best].visits)
        else:
            second = max(second, wide(edge.visits))
    return best, edges[best].visits - second


@entry
def search(
    roots: Array,
    rules: Array,
    works: Array,
    states: Array,
    nodes: Array,
    edges: Array,
    table: Array,
    path: Array,
    cache: Array,
    network: Array,
    workspace: Workspace,
) -> int:
    """The best action in a running game. Each descent adds at most one node, so `states`, `nodes`
    and `path` need `budget` + 1 rows; `table` is a power of two above that."""
    r, work = rules[0], works[0]
    table[:] = 0
    work.nodes, work.edges = 1, 0
    copy_episode(states[0], roots[0], r)
    _open_node(
        states[0], r, work, nodes[0], _layout_key(states[0], r), edges, cache, network, workspace
    )

    for descent in range(work.budget):
        if _leader(nodes[0], edges)[1] > work.budget - descent or work.edges + r.max_moves > len(
            edges
        ):
            break
        at = depth = 0
        while nodes[at].edges:
            path[depth, 0], path[depth, 1] = at, _select(work, nodes[at], edges)
            edge = edges[path[depth, 1]]
            depth += 1
            if edge.outcomes >= min(edge.most_outcomes, work.widening * np.sqrt(1.0 + edge.visits)):
                at = wide(edge.children[edge.visits % edge.outcomes])
                continue
            s = states[work.nodes]
            copy_episode(s, states[at], r)
            unseen = resample_for(s, r, edge.move, wide(edge.outcomes), work.seed)
            take_turn(s, r, edge.move)
            if s.news & NEW_CARD:
                edge.most_outcomes = min(unseen, MAX_OUTCOMES) if unseen else MAX_OUTCOMES
            # After an irreversible move the past no longer matters, and no path can loop.
            layout, at = _layout_key(s, r), work.nodes
            if s.news & IRREVERSIBLE and not s.shuffles:
                at = _find_or_add(table, nodes, layout, at)
            edge.children[edge.outcomes] = at
            edge.outcomes += 1
            if at == work.nodes:
                _open_node(s, r, work, nodes[at], layout, edges, cache, network, workspace)
                work.nodes += 1
                break
        for step in range(depth - 1, -1, -1):
            _back_up(work, nodes[path[step, 0]], edges[path[step, 1]], nodes, edges)
    return move_action(edges[_leader(nodes[0], edges)[0]].move)
