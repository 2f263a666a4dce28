"""The games of a batch, answering for attributes and methods as single environments would."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from solitaire_gym.core.batch import Batch
from solitaire_gym.core.display import Display, checked_mode
from solitaire_gym.core.view import View


class Members:
    """What no single game has is read from `owner`, the vector environment, or from `shared`."""

    def __init__(self, owner: Any, batch: Batch, **shared: Any) -> None:
        self._owner, self._batch, self._shared = owner, batch, shared
        self._display = Display()
        self._given: dict[str, dict[int, Any]] = {}

    def _of_game(self, row: int) -> dict[str, Callable[[], Any]]:
        state = partial(self._batch.state, row)
        tables = self._batch.roster.tables[self._batch.games[row]]
        return {
            "tables": lambda: tables,
            "game": lambda: tables.game,
            "settings": lambda: tables.settings,
            "state": state,
            "np_random_seed": lambda: self._batch.seeds[row],
            "action_masks": lambda: lambda: state().action_mask(),
            "position": lambda: lambda: state().position(),
            "describe": lambda: lambda action: state().describe(action),
            "view": lambda: lambda: View(state()),
            "render": lambda: partial(self.render, row),
        }

    def _get(self, name: str, row: int) -> Any:
        if row in self._given.get(name, ()):
            return self._given[name][row]
        if read := self._of_game(row).get(name):
            return read()
        if name in self._shared:
            return self._shared[name]
        if name in ("reset", "step", "close") or not hasattr(self._owner, name):
            raise AttributeError(f"The games in a batch have no attribute or method {name!r}.")
        return getattr(self._owner, name)

    def get(self, name: str, rows: Iterable[int]) -> list[Any]:
        return [self._get(name, range(self._batch.size)[row]) for row in rows]

    def set(self, name: str, rows: Iterable[int], values: Sequence[Any]) -> None:
        """Any new attribute can be set, and of the others `np_random` and `render_mode`."""
        given = {range(self._batch.size)[row]: v for row, v in zip(rows, values, strict=True)}
        if name == "np_random":
            seeds = np.full(self._batch.size, None)
            seeds[list(given)] = [int(rng.integers(2**63)) for rng in given.values()]
            self._batch.seed(seeds, np.array(list(given)))
        elif name == "render_mode":
            if len(given) != self._batch.size or len(set(values)) != 1:
                raise ValueError("The games in a batch share their render_mode: set it for all.")
            self._owner.render_mode = checked_mode(values[0])
        elif name in self._of_game(0) or name in self._shared or hasattr(self._owner, name):
            raise ValueError(f"{name!r} is fixed when a batch is made, and cannot be set.")
        else:
            self._given.setdefault(name, {}).update(given)

    def render(self, row: int) -> Any:
        """One game's frame. The window of the "human" mode shows only the first game."""
        mode = self._owner.render_mode
        return (
            None if row and mode == "human" else self._display.render(self._batch.state(row), mode)
        )

    def close(self) -> None:
        self._display.close()
