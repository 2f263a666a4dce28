"""Many games in one array, stepped by one compiled call. The vector environments wrap this."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded

from solitaire_gym.constants import NEXT_DEAL, RUNNING, SKIP, THIS_DEAL
from solitaire_gym.core.mask_watch import MaskWatch
from solitaire_gym.core.observations import Observation, observe, piles_shape
from solitaire_gym.core.starts import Start, checked_seed, seed_streams, set_up
from solitaire_gym.core.state import GameState, action_masks, checked_action
from solitaire_gym.engine import entries
from solitaire_gym.model.deal_sets import deal_set
from solitaire_gym.model.records import STATE, Array
from solitaire_gym.support.checks import whole_number
from solitaire_gym.support.threads import MAX_THREADS, Lock, run_in_shares
from solitaire_gym.tables.making import Tables

MAX_GAMES = 2**20

Seeds = int | Sequence[int | None] | Array
Starts = Array | Mapping[int, Start] | None
"""A checked deal number for every game; or by game, starts that take the place of its next deal."""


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
        self.lock = Lock()
        """Held while the games change. A caller holds it to make several calls one."""
        self._seeds: Array | None = None
        self._first_seed: int | None = None
        self._watch = MaskWatch()
        self._strict = tables.settings.illegal_action == "raise"
        self._shows_piles = tables.settings.observation == "piles"
        self._piles_shape = piles_shape(tables)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # An unpickled dtype is a new object, which would slow every call of a kernel.
        self.__dict__.update(state, records=state["records"].view(STATE))

    def state(self, row: int) -> GameState:
        """A copy of one game."""
        self._require_started()
        row = whole_number("the environment's index", row, 0, self.size - 1)
        with self.lock:
            return GameState(self.tables, self.records[row : row + 1]).copy()

    def masks(self) -> Array:
        self._require_started()
        with self.lock:
            return action_masks(self.tables, self.records)

    def _require_started(self) -> None:
        if not self.started:
            raise ResetNeeded("Call reset() first, on every environment.")

    @property
    def seeds(self) -> Array:
        """The seed of each game's stream of deals. A batch that was given none draws its own."""
        if self._seeds is None:
            first = self._first_seed = int(np.random.default_rng().integers(2**62))
            self._seeds = np.arange(first, first + self.size).astype(object)
            seed_streams(self.records, np.arange(self.size), self._seeds)
        return self._seeds

    @property
    def replaying_seed(self) -> int | tuple[int, ...]:
        """What to seed the batch with to have the same deals again: one number, if one will do."""
        seeds = self.seeds
        return tuple(seeds) if self._first_seed is None else self._first_seed

    def seed(self, seed: Seeds, rows: Array) -> None:
        """Seed the games with these numbers: game `i` with `seed + i`, or with `seed[i]`."""
        first = None
        if isinstance(seed, Sequence | np.ndarray):
            given = {row: checked_seed(seed[row]) for row in rows.tolist() if seed[row] is not None}
            rows, seeds = np.array(list(given), np.int64), np.array(list(given.values()), object)
        else:
            first = checked_seed(seed)
            seeds = rows.astype(object) + first
        if len(rows):
            with self.lock:
                self.seeds[rows], self._first_seed = (
                    seeds,
                    first if len(rows) == self.size else None,
                )
                seed_streams(self.records, rows, seeds)

    def reset(
        self, seed: Seeds | None = None, starts: Starts = None, rows: Array | None = None
    ) -> Step:
        """Start all games, or those with the numbers in `rows`. The result has every game."""
        if rows is None or len(rows) == self.size:
            rows = np.arange(self.size)
        else:
            self._require_started()
        with self.lock:
            if seed is not None:
                self.seed(seed, rows)
            _ = self.seeds
            commands = np.full(self.size, SKIP)
            if isinstance(starts, np.ndarray):
                self.records["deal"][rows], commands[rows] = starts[rows], THIS_DEAL
            else:
                commands[rows] = NEXT_DEAL
                for row, start in (starts or {}).items():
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
        with self.lock:
            row = entries.first_refused(
                self.records, commands, self.tables.actions, self._strict, autoreset
            )
            if row >= 0:
                self._refuse(row, int(given[row]))
            step = self._run(self.records, commands, autoreset, self.threads)
            if self._watch.active:
                self._watch.note(int(step.illegal.sum()), self.size)
        return step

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
        with self.lock:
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
        run_in_shares(entries.step_many, inputs + outputs, size, threads)
        observations = observe(tables, records, piles, masks)
        deals, scores, ends = numbers[0], numbers[1], numbers[2]  # Unpacking an array is slower.
        terminated, truncated, won, illegal = flags[0], flags[1], flags[2], flags[3]
        return Step(
            observations, masks, rewards, deals, scores, ends, terminated, truncated, won, illegal
        )
