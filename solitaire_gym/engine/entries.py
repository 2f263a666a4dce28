"""The kernels that Python calls for one game. Each takes arrays of records."""

import numpy as np

from solitaire_gym.constants import OUT
from solitaire_gym.engine.chance import mix, next_deal, next_seed
from solitaire_gym.engine.dealing import clear_table
from solitaire_gym.engine.episode import advance, is_allowed
from solitaire_gym.engine.jit import brief_entry, entry
from solitaire_gym.engine.moves import move_of
from solitaire_gym.engine.observing import write_mask, write_piles
from solitaire_gym.engine.piles import free_name, lay
from solitaire_gym.engine.sampling import resample
from solitaire_gym.engine.workspace import copy_episode, new_move_list
from solitaire_gym.model.records import Array


@brief_entry
def step_one(
    states: Array, rules: Array, command: int, piles: Array, mask: Array
) -> tuple[float, int, int, bool]:
    """Returns the reward, the end, the score, and whether the action was illegal."""
    s, r, moves = states[0], rules[0], new_move_list()
    reward, illegal = advance(s, r, command, moves)
    write_mask(s, mask)
    write_piles(s, r, piles)
    return reward, s.end, s.score, illegal


@brief_entry
def draw_deal(states: Array, pool: Array) -> int:
    states[0].deal = next_deal(states[0], pool)
    return states[0].deal


@entry
def seed_streams(states: Array, rows: Array, seeds: Array) -> None:
    for i in range(len(rows)):
        states[rows[i]].stream = mix(seeds[i])


@brief_entry
def lay_out(states: Array, rules: Array, cards: Array, counters: Array) -> None:
    """Set up a checked position. `cards` has rows of (pile or OUT, face, face down), and
    `counters` is base, redeals, mercis, misses and cards removed."""
    s, r = states[0], rules[0]
    s.stream = next_seed(s.stream)
    clear_table(s, r, mix(s.stream))
    s.deal = -1
    s.base, s.redeals, s.mercis = counters[0], counters[1], counters[2]
    s.misses, s.removed = counters[3], counters[4]
    for i in range(len(cards)):
        pile, face = cards[i, 0], cards[i, 1]
        if pile == OUT:
            s.where[free_name(s, r, face)] = OUT
        else:
            lay(s, r, pile, face, cards[i, 2] != 0)


@brief_entry
def resampled(target: Array, source: Array, rules: Array, seed: int) -> None:
    copy_episode(target[0], source[0], rules[0])
    resample(target[0], rules[0], np.uint64(seed))


@brief_entry
def decode(states: Array, rules: Array, action: int) -> int:
    """The move of an action in range, or -1 if it is masked."""
    return move_of(states[0], rules[0], action) if is_allowed(states[0], action) else -1
