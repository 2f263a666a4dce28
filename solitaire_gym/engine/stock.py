"""Draws, deals from the stock, and direct moves from it."""

import numpy as np

from solitaire_gym.constants import (
    DOWN,
    FACE_BITS,
    IRREVERSIBLE,
    NAME_BITS,
    NO_PILE,
    ONTO_GRID,
    ONTO_PILES,
    ONTO_WASTE,
)
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.intrinsics import count_bits, lowest_bit
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.piles import (
    code_at,
    deal_card,
    depth_of,
    empty_piles,
    height,
    move_cards,
    pile_of,
    resize,
    show,
    write_unkeyed,
)
from solitaire_gym.model.records import Rules, State, wide


@routine
def turn_over(s: State, r: Rules, source: int, count: int, target: int) -> None:
    """Turn known cards one by one between stock and waste."""
    rest, size = height(s, source) - count, height(s, target)
    facing = DOWN if target == r.stock else 0
    for i in range(count):
        depth = rest + count - 1 - i
        write_unkeyed(s, r, target, size + i, code_at(s, r, source, depth) & NAME_BITS | facing)
        s.cards[np.uint64(source * r.width + depth)] = 0
    resize(s, r, source, rest)
    resize(s, r, target, size + count)


@inline
def bring_to_top(s: State, r: Rules, card: int) -> int:
    """The pile to take a card from. A direct move first turns the stock until its card shows."""
    pile = pile_of(s, card)
    if not (r.direct and has(r.talon_piles, pile)):
        return pile
    above = height(s, pile) - 1 - depth_of(s, card)
    turn_over(s, r, pile, above + (pile == r.stock), r.stock + r.waste - pile)
    return r.waste


@inline
def talon_card(s: State, r: Rules, place: int) -> int:
    """The card at `place`, from 0, in a pass through waste and stock together."""
    turned = height(s, r.waste)
    in_waste = place < turned
    pile = r.waste if in_waste else r.stock
    depth = place if in_waste else turned + height(s, r.stock) - 1 - place
    return code_at(s, r, pile, depth) & NAME_BITS


@inline
def find_reach(s: State, r: Rules) -> None:
    """The cards that turning shows: in the rest of this pass, and in any later one."""
    turned = height(s, r.waste)
    last = turned + height(s, r.stock) - 1
    first = second = 0
    this_pass, next_pass = turned - 1 if turned else r.draw - 1, r.draw - 1
    # The two passes advance in step, so that there is one loop whose end must be predicted.
    while last >= 0:
        for place in (this_pass, next_pass):
            card = talon_card(s, r, min(place, last))
            first |= wide(card < 64) << (card & FACE_BITS)
            second |= wide(card >= 64) << (card & FACE_BITS)
        if min(this_pass, next_pass) >= last:
            break
        this_pass += r.draw
        next_pass += r.draw
    s.reach[0], s.reach[1] = first, second


@inline
def draw_size(s: State, r: Rules) -> int:
    return min(r.draw, height(s, r.stock))


@routine
def may_deal(s: State, r: Rules) -> bool:
    spaces = empty_piles(s, r.tableau_piles)
    if r.deal_onto == ONTO_GRID:
        cards_after_space = (s.occupied & r.tableau_piles) >> lowest_bit(spaces | 1 << NO_PILE)
        return spaces != 0 and (cards_after_space != 0 or height(s, r.stock) > 0)
    if r.strict_deal and spaces and cards_in_tableau(s, r) >= r.tableau:
        return False
    return height(s, r.stock) > 0


@inline
def cards_in_tableau(s: State, r: Rules) -> int:
    total = 0
    for pile in range(r.tableau):
        total += height(s, pile)
    return total


@routine
def deal_row(s: State, r: Rules, piles: int) -> None:
    while piles and height(s, r.stock):
        deal_card(s, r, r.stock, lowest_bit(piles))
        piles &= piles - 1


@routine
def close_up(s: State, r: Rules) -> None:
    """Shift a row or grid towards its first place, keeping the order."""
    target = lowest_bit(empty_piles(s, r.tableau_piles))
    for pile in range(target + 1, r.tableau):
        if height(s, pile):
            move_cards(s, r, pile, 1, target)
            target += 1
    s.news |= IRREVERSIBLE


@routine
def deal_from_stock(s: State, r: Rules) -> None:
    if r.deal_onto == ONTO_WASTE:
        count = draw_size(s, r)
        show(s, r, r.stock, count)
        turn_over(s, r, r.stock, count, r.waste)
        if s.redeals >= 0:
            s.news |= IRREVERSIBLE
        return
    piles = r.row_piles
    if r.deal_onto != ONTO_PILES:
        close_up(s, r)
        spaces = empty_piles(s, r.tableau_piles)
        piles = spaces if r.deal_onto == ONTO_GRID else spaces & -spaces
    deal_row(s, r, piles)
    if r.last_to_reserve and height(s, r.stock) <= count_bits(r.reserve_piles):
        deal_row(s, r, r.reserve_piles)
