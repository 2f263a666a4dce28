"""The CPU time and the positions that a call may use."""

import time
from typing import Final

from solitaire_agents.solver.kernel.workspace import PAUSED
from solitaire_agents.solver.searching import Search

_SLICE: Final = 5_000


class Budget:
    def __init__(self, seconds: float, nodes: int) -> None:
        self._start, self._seconds, self._nodes = time.thread_time(), seconds, nodes
        self.nodes_used = 0

    @property
    def seconds_used(self) -> float:
        return time.thread_time() - self._start

    @property
    def is_left(self) -> bool:
        return self.nodes_used < self._nodes and self.seconds_used < self._seconds

    @property
    def slice(self) -> int:
        """The positions for the next call of a kernel. Python sees Ctrl-C between calls."""
        return min(_SLICE, self._nodes - self.nodes_used)

    def spend_on(self, search: Search) -> int:
        """Run the search until it ends or the budget does."""
        status = PAUSED
        while status == PAUSED and self.is_left:
            before = search.played
            status = search.run(before + self.slice)
            self.nodes_used += search.played - before
        return status
