"""The features that look ahead: a quick, greedy run of every card to the foundations.

The stock comes card by card into a hand of any size, and whatever a foundation takes goes up. When
nothing does and the stock is out, the least buried of the wanted cards is dug out into the hand.
What this takes shows the deadlocks among the piles, and how well they suit the stock's order.
"""

from collections.abc import Callable
from typing import Annotated, Protocol

import numpy as np

from solitaire_agents.solver.kernel.guide import Guide
from solitaire_agents.solver.kernel.workspace import Plan
from solitaire_gym import Array
from solitaire_gym.constants import AFTER_STOCK, FACE_BITS, MAX_FOUNDATIONS, NAME_BITS, NAMES, OUT
from solitaire_gym.kernels import (
    Rules,
    State,
    code_at,
    count_bits,
    depth_of,
    dtype_of,
    has,
    height,
    inline,
    lowest_bit,
    pile_of,
    routine,
    scratch,
    wide,
)

_NEVER = 1000


class _Stage(Protocol):
    wanted: int
    clock: int  # the cards that have gone up
    accepts: Annotated[Array, np.int64, (MAX_FOUNDATIONS,)]
    room: Annotated[Array, np.int64, (MAX_FOUNDATIONS,)]
    # Sets of cards.
    hand: Annotated[Array, np.int64, (2,)]
    tops: Annotated[Array, np.int64, (2,)]
    piled: Annotated[Array, np.int64, (2,)]
    lent: Annotated[Array, np.int64, (2,)]  # gone up from the hand
    height: Annotated[Array, np.uint8, (64,)]
    top: Annotated[Array, np.uint8, (64,)]
    # By name.
    arrives: Annotated[Array, np.int16, (NAMES,)]
    leaves: Annotated[Array, np.int16, (NAMES,)]
    under: Annotated[Array, np.uint8, (NAMES,)]


_new_stage: Callable[[], _Stage] = scratch(dtype_of(_Stage))


@inline
def _flip(cards: Array, card: int) -> None:
    cards[card >> 6] ^= 1 << (card & FACE_BITS)


@inline
def _first_of(cards: Array, faces: int) -> int:
    if cards[0] & faces:
        return lowest_bit(cards[0] & faces)
    return 64 + lowest_bit(cards[1] & faces) if cards[1] & faces else 0


@inline
def _size(cards: Array) -> int:
    return count_bits(cards[0]) + count_bits(cards[1])


@inline
def _set_stage(k: _Stage, s: State, r: Rules) -> None:
    k.wanted = k.clock = 0
    for word in range(2):
        k.hand[word] = k.tops[word] = k.piled[word] = k.lent[word] = 0
    for pile in range(r.piles):
        size = height(s, pile)
        if has(r.foundation_piles, pile):
            number = pile - r.tableau
            k.room[number] = wide(r.length[number]) - size
            k.accepts[number] = s.accepts[number] if size else r.starts[number, s.base]
            k.wanted |= k.accepts[number]
        elif pile == r.waste and s.redeals != 0:
            for depth in range(size):
                _flip(k.hand, code_at(s, r, pile, depth) & NAME_BITS)
        elif pile != r.stock:
            card = 0
            for depth in range(size):
                below, card = card, code_at(s, r, pile, depth) & NAME_BITS
                k.under[card], k.leaves[card] = below, _NEVER
                _flip(k.piled, card)
            k.height[pile], k.top[pile] = size, card
            if card:
                _flip(k.tops, card)


@inline
def _lift(k: _Stage, s: State, card: int) -> None:
    """Take a top card off its pile."""
    _flip(k.tops, card)
    _flip(k.piled, card)
    k.height[pile_of(s, card)] -= 1
    if k.under[card]:
        _flip(k.tops, wide(k.under[card]))


@inline
def _send_up(k: _Stage, r: Rules, card: int) -> None:
    face, takers, wanted = card & FACE_BITS, 0, 0
    for number in range(r.foundations):
        takers |= ((k.accepts[number] >> face) & 1) << number
    taker = lowest_bit(takers)
    k.room[taker] -= 1
    k.accepts[taker] = r.follows[taker, face] if k.room[taker] else 0
    for number in range(r.foundations):
        wanted |= k.accepts[number]
    k.wanted, k.leaves[card] = wanted, k.clock
    k.clock += 1


@inline
def _latest_in_hand(k: _Stage, s: State) -> int:
    """Of the wanted cards in hand, the last to have come from the stock; or 0."""
    latest, least = 0, OUT
    for word in range(2):
        cards = k.hand[word] & k.wanted
        while cards:
            card = 64 * word + lowest_bit(cards)
            cards &= cards - 1
            if depth_of(s, card) < least:
                latest, least = card, depth_of(s, card)
    return latest


@inline
def _least_buried(k: _Stage, s: State) -> int:
    best, least = 0, OUT
    for word in range(2):
        cards = k.piled[word] & k.wanted
        while cards:
            card = 64 * word + lowest_bit(cards)
            cards &= cards - 1
            above = wide(k.height[pile_of(s, card)]) - depth_of(s, card)
            if above < least:
                best, least = card, above
    return best


@inline
def _swap(k: _Stage, s: State, plan: Plan) -> bool:
    """Let a top card have gone up in the place of a like card from the hand, if one can."""
    for word in range(2):
        cards = k.tops[word]
        while cards:
            card = 64 * word + lowest_bit(cards)
            cards &= cards - 1
            other = _first_of(k.lent, plan.like[card & FACE_BITS])
            if other:
                _lift(k, s, card)
                _flip(k.lent, other)
                _flip(k.hand, other)
                k.leaves[card] = k.clock
                return True
    return False


@inline
def _misfits(k: _Stage, s: State, r: Rules) -> int:
    """Put each stock card that must wait on the pile whose top leaves soonest after it."""
    misfits = 0
    for depth in range(height(s, r.stock) - 1, -1, -1):
        card = code_at(s, r, r.stock, depth) & NAME_BITS
        if k.leaves[card] == k.arrives[card] and r.auto_play != AFTER_STOCK:
            continue
        best, soonest = -1, _NEVER + 1
        for pile in range(r.tableau):
            top = wide(k.top[pile])
            while top and k.leaves[top] < k.arrives[card]:
                top = wide(k.under[top])
            k.top[pile] = top
            leaves = wide(k.leaves[top]) if top else _NEVER
            if k.leaves[card] < leaves < soonest:
                best, soonest = pile, leaves
        if best >= 0:
            k.under[card], k.top[best] = k.top[best], card
        misfits += best < 0
    return misfits


@routine
def rehearsal_cost(s: State, r: Rules, plan: Plan, g: Guide) -> int:
    """Every card must be known."""
    k = _new_stage()
    _set_stage(k, s, r)
    stock, cost, held, crowd, stuck = height(s, r.stock), 0, 0, 0, 0
    while True:
        if stock == 0 or r.auto_play != AFTER_STOCK:
            card = _first_of(k.tops, k.wanted)
            # A card placed by hand will lie above those in the piles, so it should go first.
            in_hand = _latest_in_hand(k, s) if plan.parks or not card else 0
            if in_hand:
                card = in_hand
                _flip(k.hand, card)
                _flip(k.lent, card)
            elif card:
                _lift(k, s, card)
            if card:
                _send_up(k, r, card)
                continue
        if stock:
            stock -= 1
            card = code_at(s, r, r.stock, stock) & NAME_BITS
            held += _size(k.hand)
            k.arrives[card], k.leaves[card] = k.clock, _NEVER
            _flip(k.hand, card)
        elif _swap(k, s, plan):
            cost += g.swap
        else:
            card = _least_buried(k, s)
            if not card:
                break
            pile = pile_of(s, card)
            stuck = max(stuck, _size(k.piled) + _size(k.hand))
            for depth in range(wide(k.height[pile]) - 1, depth_of(s, card), -1):
                _lift(k, s, code_at(s, r, pile, depth) & NAME_BITS)
                _flip(k.hand, code_at(s, r, pile, depth) & NAME_BITS)
                cost += g.waste_dig if pile == r.waste else g.dig
            crowd = max(crowd, _size(k.hand))
    if plan.parks:
        cost += g.misfit * _misfits(k, s, r)
    return cost + (g.held * held >> 4) + g.crowd * crowd + g.stuck * stuck
