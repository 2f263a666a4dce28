"""Masking moves that return to a seen position, or that repeat another move."""

import numpy as np

from solitaire_gym.constants import (
    CORNERED,
    DEAL,
    IRREVERSIBLE,
    ONTO_WASTE,
    REDEAL,
    REGROUP,
    SEEN_POSITIONS,
    SHIFTS,
    TRANSFER,
    TURN_WASTE,
)
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.intrinsics import lowest_bit
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.keys import key_after_transfer, position_key, turned_key
from solitaire_gym.engine.move_list import add, move_kind
from solitaire_gym.engine.piles import height
from solitaire_gym.engine.redeals import key_after_regroup
from solitaire_gym.engine.stock import draw_size
from solitaire_gym.engine.workspace import new_move_list
from solitaire_gym.model.records import Key, MoveList, Rules, State, wide

_TOP_BYTE = np.uint64(56)


@inline
def _filter_bit(key: Key) -> int:
    return 1 << wide(key >> np.uint64(58))


@inline
def remember(s: State, r: Rules) -> None:
    """Note the current position. No earlier one can come back after an irreversible move."""
    count = 0 if s.news & (IRREVERSIBLE | CORNERED) else s.seen_count
    key = position_key(s, r)
    s.seen[np.uint64(count) % np.uint64(SEEN_POSITIONS)] = key
    s.seen_index[key >> _TOP_BYTE] = count & 255
    s.seen_count = count + 1


@routine
def _search_seen(s: State, key: Key) -> bool:
    found = False
    for i in range(min(s.seen_count, SEEN_POSITIONS)):
        found |= s.seen[i] == key
    return found


@inline
def was_seen(s: State, key: Key) -> bool:
    """A stale entry of the index points past the end of `seen`, or at another top byte."""
    place = s.seen_index[key >> _TOP_BYTE]
    difference, live = s.seen[place] ^ key, wide(place) < s.seen_count
    shadowed = live & (difference != 0) & (difference >> _TOP_BYTE == 0)
    if shadowed | (s.seen_count > 256):
        return _search_seen(s, key)
    return live & (difference == 0)


@routine
def _button_goes_back(s: State, r: Rules, kind: int) -> bool:
    if s.redeals >= 0:
        return False
    if kind == DEAL and r.deal_onto == ONTO_WASTE:
        return was_seen(s, turned_key(s, height(s, r.waste) + draw_size(s, r)))
    if kind == REDEAL and r.redeal == TURN_WASTE:
        return was_seen(s, turned_key(s, 0))
    return kind == REDEAL and r.redeal == REGROUP and was_seen(s, key_after_regroup(s, r))


@routine
def _drop_equivalent(s: State, r: Rules, moves: MoveList) -> None:
    """Of transfers with the same result, keep the first."""
    results = new_move_list()
    results.count = result_filter = 0
    count, moves.count = moves.count, 0
    for i in range(count):
        move = moves.items[i]
        repeated = False
        if move_kind(move) == TRANSFER:
            key = key_after_transfer(s, r, move)
            if result_filter & _filter_bit(key):
                for j in range(results.count):
                    repeated |= results.items[j] == wide(key)
            result_filter |= _filter_bit(key)
            add(results, wide(key), True)
        add(moves, move, not repeated)


@inline
def _has_twin_piles(s: State, r: Rules) -> bool:
    """Whether two interchangeable piles hold the same cards, as equivalent moves need."""
    piles = s.occupied & ~r.talon_piles & ~r.one_way_to
    keys = 0
    while piles:
        pile = lowest_bit(piles)
        piles &= piles - 1
        if keys & _filter_bit(s.pile_key[pile]):
            for other in range(pile):
                if s.pile_key[other] == s.pile_key[pile]:
                    return True
        keys |= _filter_bit(s.pile_key[pile])
    return False


@inline
def _drop_returns(s: State, r: Rules, moves: MoveList) -> int:
    """Keep only the moves to unseen positions, and count them. If there is none, keep the list as
    it was: its order decides between equivalent moves."""
    kept, first = 0, moves.items[0]
    for i in range(moves.count):
        move = moves.items[i]
        kind = move_kind(move)
        if has(SHIFTS, kind):
            goes_back = was_seen(s, key_after_transfer(s, r, move))
        else:
            goes_back = _button_goes_back(s, r, kind)
        moves.items[np.uint64(kept)] = move
        kept += not goes_back
    if not kept:
        moves.items[0] = first
    return kept


@inline
def prune(s: State, r: Rules, moves: MoveList) -> None:
    """In a corner, where every move leads back, the history starts afresh: the shortest win from
    there repeats no position, so all of it is allowed again."""
    # With twins, a move can lead back to the current position with two piles exchanged.
    twins = r.twins and (r.builds_from | r.spaces_from | r.cells_from | r.foundations_from) != 0
    if s.seen_count == 1 and not twins:
        return
    while True:
        kept = _drop_returns(s, r, moves)
        if kept or s.seen_count == 1:
            break
        s.news |= CORNERED
        remember(s, r)
    moves.count = kept
    if twins and _has_twin_piles(s, r):
        _drop_equivalent(s, r, moves)
