"""Jobs that time single calls: on an environment, by agents and the solver, and start-up."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium as gym
import numpy as np

import solitaire_agents
from solitaire_agents.speed.timing import Job
from solitaire_gym import FIRST_TRAINING_DEAL, SolitaireEnv, env_id, sample_actions

_MOVES_INTO_THE_GAME = 10
_DEALS = range(FIRST_TRAINING_DEAL, FIRST_TRAINING_DEAL + 5)
_SOLVER_NODES = 50_000


def _repeated(call: Callable[[], object], times: int) -> Job:
    def run() -> int:
        for _ in range(times):
            call()
        return times

    call()
    return Job(run, "call")


def environment_jobs(game: str, **keywords: Any) -> dict[str, Job]:
    env, spare, rng = (
        SolitaireEnv(game, **keywords),
        SolitaireEnv(game, **keywords),
        np.random.default_rng(0),
    )
    info = env.reset(seed=0)[1]
    for _ in range(_MOVES_INTO_THE_GAME):
        if not info["end"]:
            info = env.step(sample_actions(info["action_mask"], rng))[4]
    masks = np.tile(info["action_mask"], (1024, 1))
    return {
        "reset": _repeated(spare.reset, 2000),
        "reset to a position": _repeated(
            partial(spare.reset, options={"position": env.position()}), 100
        ),
        "position": _repeated(env.position, 500),
        "clone": _repeated(env.clone, 500),
        "view": _repeated(env.view, 2000),
        "sample a state from a view": _repeated(partial(env.view().sample, rng), 2000),
        "sample_actions, 1,024 rows": _repeated(partial(sample_actions, masks, rng), 200),
        "text": _repeated(env.state.text, 50),
        "picture": _repeated(env.state.picture, 20),
    }


def agent_job(game: str, name: str, **keywords: Any) -> Job:
    env = SolitaireEnv(game, **keywords)
    agents: list[Any] = []

    def run() -> int:
        moves = 0
        for deal in _DEALS:
            info = env.reset(options={"deal": deal})[1]
            while not info["end"]:
                info = env.step(agents[-1].act(env.view()))[4]
                moves += 1
        return moves

    # A new agent for each round, since one that has seen the deals may have kept its work.
    return Job(run, "move", prepare=lambda: agents.append(solitaire_agents.make(name, env)))


def solver_job(game: str, **keywords: Any) -> Job:
    env = SolitaireEnv(game, **keywords)

    def run() -> int:
        for deal in _DEALS:
            env.reset(options={"deal": deal})
            nodes.append(solitaire_agents.solve(env, nodes=_SOLVER_NODES).nodes)
        return max(sum(nodes), 1)

    nodes: list[int] = []
    return Job(run, "node", prepare=nodes.clear)


def start_up_jobs(game: str) -> dict[str, Job]:
    """New processes, by the wall clock, with the kernels already compiled."""
    first_step = (
        "import sys, gymnasium, solitaire_gym; env = gymnasium.make(sys.argv[1]); "
        "env.reset(); env.step(0)"
    )
    commands = {
        "start-up to the first step": ["-c", first_step, env_id(game)],
        "solitaire-gym --help": ["-m", "solitaire_agents", "--help"],
        "solitaire-gym list": ["-m", "solitaire_agents", "list"],
    }
    if gym.spec(env_id(game)).kwargs["game"] != game:  # A new process lacks a user's own game.
        del commands["start-up to the first step"]

    def run(arguments: list[str]) -> int:
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
        return 1

    return {
        name: Job(partial(run, arguments), "call", clock=time.perf_counter)
        for name, arguments in commands.items()
    }
