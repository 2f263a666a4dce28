"""A vector environment whose rows take up a list of deals in order."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from solitaire_gym import Array, SolitaireVectorEnv, States, Tables, deal_set


class Slots:
    """Once the deals run out they start over, so that no row is ever idle.

    A step of `envs` with an action that is not allowed raises, and moves nothing.
    """

    def __init__(self, tables: Tables, rows: int) -> None:
        keywords: dict[str, Any] = asdict(tables.settings) | {"illegal_action": "raise"}
        self.envs = SolitaireVectorEnv(tables.game, rows, "DISABLED", **keywords)
        self.rows = rows
        # `set_states` would observe every row again, which costs almost as much as a step.
        self._memory = _bytes_of(self.envs.batch.records)

    def start(self, deals: Sequence[int]) -> tuple[Any, Array]:
        """Fill every row, and give the observations and the masks."""
        self._deals, self._dealt = deal_set(deals), 0
        observations, info = self.envs.reset(seed=0, options={"deal": self._next_deals()})
        self._dealt = self._taken = self.rows
        return observations, info["action_mask"]

    def refill(self, rows: Array, observations: Any, masks: Array) -> Array:
        """Start the next deals in these rows, and write their openings into the last step's arrays.

        Returns their places in the list of deals. That of a repeated deal lies beyond the list.
        """
        count = len(rows)
        if self._taken + count > self.rows:  # A call costs more than a few deals do.
            ahead = States.dealt(self.envs.tables, self._next_deals())
            self._ahead, self._taken = (_bytes_of(ahead.records), ahead.observe(), ahead.masks()), 0
        taken = slice(self._taken, self._taken + count)
        for target, source in zip((self._memory, observations, masks), self._ahead, strict=True):
            _copy_rows(target, rows, source, taken)
        self._taken += count
        self._dealt += count
        return np.arange(self._dealt - count, self._dealt)

    def _next_deals(self) -> Array:
        return self._deals[np.arange(self._dealt, self._dealt + self.rows) % len(self._deals)]


def _bytes_of(records: Array) -> Array:
    """NumPy copies a structured array field by field, which is far slower."""
    return records.view(np.uint8).reshape(len(records), -1)


def _copy_rows(target: Any, rows: Array, source: Any, taken: slice) -> None:
    if isinstance(target, dict):
        for key, part in target.items():
            _copy_rows(part, rows, source[key], taken)
    else:
        target[rows] = source[taken]
