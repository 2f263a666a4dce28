"""Timing several jobs side by side, so that a machine's moods touch them all alike."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Job:
    run: Callable[[], int]
    """Does the work once, and says how many units that was."""
    unit: str = "step"
    prepare: Callable[[], object] = lambda: None
    """Comes before each run, untimed."""
    clock: Callable[[], float] = time.process_time


def seconds_per_unit(jobs: Mapping[str, Job], rounds: int) -> dict[str, float]:
    """Each job's best time over the rounds: other work on the machine can only add to it."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            job.prepare()
            began = job.clock()
            units = job.run()
            best[name] = min(best[name], (job.clock() - began) / units)
    return best
