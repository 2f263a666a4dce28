"""Play every game under random options, with bounds checking, and check each state on the way.

    python scripts/dev/soak.py --steps 200000000

It reads the engine's records, because bounds checks cannot see one pile overflow into the next.
"""

import os

from solitaire_gym import make_tables

os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")  # Numba reads it once, at import.

import argparse
import itertools
import resource
import sys
import time
from typing import Any

import numba
import numpy as np
from gymnasium.vector import AutoresetMode

import solitaire_gym
from solitaire_gym import Array, Game, GameState, SolitaireVectorEnv, Tables, accepted_options
from solitaire_gym.constants import DOWN, NAME_BITS, OUT, RUNNING, STEP_LIMIT

GAMES_AT_ONCE = 256
STEPS_A_TRIAL = 400
ILLEGAL_SHARE = 0.05
MOST_GROWTH_MB = 30

# A value that is listed twice is drawn twice as often. Any option not listed is a flag.
OPTION_VALUES: dict[str, tuple[Any, ...]] = {
    "draw": (1, 2, 3, 5, 104),
    "redeals": (0, 1, 3, None, None),
    "spaces": ("any", "kings", "none", "waste"),
    "auto_fill": ("none", "reserve", "waste", "stock"),
    "groups": ("single", "run", "suit_run", "any", "cells", "supermove", "one_or_all"),
    "face_down": (0, 1, 4, 104),
    "piles": (1, 2, 4, 7, 10, 14, 30),
    "cells": (0, 1, 2, 4, 8, 20),
    "suits": (1, 2, 4),
    "depth": (3, 4),
    "target": (0, 20, 300),
    "misses": (0, 5, 1000),
}
KEYWORD_VALUES: dict[str, tuple[Any, ...]] = {
    "thoughtful": (False, False, True),
    "auto_play": (False, False, True, True, "all"),
    "stock_moves": ("direct", "click"),
    "prune": (True, True, False),
    "reward": ("score", "score", "win"),
    "stall_limit": ("default", "default", 5, None),
    "step_limit": ("default", "default", 30, None),
    "observation": ("piles",) * 10 + ("cards", "moves"),
    "mask_in_observation": (False, False, False, True),
}
INVARIANTS = (
    "a pile is no deeper than its room",
    "a pile's slots are filled up to its height, and no further",
    "a pile has a secret for each unseen card, within its room",
    "each seen card is where the state says",
    "the cards on the table and out of play make up the pack",
    "a running game allows 1 to max_moves actions, and a terminated one none",
)


def random_keywords(game: Game, rng: np.random.Generator) -> dict[str, Any]:
    """Rule options and keywords that the game accepts together."""
    while True:
        choices = KEYWORD_VALUES | {
            name: OPTION_VALUES.get(name, (False, True))
            for name in accepted_options(game)
            if rng.random() < 0.5
        }
        keywords = {name: values[rng.integers(len(values))] for name, values in choices.items()}
        try:
            make_tables(game, **keywords)
        except ValueError:
            continue
        return keywords


@numba.njit(cache=True)
def _first_broken(states: Array, rules: Array, allowed: Array) -> tuple[int, int]:
    """The first game that breaks an invariant, and the invariant's number; or -1 and -1."""
    r, unaccounted = rules[0], np.zeros(64, np.int64)
    for row in range(len(states)):
        s = states[row]
        for i in range(r.pack_size):
            unaccounted[r.pack[i]] += 1
            unaccounted[r.face[r.names[i]]] -= s.where[r.names[i]] == OUT
        for pile in range(r.piles):
            height, start, unseen = np.int64(s.height[pile]), pile * r.width, 0
            if height > (min(r.width, r.capacity) if pile < r.tableau else r.width):
                return row, 0
            if height < r.width and s.cards[start + height]:
                return row, 1
            for depth in range(height):
                code = s.cards[start + depth]
                name = code & NAME_BITS
                if code == 0:
                    return row, 1
                if code == DOWN:
                    unaccounted[s.secret[r.secret_start[pile] + unseen]] -= 1
                    unseen += 1
                elif s.where[name] == pile and s.depth[name] == depth:
                    unaccounted[r.face[name]] -= 1
                else:
                    return row, 3
            if unseen != s.hidden[pile] or r.secret_start[pile] + unseen > r.secret_start[pile + 1]:
                return row, 2
        if unaccounted.any():
            return row, 4
        terminated = RUNNING < s.end < STEP_LIMIT
        if allowed[row] > r.max_moves or (allowed[row] == 0) != terminated:
            return row, 5
    return -1, -1


def check_invariants(tables: Tables, records: Array, masks: Array) -> None:
    row, broken = _first_broken(records, tables.rules, masks.sum(1, dtype=np.int16))
    if row >= 0:
        raise AssertionError(f"In deal {records['deal'][row]} it fails that {INVARIANTS[broken]}.")


def check_reloading(state: GameState) -> None:
    position = state.position()
    reloaded = GameState(state.tables).start_position(position)
    if (reloaded.position(), reloaded.score) != (position, state.score):
        raise AssertionError(f"{position} reloads as {reloaded.position()}.")


def play_checked(
    env: SolitaireVectorEnv, steps: int, rng: np.random.Generator, start: Any = None
) -> int:
    """Step with legal and illegal actions mixed, and return how many episodes ended.

    Positions that follow a real deal must also reload; those after a made-up `start` need not.
    """
    _, info = env.reset(seed=int(rng.integers(2**62)), options=start)
    episodes, size = 0, env.num_envs
    for step in range(steps):
        check_invariants(env.tables, env.batch.records, info["action_mask"])
        if start is None and step % 20 == 0:
            check_reloading(env.batch.state(int(rng.integers(size))))
        actions = solitaire_gym.sample_actions(info["action_mask"], rng)
        wild = rng.integers(size, size=rng.binomial(size, ILLEGAL_SHARE))
        actions[wild] = rng.integers(env.tables.actions, size=len(wild))
        _, _, terminated, truncated, info = env.step(actions)
        episodes += int(np.count_nonzero(terminated | truncated))
    return episodes


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def soak(steps: int, seed: int, size: int = GAMES_AT_ONCE, length: int = STEPS_A_TRIAL) -> None:
    rng, began = np.random.default_rng(seed), time.process_time()
    trials, episodes, peaks = -(-steps // (size * length)), 0, []
    for game in itertools.islice(itertools.cycle(solitaire_gym.all_games()), trials):
        keywords = random_keywords(game, rng)
        mode = AutoresetMode.SAME_STEP if rng.random() < 0.1 else AutoresetMode.NEXT_STEP
        try:
            episodes += play_checked(SolitaireVectorEnv(game, size, mode, **keywords), length, rng)
        except Exception as error:
            error.add_note(f"The game was {game.name}, with {keywords}.")
            raise
        peaks.append(peak_megabytes())
    # The first half compiles the kernels and fills the cache of tables.
    settled, last = peaks[len(peaks) // 2], peaks[-1]
    print(
        f"{trials * size * length:,} steps, {episodes:,} episodes, {trials:,} option sets, "
        f"{time.process_time() - began:.0f} CPU-seconds; no invariant broken.\n"
        f"Peak memory: {settled:.0f} MB half way, {last:.0f} MB at the end."
    )
    if trials >= 1000 and last - settled > MOST_GROWTH_MB:
        sys.exit("Memory grew.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=200_000_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    soak(max(arguments.steps, 1), arguments.seed)
