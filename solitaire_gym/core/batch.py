"""Games that go on from deal to deal, each from its own seed. The vector environments wrap this."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded

from solitaire_gym.constants import NEXT_DEAL, SKIP, THIS_DEAL
from solitaire_gym.core.mask_watch import MaskWatch
from solitaire_gym.core.starts import Start, checked_seed, seed_streams, set_up
from solitaire_gym.core.state import GameState
from solitaire_gym.core.states import MAX_GAMES, Rows, States, new_records
from solitaire_gym.core.stepping import Step, Stepper
from solitaire_gym.engine.batch_entries import ILLEGAL, REDEALS
from solitaire_gym.model.deal_sets import deal_pool
from solitaire_gym.model.records import Array
from solitaire_gym.support.checks import whole_number
from solitaire_gym.support.threads import MAX_THREADS, Lock
from solitaire_gym.tables.roster import Roster

Seeds = int | Sequence[int | None] | Array
Starts = Array | Mapping[int, Start] | None
"""A checked deal number for every game; or by game, starts that take the place of its next deal."""

_ROW_SALT = np.uint64(0xD1B54A32D192ED03)


class Batch:
    """With `observes` false, its steps hold neither observations nor masks."""

    def __init__(
        self,
        roster: Roster,
        size: int,
        deals: Sequence[int] | Array | None,
        threads: int,
        observes: bool = True,
    ) -> None:
        self.roster, kinds = roster, len(roster.tables)
        self.size = whole_number("the number of environments", size, kinds, MAX_GAMES)
        self.threads = min(whole_number("num_threads", threads, 1, MAX_THREADS), self.size)
        self.pool = deal_pool(deals)
        self.games = np.arange(self.size) * kinds // self.size
        self.states = States(roster, new_records(self.size))
        if kinds > 1:  # Untouched memory costs nothing.
            self.records["game"] = self.games
        self.started = False
        self._stepper = Stepper(roster, observes, self.threads)
        self._seeds: Array | None = None
        self._first_seed: int | None = None
        self._watch = MaskWatch()

    @property
    def records(self) -> Array:
        return self.states.records

    @property
    def lock(self) -> Lock:
        """Held while the games change. A caller holds it to make several calls one."""
        return self.states.lock

    def state(self, row: int) -> GameState:
        """A copy of one game."""
        self._require_started()
        return self.states.state(whole_number("the environment's index", row, 0, self.size - 1))

    def masks(self) -> Array:
        self._require_started()
        return self.states.masks()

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
            commands = np.full(self.size, SKIP, np.int64)
            if isinstance(starts, np.ndarray):
                self.records["deal"][rows], commands[rows] = starts[rows], THIS_DEAL
            else:
                commands[rows] = NEXT_DEAL
                for row, start in (starts or {}).items():
                    tables = self.roster.tables[self.games[row]]
                    commands[row] = set_up(tables, self.records[row : row + 1], start)
            self.started = True
            return self._stepper.run(self.records, self.pool, commands)

    def step(self, actions: Any, autoreset: bool) -> Step:
        """With `autoreset` a finished game ignores its action and is dealt anew. An action that is
        refused raises before any game has moved. The caller holds the lock."""
        if not self.started:
            self._require_started()
        step = self._stepper.act(self.states.records, self.pool, actions, REDEALS * autoreset)
        if self._watch.active:
            self._watch.note(int(step[4][ILLEGAL].sum()), self.size)
        return step

    def redeal(self, rows: Array) -> Step:
        """Start the next deal in the games with these numbers. The result has their rows only."""
        with self.lock:
            games = self.states[rows]
            step = self._stepper.run(
                games.records, self.pool, np.full(len(rows), NEXT_DEAL, np.int64)
            )
            self.states[rows] = games
        return step

    # A state carries its stream of deals less a salt for its row. Put back in that row it goes on
    # with the same deals, while copies of it in other rows each get deals of their own.
    def get_states(self) -> States:
        self._require_started()
        states = self.states.copy()
        states.records["stream"] -= np.arange(self.size, dtype=np.uint64) * _ROW_SALT
        return states

    def set_states(self, states: States, rows: Rows | None) -> tuple[Step, Array]:
        """Returns every game's step, and the numbers of the rows that were set."""
        with self.lock:
            states = states.copy() if isinstance(states, States) else states
            slots = self.states.slots_for(slice(None) if rows is None else rows, states)
            self._require_own_games(states, slots)
            if not self.started and len(np.unique(slots)) < self.size:
                self._require_started()
            _ = self.seeds
            # A state that was resampled, or never was in an environment, has no stream.
            streams = states.records["stream"]
            salted = streams + slots.astype(np.uint64) * _ROW_SALT
            streams[:] = np.where(streams == 0, self.records["stream"][slots], salted)
            self.states[slots], self.started = states, True
            step = self._stepper.run(self.records, self.pool, np.full(self.size, SKIP, np.int64))
        return step, slots

    def _require_own_games(self, states: States, slots: Array) -> None:
        theirs, ours = states.games, self.games[slots]
        if (theirs != ours).any():
            first = int(np.argmax(theirs != ours))
            names = [tables.game.name for tables in self.roster.tables]
            raise ValueError(
                f"State {first} is of another game: {names[theirs[first]]} (game {theirs[first]}), "
                f"where environment {slots[first]} plays {names[ours[first]]}."
            )
