"""The kernels that Python calls. Each takes arrays of records, with sizes from the tables."""

import numpy as np

from solitaire_gym.constants import NEXT_DEAL, OUT, RUNNING, STEP_LIMIT, THIS_DEAL, WON
from solitaire_gym.engine.chance import mix, next_deal, next_seed
from solitaire_gym.engine.dealing import clear_table
from solitaire_gym.engine.episode import advance, is_allowed
from solitaire_gym.engine.intrinsics import prefetch
from solitaire_gym.engine.jit import brief_entry, entry
from solitaire_gym.engine.moves import move_of
from solitaire_gym.engine.observing import write_cards, write_mask, write_piles
from solitaire_gym.engine.piles import free_name, lay
from solitaire_gym.engine.sampling import resample
from solitaire_gym.engine.workspace import copy_episode, new_move_list
from solitaire_gym.model.records import Array, wide


@brief_entry
def step_one(
    states: Array, rules: Array, command: int, piles: Array, mask: Array
) -> tuple[float, int, int, bool]:
    """Returns the reward, the end, the score, and whether the action was illegal."""
    s, r, moves = states[0], rules[0], new_move_list()
    reward, illegal = advance(s, r, command, moves)
    write_mask(s, r, mask)
    write_piles(s, r, piles)
    return reward, s.end, s.score, illegal


@entry
def step_many(
    states: Array,
    rules: Array,
    commands: Array,
    deals: Array,
    autoreset: bool,
    piles: Array,
    masks: Array,
    rewards: Array,
    numbers: Array,
    flags: Array,
    start: int,
    stop: int,
) -> None:
    """Step games `start` to `stop`. With `autoreset`, a finished game is dealt anew instead.

    `piles` may have no rows. `numbers` gets deal, score and end; `flags` gets terminated,
    truncated, won and illegal: each is (fields, games).
    """
    r, moves = rules[0], new_move_list()
    for i in range(start, stop):
        s, command = states[i], commands[i]
        following = states[min(i + 1, stop - 1)]
        for line in range(r.hot_count):
            prefetch(following, wide(r.hot_lines[line]))
        if command == NEXT_DEAL or (autoreset and s.end != RUNNING):
            s.deal = next_deal(s, deals)
            command = THIS_DEAL
        rewards[i], flags[3, i] = advance(s, r, command, moves)
        write_mask(s, r, masks[i])
        if len(piles):
            write_piles(s, r, piles[i])
        numbers[0, i], numbers[1, i], numbers[2, i] = s.deal, s.score, s.end
        flags[0, i] = (s.end != RUNNING) & (s.end != STEP_LIMIT)
        flags[1, i] = s.end == STEP_LIMIT
        flags[2, i] = s.end == WON


@entry
def first_refused(states: Array, actions: Array, limit: int, strict: bool, autoreset: bool) -> int:
    """The first game whose action is out of range, comes after its end, or is masked under
    `strict`; -1 if there is none."""
    for i in range(len(actions)):
        if not 0 <= actions[i] < limit:
            return i
        if strict or not autoreset:
            s = states[i]
            if s.end != RUNNING:
                if not autoreset:
                    return i
            elif strict and not is_allowed(s, actions[i]):
                return i
    return -1


@brief_entry
def draw_deal(states: Array, deals: Array) -> int:
    states[0].deal = next_deal(states[0], deals)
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


@entry
def observe_cards(states: Array, rules: Array, out: Array) -> None:
    for i in range(len(states)):
        write_cards(states[i], rules[0], out[i])


@brief_entry
def decode(states: Array, rules: Array, action: int) -> int:
    """The move of an action in range, or -1 if it is masked."""
    return move_of(states[0], rules[0], action) if is_allowed(states[0], action) else -1
