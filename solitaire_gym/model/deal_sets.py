"""Checking the lists of deal numbers that users give."""

import reprlib
from collections.abc import Sequence
from typing import Final

import numpy as np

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
