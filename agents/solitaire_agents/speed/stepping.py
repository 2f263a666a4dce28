"""Jobs that step environments. Each replays uniformly random play that it recorded first, so the
time covers the observation, the mask and new deals, but not the choice of actions."""

import time
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np

from solitaire_agents.speed.playouts import random_playouts
from solitaire_agents.speed.timing import Job
from solitaire_gym import (
    FIRST_TRAINING_DEAL,
    Array,
    SolitaireEnv,
    SolitaireVectorEnv,
    env_id,
    make_multi,
    sample_actions,
)

_SINGLE_STEPS = 10_000
_BATCH_STEPS = 200  # enough for games to be at every stage
_PLAYOUTS = 2000


def single_job(game: str, **keywords: Any) -> Job:
    env, rng = gym.make(env_id(game), **keywords), np.random.default_rng(0)
    actions, info = [], env.reset(seed=0)[1]
    for _ in range(_SINGLE_STEPS):
        actions.append(int(sample_actions(info["action_mask"], rng)))
        info = env.step(actions[-1])[4]
        if info["end"]:
            info = env.reset()[1]

    def run() -> int:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return len(actions)

    return Job(run, prepare=lambda: env.reset(seed=0))


def _batch_job(env: Any, reset: Callable[[], object], clock: Callable[[], float]) -> Job:
    rng, steps = np.random.default_rng(0), max(_BATCH_STEPS, _SINGLE_STEPS // 2 // env.num_envs)
    reset()
    actions: list[Array] = []
    for _ in range(steps):
        actions.append(sample_actions(env.action_masks(), rng))
        env.step(actions[-1])

    def run() -> int:
        for batch in actions:
            env.step(batch)
        return steps * env.num_envs

    return Job(run, prepare=reset, clock=clock)


def vector_job(game: str, size: int, wall_clock: bool = False, **keywords: Any) -> Job:
    env = gym.make_vec(env_id(game), size, **keywords)
    clock = time.perf_counter if wall_clock else time.process_time
    return _batch_job(env, lambda: env.reset(seed=0), clock)


def multi_job(games: list[str], size: int, **keywords: Any) -> Job:
    env = make_multi(games, size, **keywords)
    return _batch_job(env, lambda: env.reset(seed=0), time.process_time)


def states_job(game: str, size: int, **keywords: Any) -> Job:
    """What a search does for a leaf: copy a state, step it, and observe it with its mask."""
    env, rng = SolitaireVectorEnv(game, size, **keywords), np.random.default_rng(0)
    env.reset(seed=0)
    for _ in range(_BATCH_STEPS):
        env.step(sample_actions(env.action_masks(), rng))
    states, rows = env.get_states(), rng.permutation(size)
    actions = sample_actions(states[rows].masks(), rng)

    def run() -> int:
        for _ in range(_BATCH_STEPS):
            children = states[rows]
            children.step(actions)
            children.observe()
            children.masks()
        return _BATCH_STEPS * size

    return Job(run)


def sb3_job(game: str, size: int, **keywords: Any) -> Job | None:
    try:
        from solitaire_gym.sb3 import make_vec_env
    except ModuleNotFoundError:
        return None
    env = make_vec_env(game, size, **keywords)
    return _batch_job(env, lambda: (env.seed(0), env.reset()), time.process_time)


def playout_job(game: str, **keywords: Any) -> Job:
    env = SolitaireEnv(game, **keywords)
    env.reset(seed=0)
    results = np.empty((_PLAYOUTS, 3), np.int64)

    def run() -> int:
        random_playouts(env.state.records, env.tables.rules, FIRST_TRAINING_DEAL, 0, results)
        return int(results[:, 2].sum())

    run()
    return Job(run)
