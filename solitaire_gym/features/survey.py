"""Measuring a position: how its cards lie, and what can move."""

from collections.abc import Callable
from typing import Protocol

from solitaire_gym.constants import (
    BUTTONS,
    DISCARDS,
    DOWN,
    FACE_BITS,
    IRREVERSIBLE,
    POKER_LINES,
    SHIFTS,
    SINGLE,
    SLIDING,
    TRANSFER,
)
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.intrinsics import count_bits, fill_bytes, lowest_bit, scratch
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.keys import key_after_transfer
from solitaire_gym.engine.move_list import move_card, move_kind, move_source, move_target
from solitaire_gym.engine.moves import list_moves
from solitaire_gym.engine.piles import code_at, depth_of, empty_piles, height
from solitaire_gym.engine.pruning import was_seen
from solitaire_gym.engine.scoring import score_of
from solitaire_gym.engine.stock import talon_card
from solitaire_gym.engine.workspace import new_move_list
from solitaire_gym.features.knowledge import (
    LONGEST_WAIT,
    Knowledge,
    bit,
    builders,
    spaces_take_any,
    successors,
)
from solitaire_gym.features.layout import SURVEY_SIZE, Survey
from solitaire_gym.model.records import PerPile, Rules, State, dtype_of, wide

_FAR = 12  # cards to set aside, when there is nothing to dig for


class Lie(Protocol):
    """What a survey finds besides its measures: card sets, and facts about each pile."""

    spaces: int  # pile set, without those about to be refilled
    accepted: int  # by the top cards of the tableau
    accepted_soon: int  # by a card that can be dug out
    next: int  # wanted by a foundation after the cards that are wanted now
    on_face_down: int
    loose: int
    bottoms: int
    down: PerPile
    breaks: PerPile
    wait: PerPile
    dig: PerPile
    clearing: PerPile


new_lie: Callable[[], Lie] = scratch(dtype_of(Lie))


@inline
def _order_in_pile(s: State, r: Rules, known: Knowledge, pile: int, lie: Lie, v: Survey) -> None:
    """From the bottom card up."""
    size, down = height(s, pile), 0
    while down < size and code_at(s, r, pile, down) >= DOWN:
        down += 1
    lowest = soonest = LONGEST_WAIT
    breaks = links = run = weight = over_lower = over_own = over_sooner = burial = 0
    takes = own = beneath = loose = 0
    for depth in range(down, size):
        card = code_at(s, r, pile, depth) & FACE_BITS
        order, wait, suit = wide(known.order[card]), wide(known.wait[card]), wide(r.suit[card])
        linked = (takes >> card) & 1
        suited = linked & wide(own == suit)
        broken = wide(depth > down) & ~linked
        breaks += broken
        loose |= broken << card
        links += suited
        run = (run + 1) * suited
        weight += run
        over_lower += order > lowest
        over_sooner += wait > soonest
        # `beneath` has 16 bits for each suit, one for each rank.
        over_own += (beneath >> 16 * suit) & ((1 << order) - 1) != 0
        beneath |= 1 << (16 * suit + order)
        burial += max(6 - wait, 0) * (size - 1 - depth)
        lowest, soonest = min(lowest, order), min(soonest, wait)
        takes, own = builders(s, r, card), suit
    lie.down[pile], lie.breaks[pile], lie.wait[pile] = down, breaks, soonest
    lie.loose |= loose
    v.breaks += breaks
    v.suit_links += links
    v.run_weight += weight
    v.over_lower += over_lower
    v.over_own_suit += over_own
    v.over_sooner += over_sooner
    v.burial += burial
    if down == size:
        return
    first = code_at(s, r, pile, down) & FACE_BITS
    if down:
        lie.on_face_down |= bit(first)
        v.on_face_down += size - down
    elif pile < r.tableau:
        lie.bottoms |= bit(first)
        v.tidy_piles += breaks == 0
        v.anchored += size * ((breaks == 0) & (wide(known.order[first]) == r.ranks - 1))


@inline
def _dig_in_pile(
    s: State, r: Rules, known: Knowledge, pile: int, room: int, lie: Lie, v: Survey
) -> None:
    """From the top card down, counting the cards that have nowhere to go but a cell or a space."""
    size, down, soonest = height(s, pile), wide(lie.down[pile]), wide(lie.wait[pile])
    in_runs = r.groups != SINGLE
    aside = run = dig = in_range = hosts = over_wanted = over_next = 0
    nearest = _FAR
    for depth in range(size - 1, down - 1, -1):
        card = code_at(s, r, pile, depth) & FACE_BITS
        cost, above = aside + run, size - 1 - depth
        wanted = (s.wanted >> card) & 1
        near = -wide(cost <= room)
        in_range |= bit(card) & near
        hosts |= builders(s, r, card) & near
        over_wanted += above * wanted
        over_next += above * ((lie.next >> card) & 1)
        nearest = min(nearest, cost if wanted else _FAR)
        dig = cost if wide(known.wait[card]) == soonest else dig
        # A run that has a host leaves whole, at no cost.
        run = 0 if has(lie.accepted, card) & in_runs else run + 1 - wanted
        run -= wide(has(lie.accepted, card) & (not in_runs) & (wanted == 0))
        ends = (lie.loose >> card) & 1 | wanted
        aside += run * ends
        run *= 1 - ends
    lie.dig[pile], lie.clearing[pile] = dig, aside + run
    v.over_wanted += over_wanted
    v.over_next += over_next
    v.dig_to_wanted = min(v.dig_to_wanted, nearest)
    v.wanted_in_range += count_bits(in_range & s.wanted)
    v.next_in_range += count_bits(in_range & lie.next)
    if pile < r.tableau:
        lie.accepted_soon |= hosts
        v.dig_to_clear = min(v.dig_to_clear, aside + run)
        v.clearable_piles += aside + run <= room


@routine
def _survey_piles(s: State, r: Rules, known: Knowledge, lie: Lie, v: Survey) -> None:
    lie.spaces = 0 if r.fills_from & s.occupied else empty_piles(s, r.tableau_piles)
    v.spaces = count_bits(lie.spaces)
    v.free_cells = count_bits(empty_piles(s, r.cell_piles))
    room = v.free_cells + (v.spaces if spaces_take_any(s, r) else 0)
    accepted = following = shortest = longest = 0
    for pile in range(r.tableau):
        accepted |= builders(s, r, wide(s.top[pile]))
    for foundation in range(r.foundations):
        following |= successors(r, foundation, s.accepts[foundation])
        size = height(s, r.tableau + foundation)
        shortest, longest = min(shortest, size) if foundation else size, max(longest, size)
    lie.accepted, lie.next, v.foundation_spread = accepted, following, longest - shortest
    v.dig_to_wanted = v.dig_to_clear = _FAR

    piles = s.occupied & (r.tableau_piles | r.reserve_piles)
    if not r.direct:
        piles |= s.occupied & (1 << r.waste)
    while piles:
        pile = lowest_bit(piles)
        piles &= piles - 1
        _order_in_pile(s, r, known, pile, lie, v)
        _dig_in_pile(s, r, known, pile, room, lie, v)
    v.burial >>= 2

    piles, held = s.occupied & (r.cell_piles | r.reserve_piles), 0
    while piles:
        pile = lowest_bit(piles)
        piles &= piles - 1
        card = wide(s.top[pile]) & FACE_BITS
        held |= bit(card)
        v.cell_wait += wide(known.wait[card]) * has(r.cell_piles, pile)
    v.cells_with_host = count_bits(held & lie.accepted_soon)
    v.loose_with_host = count_bits((lie.loose | lie.on_face_down) & lie.accepted_soon)
    lie.loose |= held


@routine
def _survey_grid(s: State, r: Rules, v: Survey) -> None:
    if r.mechanic == SLIDING:
        run = 0
        for pile in range(1, r.tableau):
            linked = has(r.partners[s.top[pile - 1], 0], wide(s.top[pile]))
            run = (run + 1) * (linked & (pile % r.columns != 0))
            v.suit_links += run > 0
            v.run_weight += run
        return
    for line in range(2 * r.columns):
        across = line < r.columns
        start, stride = (line * r.columns, 1) if across else (line - r.columns, r.columns)
        cards = suits = count = 0
        for i in range(r.columns):
            card = wide(s.top[start + i * stride])
            if card:
                v.line_pairs += count_bits(cards & r.of_rank[r.rank[card]])
                cards, suits, count = cards | bit(card), suits | 1 << wide(r.suit[card]), count + 1
        if count_bits(suits) == 1:
            v.suit_links += count - 1
            v.run_weight += count * (count - 1) // 2


@routine
def _survey_moves(s: State, r: Rules, history: State, lie: Lie, v: Survey) -> None:
    moves = new_move_list()
    list_moves(s, r, moves)
    may_repeat = r.prune and s.news & IRREVERSIBLE == 0
    v.moves = v.new_moves = moves.count
    for i in range(moves.count):
        move = moves.items[i]
        kind, card = move_kind(move), move_card(move)
        source, target = move_source(move), move_target(move)
        if has(BUTTONS, kind):
            continue
        from_talon = has(r.talon_piles, source)
        if may_repeat and has(SHIFTS, kind) and not from_talon:
            v.new_moves -= was_seen(history, key_after_transfer(s, r, move))
        scores = has(r.foundation_piles, target) | (has(DISCARDS, kind))
        builds = (kind == TRANSFER) & has(s.occupied & r.tableau_piles, target)
        useful = scores | builds | (not spaces_take_any(s, r) and target < r.tableau)
        v.scoring_moves += scores
        v.mending_moves += builds & has(lie.loose, card & FACE_BITS)
        v.freeing_moves += useful & has(r.cell_piles | r.reserve_piles, source)
        v.emptying_moves += useful & (source < r.tableau) & (depth_of(s, card) == 0)
        v.talon_moves += useful & from_talon
        v.turning_moves += has(lie.on_face_down, card & FACE_BITS)


@routine
def _survey_talon(s: State, r: Rules, lie: Lie, playable: int, v: Survey) -> None:
    size, reach = height(s, r.stock) + height(s, r.waste), s.reach[0] | s.reach[1]
    cards = needed = shiftable = 0
    for place in range(size):
        card = talon_card(s, r, place)
        shiftable += cards & reach & playable != 0
        cards |= bit(card)
        needed |= wide(builders(s, r, card) & lie.on_face_down != 0) << (card & FACE_BITS)
    v.needed_in_reach = count_bits(needed & reach)
    v.needed_out_of_reach = count_bits(needed & ~reach)
    v.soon_in_reach = count_bits((s.wanted | lie.next) & reach)
    v.playable_out_of_reach = count_bits(cards & playable & ~reach)
    v.shiftable = shiftable if r.draw > 1 else 0


@routine
def survey(s: State, r: Rules, history: State, known: Knowledge, lie: Lie, v: Survey) -> None:
    """Measure `s`, which is `history` or one move on from it; all but the outlook."""
    fill_bytes(v, 0, 2 * SURVEY_SIZE, 0)
    fill_bytes(lie, 0, _LIE_SIZE, 0)
    v.score = score_of(s, r)
    v.available = count_bits(s.tops[0]) + count_bits(s.tops[1])
    _survey_piles(s, r, known, lie, v)
    if r.mechanic in (SLIDING, POKER_LINES):
        _survey_grid(s, r, v)
    _survey_moves(s, r, history, lie, v)
    playable = s.wanted | lie.accepted | (r.space_takes[s.base, 0] if lie.spaces else 0)
    v.unseen_playable = count_bits(known.unseen & playable)
    if r.direct:
        _survey_talon(s, r, lie, playable, v)


_LIE_SIZE = dtype_of(Lie).itemsize
