"""Checks on values that users pass, with messages that name the cause."""

import difflib
import reprlib
from collections.abc import Collection, Iterable
from typing import Any, TypeVar

T = TypeVar("T")


def require(holds: object, rule: str) -> None:
    if not holds:
        raise ValueError(rule)


def plain(value: Any) -> Any:
    """Python's own number or flag for a NumPy scalar, or for an array or tensor with no axes."""
    return value.item() if getattr(value, "shape", None) == () else value


def whole_number(name: str, value: object, low: int, high: int) -> int:
    number = plain(value)
    if isinstance(number, bool) or not isinstance(number, int) or not low <= number <= high:
        raise ValueError(
            f"{name} must be a whole number from {low} to {high}, not {reprlib.repr(value)}"
        )
    return int(number)


def number(name: str, value: object, most: float, zero: bool = False) -> float:
    given = plain(value)
    real = isinstance(given, int | float) and not isinstance(given, bool)
    if real and (0 < given <= most or (zero and given == 0)):
        return float(given)
    least = "from 0" if zero else "above 0 and up"
    raise ValueError(f"{name} must be a number {least} to {most:g}, not {reprlib.repr(value)}")


def flag(name: str, value: object) -> bool:
    if not isinstance(plain(value), bool):
        raise ValueError(f"{name} must be True or False, not {reprlib.repr(value)}")
    return bool(value)


def one_of(name: str, value: object, choices: Collection[T]) -> T:
    given = plain(value)
    for choice in choices:
        if isinstance(given, str | int) and not isinstance(given, bool) and given == choice:
            return choice
    listed = ", ".join(map(repr, choices))
    raise ValueError(f"{name} must be one of {listed}, not {reprlib.repr(value)}")


def suggestion(word: object, known: Iterable[str]) -> str:
    """A sentence, with its leading space, that offers the nearest known word; or nothing."""
    near = difflib.get_close_matches(str(word)[:100], list(known), n=1)
    return f" Did you mean {near[0]!r}?" if near else ""
