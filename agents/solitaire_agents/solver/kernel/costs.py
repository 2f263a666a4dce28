"""How far a position looks from a win. This only orders the search; `Guide` names the features."""

from solitaire_agents.solver.kernel.guide import Guide
from solitaire_agents.solver.kernel.kinship import kinship_cost
from solitaire_agents.solver.kernel.rehearsal import rehearsal_cost
from solitaire_agents.solver.kernel.workspace import Plan, Scratch
from solitaire_gym.constants import DOWN, FACE_BITS, NAME_BITS, OUT
from solitaire_gym.kernels import (
    Rules,
    State,
    code_at,
    count_bits,
    depth_of,
    empty_piles,
    has,
    height,
    inline,
    list_moves,
    lowest_bit,
    new_move_list,
    pile_of,
    rank_of,
    routine,
    wide,
)

_MOST_MOVES = 32


@inline
def _order(s: State, r: Rules, plan: Plan, card: int) -> int:
    """The card's rank, from 0 for the first to leave play."""
    order = rank_of(r, card) - s.base - plan.ace_is_high
    return (order + r.ranks if order < 0 else order) & 15


@inline
def _waste_cost(s: State, r: Rules, plan: Plan, g: Guide) -> int:
    size = height(s, r.waste)
    above_lower = above_in_suit = burial = ranks = in_order = against = links = 0
    lowest, host, below = 15, 0, 0  # `below` has 16 bits for each suit
    for depth in range(size):
        card = code_at(s, r, r.waste, depth) & FACE_BITS
        order, shift = _order(s, r, plan, card), 16 * wide(r.suit[card])
        above_lower += order > lowest
        above_in_suit += (below >> shift) & ((1 << order) - 1) != 0
        burial += (r.ranks - 1 - order) * (size - 1 - depth)
        ranks += order
        in_order += has(r.follows[0, card], host)
        against += has(r.follows[0, host], card)
        links += has(r.takes[s.base, card, 0], host)
        lowest, host, below = min(lowest, order), card, below | 1 << shift + order
    return (
        g.waste_above_lower * above_lower
        + g.waste_above_lower_in_suit * above_in_suit
        + (g.waste_burial * burial >> 7)
        + (g.waste_high_card * ranks >> 2)
        + g.waste_in_order * in_order
        + g.waste_against_order * against
        + g.waste_link * links
    )


@routine
def pile_cost(s: State, r: Rules, plan: Plan, g: Guide, pile: int) -> int:
    size = height(s, pile)
    if size == 0:
        return 0
    if pile == r.waste:
        return _waste_cost(s, r, plan, g)
    above_lower = above_in_suit = burial = ranks = links = off_suit = face_down = 0
    rises = in_order = kings = run = runs = 0
    lowest, order, host, below = 15, 15, 0, 0
    for depth in range(size):
        code = code_at(s, r, pile, depth)
        card, before = code & FACE_BITS, order
        order, suit = _order(s, r, plan, card), wide(r.suit[card])
        above_lower += order > lowest
        above_in_suit += (below >> 16 * suit) & ((1 << order) - 1) != 0
        ranks += order
        burial += (r.ranks - 1 - order) * (size - 1 - depth)
        linked, in_suit = has(r.takes[s.base, host, 0], card), suit == r.suit[host]
        links += linked
        off_suit += linked & (not in_suit)
        run = (run + 1) * (linked & in_suit)
        runs += run
        rises += order > before
        in_order += has(r.follows[0, card], host)
        kings += (order == r.ranks - 1) & (depth > 0)
        face_down += code >= DOWN
        lowest, host, below = min(lowest, order), card, below | 1 << 16 * suit + order
    cost = g.above_lower * above_lower + g.above_lower_in_suit * above_in_suit
    cost += g.burial * burial >> 5
    if pile >= r.tableau:
        return cost + size * g.reserve_card
    breaks, base = size - 1 - links, _order(s, r, plan, code_at(s, r, pile, 0) & FACE_BITS)
    quarters = (
        g.suit_run * runs
        + g.high_card * ranks
        + g.tall_pile * size * size
        + g.tangled_pile * breaks * breaks
        + g.high_top * order
        + g.high_base * base * (breaks == 0)
    )
    cost += g.broken_link * breaks + g.off_suit_link * off_suit + g.unsorted_pile * (breaks > 0)
    cost += g.rise * rises + g.in_order * in_order + g.perched_king * kings
    cost += g.face_down * face_down + g.hidden_pile * (face_down > 0)
    return cost + g.full_pile + (quarters >> 2)


@inline
def note_pile_costs(s: State, r: Rules, plan: Plan, g: Guide, costs: Scratch) -> None:
    piles = plan.scanned_piles
    while piles:
        pile = lowest_bit(piles)
        piles &= piles - 1
        costs.per_pile[pile] = pile_cost(s, r, plan, g, pile)


@inline
def _cards_above_wanted(s: State, r: Rules) -> int:
    """For each face that a foundation takes, the cards on its least buried copy."""
    total, faces = 0, s.wanted
    heaps = r.tableau_piles | r.reserve_piles | wide(s.redeals == 0) << r.waste
    while faces:
        card, least = lowest_bit(faces), OUT
        faces &= faces - 1
        while card:
            pile = pile_of(s, card)
            if pile < r.piles and has(heaps, pile):
                least = min(least, height(s, pile) - 1 - depth_of(s, card))
            card = wide(r.next_twin[card])
        total += least if least != OUT else 0
    return total


@inline
def _foundation_spread(s: State, r: Rules) -> int:
    least, most = OUT, 0
    for pile in range(r.tableau, r.tableau + r.foundations):
        least, most = min(least, height(s, pile)), max(most, height(s, pile))
    return max(most - least, 0)


@inline
def _rank_lumps(s: State, r: Rules) -> int:
    """The pairs of tableau cards of equal rank."""
    pairs = counts = 0  # four bits for each rank
    for pile in range(r.tableau):
        for depth in range(height(s, pile)):
            shift = 4 * rank_of(r, code_at(s, r, pile, depth) & NAME_BITS)
            pairs += (counts >> shift) & 15
            counts += 1 << shift
    return pairs


@inline
def _hosted_faces(s: State, r: Rules) -> int:
    faces = 0
    for pile in range(r.tableau):
        faces |= r.takes[s.base, s.top[pile], 0]
    return count_bits(faces)


@routine
def cost_of(s: State, r: Rules, plan: Plan, g: Guide, parent: State, known: Scratch) -> int:
    """`known` has the parent's costs for each pile."""
    cost = g.cards_left * (r.win_score - s.score)
    piles = plan.scanned_piles
    while piles:
        pile = lowest_bit(piles)
        piles &= piles - 1
        same = s.pile_key[pile] == parent.pile_key[pile] and s.height[pile] == parent.height[pile]
        cost += known.per_pile[pile] if same else pile_cost(s, r, plan, g, pile)
    room = count_bits(empty_piles(s, r.cell_piles | r.tableau_piles))
    cost += g.full_cell * count_bits(s.occupied & r.cell_piles)
    cost += g.no_room * (room == 0) + g.little_room * (room <= 1)
    cost += g.stock_card * height(s, r.stock) + g.waste_card * height(s, r.waste)
    cost += g.chance_used * (r.redeals - s.redeals + r.misses - s.misses + r.mercis - s.mercis)
    cost += g.wanted_face * count_bits(s.wanted)
    if g.above_wanted:
        cost += g.above_wanted * _cards_above_wanted(s, r)
    if g.hosted_face:
        cost += g.hosted_face * _hosted_faces(s, r) >> 2
    if g.uneven_foundations:
        cost += g.uneven_foundations * _foundation_spread(s, r)
    if g.uneven_ranks:
        cost += g.uneven_ranks * _rank_lumps(s, r)
    if plan.rehearses:
        cost += rehearsal_cost(s, r, plan, g)
    if plan.reads_kinship:
        cost += kinship_cost(s, r, g)
    if g.mobility:
        moves = new_move_list()
        list_moves(s, r, moves)
        cost += g.mobility * max(_MOST_MOVES - moves.count, 0)
    return cost
