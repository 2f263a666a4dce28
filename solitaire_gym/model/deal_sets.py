"""Checking the lists of deal numbers that users give."""

import reprlib
from collections.abc import Sequence
from typing import Final

import numpy as np
from numpy.typing import ArrayLike

from solitaire_gym.constants import LAST_DEAL
from solitaire_gym.model.records import Array

MAX_DEAL_SET: Final = 100_000_000
"""The most deals that a list may hold."""


def deal_set(deals: Sequence[int] | Array | None, name: str = "deals") -> Array:
    """The deal numbers, checked, as int64; none for `None`. `name` is for the error."""
    if deals is None:
        return np.empty(0, np.int64)
    if (
        not (isinstance(deals, Sequence) or (isinstance(deals, np.ndarray) and deals.ndim))
        or not 0 < len(deals[: MAX_DEAL_SET + 1]) <= MAX_DEAL_SET
    ):
        raise ValueError(
            f"{name} must list 1 to {MAX_DEAL_SET} deal numbers, not {reprlib.repr(deals)}"
        )
    numbers = np.asarray(deals)
    if (
        numbers.ndim != 1
        or numbers.dtype.kind not in "iu"
        or numbers.min() < 0
        or numbers.max() > LAST_DEAL
    ):
        raise ValueError(
            f"{name} must be whole numbers from 0 to {LAST_DEAL}, not {reprlib.repr(deals)}"
        )
    return numbers.astype(np.int64)


def deal_pool(deals: Sequence[int] | Array | None, weights: ArrayLike | None = None) -> Array:
    """What resets draw from: a row of deals, empty for all the training deals; and with `weights`
    a second row, their running share of 2**53."""
    numbers = deal_set(deals)
    if weights is None:
        return numbers[None]
    shares = np.asarray(weights)
    if deals is None or shares.shape != numbers.shape or shares.dtype.kind not in "biuf":
        raise ValueError(
            f"weights must be a number for each of the {len(numbers)} deals, "
            f"not {reprlib.repr(weights)}"
        )
    if not (np.isfinite(shares).all() and shares.min() >= 0 and shares.any()):
        raise ValueError(
            f"weights must be finite, 0 or more, and not all 0, unlike {reprlib.repr(weights)}"
        )
    totals = np.cumsum(shares.astype(np.float64) / shares.max())
    return np.stack([numbers, (totals / totals[-1] * 2**53).astype(np.int64)])
