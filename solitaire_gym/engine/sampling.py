"""Replacing what the player has not seen."""

from solitaire_gym.engine.chance import mix, next_seed, shuffle_afresh
from solitaire_gym.engine.jit import routine
from solitaire_gym.engine.piles import has
from solitaire_gym.engine.records import Key, Rules, State, new_packet, wide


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
