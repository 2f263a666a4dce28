"""Quick proofs that a position is lost, for games in which each card uses up another."""

from solitaire_agents.solver.kernel.workspace import Plan, new_scratch
from solitaire_gym.constants import DEAL, NAME_BITS, OUTRANKED
from solitaire_gym.kernels import (
    Rules,
    State,
    code_at,
    copy_table,
    count_bits,
    has,
    height,
    inline,
    is_won,
    list_moves,
    lowest_bit,
    make_move,
    new_move_list,
    new_state,
    pack_move,
    pile_of,
    rank_of,
    routine,
    settle,
    top_code,
)


@routine
def has_unmatched_card(s: State, r: Rules, plan: Plan) -> bool:
    """Whether some cards of one rank have fewer possible partners than there are of them."""
    options, pack = new_scratch().per_pile, 0  # by card, in a pack of one deck
    for pile in range(r.piles):
        for depth in range(height(s, pile)):
            pack |= 1 << (code_at(s, r, pile, depth) & NAME_BITS)
    cards = pack & ~r.lone[0]
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        pile, others = pile_of(s, card), r.partners[card, 0] & pack
        apart = 0 if has(r.talon_piles, pile) and s.redeals != 0 else plan.apart[pile]
        options[card] = others
        while others:
            if has(apart, pile_of(s, lowest_bit(others))):
                options[card] &= ~(others & -others)
            others &= others - 1
    cards = pack & ~r.lone[0]
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        rivals, count = r.of_rank[rank_of(r, card)] & pack, 0
        while rivals:
            count += options[lowest_bit(rivals)] & ~options[card] == 0
            rivals &= rivals - 1
        if count > count_bits(options[card]):
            return True
    return False


@inline
def _rank_counts(s: State, r: Rules, pile: int) -> int:
    """Four bits for each rank."""
    counts = 0
    for depth in range(height(s, pile)):
        counts += 1 << 4 * rank_of(r, code_at(s, r, pile, depth) & NAME_BITS)
    return counts


@routine
def has_shortage(s: State, r: Rules) -> bool:
    """Whether too few cards are left for each tableau card to follow a neighbour in rank."""
    if height(s, r.tableau) == 0:
        return False
    demand = 0
    for pile in range(r.tableau):
        demand += _rank_counts(s, r, pile)
    supply = demand + _rank_counts(s, r, r.stock) + (1 << 4 * rank_of(r, top_code(s, r, r.tableau)))
    below, level = 0, supply & 15
    for _ in range(r.ranks):  # The rank below is used first, since no later rank can use it.
        supply >>= 4
        below, level = level, (supply & 15) - max((demand & 15) - below, 0)
        demand >>= 4
        if level < 0:
            return True
    return False


@routine
def last_deal_locks(s: State, r: Rules) -> bool:
    """Whether the last deal covers every pile, leaves no move, and cannot be done without."""
    after, moves, piles = new_state(), new_move_list(), r.tableau_piles | r.reserve_piles
    copy_table(after, s, r)
    last_cards = 0
    while height(after, r.stock):
        last_cards = height(after, r.stock)
        make_move(after, r, pack_move(DEAL, 0, 0, 0, 0))
    settle(after, r, False)
    list_moves(after, r, moves)
    # Of the cards dealt before, the last to be discarded needs another that outranks it.
    most = r.pack_size - last_cards - (r.mechanic == OUTRANKED)
    locked = last_cards == count_bits(piles) and moves.count == 0
    return locked and most < r.win_score and not is_won(after, r)
