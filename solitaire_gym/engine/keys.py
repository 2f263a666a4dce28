"""Hashes of positions.

A pile's key is a polynomial in its faces, which each change of a slot keeps up to date. A
position's key sums the piles' salted and mixed keys; interchangeable piles share a salt, so their
order does not count. An unseen card counts by its place, never by its face.
"""

import numpy as np

from solitaire_gym.constants import DOWN, MAX_CARDS, NAMES
from solitaire_gym.engine.jit import inline
from solitaire_gym.engine.move_list import move_card, move_source, move_target
from solitaire_gym.model.records import Key, Rules, State, wide

_MULTIPLIER = 0xD1342543DE82EF95
_POWERS = np.array([pow(_MULTIPLIER, n, 2**64) for n in range(2 * MAX_CARDS + 1)], np.uint64)
_INVERSES = np.array([pow(_MULTIPLIER, -n, 2**64) for n in range(MAX_CARDS + 1)], np.uint64)
_WASTE_KEY = np.uint64(0xA24BAED4963EE407)


@inline
def slot_key(r: Rules, pile: int, depth: int, code: int) -> Key:
    """A slot's term in its pile's key."""
    return (
        r.code_key[np.uint64(2 * NAMES + pile if code == DOWN else code)]
        * _POWERS[np.uint64(depth)]
    )


@inline
def row_deals_remain(s: State, r: Rules) -> bool:
    """Whether the stock will still deal onto the tableau, so that its piles are not alike."""
    return r.row_deals & (s.height[np.uint64(r.stock)] != 0)


@inline
def pile_share(s: State, r: Rules, pile: int, pile_key: Key) -> Key:
    """What a pile with this key adds to the position's key."""
    x = pile_key + r.salt[wide(row_deals_remain(s, r)), np.uint64(pile)]
    x = (x ^ (x >> np.uint64(32))) * np.uint64(0xBF58476D1CE4E5B9)
    return x ^ (x >> np.uint64(29))


@inline
def table_key(s: State, r: Rules) -> Key:
    key = np.uint64(0)
    for pile in range(min(r.piles, r.stock)):
        key += pile_share(s, r, pile, s.pile_key[pile])
    return key


@inline
def turned_key(s: State, waste_height: int) -> Key:
    """The key of the position with the stock turned until the waste is so high.

    Between irreversible moves the cards of stock and waste, and every counter, stay the same.
    """
    return s.key + np.uint64(waste_height) * _WASTE_KEY


@inline
def position_key(s: State, r: Rules) -> Key:
    """Tells apart the positions between two irreversible moves. Like piles may be exchanged."""
    return turned_key(s, wide(s.height[np.uint64(r.waste)]))


@inline
def key_after_transfer(s: State, r: Rules, move: int) -> Key:
    """Exact for a move within the table. One from stock or waste gives no position's key."""
    source, target = move_source(move), move_target(move)
    card = move_card(move)
    old_source, old_target = s.pile_key[source], s.pile_key[target]
    # Stock and waste have no keys, so any value that is the card's own will do there.
    rest = _POWERS[card] if source >= r.stock else s.under[card]
    moved = (old_source - rest) * _INVERSES[s.depth[card]]
    after = pile_share(s, r, source, rest)
    after += pile_share(s, r, target, old_target + moved * _POWERS[s.height[target]])
    before = pile_share(s, r, source, old_source) + pile_share(s, r, target, old_target)
    return position_key(s, r) + after - before
