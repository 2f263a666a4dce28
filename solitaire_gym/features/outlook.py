"""What a position could lead to if no move got in another's way.

In each round every card that has somewhere to go leaves its place, and the cards that this uncovers
or brings within reach join the next round. Hosts are never used up, so this is a bound and not a
plan: it costs one visit to each card. Cells, and spaces that take any card, are left out, since
with them everything would be in sight.
"""

from collections.abc import Callable
from typing import Annotated, Protocol

import numpy as np

from solitaire_gym.constants import (
    BY_CELLS,
    DOWN,
    FACE_BITS,
    MAX_CARDS,
    MAX_FOUNDATIONS,
    PAIRS,
    SUPERMOVE,
)
from solitaire_gym.engine.bits import has, holds
from solitaire_gym.engine.intrinsics import count_bits, fill_bytes, lowest_bit, scratch
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.piles import code_at, depth_of, height, pile_of, top_code
from solitaire_gym.engine.stock import talon_card
from solitaire_gym.features.knowledge import Knowledge, bit, builders, spaces_take_any
from solitaire_gym.features.layout import Survey
from solitaire_gym.features.survey import Lie
from solitaire_gym.model.records import Array, CardSet, Rules, State, dtype_of

_ROUNDS = 8


class _Outlook(Protocol):
    free: CardSet  # may be picked up alone
    built: CardSet
    scored: CardSet
    gone: CardSet  # built or scored
    accepts: Annotated[Array, np.int64, (MAX_FOUNDATIONS,)]
    wanted: int
    accepted: int
    spaces: int
    occupied: int
    first_gap: int  # the two earliest places that cards have left in the talon
    second_gap: int
    turn_ups: int
    from_talon: int
    emptied: int
    freed: int


_SIZE = dtype_of(_Outlook).itemsize
_new_outlook: Callable[[], _Outlook] = scratch(dtype_of(_Outlook))


@inline
def talon_place(s: State, r: Rules, card: int) -> int:
    """The inverse of `talon_card`."""
    depth = depth_of(s, card)
    if pile_of(s, card) == r.waste:
        return depth
    return height(s, r.waste) + height(s, r.stock) - 1 - depth


@inline
def _uncover(r: Rules, o: _Outlook, card: int) -> None:
    o.free[card >> 6] |= bit(card)
    if r.mechanic == PAIRS:
        o.wanted |= r.partners[card, 0]


@inline
def _shift_talon(s: State, r: Rules, o: _Outlook, gap: int, gaps: int) -> None:
    """After so many gaps, the last of them at `gap`, a new pass shows other cards."""
    place = gap + 1 + (gaps + r.draw * MAX_CARDS - 2 - gap) % r.draw
    while place < height(s, r.waste) + height(s, r.stock):
        _uncover(r, o, talon_card(s, r, place))
        place += r.draw


@inline
def _leave(s: State, r: Rules, o: _Outlook, card: int, pile: int) -> None:
    o.gone[card >> 6] |= bit(card)
    o.from_talon += has(r.talon_piles, pile)
    if r.direct and has(r.talon_piles, pile):
        place = talon_place(s, r, card)
        _uncover(r, o, talon_card(s, r, max(place - 1, 0)))
        o.second_gap = min(o.second_gap, max(o.first_gap, place))
        o.first_gap = min(o.first_gap, place)
        return
    o.freed += has(r.cell_piles | r.reserve_piles, pile)
    depth = depth_of(s, card)
    if depth:
        beneath = code_at(s, r, pile, depth - 1)
        if beneath >= DOWN:
            o.turn_ups += pile != r.stock
        else:
            _uncover(r, o, beneath)
            o.accepted |= builders(s, r, beneath) if pile < r.tableau else 0
    elif pile < r.tableau:
        o.emptied += 1
        o.spaces |= 0 if r.fills_from & s.occupied else 1 << pile
        o.occupied &= ~(1 << pile)
        blocked = r.touches[pile] & o.occupied & r.tableau_piles
        while blocked:
            other = lowest_bit(blocked)
            blocked &= blocked - 1
            if r.blockers[other] & o.occupied == 0 and top_code(s, r, other) < DOWN:
                _uncover(r, o, top_code(s, r, other))


@inline
def _play_round(s: State, r: Rules, lie: Lie, largest: int, o: _Outlook) -> bool:
    """Returns whether any card moved."""
    accepted, wanted, free = o.accepted, o.wanted, (o.free[0], o.free[1])
    if o.spaces and not spaces_take_any(s, r):
        accepted |= r.space_takes[s.base, 0] & ~lie.bottoms
    gaps, moved = (o.first_gap, o.second_gap), False
    for word in range(r.words):
        building = (free[word] | s.groups[word]) & accepted & ~o.built[word]
        scoring = free[word] & wanted & ~o.scored[word]
        cards = building | scoring
        while cards:
            face = lowest_bit(cards)
            cards &= cards - 1
            card = 64 * word + face
            pile = pile_of(s, card)
            fits = has(free[word], face) | (height(s, pile) - depth_of(s, card) <= largest)
            builds = has(building, face) & has(r.builds_from | r.spaces_from, pile) & fits
            scores = has(scoring, face) & (not has(r.foundation_piles, pile))
            if builds:
                o.built[word] |= bit(face)
                o.accepted |= builders(s, r, card) if pile >= r.tableau else 0
            if scores:
                o.scored[word] |= bit(face)
                for number in range(r.foundations):
                    o.accepts[number] |= r.follows[number, face] & -(o.accepts[number] >> face & 1)
                    o.wanted |= o.accepts[number]
            if (builds | scores) and not holds(o.gone, card):
                _leave(s, r, o, card, pile)
            moved |= builds | scores
    if r.draw > 1 and o.first_gap < gaps[0]:
        _shift_talon(s, r, o, o.first_gap, 1)
    if r.draw > 1 and o.second_gap < gaps[1]:
        _shift_talon(s, r, o, o.second_gap, 2)
    return moved


@routine
def look_out(s: State, r: Rules, known: Knowledge, lie: Lie, v: Survey) -> None:
    """Fill in the last fields of a survey."""
    o = _new_outlook()
    fill_bytes(o, 0, _SIZE, 0)
    o.wanted, o.accepted = s.wanted | r.lone[0], lie.accepted
    o.spaces, o.occupied, o.first_gap, o.second_gap = lie.spaces, s.occupied, MAX_CARDS, MAX_CARDS
    for number in range(r.foundations):
        o.accepts[number] = s.accepts[number]
    for word in range(r.words):
        o.free[word] = s.tops[word] | s.reach[word]
        cards = o.free[word] if r.mechanic == PAIRS else 0
        while cards:
            o.wanted |= r.partners[lowest_bit(cards) & FACE_BITS, 0]
            cards &= cards - 1
    largest = v.free_cells + 1 if r.groups in (BY_CELLS, SUPERMOVE) else MAX_CARDS
    for number in range(_ROUNDS):
        moved = _play_round(s, r, lie, largest, o)
        if number < 2:
            v.turn_ups_in_two, v.talon_in_two = o.turn_ups, o.from_talon
            v.scored_in_two = count_bits(o.scored[0]) + count_bits(o.scored[1])
        if number < 3:
            v.turn_ups_in_three = o.turn_ups
        if not moved:
            break
    v.turn_ups_in_sight, v.talon_in_sight = o.turn_ups, o.from_talon
    v.scored_in_sight = count_bits(o.scored[0]) + count_bits(o.scored[1])
    v.moved_in_sight = count_bits(o.gone[0]) + count_bits(o.gone[1])
    v.emptied_in_sight, v.freed_in_sight = o.emptied, o.freed
    v.unseen_in_sight = count_bits(known.unseen & (o.accepted | o.wanted))
