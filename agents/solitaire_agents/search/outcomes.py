"""Sampling what a move may turn up, so that two moves are compared on the same luck."""

import numpy as np

from solitaire_agents.search.records import MAX_OUTCOMES
from solitaire_gym.engine.chance import mix
from solitaire_gym.engine.constants import DEAL
from solitaire_gym.engine.jit import routine
from solitaire_gym.engine.move_list import move_kind, move_source
from solitaire_gym.engine.records import Key, Rules, State, new_move_list, wide
from solitaire_gym.engine.sampling import resample


@routine
def sample_outcome(s: State, r: Rules, move: int, number: int, seed: Key) -> int:
    """Give `s` its `number`th sample of the unseen cards. Returns how many samples are of use.

    The samples are stratified: the card that the move would turn up first runs through all the
    unseen cards, in an order that depends only on the seed.
    """
    resample(s, r, seed + np.uint64(number))
    source = move_source(move)
    pile = source if move_kind(move) < DEAL and s.hidden[source] else r.stock
    if not s.hidden[pile]:
        return MAX_OUTCOMES

    ranked, unseen = new_move_list(), 0  # the unseen cards' slots, under a hash of their faces
    for other in range(r.piles):
        start = wide(r.secret_start[other])
        for slot in range(start, start + wide(s.hidden[other])):
            item = wide(mix(seed ^ np.uint64(s.secret[slot])) >> np.uint64(9)) << 8 | slot
            place = unseen
            while place and ranked.items[place - 1] > item:
                ranked.items[place] = ranked.items[place - 1]
                place -= 1
            ranked.items[place] = item
            unseen += 1
    # Twins are neighbours in that order, so stride over it; 107 is a prime above any pack's size.
    chosen = ranked.items[number * (107 if r.twins else 1) % unseen] & 255
    top = wide(r.secret_start[pile]) + wide(s.hidden[pile]) - 1
    s.secret[top], s.secret[chosen] = s.secret[chosen], s.secret[top]
    return min(unseen, MAX_OUTCOMES)
