"""Telling the user which kernel is being compiled, and how far that has come."""

import sys
import time
from typing import Any, ClassVar

_QUIET_SECONDS = 1.0  # A kernel that is done sooner is not worth a line.
_LOG_SECONDS = 5.0  # between lines, where they cannot be overwritten
_MANY_HELPERS = 50  # whose machine code takes a second or more


class Progress:
    """On a terminal it is one line, which is wiped at the end."""

    current: ClassVar["Progress | None"] = None

    def __init__(self, title: str, helpers: set[Any]) -> None:
        self._title, self._waiting, self._total = title, helpers, len(helpers)
        self._on_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._due, self._width = time.monotonic() + _QUIET_SECONDS, 0

    def __enter__(self) -> None:
        self._outer, Progress.current = Progress.current, self

    def __exit__(self, *_: object) -> None:
        Progress.current = self._outer
        if self._on_terminal and self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)

    def finish(self, helpers: set[Any]) -> None:
        self._waiting -= helpers
        if time.monotonic() >= self._due:
            self._show(f"{self._total - len(self._waiting)} of {self._total} functions")

    def start_machine_code(self) -> None:
        if self._width or self._total >= _MANY_HELPERS:
            self._show("making machine code")

    def _show(self, stage: str) -> None:
        line = f"solitaire-gym: compiling {self._title} once: {stage}"
        self._width = max(self._width, len(line))
        if self._on_terminal:
            print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
        elif sys.stderr is not None:
            print(line, file=sys.stderr, flush=True)
            self._due = time.monotonic() + _LOG_SECONDS
