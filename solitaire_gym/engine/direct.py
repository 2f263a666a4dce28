"""Calling a kernel without Numba's dispatch on types, which can cost as much as a small call."""

from collections.abc import Callable
from typing import Any


def without_dispatch(kernel: Any, *examples: object) -> Callable[..., Any]:
    """The kernel for arguments of these types. It does not check that it gets them."""
    return kernel.compile(tuple(map(kernel.typeof_pyval, examples)))
