"""What `solitaire-gym speed` measures."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from solitaire_agents.speed import calls, stepping
from solitaire_agents.speed.open_spiel import open_spiel_job
from solitaire_agents.speed.timing import Job, seconds_per_unit

YARDSTICK = "OpenSpiel's Klondike"
_BATCH = 1024
MULTI = f"make_multi of {_BATCH:,}"

Maker = Callable[[], Mapping[str, Job | None]]


@dataclass(frozen=True)
class Figure:
    game: str
    interface: str
    unit: str
    seconds: float
    """For one unit."""
    times_open_spiel: float | None
    """For steps, if OpenSpiel is installed: from rounds that alternated with these."""


def _main_groups(game: str, keywords: dict[str, Any]) -> list[Maker]:
    return [
        lambda: {
            "gym.make": stepping.single_job(game, **keywords),
            f"vector of {_BATCH:,}": stepping.vector_job(game, _BATCH, **keywords),
        }
    ]


def _more_steps(game: str, keywords: dict[str, Any]) -> list[Maker]:
    def vector(size: int, **more: Any) -> Job:
        return stepping.vector_job(game, size, **{**keywords, **more})

    return [
        lambda: {f"vector of {size}": vector(size) for size in (1, 64)},
        lambda: {
            f"vector of {_BATCH:,}, {kind!r} observation": vector(_BATCH, observation=kind)
            for kind in ("cards", "moves")
        },
        lambda: {
            f"States of {_BATCH:,}: copy, step, observe": stepping.states_job(
                game, _BATCH, **keywords
            )
        },
        lambda: {f"SB3 adapter of {_BATCH:,}": stepping.sb3_job(game, _BATCH, **keywords)},
        lambda: {"compiled playouts": stepping.playout_job(game, **keywords)},
    ]


def _the_rest(game: str, keywords: dict[str, Any]) -> list[Maker]:
    def threaded(kind: str) -> dict[str, Job]:
        return {
            f"vector of 4,096, {kind!r}, {n} thread(s), wall": stepping.vector_job(
                game, 4096, True, **{**keywords, "observation": kind, "num_threads": n}
            )
            for n in (1, 2)
        }

    return [
        lambda: {"vector of 65,536": stepping.vector_job(game, 65_536, **keywords)},
        *(partial(threaded, kind) for kind in ("piles", "cards", "moves")),
        lambda: calls.environment_jobs(game, **keywords),
        lambda: {
            f"{name} agent": calls.agent_job(game, name, **keywords)
            for name in ("random", "greedy", "policy", "piles", "search")
        },
        lambda: {"solver": calls.solver_job(game, **keywords)},
        lambda: calls.start_up_jobs(game),
    ]


def measure(
    games: list[str], keywords: dict[str, Any], everything: bool, rounds: int
) -> Iterator[Figure]:
    """Several games get the two main interfaces each, and one game every way to step it, unless
    `everything` is asked for."""
    yardstick = open_spiel_job()
    for game in games:
        groups = _main_groups(game, keywords)
        if len(games) > 1 and game == games[-1]:
            groups.append(lambda: {MULTI: stepping.multi_job(games, _BATCH, **keywords)})
        if everything or len(games) == 1:
            groups += _more_steps(game, keywords)
        if everything:
            groups += _the_rest(game, keywords)
        for make_jobs in groups:
            jobs = {name: job for name, job in make_jobs().items() if job}
            stepped = any(job.unit == "step" for job in jobs.values())
            beside = {YARDSTICK: yardstick} if yardstick and stepped else {}
            seconds = seconds_per_unit(beside | jobs, rounds)
            if beside and game == games[0] and "gym.make" in jobs:
                yield Figure("Klondike", YARDSTICK, "step", seconds[YARDSTICK], 1.0)
            for name, job in jobs.items():
                ratio = seconds[YARDSTICK] / seconds[name] if beside else None
                yield Figure(
                    f"{len(games)} games" if name == MULTI else game,
                    name,
                    job.unit,
                    seconds[name],
                    ratio,
                )
