"""A batch of games as a value, for search."""

import reprlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Literal, Self

import numpy as np

from solitaire_gym.constants import THIS_DEAL
from solitaire_gym.core.games import OneGame, make_roster
from solitaire_gym.core.observations import (
    Observation,
    action_masks,
    bare_observations,
    observe,
)
from solitaire_gym.core.state import GameState
from solitaire_gym.core.stepping import Stepper, game_state
from solitaire_gym.core.view import View
from solitaire_gym.engine import batch_entries
from solitaire_gym.features.observing import observe_packed
from solitaire_gym.model.deal_sets import deal_pool, deal_set
from solitaire_gym.model.records import STATE, Array
from solitaire_gym.support.checks import flag, one_of, whole_number
from solitaire_gym.support.threads import Lock
from solitaire_gym.tables.roster import Roster, roster_of

MAX_GAMES = 2**20

Rows = int | slice | Sequence[int] | Array
_NO_POOL = deal_pool(None)


class RowError(IndexError, ValueError):
    """A row is out of range."""


def new_records(size: int, blank: bool = True) -> Array:
    """States, the first of which starts a cache line."""
    memory = (np.zeros if blank else np.empty)(size * STATE.itemsize + 64, np.uint8)
    return np.ndarray(size, STATE, memory, -memory.ctypes.data % 64)


def checked_rows(rows: Rows, size: int) -> Array:
    """Row numbers from 0, for anything that indexes one axis in NumPy."""
    if isinstance(rows, slice):
        return np.arange(*rows.indices(size))
    given = np.asarray(rows)
    if given.dtype == bool and given.shape == (size,):
        return np.flatnonzero(given)
    if given.ndim > 1 or isinstance(rows, tuple) or (given.size and given.dtype.kind not in "iu"):
        raise ValueError(
            f"Rows must be whole numbers along one axis, a slice or {size} booleans, "
            f"not {reprlib.repr(rows)}."
        )
    whole_number("the number of rows", given.size, 0, MAX_GAMES)
    for row in (int(given.min()), int(given.max())) if given.size else ():
        if not -size <= row < size:
            raise RowError(f"Row {row} is out of range: there are {size} states.")
    return given.astype(np.int64).ravel() % max(size, 1)


@lru_cache(maxsize=256)
def _stepper(roster: Roster) -> Stepper:
    return Stepper(roster, observes=False)


class States:
    """Games with their histories, to copy, store, step and observe in bulk.

    They come from a vector environment's `get_states`, or from `States.dealt` or `States.of`.
    Indexing copies. They hold the true hidden cards, so a fair search calls `resample` before it
    calls `step`. A call that raises has changed nothing.
    """

    __slots__ = ("lock", "records", "roster")

    def __init__(self, roster: Roster, records: Array) -> None:
        if not (isinstance(roster, Roster) and getattr(records, "dtype", None) is STATE):
            raise ValueError("Get States from envs.get_states(), States.dealt or States.of.")
        self.roster = roster
        """The game or games."""
        self.records = records
        """A `kernels.State` for each row, for compiled code."""
        self.lock = Lock()

    @classmethod
    def dealt(cls, game: OneGame, deals: Sequence[int] | Array, **keywords: Any) -> Self:
        """The start of each of these deals. The keywords are an environment's."""
        if not isinstance(game, OneGame) or deals is None:
            raise ValueError("States.dealt takes one game and a list of deal numbers.")
        roster, numbers = make_roster(game, **keywords), deal_set(deals)
        records = new_records(whole_number("the number of deals", len(numbers), 1, MAX_GAMES))
        records["deal"] = numbers
        _stepper(roster).run(records, _NO_POOL, np.full(len(records), THIS_DEAL, np.int64))
        return cls(roster, records)

    @classmethod
    def of(cls, games: Sequence[View | GameState]) -> Self:
        """Copies of these views or single states, which are all of one game."""
        if not (
            isinstance(games, Sequence)
            and 0 < len(games) <= MAX_GAMES
            and all(isinstance(each, View | GameState) for each in games)
        ):
            raise ValueError(f"States.of takes a list of views, not {reprlib.repr(games)}.")
        roster = roster_of(games[0].tables)
        for each in games[1:]:
            roster.require_like(roster_of(each.tables))
        memory = bytearray().join(each.records.view(np.uint8).data for each in games)
        return cls(roster, np.frombuffer(memory, STATE))

    def __len__(self) -> int:
        return len(self.records)

    def __repr__(self) -> str:
        return f"<{len(self):,} states of {self.roster}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # Copies leave unused bytes as they found them, and those must not reach a file.
        return _unpickle, (self.roster, self._taken(np.arange(len(self)), blank=True).tobytes())

    def _taken(self, rows: Array, blank: bool = False) -> Array:
        records = new_records(len(rows), blank)
        with self.lock:
            batch_entries.copy_many(
                records, np.arange(len(rows)), self.records, rows, self.roster.rules
            )
        return records

    def __getitem__(self, rows: Rows) -> Self:
        """A copy of these rows, which may repeat. One number gives a batch of one."""
        return type(self)(self.roster, self._taken(checked_rows(rows, len(self))))

    def __setitem__(self, rows: Rows, states: "States") -> None:
        """Store a copy of each of `states` in these rows."""
        slots = self.slots_for(rows, states)
        source = states.copy() if states is self else states
        first, second = sorted((self.lock, source.lock), key=id)
        with first, second:
            batch_entries.copy_many(
                self.records, slots, source.records, np.arange(len(slots)), self.roster.rules
            )

    def slots_for(self, rows: Rows, states: "States") -> Array:
        """The rows' numbers, if `states` can be stored in them; else `ValueError` says why not."""
        if not isinstance(states, States):
            raise ValueError(f"Only States can be stored, not {reprlib.repr(states)}.")
        self.roster.require_like(states.roster)
        slots = checked_rows(rows, len(self))
        if len(slots) != len(states):
            raise ValueError(f"Cannot store {len(states)} states in {len(slots)} rows.")
        return slots

    def copy(self) -> Self:
        """An independent copy."""
        return self[:]

    def _field(self, name: str) -> Array:
        with self.lock:
            return self.records[name].astype(np.int64)

    @property
    def ends(self) -> Array:
        """As `info["end"]`: 0 while a game runs."""
        return self._field("end")

    @property
    def scores(self) -> Array:
        """As `info["score"]`."""
        return self._field("score")

    @property
    def games(self) -> Array:
        """Each row's index into `roster.tables`."""
        return self._field("game")

    def step(self, actions: Any) -> tuple[Array, Array]:
        """Play an action in each row, in place, and return the rewards and the `ends`.

        A finished game ignores its action and earns 0. A masked action is treated as the keyword
        `illegal_action` says.
        """
        with self.lock:
            step = _stepper(self.roster).act(self.records, _NO_POOL, actions, batch_entries.WAITS)
        return step[2], step[3][batch_entries.END]

    def resample(self, rng: np.random.Generator | int) -> None:
        """Draw the unseen cards and the future shuffles anew, in place, for each row by itself.

        The result depends only on what the player has seen, and on `rng`: a generator or a seed.
        """
        if not isinstance(rng, np.random.Generator):
            rng = np.random.default_rng(whole_number("rng, if not a Generator,", rng, 0, 2**64))
        seeds = rng.integers(2**64, size=len(self), dtype=np.uint64)
        with self.lock:
            batch_entries.resample_many(self.records, self.roster.rules, seeds)

    def observe(
        self, privileged: bool = False, kind: Literal["piles", "cards", "moves"] | None = None
    ) -> Observation:
        """The observations that a vector environment gives, or just those of one `kind`.

        With `privileged` every card is known, as for a critic, under the same action numbers.
        """
        if flag("privileged", privileged):
            shown = self.copy()
            batch_entries.show_everything(shown.records, self.roster.rules)
            return shown.observe(kind=kind)
        with self.lock:
            if kind is None:
                return observe(self.roster, self.records)
            one_of("kind", kind, ("piles", "cards", "moves"))
            return bare_observations(self.roster, self.records, kind)

    def packed_moves(self) -> dict[str, Array]:
        """The "moves" observation without padding: the games' `moves` and `actions` follow one
        another, and `counts` says how many each game has, beside its `summary`."""
        with self.lock:
            return observe_packed(self.roster, self.records)

    def masks(self) -> Array:
        """The allowed actions: int8, of shape (rows, actions)."""
        with self.lock:
            return action_masks(self.roster.actions, self.records)

    def keys(self) -> Array:
        """A uint64 for each row: a hash of the cards and counters as the player knows them.

        Two ways to one position have the same key, though pruning may mask different moves.
        """
        keys = np.empty(len(self), np.uint64)
        with self.lock:
            batch_entries.write_keys(self.records, self.roster.rules, keys)
        return keys

    def view(self, row: int) -> View:
        """What the player of one row has seen."""
        return View(self.state(row))

    def state(self, row: int) -> GameState:
        """A copy of one row, hidden cards and all."""
        row = whole_number("the row", row, 0, len(self) - 1)
        return game_state(self.roster, self._taken(np.array([row]), blank=True), 0)


def _unpickle(roster: Roster, data: bytes) -> States:
    return States(roster, np.frombuffer(bytearray(data), STATE))
