"""Batches of "moves" observations without their padding, in NumPy.

A packed batch has the "moves" and "actions" of all its positions one after another, and "counts"
and a "summary" for each position.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from solitaire_gym.engine.records import Array

Packed = dict[str, Array]


def pack(observations: Mapping[str, Array]) -> Packed:
    """From one padded observation, a batch of them, or a batch that is packed already."""
    if "counts" in observations:
        return dict(observations)
    actions = np.atleast_2d(observations["actions"])
    allowed = actions >= 0
    return {
        "actions": actions[allowed],
        "counts": allowed.sum(1),
        "moves": observations["moves"].reshape(*actions.shape, -1)[allowed],
        "summary": np.array(observations["summary"], ndmin=2),
    }


def join(batches: Sequence[Packed]) -> Packed:
    if len(batches) == 1:
        return batches[0]
    return {key: np.concatenate([batch[key] for batch in batches]) for key in batches[0]}


def take(batch: Packed, positions: Array) -> Packed:
    counts = batch["counts"][positions]
    shifts = batch["counts"].cumsum()[positions] - counts.cumsum()
    rows = np.arange(counts.sum()) + shifts.repeat(counts)
    return {
        "actions": batch["actions"][rows],
        "counts": counts,
        "moves": batch["moves"].take(rows, axis=0),
        "summary": batch["summary"].take(positions, axis=0),
    }


def random_actions(batch: Packed) -> Array:
    """An allowed action for each position, from NumPy's global generator, which SB3 seeds."""
    counts = batch["counts"]
    return batch["actions"][counts.cumsum() - 1 - np.random.randint(counts)].astype(np.int64)
