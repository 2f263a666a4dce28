"""Hashes of positions.

A pile's key is its salt plus a polynomial in its faces, so a move's effect on it costs one term
for each card moved. A position's key sums the mixed keys of its piles; interchangeable piles share
a salt, so their order does not count. An unseen card counts by its place, never by its face.
"""

import numpy as np

from solitaire_gym.engine.chance import mix
from solitaire_gym.engine.constants import DOWN, MAX_CARDS, NAME_BITS, NAMES
from solitaire_gym.engine.jit import inline
from solitaire_gym.engine.move_list import move_card, move_count, move_source, move_target
from solitaire_gym.engine.piles import code_at, depth_of, has, height
from solitaire_gym.engine.records import Key, Rules, State, wide

_random = np.random.PCG64(2027).random_raw
_FACE_KEYS = _random(2 * NAMES)
_PLACE_KEYS = _random(64)
_MULTIPLIER = 0xD1342543DE82EF95
_POWERS = np.array([pow(_MULTIPLIER, n, 2**64) for n in range(2 * MAX_CARDS + 1)], np.uint64)
_WASTE_KEY = np.uint64(0xA24BAED4963EE407)


@inline
def extend_key(key: Key, r: Rules, code: int) -> Key:
    """The polynomial of a pile with one more card at its bottom."""
    return key * _POWERS[1] + _FACE_KEYS[wide(r.face[code & NAME_BITS]) | code & DOWN]


@inline
def cards_key(s: State, r: Rules, pile: int, start: int) -> Key:
    """The polynomial of a pile's cards from depth `start` up."""
    key = np.uint64(0)
    for depth in range(height(s, pile) - 1, start - 1, -1):
        key = extend_key(key, r, code_at(s, r, pile, depth))
    return key


@inline
def row_deals_remain(s: State, r: Rules) -> bool:
    return r.row_deals & has(s.occupied, r.stock)


@inline
def salt(s: State, r: Rules, pile: int) -> Key:
    own = _PLACE_KEYS[pile] if s.hidden[pile] else np.uint64(0)
    return r.salt[wide(row_deals_remain(s, r)), pile] + own


@inline
def set_pile_key(s: State, r: Rules, pile: int, content: Key) -> None:
    key = content + salt(s, r, pile)
    s.key += mix(key) - mix(s.pile_key[pile])
    s.pile_key[pile] = key


@inline
def turned_key(s: State, waste_height: int) -> Key:
    """The key of the position with the stock turned until the waste is so high.

    Between irreversible moves the cards of stock and waste, and every counter, stay the same.
    """
    return s.key + np.uint64(waste_height) * _WASTE_KEY


@inline
def position_key(s: State, r: Rules) -> Key:
    return turned_key(s, height(s, r.waste))


@inline
def key_after_transfer(s: State, r: Rules, move: int) -> Key:
    """Exact for a reversible move. For others, equal only for moves that are equivalent."""
    card, source, target = move_card(move), move_source(move), move_target(move)
    depth = depth_of(s, card)
    if move_count(move) == 1:
        moved = extend_key(np.uint64(0), r, card)
    else:
        moved = cards_key(s, r, source, depth)
    old_source, old_target = s.pile_key[source], s.pile_key[target]
    new_source = old_source - moved * _POWERS[depth]
    new_target = old_target + moved * _POWERS[height(s, target)]
    change = mix(new_source) + mix(new_target) - mix(old_source) - mix(old_target)
    return position_key(s, r) + change
