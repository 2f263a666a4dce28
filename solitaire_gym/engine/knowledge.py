"""Keys of what the player knows: coarse to join paths, exact to reuse an evaluation."""

import numpy as np

from solitaire_gym.constants import OUT, SEEN_POSITIONS
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.chance import mix
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.model.records import Key, Rules, State

_MULTIPLIER = np.uint64(0x9FB21C651E98DF25)


@inline
def _fold(key: Key, value: int) -> Key:
    key = (key + np.uint64(value)) * _MULTIPLIER
    return key ^ (key >> np.uint64(29))


@routine
def knowledge_key(s: State, r: Rules) -> Key:
    """A hash of the cards as the player knows them, pile by pile, and of the counters."""
    key = np.uint64(1)
    for pile in range(r.piles):
        for slot in range(pile * r.width, pile * r.width + s.height[pile]):
            key = key * _MULTIPLIER + np.uint64(s.cards[slot])
        key = _fold(key, s.height[pile])
        if has(s.remembered, pile):
            key = _fold(key, s.secret[r.secret_start[pile]])
    for number in range(r.pack_size if s.removed else 0):
        key = key * _MULTIPLIER + np.uint64(s.where[r.names[number]] == OUT)
    for counter in (s.redeals, s.mercis, s.base, s.misses):
        key = _fold(key, counter)
    return mix(key)


@routine
def history_key(s: State, known: Key) -> Key:
    """From `knowledge_key`, a hash that also covers the history, which masks and features read."""
    key = _fold(_fold(_fold(known, s.last_move), s.steps), s.stall)
    for i in range(min(s.seen_count, SEEN_POSITIONS)):
        key = _fold(key, s.seen[i])
    return key
