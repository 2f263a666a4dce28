"""Sampling from action masks."""

import numpy as np
from numpy.typing import ArrayLike

from solitaire_gym.engine.mask_sampling import sample_rows
from solitaire_gym.model.records import Array


def sample_actions(masks: ArrayLike, rng: np.random.Generator) -> Array:
    """A uniformly drawn allowed action for each row of `masks`; 0 for an empty row.

    Args:
        masks: Of shape (games, actions) or (actions,), and not 0 where an action is allowed.
        rng: The source of chance.

    Returns:
        int64 of shape (games,), or one number for one mask.
    """
    rows = np.asarray(masks)
    if rows.ndim not in (1, 2):
        raise ValueError(f"masks must be one mask or a row for each game, not shape {rows.shape}.")
    if not isinstance(rng, np.random.Generator):
        raise ValueError(f"rng must be a NumPy Generator, not {type(rng).__name__}.")
    if rows.dtype.kind not in "biu" or rows.itemsize != 1:
        rows = rows != 0
    batch = np.ascontiguousarray(np.atleast_2d(rows)).view(np.int8)
    actions = np.empty(len(batch), np.int64)
    sample_rows(batch, rng.random(len(batch)), actions, np.empty(batch.shape[1] + 1, np.int64))
    return actions if rows.ndim == 2 else actions[0]
