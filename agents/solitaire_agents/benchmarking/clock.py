"""Timing a deal, and stopping one that takes too long. Compiling counts toward neither."""

import faulthandler
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import Any

from numba.core import event

_GRACE_SECONDS = 2.0
_FOR_EVER = 1e9


class Overrun(BaseException):
    """Not an `Exception`, which the agent might catch."""


class Clock(event.Listener):  # type: ignore[misc]
    """CPU time that stands still while Numba compiles a kernel or loads it from its cache.

    Only a worker gives it a `limit`, in seconds of the wall clock. An alarm then raises `Overrun`
    in the agent. Where that cannot be heard, in compiled code or on Windows, the process ends.
    """

    def __init__(self, limit: float | None) -> None:
        self._limit, self._deadline, self._exit_at = limit, _FOR_EVER, 0.0
        self._excluded = self._paused_at = self._left = 0.0
        self._depth = 0
        self.rang = False
        on_main = threading.current_thread() is threading.main_thread()
        self._has_alarm = bool(limit) and on_main and sys.platform != "win32"

    def now(self) -> float:
        return time.process_time() - self._excluded

    @contextmanager
    def running(self) -> Iterator[None]:
        with ExitStack() as stack:
            stack.enter_context(event.install_listener("numba:compiler_lock", self))
            if self._has_alarm:
                stack.callback(
                    signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, self._ring)
                )
            if self._limit:
                stack.callback(faulthandler.cancel_dump_traceback_later)
            yield

    @contextmanager
    def limiting(self) -> Iterator[None]:
        self._allow(self._limit or _FOR_EVER)
        try:
            yield
        finally:
            self._deadline = time.monotonic() + _FOR_EVER  # Or a compile would set the alarm again.
            if self._has_alarm:
                signal.setitimer(signal.ITIMER_REAL, 0)

    def _allow(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        if self._has_alarm:
            signal.setitimer(signal.ITIMER_REAL, min(seconds, 1e8))
        # Setting this starts a thread, which is too slow to do for each of many quick deals.
        if self._limit and not 1 < self._exit_at - self._deadline <= _GRACE_SECONDS:
            self._exit_at = self._deadline + _GRACE_SECONDS
            faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, exit=True, file=2)

    def _ring(self, number: int, frame: FrameType | None) -> None:
        self.rang = True
        raise Overrun(f"the deal took over its limit of {self._limit:g} seconds")

    def on_start(self, _: Any) -> None:
        self._depth += 1
        if self._depth == 1:
            self._paused_at, self._left = time.process_time(), self._deadline - time.monotonic()
            self._allow(_FOR_EVER)

    def on_end(self, _: Any) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._excluded += time.process_time() - self._paused_at
            self._allow(max(self._left, 1e-3))
