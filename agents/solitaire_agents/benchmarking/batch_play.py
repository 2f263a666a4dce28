"""Playing many deals at once, for an agent with `act_batch`."""

import time
from array import array
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from solitaire_agents.benchmarking.clock import Clock, Overrun
from solitaire_agents.benchmarking.outcomes import Outcome, Verdict
from solitaire_agents.benchmarking.playing import describe_error
from solitaire_agents.benchmarking.slots import Slots
from solitaire_agents.files.replays import MAX_MOVES
from solitaire_agents.players.adapters import checked_actions
from solitaire_agents.players.agent import BatchAgent
from solitaire_gym import Array, GameState

_SECONDS_BETWEEN_REPORTS = 0.5


class BatchPlay:
    """One list of deals, played to its end or to a call of the agent that fails."""

    def __init__(
        self,
        slots: Slots,
        deals: Sequence[int],
        clock: Clock,
        report: Callable[[list[Outcome]], None],
    ) -> None:
        self._slots, self._deals, self._clock, self._report = slots, deals, clock, report
        longest = min(slots.envs.tables.step_limit or MAX_MOVES, MAX_MOVES)
        self._moves = np.empty((slots.rows, longest), np.uint16)
        self._lengths = np.zeros(slots.rows, np.int64)
        self._rows = np.arange(slots.rows)
        self._places = np.arange(slots.rows)
        """Of each row's deal in the list. One beyond the list marks a row that does not count."""
        self._unfinished = len(deals)
        self._finished: list[tuple[int, Verdict, int, Sequence[int], str]] = []
        self._reported_at, self._counted_to = time.monotonic(), clock.now()

    def run(self, agent: BatchAgent) -> list[int]:
        """Report the outcomes as they come. If a call fails and more than one deal could be the
        cause, return the deals that were under way."""
        try:
            return self._play(agent)
        finally:
            self._flush()

    def _play(self, agent: BatchAgent) -> list[int]:
        observations, masks = self._slots.start(self._deals)
        starts = np.ones(self._slots.rows, bool)
        while True:
            try:
                with self._clock.limiting():
                    chosen = agent.act_batch(observations, masks.view(bool), starts)
                    actions = checked_actions(chosen, self._slots.rows)
            except (Exception, SystemExit, Overrun) as error:
                return self._blame(error)
            observations, masks, starts = self._step(actions)
            if not self._unfinished:
                return []
            if len(rows := starts.nonzero()[0]):
                self._places[rows] = self._slots.refill(rows, observations, masks)
                self._lengths[rows] = 0
                if time.monotonic() - self._reported_at > _SECONDS_BETWEEN_REPORTS:
                    self._flush()

    def _step(self, actions: Array) -> tuple[Any, Array, Array]:
        """The observations, the masks, and which rows need a new deal."""
        envs, refused = self._slots.envs, None
        try:
            observations, _, _, _, info = envs.step(actions)
        except ValueError:  # No game has moved.
            actions, refused = self._without_refused(actions)
            observations, _, _, _, info = envs.step(actions)
        self._moves[self._rows, self._lengths] = actions
        self._lengths += 1
        over = info["end"] != 0
        if len(rows := over.nonzero()[0]):
            won, scores = info["is_success"][rows].tolist(), info["score"][rows].tolist()
            for row, is_won, score in zip(rows.tolist(), won, scores, strict=True):
                self._finish(row, "won" if is_won else "lost", score)
        if refused is not None:
            over |= refused
        if self._moves.shape[1] == MAX_MOVES:
            for row in np.flatnonzero(~over & (self._lengths == MAX_MOVES)).tolist():
                self._fail(row, ValueError(f"The game has not ended after {MAX_MOVES:,} moves."))
                over[row] = True
        return observations, info["action_mask"], over

    def _without_refused(self, actions: Array) -> tuple[Array, Array]:
        """Fail each deal whose action is not allowed, and give its row one that is."""
        envs = self._slots.envs
        masks = envs.action_masks()
        nearest = actions.astype(np.int64).clip(0, masks.shape[1] - 1)
        refused = (nearest != actions) | (masks[self._rows, nearest] == 0)
        for row in np.flatnonzero(refused & (self._places < len(self._deals))).tolist():
            try:
                GameState(envs.tables, envs.view(row).records).require_allowed(actions[row])
            except ValueError as error:
                self._fail(row, error)
        return np.where(refused, masks.argmax(1), nearest), refused

    def _blame(self, error: BaseException) -> list[int]:
        if len(self._deals) == 1:  # Every row holds this deal.
            self._fail(0, error)
        places = sorted(self._places.tolist())
        return [self._deals[place] for place in places if place < len(self._deals)]

    def _fail(self, row: int, error: BaseException) -> None:
        fault = f"move {self._lengths[row] + 1}: {describe_error(error)}"
        self._finish(row, "failed", self._slots.envs.view(row).score, fault)

    def _finish(self, row: int, verdict: Verdict, score: int, fault: str = "") -> None:
        place = self._places.item(row)
        if place < len(self._deals):
            actions = array("H", self._moves[row, : self._lengths.item(row)].tobytes())
            self._finished.append((self._deals[place], verdict, score, actions, fault))
            self._places[row] = len(self._deals)
            self._unfinished -= 1

    def _flush(self) -> None:
        """The deals that have ended since the last report share its CPU time equally."""
        finished, self._finished = self._finished, []
        if finished:
            seconds = round((self._clock.now() - self._counted_to) / len(finished), 9)
            self._report(
                [
                    Outcome(deal, verdict, score, seconds, actions, fault)
                    for deal, verdict, score, actions, fault in finished
                ]
            )
            self._reported_at, self._counted_to = time.monotonic(), self._clock.now()
