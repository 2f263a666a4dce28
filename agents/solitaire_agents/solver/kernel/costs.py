"""How far a position looks from a win. This only orders the search; `guides` has the weights."""

from solitaire_agents.solver.kernel.workspace import Plan, Scratch
from solitaire_gym.constants import DOWN, NAME_BITS, OUT
from solitaire_gym.kernels import (
    Rules,
    State,
    code_at,
    count_bits,
    depth_of,
    empty_piles,
    has,
    height,
    holds,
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


@routine
def pile_cost(s: State, r: Rules, plan: Plan, pile: int) -> int:
    size = height(s, pile)
    above_lower = above_in_suit = breaks = off_suit = face_down = 0
    lowest, host, below = 15, 0, 0  # `below` has 16 bits for each suit
    for depth in range(size):
        code = code_at(s, r, pile, depth)
        card, suit = code & NAME_BITS, wide(r.suit[code & NAME_BITS])
        order = rank_of(r, card) - s.base
        order = (order + r.ranks if order < 0 else order) & 15 if card else 15
        above_lower += order > lowest
        above_in_suit += (below >> 16 * suit) & ((1 << order) - 1) != 0
        linked = holds(r.takes[s.base, host], card)
        breaks += (depth > 0) & (not linked)
        off_suit += linked & (suit != r.suit[host])
        face_down += code >= DOWN
        lowest, host, below = min(lowest, order), card, below | 1 << 16 * suit + order
    cost = plan.above_lower * above_lower + plan.above_lower_in_suit * above_in_suit
    if pile >= r.tableau:
        return cost + size * plan.reserve_card * has(r.reserve_piles, pile)
    cost += plan.broken_link * breaks + plan.off_suit_link * off_suit + plan.face_down * face_down
    cost += plan.tall_pile * size * size // 4 + plan.full_pile * (size > 0)
    return cost + plan.unsorted_pile * (breaks > 0)


@inline
def note_pile_costs(s: State, r: Rules, plan: Plan, costs: Scratch) -> None:
    piles = plan.scanned_piles
    while piles:
        pile = lowest_bit(piles)
        piles &= piles - 1
        costs.per_pile[pile] = pile_cost(s, r, plan, pile)


@inline
def _cards_above_wanted(s: State, r: Rules, plan: Plan) -> int:
    """For each face that a foundation takes, the cards on its least buried copy."""
    total, faces = 0, s.wanted
    while faces:
        card, least = lowest_bit(faces), OUT
        faces &= faces - 1
        while card:
            pile = pile_of(s, card)
            if pile < r.piles and has(plan.scanned_piles, pile):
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
def _strangers(s: State, r: Rules) -> int:
    """The pairs of cards in a grid that differ in suit in a row, or in rank in a column."""
    pairs = 0
    for pile in range(r.tableau if r.columns else 0):
        card = code_at(s, r, pile, 0) & NAME_BITS
        for other in range(pile - pile % r.columns, pile if card else 0):
            pairs += height(s, other) > 0 and r.suit[s.top[other]] != r.suit[card]
        for other in range(pile % r.columns, pile if card else 0, r.columns):
            pairs += height(s, other) > 0 and r.rank[s.top[other]] != r.rank[card]
    return pairs


@routine
def cost_of(s: State, r: Rules, plan: Plan, parent: State, parent_costs: Scratch) -> int:
    cost = plan.cards_left * (r.win_score - s.score)
    piles = plan.scanned_piles
    while piles:
        pile = lowest_bit(piles)
        piles &= piles - 1
        same = s.pile_key[pile] == parent.pile_key[pile] and s.height[pile] == parent.height[pile]
        cost += parent_costs.per_pile[pile] if same else pile_cost(s, r, plan, pile)
    cost += plan.full_cell * count_bits(s.occupied & r.cell_piles)
    cost += plan.no_room * (empty_piles(s, r.cell_piles | r.tableau_piles) == 0)
    cost += plan.stock_card * height(s, r.stock) + plan.waste_card * height(s, r.waste)
    cost += plan.chance_used * (r.redeals - s.redeals + r.misses - s.misses + r.mercis - s.mercis)
    if plan.above_wanted:
        cost += plan.above_wanted * _cards_above_wanted(s, r, plan)
    if plan.uneven_foundations:
        cost += plan.uneven_foundations * _foundation_spread(s, r)
    if plan.uneven_ranks:
        cost += plan.uneven_ranks * _rank_lumps(s, r)
    if plan.kinship:
        cost += plan.kinship * _strangers(s, r)
    if plan.mobility:
        moves = new_move_list()
        list_moves(s, r, moves)
        cost += plan.mobility * max(_MOST_MOVES - moves.count, 0)
    return cost
