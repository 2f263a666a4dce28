"""Compiling every kernel ahead of time, by using each interface once, in several processes."""

import contextlib
import io
import os
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from importlib.util import find_spec
from typing import Any, NamedTuple

import loky
import numpy as np

import solitaire_agents
from solitaire_agents.benchmarking.worker_start import start_worker
from solitaire_gym import (
    FIRST_TRAINING_DEAL,
    SolitaireEnv,
    SolitaireVectorEnv,
    States,
    sample_actions,
)
from solitaire_gym.kernels import CacheWarning

_GAME = "Klondike"  # Every game runs on the same kernels.


def _started() -> SolitaireEnv:
    env = SolitaireEnv(_GAME)
    env.reset(options={"deal": FIRST_TRAINING_DEAL})
    return env


def _single_game() -> None:
    env = SolitaireEnv(_GAME)
    mask = env.reset(seed=0)[1]["action_mask"]
    env.describe(action := int(sample_actions(mask, np.random.default_rng(0))))
    env.step(action)
    env.view().sample(np.random.default_rng(0))
    env.reset(options={"position": env.position()})


def _batches() -> None:
    envs = SolitaireVectorEnv(_GAME, 2)
    envs.step(sample_actions(envs.reset(seed=0)[1]["action_mask"], np.random.default_rng(0)))
    states = States.dealt(_GAME, [FIRST_TRAINING_DEAL]).copy()
    states.resample(0)
    states.keys()
    states.observe(privileged=True)


def _moves() -> None:
    SolitaireEnv(_GAME, observation="moves").reset(seed=0)


def _player(name: str) -> None:
    env = _started()
    solitaire_agents.make(name, env).act(env.view())


def _solver() -> None:
    solitaire_agents.solve(_started(), nodes=1000, shorten=True)


def _playouts() -> None:
    from solitaire_agents.speed.stepping import playout_job

    playout_job(_GAME)


def _training(observation: str) -> None:
    from solitaire_agents.training import Config, MovePPO
    from solitaire_agents.training.environment import TrainingEnv

    games = Config(_GAME, keywords={"observation": observation}).tables()
    env = TrainingEnv(games, 2)
    network: dict[str, Any] = {} if observation == "moves" else {"roster": env.roster}
    model = MovePPO("MovePolicy", env, n_steps=2, policy_kwargs=network, device="cpu")
    model.learn(4)
    policy = model.to_policy(_GAME, observation=observation)
    solitaire_agents.make("policy", games[0], path=policy).act(_started().view())


class Job(NamedTuple):
    use: Callable[..., None]
    arguments: tuple[str, ...] = ()
    after: str | None = None  # the job whose helpers it would otherwise compile a second time
    needs: str | None = None  # a library that only an extra installs


JOBS = {
    "a single game": Job(_single_game),
    "the solver": Job(_solver, after="a single game"),
    'the "moves" observation': Job(_moves, after="a single game"),
    "batches of games": Job(_batches, after="a single game"),
    "playouts": Job(_playouts, after="a single game"),
    "the search agent": Job(_player, ("search",), 'the "moves" observation'),
    "the policy agent": Job(_player, ("policy",), 'the "moves" observation'),
    "training on moves": Job(_training, ("moves",), 'the "moves" observation', "stable_baselines3"),
    "training on piles": Job(_training, ("piles",), "batches of games", "stable_baselines3"),
}


def _run(name: str) -> float:
    began = time.perf_counter()
    # The workers' lines of progress would overwrite each other.
    with warnings.catch_warnings(record=True) as caught, contextlib.redirect_stderr(io.StringIO()):
        warnings.simplefilter("always", CacheWarning)
        JOBS[name].use(*JOBS[name].arguments)
    for warning in caught:
        if warning.category is CacheWarning:
            raise OSError(str(warning.message))
    return time.perf_counter() - began


def possible_jobs() -> list[str]:
    return [name for name, job in JOBS.items() if not job.needs or find_spec(job.needs)]


def compile_all(workers: int | None = None) -> Iterator[tuple[str, float]]:
    """The name and the seconds of each of the `possible_jobs`, as it ends."""
    names = possible_jobs()
    size = min(workers or loky.cpu_count(), len(names))
    pool = loky.ProcessPoolExecutor(size, initializer=start_worker, initargs=(os.getpid(),))

    def start_after(done: str | None) -> dict[Future[float], str]:
        return {pool.submit(_run, name): name for name in names if JOBS[name].after == done}

    try:
        running = start_after(None)
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                name, seconds = running.pop(future), future.result()
                running |= start_after(name)
                yield name, seconds
    finally:
        pool.shutdown(kill_workers=True)
