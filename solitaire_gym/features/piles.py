"""How the cards lie in the piles.

A move changes few piles, so what is found about each is entered in a `Ledger`, and the survey after
a move measures again only what the move can have changed.
"""

from collections.abc import Callable
from typing import Annotated, Final, Protocol, TypeAlias

import numpy as np

from solitaire_gym.constants import DOWN, FACE_BITS, MAX_CARDS, MAX_PILES, SINGLE
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.intrinsics import (
    copy_bytes,
    count_bits,
    differing_bytes,
    fill_bytes,
    lowest_bit,
    scratch,
)
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.piles import code_at, empty_piles, height
from solitaire_gym.features.knowledge import (
    LONGEST_WAIT,
    Knowledge,
    bit,
    builders,
    order_of,
    spaces_take_any,
    successors,
)
from solitaire_gym.features.layout import SURVEY_SIZE, Survey
from solitaire_gym.model.records import Array, PerPile, PileSets, Rules, State, dtype_of, wide

_FAR: Final = 12  # cards to set aside, when there is nothing to dig for
Short: TypeAlias = Annotated[int, np.int16]


class Stack(Protocol):
    """A pile's face-up cards, from the lowest up to some card."""

    cards: int
    loose: int
    on_face_down: int  # the lowest, if it lies on a face-down card
    bottom: int  # the lowest, if it lies on the table in the tableau
    orders: int  # 16 bits for each suit, one for each rank
    last: Short
    run: Short
    lowest: Short
    soonest: Short
    urgency: Short
    # Its part in the survey.
    breaks: Short
    suit_links: Short
    run_weight: Short
    over_lower: Short
    over_own_suit: Short
    over_sooner: Short
    burial: Short
    over_face_down: Short
    tidy: Short
    anchored: Short


class Dig(Protocol):
    """What it takes to dig through a pile, in cards that can go only to a cell or a space."""

    ends: int  # the cards at which a run ended
    hosts: int  # accepted by the cards within range, in the tableau
    to_soonest: Short
    clearing: Short
    # Its part in the survey.
    to_wanted: Short
    to_clear: Short
    over_wanted: Short
    over_next: Short
    wanted_in_range: Short
    next_in_range: Short
    clearable: Short


class Ledger(Protocol):
    """Room for the entries of a position, and of one that follows it. Entry 0 is of no cards."""

    stacks: Annotated[Array, dtype_of(Stack), (2 * MAX_CARDS + 1,)]
    digs: Annotated[Array, dtype_of(Dig), (2 * MAX_PILES + 1,)]
    ends: PileSets  # by pile, a card set for its next dig


class Lie(Protocol):
    """What a survey finds besides its measures: card sets, and each pile's entries in the ledger.

    One that is all zeros is of an empty table.
    """

    spaces: int  # pile set, without those about to be refilled
    room: int
    wanted: int
    accepted: int  # by the top cards of the tableau
    accepted_soon: int  # by a card that can be dug out
    next: int  # wanted by a foundation after the cards that are wanted now
    on_face_down: int
    loose: int
    bottoms: int
    needed: int  # cards of the talon that host one that lies on a face-down card
    talon: int
    stacks_used: int
    digs_used: int
    totals: Annotated[Array, np.int16, (SURVEY_SIZE,)]  # a survey with only the piles' parts
    size: PerPile
    down: PerPile
    stack: PerPile  # the entry of the top card; those of the cards below come just before it
    dig: PerPile


new_ledger: Callable[[], Ledger] = scratch(dtype_of(Ledger))
new_lie: Callable[[], Lie] = scratch(dtype_of(Lie))
LIE_SIZE: Final = dtype_of(Lie).itemsize
_STACK_SIZE, _DIG_SIZE = dtype_of(Stack).itemsize, dtype_of(Dig).itemsize


@inline
def open_ledger(ledger: Ledger) -> None:
    no_stack = ledger.stacks[0]
    fill_bytes(no_stack, 0, _STACK_SIZE, 0)
    fill_bytes(ledger.digs[0], 0, _DIG_SIZE, 0)
    no_stack.lowest = no_stack.soonest = LONGEST_WAIT


@inline
def _add_card(
    s: State, r: Rules, known: Knowledge, card: int, below: Stack, stack: Stack, down: int
) -> None:
    """All but what depends on the pile's lowest card."""
    order, wait, suit = order_of(r, known, card), wide(known.wait[card]), wide(r.suit[card])
    last = below.last & FACE_BITS
    linked = (builders(s, r, last) >> card) & 1
    suited = linked & wide(wide(r.suit[last]) == suit)
    broken = wide(below.cards != 0) & ~linked
    run = (below.run + 1) * suited
    stack.cards, stack.loose = below.cards | bit(card), below.loose | broken << card
    stack.orders = below.orders | 1 << (16 * suit + order)
    stack.last, stack.run = card, run
    stack.lowest, stack.soonest = min(wide(below.lowest), order), min(wide(below.soonest), wait)
    stack.urgency = below.urgency + max(6 - wait, 0)
    stack.breaks = below.breaks + broken
    stack.suit_links = below.suit_links + suited
    stack.run_weight = below.run_weight + run
    stack.over_lower = below.over_lower + (order > below.lowest)
    stack.over_own_suit = below.over_own_suit + (
        (below.orders >> 16 * suit) & ((1 << order) - 1) != 0
    )
    stack.over_sooner = below.over_sooner + (wait > below.soonest)
    stack.burial = below.burial + below.urgency
    stack.over_face_down = below.over_face_down + (down > 0)


@inline
def _restack(
    s: State,
    r: Rules,
    before: State,
    known: Knowledge,
    pile: int,
    ledger: Ledger,
    lie: Lie,
    v: Survey,
) -> None:
    """From the lowest card that has changed, up."""
    size, old_size, old_entry = height(s, pile), wide(lie.size[pile]), wide(lie.stack[pile])
    kept = min(lowest_bit(differing_bytes(s.cards, before.cards, pile * r.width)), old_size)
    down = min(kept, wide(lie.down[pile]))
    while code_at(s, r, pile, down) >= DOWN and down < size:
        down += 1
    entry = old_entry - (old_size - kept) if kept > down else 0
    first = code_at(s, r, pile, down) & FACE_BITS
    grounded = wide((down == 0) & (pile < r.tableau))
    highest = order_of(r, known, first) == r.ranks - 1
    for depth in range(max(kept, down), size):
        below, entry = ledger.stacks[entry], lie.stacks_used + 1
        stack, lie.stacks_used = ledger.stacks[entry], entry
        _add_card(s, r, known, code_at(s, r, pile, depth) & FACE_BITS, below, stack, down)
        stack.on_face_down, stack.bottom = wide(down > 0) << first, grounded << first
        stack.tidy = grounded & wide(stack.breaks == 0)
        stack.anchored = (depth + 1) * (stack.tidy & wide(highest))
    lie.size[pile], lie.down[pile], lie.stack[pile] = size, down, entry

    new, old = ledger.stacks[entry], ledger.stacks[old_entry]
    v.breaks += new.breaks - old.breaks
    v.suit_links += new.suit_links - old.suit_links
    v.run_weight += new.run_weight - old.run_weight
    v.over_lower += new.over_lower - old.over_lower
    v.over_own_suit += new.over_own_suit - old.over_own_suit
    v.over_sooner += new.over_sooner - old.over_sooner
    v.burial += new.burial - old.burial
    v.on_face_down += new.over_face_down - old.over_face_down
    v.tidy_piles += new.tidy - old.tidy
    v.anchored += new.anchored - old.anchored


@inline
def _dig(
    s: State, r: Rules, known: Knowledge, pile: int, ends: int, ledger: Ledger, lie: Lie, v: Survey
) -> None:
    """From the top card down."""
    size, soonest = height(s, pile), ledger.stacks[lie.stack[pile]].soonest
    wanted, following, room = lie.wanted, lie.next, lie.room
    # A run that has a host leaves whole, at no cost.
    free, whole = wanted | lie.accepted, lie.accepted if r.groups != SINGLE else 0
    aside = run = to_soonest = in_range = hosts = over_wanted = over_next = 0
    to_wanted = _FAR
    for above in range(size - wide(lie.down[pile])):
        card = code_at(s, r, pile, size - 1 - above) & FACE_BITS
        cost = aside + run
        near = -wide(cost <= room)
        in_range |= bit(card) & near
        hosts |= builders(s, r, card) & near
        over_wanted += above if has(wanted, card) else 0
        over_next += above if has(following, card) else 0
        to_wanted = min(to_wanted, cost if has(wanted, card) else _FAR)
        to_soonest = cost if known.wait[card] == soonest else to_soonest
        run = 0 if has(whole, card) else run + wide(not has(free, card))
        ended = run if has(ends, card) else 0
        aside, run = aside + ended, run - ended

    old, entry = ledger.digs[lie.dig[pile]], lie.digs_used + 1
    new, lie.digs_used, lie.dig[pile] = ledger.digs[entry], entry, entry
    clearing, in_tableau = aside + run, pile < r.tableau
    new.ends, new.hosts = ends, hosts if in_tableau else 0
    new.to_soonest, new.clearing = to_soonest, clearing
    new.to_wanted, new.to_clear = to_wanted, clearing if in_tableau else _FAR
    new.over_wanted, new.over_next = over_wanted, over_next
    new.wanted_in_range = count_bits(in_range & wanted)
    new.next_in_range = count_bits(in_range & following)
    new.clearable = in_tableau & (size > 0) & (clearing <= room)
    v.over_wanted += new.over_wanted - old.over_wanted
    v.over_next += new.over_next - old.over_next
    v.wanted_in_range += new.wanted_in_range - old.wanted_in_range
    v.next_in_range += new.next_in_range - old.next_in_range
    v.clearable_piles += new.clearable - old.clearable


@inline
def _survey_places(s: State, r: Rules, changed: int, lie: Lie, v: Survey) -> int:
    """Where cards can go. Returns the cards for which that has changed."""
    room, wanted, accepted, following = lie.room, lie.wanted, lie.accepted, lie.next
    lie.spaces = 0 if r.fills_from & s.occupied else empty_piles(s, r.tableau_piles)
    v.spaces = count_bits(lie.spaces)
    v.free_cells = count_bits(empty_piles(s, r.cell_piles))
    lie.room = v.free_cells + (v.spaces if spaces_take_any(s, r) else 0)
    lie.wanted, lie.accepted = s.wanted, 0
    for pile in range(r.tableau):
        lie.accepted |= builders(s, r, wide(s.top[pile]))
    if changed & r.foundation_piles:
        lie.next, shortest, longest = 0, MAX_CARDS, 0
        for foundation in range(r.foundations):
            lie.next |= successors(r, foundation, s.accepts[foundation])
            size = height(s, r.tableau + foundation)
            shortest, longest = min(shortest, size), max(longest, size)
        v.foundation_spread = longest - shortest
    cards = (wanted ^ lie.wanted) | (accepted ^ lie.accepted) | (following ^ lie.next)
    return cards | -wide(room != lie.room)


@routine
def survey_piles(
    s: State,
    r: Rules,
    before: State,
    changed: int,
    known: Knowledge,
    ledger: Ledger,
    lie: Lie,
    v: Survey,
) -> None:
    """Bring `lie` from `before` to `s`, which differ in at most the piles `changed`, and begin the
    survey `v`. A `lie` of an empty table may stand for any `before`, if every pile is `changed`."""
    copy_bytes(v, 0, lie.totals, 0, 2 * SURVEY_SIZE)
    affected = _survey_places(s, r, changed, lie, v)
    surveyed = r.tableau_piles | r.reserve_piles | (0 if r.direct else 1 << r.waste)
    piles = stale = changed & surveyed & ((1 << r.piles) - 1)
    while piles:
        _restack(s, r, before, known, lowest_bit(piles), ledger, lie, v)
        piles &= piles - 1

    # A card's twin in an earlier pile, if that is loose, also ends a run.
    ends = ledger.ends
    piles, loose, on_face_down, bottoms = surveyed & (s.occupied | stale), 0, 0, 0
    while piles:
        pile = lowest_bit(piles)
        piles &= piles - 1
        stack = ledger.stacks[lie.stack[pile]]
        loose, on_face_down = loose | stack.loose, on_face_down | stack.on_face_down
        bottoms |= stack.bottom
        ends[pile] = loose | lie.wanted
        differing = affected | (ends[pile] ^ ledger.digs[lie.dig[pile]].ends)
        stale |= wide(stack.cards & differing != 0) << pile
    lie.loose, lie.on_face_down, lie.bottoms = loose, on_face_down, bottoms
    while stale:
        pile = lowest_bit(stale)
        stale &= stale - 1
        _dig(s, r, known, pile, ends[pile], ledger, lie, v)
    copy_bytes(lie.totals, 0, v, 0, 2 * SURVEY_SIZE)

    piles, hosts, to_wanted, to_clear = surveyed & s.occupied, 0, _FAR, _FAR
    while piles:
        dig = ledger.digs[lie.dig[lowest_bit(piles)]]
        piles &= piles - 1
        hosts |= dig.hosts
        to_wanted, to_clear = min(to_wanted, dig.to_wanted), min(to_clear, dig.to_clear)
    lie.accepted_soon, v.dig_to_wanted, v.dig_to_clear = hosts, to_wanted, to_clear
    v.burial >>= 2
