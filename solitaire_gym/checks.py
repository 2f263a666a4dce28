"""Checks on values that users pass, with messages that name the cause."""

import difflib
import reprlib
from collections.abc import Collection, Iterable
from numbers import Integral
from typing import TypeVar

import numpy as np

T = TypeVar("T")


def require(holds: object, rule: str) -> None:
    if not holds:
        raise ValueError(rule)


def whole_number(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise ValueError(
            f"{name} must be a whole number from {low} to {high}, not {reprlib.repr(value)}"
        )
    return int(value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {reprlib.repr(value)}")
    return bool(value)


def one_of(name: str, value: object, choices: Collection[T]) -> T:
    for choice in choices:
        if isinstance(value, str | Integral) and not isinstance(value, bool) and value == choice:
            return choice
    listed = ", ".join(map(repr, choices))
    raise ValueError(f"{name} must be one of {listed}, not {reprlib.repr(value)}")


def suggestion(word: object, known: Iterable[str]) -> str:
    """A sentence, with its leading space, that offers the nearest known word; or nothing."""
    near = difflib.get_close_matches(str(word)[:100], list(known), n=1)
    return f" Did you mean {near[0]!r}?" if near else ""
