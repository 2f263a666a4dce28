"""The kernels that Python calls on many games at once. Row `i` plays by `rules[states[i].game]`."""

from typing import Final

import numpy as np

from solitaire_gym.constants import NEXT_DEAL, RUNNING, SKIP, STEP_LIMIT, THIS_DEAL, WON
from solitaire_gym.engine.chance import mix, next_deal
from solitaire_gym.engine.derived import refresh
from solitaire_gym.engine.episode import advance, is_allowed
from solitaire_gym.engine.intrinsics import fill_bytes, prefetch
from solitaire_gym.engine.jit import entry, inline
from solitaire_gym.engine.knowledge import knowledge_key
from solitaire_gym.engine.observing import write_mask, write_table
from solitaire_gym.engine.piles import height, show
from solitaire_gym.engine.sampling import resample
from solitaire_gym.engine.workspace import copy_episode, new_move_list
from solitaire_gym.model.records import Array, wide

# The bits of a step's mode. A finished game is refused, unless it REDEALS or WAITS.
CHECKS: Final = 1  # The commands are a user's actions.
STRICT: Final = 2  # A masked action is refused.
REDEALS: Final = 4
WAITS: Final = 8
AS_CARDS: Final = 16

# The rows of a step's `numbers` and `flags`. Later rows of `flags` are filled with True.
DEAL, SCORE, END = range(3)
TERMINATED, TRUNCATED, SUCCESS, ILLEGAL = range(4)


@inline
def _first_refused(states: Array, actions: Array, limit: int, mode: int) -> int:
    ends_matter = not mode & (REDEALS | WAITS)
    for i in range(len(actions)):
        if not 0 <= actions[i] < limit:
            return i
        if ends_matter and states[i].end != RUNNING:
            return i
        if mode & STRICT and states[i].end == RUNNING and not is_allowed(states[i], actions[i]):
            return i
    return -1


@entry
def step_many(
    states: Array,
    rules: Array,
    placings: Array,
    pool: Array,
    commands: Array,
    mode: int,
    tables: Array,
    masks: Array,
    rewards: Array,
    numbers: Array,
    flags: Array,
    start: int,
    stop: int,
) -> int:
    """Step games `start` to `stop`, and return -1; or if the mode CHECKS, the first of all the
    games whose action is refused, with none stepped. `tables` and `masks` may have no rows."""
    refused = _first_refused(states, commands, masks.shape[1], mode) if mode & CHECKS else -1
    if refused >= 0:
        return refused
    moves = new_move_list()
    for i in range(start, stop):
        s, command = states[i], commands[i]
        r, following = rules[s.game], states[min(i + 1, stop - 1)]
        for line in range(r.hot_count):
            prefetch(following, wide(r.hot_lines[line]))
        if s.end != RUNNING and mode & (REDEALS | WAITS):
            command = NEXT_DEAL if mode & REDEALS else SKIP
        if command == NEXT_DEAL:
            s.deal = next_deal(s, pool)
            command = THIS_DEAL
        rewards[i], flags[ILLEGAL, i] = 0.0, False
        if command != SKIP:
            rewards[i], flags[ILLEGAL, i] = advance(s, r, command, moves)
        if len(masks):
            write_mask(s, masks[i])
        if len(tables):
            write_table(s, r, placings[s.game], mode & AS_CARDS != 0, tables[i])
        numbers[DEAL, i], numbers[SCORE, i], numbers[END, i] = s.deal, s.score, s.end
        flags[TERMINATED, i] = (s.end != RUNNING) & (s.end != STEP_LIMIT)
        flags[TRUNCATED, i] = s.end == STEP_LIMIT
        flags[SUCCESS, i] = s.end == WON
    for row in range(ILLEGAL + 1, len(flags)):
        fill_bytes(flags, row * len(states) + start, stop - start, 1)
    return -1


@entry
def observe_many(
    states: Array, rules: Array, placings: Array, as_cards: bool, out: Array, start: int, stop: int
) -> None:
    for i in range(start, stop):
        s = states[i]
        write_table(s, rules[s.game], placings[s.game], as_cards, out[i])


@entry
def copy_many(target: Array, slots: Array, source: Array, rows: Array, rules: Array) -> None:
    for i in range(len(rows)):
        s = source[rows[i]]
        copy_episode(target[slots[i]], s, rules[s.game])


@entry
def resample_many(states: Array, rules: Array, seeds: Array) -> None:
    for i in range(len(states)):
        resample(states[i], rules[states[i].game], seeds[i])


@entry
def show_everything(states: Array, rules: Array) -> None:
    """The cards that were known keep their names, so the allowed actions keep their numbers."""
    for i in range(len(states)):
        s = states[i]
        r, news = rules[s.game], s.news
        for pile in range(r.piles):
            if s.hidden[pile]:
                show(s, r, pile, height(s, pile))
        s.remembered, s.news = 0, news
        refresh(s, r)


@entry
def write_keys(states: Array, rules: Array, keys: Array) -> None:
    for i in range(len(states)):
        s = states[i]
        keys[i] = knowledge_key(s, rules[s.game]) + mix(np.uint64(s.game))
