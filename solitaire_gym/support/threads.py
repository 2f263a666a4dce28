"""Spreading a kernel's rows over threads, and keeping a user's threads apart.

Numba's own `prange` is not used: its OpenMP layer aborts forked children, and its workqueue layer
aborts when two threads call it.
"""

import os
from _thread import RLock
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

MAX_THREADS = 256


class Lock(RLock):  # type: ignore[misc]
    """Makes threads take turns with its owner. A copy of the owner gets a lock of its own."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Lock, ()


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(MAX_THREADS, "solitaire-gym")


def run_in_shares(
    kernel: Callable[..., object], arguments: tuple[Any, ...], rows: int, threads: int
) -> None:
    """Call `kernel(*arguments, start, stop)` on equal shares of the rows."""
    if threads == 1 or rows < threads:
        kernel(*arguments, 0, rows)
        return
    bounds = [rows * share // threads for share in range(threads + 1)]
    pool = _pool(os.getpid())
    others = [pool.submit(kernel, *arguments, *bounds[i : i + 2]) for i in range(1, threads)]
    try:
        kernel(*arguments, 0, bounds[1])
    finally:
        for other in others:
            other.result()
