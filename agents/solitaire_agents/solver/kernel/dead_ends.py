"""A quick proof that a position is lost, for building games with one deck.

It plays an easier game, in which a card that has once been able to move is at hand ever after and
hosts any number of cards, and a space fills only by a deal. Nothing can go wrong there, so one pass
finds all that can be done. A card that cannot go out in that game cannot in the real one.

A card is *fixed* while neither it nor any card below it has been able to move. It then lies where
it does in the real game too, so a deal or a last pass through the stock covers it in both.
"""

from collections.abc import Callable
from typing import Annotated, Protocol

import numpy as np

from solitaire_gym import Array
from solitaire_gym.constants import (
    ANY_GROUP,
    DOWN,
    FINISHED_RUNS,
    NAME_BITS,
    SINGLE,
    TABLEAU_REDEALS,
)
from solitaire_gym.kernels import (
    Rules,
    State,
    code_at,
    dtype_of,
    has,
    height,
    inline,
    lowest_bit,
    routine,
    scratch,
    wide,
)


class _Easier(Protocol):
    # Sets of cards.
    pack: int
    down: int
    fixed: int
    uncovered: int
    movable: int
    hosts: int
    counted: int  # the hosts that `taken` covers
    taken: int  # by some host or space
    wanted: int
    out: int
    moved: int
    linked: int  # dealt on their hosts
    top: Annotated[Array, np.uint8, (64,)]  # by pile: the highest fixed card, or 0
    under: Annotated[Array, np.uint8, (64,)]  # by card
    pile: Annotated[Array, np.uint8, (64,)]  # by card


_new_game: Callable[[], _Easier] = scratch(dtype_of(_Easier))


@inline
def _uncover(e: _Easier, s: State, r: Rules, card: int) -> None:
    e.uncovered |= 1 << card
    e.movable |= 1 << card
    e.down &= ~(1 << card)
    if e.pile[card] >= r.tableau:
        return
    e.hosts |= 1 << card
    while r.groups != SINGLE and e.under[card]:
        host = wide(e.under[card])
        if has(e.down, host) or not (r.groups == ANY_GROUP or has(r.takes[s.base, host, 0], card)):
            break
        card = host
        e.movable |= 1 << card


@inline
def _lay(e: _Easier, pile: int, card: int) -> None:
    e.under[card], e.pile[card], e.top[pile] = e.top[pile], pile, card
    e.fixed |= 1 << card


@inline
def _deal(e: _Easier, s: State, r: Rules, pile: int, card: int) -> None:
    covered = wide(e.top[pile])
    e.uncovered &= ~(1 << covered)
    e.hosts &= ~(1 << covered)
    while covered and has(e.movable, covered):
        e.movable &= ~(1 << covered)
        covered = wide(e.under[covered])
    _lay(e, pile, card)
    _uncover(e, s, r, card)


@inline
def _set_up(e: _Easier, s: State, r: Rules, timed: bool) -> None:
    e.pack = e.down = e.fixed = e.uncovered = e.movable = e.hosts = 0
    e.out = e.moved = e.linked = 0
    e.wanted = s.wanted
    for pile in range(r.piles):
        at_hand = not timed if pile == r.stock else pile == r.waste and s.redeals != 0
        founded, cards = has(r.foundation_piles, pile), 0
        e.top[pile] = 0
        for depth in range(height(s, pile)):
            code = code_at(s, r, pile, depth)
            card = code & NAME_BITS
            cards |= 1 << card
            if at_hand or founded or pile == r.stock:
                e.under[card], e.pile[card] = 0, pile
            else:
                e.down |= wide(code >= DOWN) << card
                e.linked |= r.takes[s.base, e.top[pile], 0] & 1 << card
                _lay(e, pile, card)
        e.pack |= cards
        if founded:
            e.wanted |= r.starts[pile - r.tableau, s.base]
        if founded or at_hand:
            e.uncovered |= cards
            e.movable |= cards if at_hand or r.worry_back else 0
            e.hosts |= cards if at_hand and r.row_piles else 0
        elif e.top[pile]:
            _uncover(e, s, r, wide(e.top[pile]))


@inline
def _finished_suits(e: _Easier, r: Rules) -> int:
    """The suits in which each card but the king has lain on its host."""
    astray, cards = e.pack & ~(e.linked | e.moved | r.of_rank[r.ranks - 1]), 0
    for suit in range(4):
        members = 0x1FFF << 13 * suit + 1
        cards |= 0 if astray & members else members
    return cards & e.pack


@inline
def _leave(e: _Easier, s: State, r: Rules, card: int) -> None:
    pile = wide(e.pile[card])
    while has(e.fixed, card):
        e.fixed &= ~(1 << wide(e.top[pile]))
        e.top[pile] = e.under[e.top[pile]]
    if e.under[card]:
        _uncover(e, s, r, wide(e.under[card]))
    elif pile < r.tableau:
        e.taken |= r.space_takes[s.base, 0]


@routine
def _do_all(e: _Easier, s: State, r: Rules) -> None:
    while True:
        e.hosts |= e.uncovered & e.movable & e.taken
        leaving = _finished_suits(e, r) if r.mechanic == FINISHED_RUNS else e.uncovered & e.wanted
        new_hosts, new_out = e.hosts & ~e.counted, leaving & ~e.out
        new_moved = (e.movable & e.taken | new_out) & ~e.moved
        if not new_hosts | new_out | new_moved:
            return
        e.counted, e.out, e.moved = e.hosts, e.out | new_out, e.moved | new_moved
        while new_hosts:
            e.taken |= r.takes[s.base, lowest_bit(new_hosts), 0]
            new_hosts &= new_hosts - 1
        while new_out:
            for number in range(r.foundations):
                e.wanted |= r.follows[number, lowest_bit(new_out)]
            new_out &= new_out - 1
        while new_moved:
            _leave(e, s, r, lowest_bit(new_moved))
            new_moved &= new_moved - 1


@inline
def _forget_takers(e: _Easier, s: State, r: Rules) -> None:
    e.taken = e.counted = 0
    for pile in range(r.tableau):
        e.taken |= 0 if e.top[pile] else r.space_takes[s.base, 0]


@routine
def has_blocked_card(s: State, r: Rules) -> bool:
    if has(TABLEAU_REDEALS, r.redeal) and s.redeals != 0:
        return False
    # A group of any cards could carry off a dealt card that has no move of its own.
    timed = s.redeals == 0 and not has(r.turns_up, r.stock) and r.groups != ANY_GROUP
    e, stock = _new_game(), height(s, r.stock) if timed else 0
    _set_up(e, s, r, timed)
    _forget_takers(e, s, r)
    _do_all(e, s, r)
    while stock:
        piles = r.row_piles
        for _ in range(0 if piles else min(r.draw, stock)):
            stock -= 1
            _deal(e, s, r, r.waste, code_at(s, r, r.stock, stock) & NAME_BITS)
        while piles and stock:
            stock -= 1
            _deal(e, s, r, lowest_bit(piles), code_at(s, r, r.stock, stock) & NAME_BITS)
            piles &= piles - 1
        if r.row_deals:
            _forget_takers(e, s, r)
        _do_all(e, s, r)
    return e.out != e.pack
