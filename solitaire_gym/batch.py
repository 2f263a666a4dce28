"""Many games in one array, stepped by one compiled call. The vector environments wrap this."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded

from solitaire_gym.checks import whole_number
from solitaire_gym.engine import kernels
from solitaire_gym.engine.constants import NEXT_DEAL, RUNNING, SKIP
from solitaire_gym.engine.records import STATE, Array
from solitaire_gym.observations import Observation, observe, piles_shape
from solitaire_gym.starts import Start, deal_set, seed_streams, set_up
from solitaire_gym.state import GameState, action_masks, checked_action
from solitaire_gym.tables.build import Tables
from solitaire_gym.threads import MAX_THREADS, run_in_shares

MAX_GAMES = 2**20


class Step(NamedTuple):
    """Fresh arrays, with a row for each game."""

    observations: Observation
    masks: Array
    rewards: Array
    deals: Array
    scores: Array
    ends: Array
    terminated: Array
    truncated: Array
    won: Array
    illegal: Array

    def info(self) -> dict[str, Array]:
        return {
            "action_mask": self.masks,
            "deal": self.deals,
            "score": self.scores,
            "is_success": self.won,
            "illegal_action": self.illegal,
            "end": self.ends,
        }


def _aligned_states(size: int) -> Array:
    """Blank states, the first of which starts a cache line."""
    memory = np.zeros(size * STATE.itemsize + 64, np.uint8)
    return memory[-memory.ctypes.data % 64 :][: size * STATE.itemsize].view(STATE)


class Batch:
    def __init__(
        self, tables: Tables, size: int, deals: Sequence[int] | Array | None, threads: int
    ) -> None:
        self.tables = tables
        self.size = whole_number("the number of environments", size, 1, MAX_GAMES)
        self.threads = min(whole_number("num_threads", threads, 1, MAX_THREADS), self.size)
        self.deals = deal_set(deals)
        self.records = _aligned_states(self.size)
        self.started = False
        self._strict = tables.settings.illegal_action == "raise"
        self._shows_piles = tables.settings.observation == "piles"
        self._piles_shape = piles_shape(tables)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # An unpickled dtype is a new object, which would slow every call of a kernel.
        self.__dict__.update(state, records=state["records"].view(STATE))

    def state(self, row: int) -> GameState:
        """One game, sharing the batch's memory."""
        self._require_started()
        row = whole_number("the environment's index", row, 0, self.size - 1)
        return GameState(self.tables, self.records[row : row + 1])

    def masks(self) -> Array:
        self._require_started()
        return action_masks(self.tables, self.records)

    def _require_started(self) -> None:
        if not self.started:
            raise ResetNeeded("Call reset() first, on every environment.")

    def reset(
        self, seeds: Sequence[int | None], starts: Mapping[int, Start], rows: Array | None = None
    ) -> Step:
        """Start all games, or those where `rows` is true, from `starts` or their next deals."""
        if rows is None or rows.all():
            rows = np.ones(self.size, bool)
        else:
            self._require_started()
        given = {row: seed for row, seed in enumerate(seeds) if seed is not None and rows[row]}
        if not self.started and len(given) < self.size:
            given = dict(enumerate(np.random.default_rng().integers(2**63, size=self.size))) | given
        seed_streams(self.records, given)
        commands = np.where(rows, NEXT_DEAL, SKIP)
        for row, start in starts.items():
            if rows[row]:
                commands[row] = set_up(self.tables, self.records[row : row + 1], start)
        self.started = True
        return self._run(self.records, commands, False, self.threads)

    def step(self, actions: Any, autoreset: bool) -> Step:
        """With `autoreset` a finished game ignores its action and is dealt anew. An action that is
        refused raises before any game has moved."""
        self._require_started()
        given = np.asarray(actions)
        if given.shape != (self.size,) or given.dtype.kind not in "iu":
            raise ValueError(
                f"Actions must be {self.size} whole numbers, one for each environment, "
                f"not {reprlib.repr(actions)}."
            )
        commands = given.astype(np.int64)
        row = kernels.first_refused(
            self.records, commands, self.tables.actions, self._strict, autoreset
        )
        if row >= 0:
            self._refuse(row, int(given[row]))
        return self._run(self.records, commands, autoreset, self.threads)

    def _refuse(self, row: int, action: int) -> None:
        try:
            checked_action(self.tables, action)
            if self.state(row).end != RUNNING:
                raise ResetNeeded(f"The game in environment {row} is over: reset it before step().")
            self.state(row).require_allowed(action)
        except ValueError as error:
            raise ValueError(f"In environment {row}: {error}") from None

    def redeal(self, rows: Array) -> Step:
        """Start the next deal in the games with these numbers. The result has their rows only."""
        memory = self.records.view(np.uint8).reshape(self.size, -1)
        games = memory[rows]
        step = self._run(games.ravel().view(STATE), np.full(len(rows), NEXT_DEAL), False, 1)
        memory[rows] = games
        return step

    def _run(self, records: Array, commands: Array, autoreset: bool, threads: int) -> Step:
        size, tables = len(records), self.tables
        piles = np.empty((size * self._shows_piles, *self._piles_shape), np.uint8)
        masks, rewards = np.empty((size, tables.actions), np.int8), np.empty(size)
        numbers, flags = np.empty((3, size), np.int64), np.empty((4, size), bool)
        inputs = (records, tables.rules, commands, self.deals, autoreset)
        outputs = (piles, masks, rewards, numbers, flags)
        run_in_shares(kernels.step_many, inputs + outputs, size, threads)
        observations = observe(tables, records, piles, masks)
        deals, scores, ends = numbers[0], numbers[1], numbers[2]  # Unpacking an array is slower.
        terminated, truncated, won, illegal = flags[0], flags[1], flags[2], flags[3]
        return Step(
            observations, masks, rewards, deals, scores, ends, terminated, truncated, won, illegal
        )
