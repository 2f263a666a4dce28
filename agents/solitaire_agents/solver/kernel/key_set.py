"""The transposition table: a set of keys, open-addressed, that never forgets one.

Its size is a power of two, 0 marks a free slot, and the caller keeps it from filling up.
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
def insert(table: Array, key: Key) -> bool:
    """Add the key; false if it was there."""
    key |= np.uint64(1)
    slot = _home(table, key)
    while table[slot]:
        if table[slot] == key:
            return False
        slot = (slot + 1) & (len(table) - 1)
    table[slot] = key
    return True


@entry
def copy_keys(target: Array, source: Array) -> None:
    for key in source:
        if key:
            insert(target, key)
