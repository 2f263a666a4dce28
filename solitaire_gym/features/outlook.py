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
    NAME_BITS,
    PAIRS,
    SUPERMOVE,
)
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.intrinsics import (
    copy_bytes,
    count_bits,
    fill_bytes,
    lowest_bit,
    reverse_bytes,
    scratch,
)
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.piles import code_at, depth_of, height, pile_of, top_code
from solitaire_gym.features.knowledge import Knowledge, bit, builders, spaces_take_any
from solitaire_gym.features.layout import Survey
from solitaire_gym.features.piles import Lie
from solitaire_gym.model.records import Array, CardSet, Rules, State, dtype_of, wide

_ROUNDS = 8


class _Cards(Protocol):
    free: CardSet  # may be picked up alone
    built: CardSet
    scored: CardSet
    gone: CardSet  # built or scored
    accepts: Annotated[Array, np.int64, (MAX_FOUNDATIONS,)]
    talon: Annotated[Array, np.uint8, (MAX_CARDS + 128,)]  # codes, in the order of a pass


class _Outlook(Protocol):
    """Apart from `_Cards`, since a record without arrays can be kept in registers."""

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


_new_cards: Callable[[], _Cards] = scratch(dtype_of(_Cards))
_new_outlook: Callable[[], _Outlook] = scratch(dtype_of(_Outlook))


@inline
def talon_place(s: State, r: Rules, card: int) -> int:
    """The inverse of `talon_card`."""
    depth, last = depth_of(s, card), height(s, r.waste) + height(s, r.stock) - 1
    return depth + ((last - 2 * depth) & -wide(pile_of(s, card) != r.waste))


@inline
def _lay_out_talon(s: State, r: Rules, cards: _Cards) -> None:
    """Both copies overshoot, but never the state: other fields lie on each side of its cards."""
    turned, top = height(s, r.waste), r.stock * r.width + height(s, r.stock)
    copy_bytes(cards.talon, 0, s.cards, r.waste * r.width, 128)
    reverse_bytes(cards.talon, turned, s.cards, top - 64)
    reverse_bytes(cards.talon, turned + 64, s.cards, top - 128)


@inline
def _uncover(r: Rules, cards: _Cards, o: _Outlook, card: int) -> None:
    """Card 0 stands for none."""
    cards.free[card >> 6] |= bit(card)
    if r.mechanic == PAIRS:
        o.wanted |= r.partners[card, 0]


@inline
def _shift_talon(s: State, r: Rules, cards: _Cards, o: _Outlook, gap: int, gaps: int) -> None:
    """After so many gaps, the last of them at `gap`, a new pass shows other cards."""
    place = gap + 1 + wide(np.uint32(gaps + r.draw * MAX_CARDS - 2 - gap) % np.uint32(r.draw))
    while place < height(s, r.waste) + height(s, r.stock):
        _uncover(r, cards, o, wide(cards.talon[place]) & NAME_BITS)
        place += r.draw


@inline
def _empty(s: State, r: Rules, cards: _Cards, o: _Outlook, pile: int) -> None:
    o.emptied += 1
    o.spaces |= 0 if r.fills_from & s.occupied else 1 << pile
    o.occupied &= ~(1 << pile)
    blocked = r.touches[pile] & o.occupied & r.tableau_piles
    while blocked:
        other = lowest_bit(blocked)
        blocked &= blocked - 1
        if r.blockers[other] & o.occupied == 0 and top_code(s, r, other) < DOWN:
            _uncover(r, cards, o, top_code(s, r, other))


@inline
def _leave(s: State, r: Rules, cards: _Cards, o: _Outlook, card: int, pile: int) -> None:
    depth = depth_of(s, card)
    o.from_talon += r.talon_piles >> pile & 1
    o.freed += (r.cell_piles | r.reserve_piles) >> pile & 1
    # Each is all ones or all zeros: branches here would be mispredicted.
    direct, in_tableau = -(r.talon_piles >> pile & wide(r.direct)), -wide(pile < r.tableau)
    beneath = code_at(s, r, pile, max(depth - 1, 0)) & -wide(depth > 0) & ~direct
    o.turn_ups += (beneath >= DOWN) & (pile != r.stock)
    beneath &= -wide(beneath < DOWN)
    o.accepted |= builders(s, r, beneath & in_tableau)
    if r.direct:
        place = talon_place(s, r, card) & direct
        beneath |= wide(cards.talon[max(place - 1, 0)]) & NAME_BITS & direct
        gap = place | MAX_CARDS & ~direct
        o.second_gap = min(o.second_gap, max(o.first_gap, gap))
        o.first_gap = min(o.first_gap, gap)
    _uncover(r, cards, o, beneath)
    if (depth | ~in_tableau) == 0:
        _empty(s, r, cards, o, pile)


@inline
def _score(s: State, r: Rules, cards: _Cards, o: _Outlook, word: int, scoring: int) -> int:
    """Returns those of the cards that are not on a foundation already."""
    rest = scoring
    while rest:
        face = lowest_bit(rest)
        rest &= rest - 1
        if has(r.foundation_piles, pile_of(s, 64 * word + face)):
            scoring &= ~bit(face)
            continue
        for number in range(r.foundations):
            cards.accepts[number] |= r.follows[number, face] & -(cards.accepts[number] >> face & 1)
            o.wanted |= cards.accepts[number]
    cards.scored[word] |= scoring
    return scoring


@inline
def _play_round(s: State, r: Rules, lie: Lie, largest: int, cards: _Cards, o: _Outlook) -> bool:
    """Returns whether any card moved."""
    accepted, wanted, frees = o.accepted, o.wanted, (cards.free[0] & ~1, cards.free[1])
    if not spaces_take_any(s, r):
        accepted |= r.space_takes[s.base, 0] & ~lie.bottoms & -wide(o.spaces != 0)
    gaps, moved = (o.first_gap, o.second_gap), 0
    for word in range(r.words):
        free, gone = frees[1] if word else frees[0], cards.gone[word]
        building = (free | s.groups[word]) & accepted & ~cards.built[word]
        scored = _score(s, r, cards, o, word, free & wanted & ~cards.scored[word])
        rest, built = building | scored & ~gone, 0
        while rest:
            face = lowest_bit(rest)
            rest &= rest - 1
            card = 64 * word + face
            pile = pile_of(s, card)
            builds = building >> face & (r.builds_from | r.spaces_from) >> pile & 1
            if largest < MAX_CARDS:
                builds &= free >> face | wide(height(s, pile) - depth_of(s, card) <= largest)
            built |= builds << face
            o.accepted |= builders(s, r, card) & -(builds & wide(pile >= r.tableau))
            if has((built | scored) & ~gone, face):
                _leave(s, r, cards, o, card, pile)
        cards.built[word] |= built
        cards.gone[word] |= built | scored
        moved |= built | scored
    if r.draw > 1 and o.first_gap < gaps[0]:
        _shift_talon(s, r, cards, o, o.first_gap, 1)
    if r.draw > 1 and o.second_gap < gaps[1]:
        _shift_talon(s, r, cards, o, o.second_gap, 2)
    return moved != 0


@routine
def look_out(s: State, r: Rules, known: Knowledge, lie: Lie, v: Survey) -> None:
    """Fill in the last fields of a survey."""
    cards, o = _new_cards(), _new_outlook()
    fill_bytes(cards, 0, 64, 0)
    copy_bytes(cards.accepts, 0, s.accepts, 0, 8 * MAX_FOUNDATIONS)
    if r.direct:
        _lay_out_talon(s, r, cards)
    o.wanted, o.accepted = s.wanted | r.lone[0], lie.accepted
    o.spaces, o.occupied, o.first_gap, o.second_gap = lie.spaces, s.occupied, MAX_CARDS, MAX_CARDS
    o.turn_ups = o.from_talon = o.emptied = o.freed = 0
    cards.free[0], cards.free[1] = s.tops[0] | s.reach[0], s.tops[1] | s.reach[1]
    faces = cards.free[0] | cards.free[1] if r.mechanic == PAIRS else 0
    while faces:
        o.wanted |= r.partners[lowest_bit(faces) & FACE_BITS, 0]
        faces &= faces - 1
    by_cells = r.groups == BY_CELLS or r.groups == SUPERMOVE
    largest = v.free_cells + 1 if by_cells else MAX_CARDS
    for number in range(_ROUNDS):
        moved = _play_round(s, r, lie, largest, cards, o)
        if number < 2:
            v.turn_ups_in_two, v.talon_in_two = o.turn_ups, o.from_talon
            v.scored_in_two = count_bits(cards.scored[0]) + count_bits(cards.scored[1])
        if number < 3:
            v.turn_ups_in_three = o.turn_ups
        if not moved:
            break
    v.turn_ups_in_sight, v.talon_in_sight = o.turn_ups, o.from_talon
    v.scored_in_sight = count_bits(cards.scored[0]) + count_bits(cards.scored[1])
    v.moved_in_sight = count_bits(cards.gone[0]) + count_bits(cards.gone[1])
    v.emptied_in_sight, v.freed_in_sight = o.emptied, o.freed
    v.unseen_in_sight = count_bits(known.unseen & (o.accepted | o.wanted))
