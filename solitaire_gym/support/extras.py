"""Naming the extra that a missing library comes with."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if "pip install" in str(error):
            raise
        raise ModuleNotFoundError(
            f"{error.name} is not installed. It comes with the {extra!r} extra: "
            f'in a clone of solitaire-gym, run pip install ".[{extra}]"',
            name=error.name,
        ) from None
