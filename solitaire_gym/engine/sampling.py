"""Replacing what the player has not seen."""

import numpy as np

from solitaire_gym.constants import BUTTONS
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.chance import mix, next_seed, shuffle_afresh
from solitaire_gym.engine.jit import routine
from solitaire_gym.engine.move_list import move_kind, move_source
from solitaire_gym.engine.workspace import new_move_list, new_packet
from solitaire_gym.model.records import Key, Rules, State, wide


@routine
def _reshuffle_secrets(s: State, r: Rules, piles: int, seed: Key) -> None:
    packet = new_packet()
    packet.count = 0
    for restoring in (False, True):
        done = 0
        for pile in range(r.piles):
            start = wide(r.secret_start[pile])
            for slot in range(start, start + wide(s.hidden[pile]) * has(piles, pile)):
                if restoring:
                    s.secret[slot] = packet.faces[done]
                else:
                    packet.faces[done] = s.secret[slot]
                done += 1
        if not restoring:
            packet.count = done
            shuffle_afresh(packet, seed)


@routine
def resample(s: State, r: Rules, seed: Key) -> None:
    """Draw the unseen cards and the future shuffles anew, uniformly among those that agree with
    what the player has seen. The result depends on nothing else but `seed`."""
    seed = mix(next_seed(seed))
    own_pack = 1 << r.stock if r.apart else 0
    _reshuffle_secrets(s, r, ~s.remembered & ~own_pack, seed)
    if r.apart:
        _reshuffle_secrets(s, r, own_pack, mix(seed))
    s.shuffle_seed = mix(~seed)
    s.shuffles = 0
    s.deal = -1
    s.stream = 0


@routine
def resample_for(s: State, r: Rules, move: int, number: int, seed: Key) -> int:
    """Give `s` its `number`th sample of the unseen cards, for a search that tries this move.

    The samples are stratified: the card that the move would turn up first runs through all the
    unseen cards, in an order that depends only on the seed. So two moves are compared on
    the same luck. Returns how many cards that one could be, or 0 if the move turns none up.
    """
    resample(s, r, seed + np.uint64(number))
    source = move_source(move)
    pile = source if not has(BUTTONS, move_kind(move)) and s.hidden[source] else r.stock
    if not s.hidden[pile]:
        return 0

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
    return unseen
