"""Moves onto the tableau and into cells."""

from solitaire_gym.constants import (
    ANY_GROUP,
    BY_CELLS,
    DOWN,
    FACE_BITS,
    FULL_SETS,
    IRREVERSIBLE,
    MAX_CARDS,
    NAME_BITS,
    NO_BASE,
    ONE_OR_ALL,
    PLACE,
    SUIT_RUN,
    SUPERMOVE,
    TRANSFER,
)
from solitaire_gym.engine.bits import has, holds
from solitaire_gym.engine.intrinsics import count_bits, lowest_bit
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.keys import row_deals_remain
from solitaire_gym.engine.move_list import (
    move_card,
    move_count,
    move_source,
    move_target,
    offer,
    pack_move,
    source_key,
)
from solitaire_gym.engine.piles import (
    code_at,
    deal_card,
    depth_of,
    empty_piles,
    height,
    move_cards,
    pile_of,
    rank_of,
    top_code,
)
from solitaire_gym.engine.stock import bring_to_top
from solitaire_gym.model.records import MoveList, Rules, State, wide


@inline
def find_groups(s: State, r: Rules, pile: int) -> None:
    """Mark which covered cards of a pile may be picked up with those above them."""
    above = top_code(s, r, pile) & NAME_BITS
    s.groups[above >> 6] &= ~(1 << (above & FACE_BITS))
    linked = s.top[pile] != 0  # Nothing moves from a locked pile.
    for depth in range(height(s, pile) - 2, -1, -1):
        card = code_at(s, r, pile, depth)
        if card >= DOWN:
            break
        if r.groups != ANY_GROUP:
            linked &= holds(r.takes[s.base, card], above)
        if r.groups == SUIT_RUN:
            linked &= r.suit[card] == r.suit[above]
        movable = linked & ((r.groups != ONE_OR_ALL) | (depth == 0))
        bit = card & FACE_BITS
        s.groups[card >> 6] = s.groups[card >> 6] & ~(1 << bit) | wide(movable) << bit
        above = card


@inline
def group_size(s: State, r: Rules, card: int, pile: int) -> int:
    return 1 + (height(s, pile) - 1 - depth_of(s, card)) * (not has(r.talon_piles, pile))


@inline
def _largest_group(s: State, r: Rules, spaces: int) -> int:
    """The most cards that may move together, given so many spaces besides the target."""
    if r.groups != BY_CELLS and r.groups != SUPERMOVE:
        return MAX_CARDS
    cells = count_bits(empty_piles(s, r.cell_piles))
    return (cells + 1) << (min(spaces, 7) if r.groups == SUPERMOVE else 0)


@inline
def offer_builds(s: State, r: Rules, moves: MoveList, word: int, movable: int) -> None:
    takes = r.takes[s.base]
    targets = 0
    for pile in range(r.tableau):
        targets |= wide(takes[s.top[pile], word] & movable != 0) << pile
    largest = _largest_group(s, r, count_bits(empty_piles(s, r.tableau_piles)))
    while targets:
        target = lowest_bit(targets)
        targets &= targets - 1
        host = wide(s.top[target])
        target_key = host if r.onto_cards else PLACE + target
        room = min(largest, r.capacity - height(s, target))
        cards = takes[host, word] & movable
        while cards:
            card = 64 * word + lowest_bit(cards)
            cards &= cards - 1
            source = pile_of(s, card)
            count = group_size(s, r, card, source)
            legal = has(r.builds_from, source) & (source != target) & (count <= room)
            move = pack_move(TRANSFER, card, source, count, target)
            offer(r, moves, move, source_key(r, card, source), target_key, legal)


@inline
def offer_spaces(s: State, r: Rules, moves: MoveList, word: int, movable: int) -> None:
    spaces = empty_piles(s, r.tableau_piles)
    cards = movable & r.space_takes[s.base, word] if spaces else 0
    if not cards:
        return
    room = min(_largest_group(s, r, count_bits(spaces) - 1), r.capacity)
    place_matters = row_deals_remain(s, r)
    if not r.spaces_apart or (r.prune and r.symmetric and not place_matters):
        spaces &= -spaces
    while cards:
        card = 64 * word + lowest_bit(cards)
        cards &= cards - 1
        source = pile_of(s, card)
        count = group_size(s, r, card, source)
        empty_move = (source < r.tableau) & (depth_of(s, card) == 0) & (not place_matters)
        legal = has(r.spaces_from, source) & (count <= room) & (not empty_move)
        targets = spaces
        while targets:
            target = lowest_bit(targets)
            targets &= targets - 1
            move = pack_move(TRANSFER, card, source, count, target)
            offer(r, moves, move, source_key(r, card, source), PLACE + target, legal)


@routine
def offer_cells(s: State, r: Rules, moves: MoveList, word: int, offered: int) -> None:
    targets = 0 if r.waiving and height(s, r.stock) else empty_piles(s, r.cell_piles)
    while targets:
        target = lowest_bit(targets)
        targets &= ~r.alike[target]
        # Going from cell to cell changes something only if the new cell is locked.
        sources = r.cells_from | (r.cell_piles if r.blockers[target] & s.occupied else 0)
        cards = offered
        while cards:
            card = 64 * word + lowest_bit(cards)
            cards &= cards - 1
            source = pile_of(s, card)
            move = pack_move(TRANSFER, card, source, group_size(s, r, card, source), target)
            offer(r, moves, move, source_key(r, card, source), PLACE + target, has(sources, source))


@inline
def is_one_way(s: State, r: Rules, move: int) -> bool:
    """Whether no later moves can undo this transfer."""
    card, source, target = move_card(move), move_source(move), move_target(move)
    if has(r.one_way_from, source) | has(r.one_way_to, target):
        return True
    if s.base == NO_BASE and has(r.foundation_piles, target):
        return True
    if source >= r.tableau or not r.loses_links:
        return False
    depth = depth_of(s, card)
    if depth == 0:
        return not holds(r.space_takes[s.base], card)
    host = code_at(s, r, source, depth - 1)
    return host >= DOWN or not holds(r.takes[s.base, host], card)


@inline
def _carry_groups(s: State, r: Rules, card: int, source: int, host: int, target: int) -> int:
    """Spare `find_groups` where a transfer only cut or lengthened a run: all that changes then is
    which card is on top. Returns the piles that still need it."""
    uncovered = top_code(s, r, source) & NAME_BITS
    cut = holds(s.groups, uncovered)
    s.groups[uncovered >> 6] &= ~(1 << (uncovered & FACE_BITS))
    joined = (
        (host != 0)
        & (target < r.tableau)
        & ((r.groups != SUIT_RUN) | (r.suit[host] == r.suit[card]))
    )
    s.groups[host >> 6] |= wide(joined) << (host & FACE_BITS)
    return wide(not cut) << source | wide(not joined) << target


@inline
def transfer(s: State, r: Rules, move: int) -> None:
    card, target = move_card(move), move_target(move)
    if is_one_way(s, r, move):
        s.news |= IRREVERSIBLE
    if s.base == NO_BASE and has(r.foundation_piles, target):
        s.base = rank_of(r, card)
    source = bring_to_top(s, r, card)
    host, ungrouped = top_code(s, r, target), s.ungrouped
    move_cards(s, r, source, move_count(move), target)
    if r.group_piles and r.groups != ONE_OR_ALL and r.mechanic != FULL_SETS:
        s.ungrouped = ungrouped | _carry_groups(s, r, card, source, host, target)


@routine
def fill_spaces(s: State, r: Rules) -> None:
    spaces = empty_piles(s, r.tableau_piles)
    while spaces and r.fills_from & s.occupied:
        supply = r.fills_from & s.occupied
        source = r.waste if has(supply, r.waste) else lowest_bit(supply)
        deal_card(s, r, source, lowest_bit(spaces))
        spaces &= spaces - 1
