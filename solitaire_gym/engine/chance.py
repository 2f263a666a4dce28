"""Random numbers (SplitMix64) and shuffles, the same on every platform."""

import numpy as np

from solitaire_gym.constants import FIRST_TRAINING_DEAL, LAST_DEAL
from solitaire_gym.engine.intrinsics import fill_bytes, lowest_bit
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.workspace import new_packet
from solitaire_gym.model.records import Array, Key, Packet, State, wide

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_TRAINING_DEALS = np.uint64(LAST_DEAL - FIRST_TRAINING_DEAL + 1)


@inline
def mix(x: Key) -> Key:
    """A bijection that scatters bits; it keeps 0."""
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@inline
def next_seed(seed: Key) -> Key:
    """The seed that follows in a random stream."""
    return seed + _GOLDEN


@inline
def below(seed: Key, limit: int) -> int:
    """A number from 0 to `limit` - 1, for a limit up to 2048, with a bias under 2**-42."""
    return wide(((mix(seed) >> np.uint64(11)) * np.uint64(limit)) >> np.uint64(53))


@inline
def next_deal(s: State, pool: Array) -> int:
    """The next deal of this game's stream, from a pool that `deal_sets.deal_pool` made."""
    s.stream = next_seed(s.stream)
    draw, size = mix(s.stream), pool.shape[1]
    if size == 0:
        return FIRST_TRAINING_DEAL + wide(draw % _TRAINING_DEALS)
    if len(pool) == 1:
        return pool[0, draw % np.uint64(size)]
    low, high = 0, size - 1
    while low < high:
        middle = (low + high) >> 1
        if pool[1, middle] > wide(draw >> np.uint64(11)):
            high = middle
        else:
            low = middle + 1
    return pool[0, low]


@inline
def shuffle_seed(s: State) -> Key:
    """A seed that depends only on the deal and on how many shuffles came before."""
    s.shuffles += 1
    return mix(s.shuffle_seed + np.uint64(s.shuffles) * _GOLDEN)


@routine
def shuffle(packet: Packet, start: int, stop: int, seed: Key) -> None:
    for last in range(stop - 1, start, -1):
        seed = next_seed(seed)
        other = start + below(seed, last - start + 1)
        packet.faces[last], packet.faces[other] = packet.faces[other], packet.faces[last]


@routine
def shuffle_afresh(packet: Packet, seed: Key) -> None:
    """Shuffle so that the result owes nothing to the order in which the cards were gathered."""
    counts = new_packet()
    fill_bytes(counts.faces, 0, 64, 0)
    present = 0
    for i in range(packet.count):
        counts.faces[packet.faces[i]] += 1
        present |= 1 << wide(packet.faces[i])
    for i in range(packet.count):
        face = lowest_bit(present)
        packet.faces[i] = face
        counts.faces[face] -= 1
        present ^= wide(counts.faces[face] == 0) << face
    shuffle(packet, 0, packet.count, seed)
