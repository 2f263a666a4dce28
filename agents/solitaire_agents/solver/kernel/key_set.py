"""The transposition table: a set of keys, open-addressed, that never forgets one.

Its size is a power of two, 0 marks a free slot, and the caller keeps it from filling up. Where a
game has a slack, the bits of `mask` hold the most that the key has come with.
"""

import numpy as np

from solitaire_gym import Array
from solitaire_gym.kernels import Key, count_bits, entry, inline, prefetch, wide


@inline
def _home(table: Array, key: Key) -> int:
    # The top bits keep keys in order as the table grows, so copying it is one linear pass.
    return wide(key >> np.uint64(64 - count_bits(len(table) - 1)))


@inline
def expect(table: Array, key: Key) -> None:
    prefetch(table, 8 * _home(table, key))


@inline
def _stored(key: Key, mask: int, slack: int) -> Key:
    return key & ~np.uint64(mask) | np.uint64(mask + 1 | slack)


@inline
def _find(table: Array, stored: Key, mask: int) -> int:
    """The key's slot, or the free one that it would take."""
    slot = _home(table, stored)
    while table[slot] and table[slot] ^ stored > np.uint64(mask):
        slot = (slot + 1) & (len(table) - 1)
    return slot


@inline
def insert(table: Array, key: Key, mask: int, slack: int) -> bool:
    """Add the key; false if it was there with as much slack."""
    stored = _stored(key, mask, slack)
    slot = _find(table, stored, mask)
    if table[slot] >= stored:
        return False
    table[slot] = stored
    return True


@inline
def is_outdone(table: Array, key: Key, mask: int, slack: int) -> bool:
    """Whether the key is there with more slack."""
    stored = _stored(key, mask, slack)
    return table[_find(table, stored, mask)] > stored


@entry
def copy_keys(target: Array, source: Array) -> None:
    for stored in source:
        if stored:
            target[_find(target, stored, wide(0))] = stored
