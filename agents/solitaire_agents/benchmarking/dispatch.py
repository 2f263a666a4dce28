"""Deciding where each piece runs, and keeping the workers busy.

A user's agent always plays in a worker, where it can be stopped and cannot take the run down with
it, unless the user asks for one process. Our own agents begin in the calling process.
"""

import math
import warnings
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from functools import lru_cache, partial

import loky

from solitaire_agents.benchmarking.entrants import Entrant
from solitaire_agents.benchmarking.pieces import Played, play_piece
from solitaire_agents.benchmarking.playing import Contestant, prepare
from solitaire_agents.benchmarking.schedule import Match, Piece, Schedule
from solitaire_agents.benchmarking.workers import Pool, local_pool, ray_pool
from solitaire_gym import GameState, View

DEAL_SECONDS = 600.0
"""The default limit on a user's agent. Ours keep to their own budgets."""
_SECONDS_BEFORE_SPREADING = 2.0
"""Less work than this is done before more workers would have started."""


class Dispatcher(ExitStack):
    """Plays schedules. Its pools start when they are first needed, and end with its block."""

    def __init__(
        self, entrants: Iterable[Entrant], workers: int | None, ray: str | None, limit: float | None
    ) -> None:
        super().__init__()
        self._workers, self._ray, self._limit = workers, ray, limit
        self._stays_here = (workers == 1 and not ray) or not all(map(_can_travel, entrants))
        if self._stays_here and limit:
            raise ValueError("deal_seconds needs workers: this run stays in the calling process.")
        self._pool = lru_cache(self._start_pool)
        self._contestant = lru_cache(maxsize=8)(self._prepare)

    def _start_pool(self, size: int | None) -> Pool:
        if self._ray:
            return self.enter_context(ray_pool(self._ray, size))
        return self.enter_context(local_pool(size or loky.cpu_count()))

    @staticmethod
    def _prepare(match: Match) -> Contestant:
        return prepare(match.entrant, match.tables)

    def _limit_on(self, match: Match) -> float | None:
        return self._limit or (None if match.entrant.is_built_in else DEAL_SECONDS)

    def play(self, schedule: Schedule) -> None:
        while schedule and self._stays_here:
            self._play_here(schedule, schedule.take(streamed=True))
        if schedule and self._ray:
            self._pool(self._workers)  # A wrong address is named before any play.
        # This process compiles what it can, and workers read its cache.
        firsts: dict[str, Match] = {}
        for match in schedule.matches:
            firsts.setdefault(match.entrant.label, match)
        for match in firsts.values():
            View(GameState(match.tables).start_deal(0))
            if match.waiting and not self._limit_on(match):
                self._play_here(schedule, schedule.take(match))
        patience = 0.0 if self._workers or self._ray else _SECONDS_BEFORE_SPREADING
        while schedule and schedule.seconds < patience and not self._limit_on(schedule.next_match):
            self._play_here(schedule, schedule.take())
        if schedule and schedule.seconds < patience:
            self._drain(schedule, self._pool(1), patience)
        if schedule:
            self._drain(schedule, self._pool(self._workers), math.inf)

    def _play_here(self, schedule: Schedule, piece: Piece) -> None:
        match = piece.match
        contestant, report = partial(self._contestant, match), partial(schedule.add, match)
        schedule.close(piece, play_piece(contestant, report, piece.deals, match.rows))

    def _drain(self, schedule: Schedule, pool: Pool, seconds: float) -> None:
        """Keep each worker one piece ahead, until so much has been played or nothing is left."""
        running: dict[Future[Played], Piece] = {}
        while running or (schedule and schedule.seconds < seconds):
            room = 2 * pool.size() if schedule.seconds < seconds else 0
            while schedule and len(running) < room:
                if running and (schedule.suspects or next(iter(running.values())).suspect):
                    break
                piece = schedule.take()
                match = piece.match
                task = match.entrant.pickled, match.tables, piece.deals, match.rows
                running[pool.submit(*task, self._limit_on(match))] = piece
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                piece = running.pop(future)
                if isinstance(future.exception(), pool.deaths):
                    schedule.retry(piece)
                else:
                    outcomes, suspects = future.result()
                    schedule.add(piece.match, outcomes)
                    schedule.close(piece, suspects)


def _can_travel(entrant: Entrant) -> bool:
    try:
        _ = entrant.pickled
    except Exception as error:  # Pickling runs the user's code.
        warnings.warn(
            f"{entrant.label} cannot be pickled ({error}), so everything runs in this process, "
            "with no time limit. Give its class in place of an instance, or workers=1.",
            stacklevel=4,
        )
        return False
    return True
