"""Keys of what the player knows: coarse to join paths, exact to reuse an evaluation."""

import numpy as np

from solitaire_gym.engine.chance import mix
from solitaire_gym.engine.constants import SEEN_POSITIONS
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.records import Key, Rules, State

_MULTIPLIER = np.uint64(0x9FB21C651E98DF25)


@inline
def _fold(key: Key, value: int) -> Key:
    key = (key + np.uint64(value)) * _MULTIPLIER
    return key ^ (key >> np.uint64(29))


@routine
def layout_key(s: State, r: Rules) -> Key:
    """The cards as they show, pile by pile, and the counters."""
    key = np.uint64(1)
    for pile in range(r.piles):
        for slot in range(pile * r.width, pile * r.width + s.height[pile]):
            key = key * _MULTIPLIER + np.uint64(s.cards[slot])
        key = _fold(key, s.height[pile])
    for counter in (s.redeals, s.mercis, s.base, s.best_score):
        key = _fold(key, counter)
    return mix(key)


@routine
def history_key(s: State, layout: Key) -> Key:
    """That, and all else that the network's features read."""
    key = _fold(_fold(_fold(layout, s.last_move), s.steps), s.stall)
    for i in range(min(s.seen_count, SEEN_POSITIONS)):
        key = _fold(key, s.seen[i])
    return key
