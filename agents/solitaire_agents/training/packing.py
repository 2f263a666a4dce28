"""Batches of observations without their padding, in NumPy.

A packed batch has the "moves" and "actions" of all its positions one after another, and "counts"
and a "summary" for each position. One for the pile network has a "table" and a "game" for each
position, in place of "moves" and "summary".
"""

from collections.abc import Mapping

import numpy as np

from solitaire_gym import Array

Packed = dict[str, Array]
_BY_ROW = ("moves", "actions", "teacher")


def pack(observations: Mapping[str, Array]) -> Packed:
    """From one padded observation, a batch of them, or a batch that is packed already."""
    if "counts" in observations:
        return dict(observations)
    actions = np.atleast_2d(observations["actions"])
    allowed = actions >= 0
    return {
        "actions": actions[allowed].astype(np.int16),
        "counts": allowed.sum(1),
        "moves": observations["moves"].reshape(*actions.shape, -1)[allowed].astype(np.uint8),
        "summary": np.array(observations["summary"], np.uint8, ndmin=2),
    }


def take(batch: Packed, positions: Array, ends: Array | None = None) -> Packed:
    """`ends` is the running total of the batch's counts, if that is at hand."""
    counts = batch["counts"][positions]
    shifts = (batch["counts"].cumsum() if ends is None else ends)[positions] - counts.cumsum()
    rows = np.arange(counts.sum()) + shifts.repeat(counts)
    keys = [key for key in batch if key != "ends"]
    return {key: batch[key].take(rows if key in _BY_ROW else positions, axis=0) for key in keys}


class Store:
    """Positions, numbered as they are added. Room is made by forgetting the oldest."""

    def __init__(self) -> None:
        self._arrays: Packed = {}
        self.clear()

    def clear(self) -> None:
        """Forget every position, and keep the memory."""
        self._first = self._positions = self._rows = 0

    def add(self, batch: Packed, keep_from: int) -> Array:
        """The numbers of the new positions. Those before `keep_from` may be forgotten."""
        new = batch | {"ends": batch["counts"].cumsum()}
        if not self._arrays:
            self._arrays = {key: array[:0] for key, array in new.items()}
        if any(self._used(key) + len(new[key]) > len(self._arrays[key]) for key in new):
            self._make_room(new, keep_from - self._first)
        new["ends"] += self._rows
        for key, array in new.items():
            self._arrays[key][self._used(key) :][: len(array)] = array
        self._positions += len(new["counts"])
        self._rows += len(new["actions"])
        return np.arange(-len(new["counts"]), 0) + self._first + self._positions

    def _used(self, key: str) -> int:
        return self._rows if key in _BY_ROW else self._positions

    def _make_room(self, new: Packed, dropped: int) -> None:
        rows = int(self._arrays["ends"][dropped - 1]) if dropped else 0
        for key, old in self._arrays.items():
            kept = old[rows if key in _BY_ROW else dropped : self._used(key)]
            size = (len(kept) + len(new[key])) * 3 // 2
            self._arrays[key] = np.zeros((size, *old.shape[1:]), old.dtype)
            self._arrays[key][: len(kept)] = kept
        self._arrays["ends"] -= rows
        self._first += dropped
        self._positions -= dropped
        self._rows -= rows

    def take(self, numbers: Array) -> Packed:
        return take(self._arrays, numbers - self._first, self._arrays["ends"])


def random_actions(batch: Packed) -> Array:
    """An allowed action for each position, from NumPy's global generator, which SB3 seeds; 0 for a
    finished game."""
    counts = batch["counts"]
    rows = counts.cumsum() - np.random.randint(counts.clip(1))
    return np.append(0, batch["actions"])[rows * (counts > 0)].astype(np.int64)
