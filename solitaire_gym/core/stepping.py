"""One compiled call that steps a batch of games, into fresh arrays."""

import reprlib
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded

from solitaire_gym.constants import RUNNING
from solitaire_gym.core.observations import Observation, observe
from solitaire_gym.core.state import GameState, copy_records
from solitaire_gym.engine.batch_entries import (
    AS_CARDS,
    CHECKS,
    DEAL,
    END,
    ILLEGAL,
    SCORE,
    STRICT,
    SUCCESS,
    step_many,
)
from solitaire_gym.engine.direct import without_dispatch
from solitaire_gym.model.records import PLACING, RULES, STATE, Array
from solitaire_gym.support.threads import run_in_shares
from solitaire_gym.tables.roster import Roster

Step = tuple[Observation, Array, Array, Array, Array]
"""Observations, masks, rewards, and the `numbers` and `flags` of `step_many`."""

FLAGS = 10  # Four that the step finds, then one for each of Gymnasium's `_key` arrays.


@cache
def _kernel() -> Callable[..., int]:
    def array(dtype: Any, axes: int = 1) -> Array:
        return np.empty((0,) * axes, dtype)

    return without_dispatch(
        step_many,
        *(array(STATE), np.frombuffer(b"", RULES), np.frombuffer(b"", PLACING)),
        *(array(np.int64, 2), array(np.int64), 0),
        *(array(np.uint8, 3), array(np.int8, 2), array(float), array(np.int64, 2), array(bool, 2)),
        *(0, 0),
    )


def info_of(step: Step) -> dict[str, Array]:
    _, masks, _, numbers, flags = step
    return {
        "action_mask": masks,
        "deal": numbers[DEAL],
        "score": numbers[SCORE],
        "is_success": flags[SUCCESS],
        "illegal_action": flags[ILLEGAL],
        "end": numbers[END],
    }


def game_state(roster: Roster, records: Array, row: int) -> GameState:
    """A copy of one row, as a game by itself."""
    record = copy_records(records[row : row + 1])
    tables, record["game"] = roster.tables[record["game"][0]], 0
    return GameState(tables, record)


class Stepper:
    """Steps records of one roster. All that does not change between calls is worked out once."""

    def __init__(self, roster: Roster, observes: bool, threads: int = 1) -> None:
        kind = roster.settings.observation
        self._roster, self._observes, self._threads = roster, observes, threads
        self._writes_table = observes and kind != "moves"
        self._shape = roster.shapes.get(kind, (0, 0))
        self._mode = AS_CARDS * (kind == "cards")
        self._checks = CHECKS | STRICT * (roster.settings.illegal_action == "raise")
        wraps = roster.several or roster.settings.mask_in_observation
        self._assembles = observes and (wraps or kind == "moves")

    def act(self, records: Array, pool: Array, actions: Any, mode: int) -> Step:
        """Take a user's actions. One that is refused raises before any game has moved."""
        given = np.asarray(actions)
        if given.shape != records.shape or (given.dtype.kind not in "iu" and given.size):
            raise ValueError(
                f"Actions must be {len(records)} whole numbers, one for each environment, "
                f"not {reprlib.repr(actions)}."
            )
        return self.run(records, pool, given.astype(np.int64), mode | self._checks, given)

    def run(
        self, records: Array, pool: Array, commands: Array, mode: int = 0, given: Any = None
    ) -> Step:
        """`commands` is a contiguous int64 for each record: the kernel does not check types."""
        size, roster, (rows, columns) = len(records), self._roster, self._shape
        table = np.empty((size * self._writes_table, rows, columns), np.uint8)
        masks = np.empty((size * self._observes, roster.actions), np.int8)
        rewards, numbers = np.empty(size), np.empty((3, size), np.int64)
        flags, mode = np.empty((FLAGS, size), np.bool_), mode | self._mode
        rules, placings, alone = roster.rules, roster.placings, self._threads == 1
        refused = _kernel()(
            records, rules, placings, pool, commands, mode,
            table, masks, rewards, numbers, flags, 0, size * alone,
        )  # fmt: skip
        if refused >= 0:
            self._refuse(records, refused, int(given[refused]))
        if not alone:  # The call above only checked.
            inputs = (records, rules, placings, pool, commands, mode & ~CHECKS)
            outputs = (table, masks, rewards, numbers, flags)
            run_in_shares(_kernel(), inputs + outputs, size, self._threads)
        if self._assembles:
            bare = table if self._writes_table else None
            return observe(roster, records, bare, self._threads), masks, rewards, numbers, flags
        return table, masks, rewards, numbers, flags

    def _refuse(self, records: Array, row: int, action: int) -> None:
        state = game_state(self._roster, records, row)
        if state.end != RUNNING and 0 <= action < self._roster.actions:
            raise ResetNeeded(f"The game in environment {row} is over: reset it before step().")
        try:
            state.require_allowed(action)
        except ValueError as error:
            raise ValueError(f"In environment {row}: {error}") from None
