"""One search, and the memory that it works in."""

import threading
from functools import cache
from typing import Final

import numpy as np

from solitaire_agents.solver.kernel.guide import Guide
from solitaire_agents.solver.kernel.key_set import copy_keys
from solitaire_agents.solver.kernel.search import search
from solitaire_agents.solver.kernel.workspace import BUCKETS, FULL, MAX_LINE, NODE, PROGRESS, ROWS
from solitaire_agents.solver.plans import Mode, make_records
from solitaire_gym import GameState, SolitaireEnv
from solitaire_gym.kernels import STATE

_RING_BYTES: Final = 3 * 2**22
_FIXED_BYTES: Final = _RING_BYTES + 4 * ROWS * BUCKETS + 2**21
_FIRST_TABLE: Final = 2**15
_MOST_OUTLINES: Final = 2**17
MIN_MEMORY: Final = 32_000_000


class _Buffers(threading.local):
    """Arrays that need no clearing, kept so that an easy deal does not pay for fresh pages."""

    def __init__(self) -> None:
        self.heads = np.empty((ROWS, BUCKETS), np.int32)
        self.ring = np.empty(_RING_BYTES, np.uint8)
        self.line = np.empty((2, MAX_LINE), np.int64)


_buffers = _Buffers()


class Search:
    """A search from one state. It shares its thread's buffers, so a new one ends the last."""

    def __init__(
        self, state: GameState, guide: Guide, memory: int, mode: Mode, seed: int = 0
    ) -> None:
        self.records = make_records(state.tables, guide, mode)
        self.progress = np.zeros(1, PROGRESS)
        self.progress["seed"], self.progress["too_long"] = seed, 2 * MAX_LINE
        self.root = np.empty(1, STATE)
        self._game = (state.records, state.tables.rules, self.root, *self.records)
        self._owners = np.empty(_RING_BYTES // int(self.records.plan["state_size"][0]), np.int32)
        # The table and its predecessor get up to half of the memory, and the nodes the rest.
        spare = memory - _FIXED_BYTES
        self._largest_table = 1 << (spare // 20).bit_length() - 1
        self._most_nodes = min((spare - 10 * self._largest_table) // NODE.itemsize, 2**31 - 1)
        self._table = np.zeros(_FIRST_TABLE, np.uint64)
        self._repeats = np.zeros(_FIRST_TABLE // 4, np.uint32)
        self.nodes = np.empty(_FIRST_TABLE, NODE)

    @property
    def played(self) -> int:
        return int(self.progress["played"][0])

    @property
    def is_complete(self) -> bool:
        return not self.progress["incomplete"][0]

    @property
    def actions(self) -> tuple[int, ...]:
        return tuple(_buffers.line[1, : self.progress["line_length"][0]].tolist())

    def want_fewer_than(self, actions: int) -> None:
        self.progress["too_long"] = actions

    def run(self, stop: int) -> int:
        """Go on until `stop` positions have been made in all, and say why it ended."""
        while True:
            status = search(
                *self._game,
                self.progress,
                self.nodes,
                self._table,
                self._repeats,
                _buffers.heads,
                _buffers.ring,
                self._owners,
                _buffers.line,
                stop,
            )
            if status != FULL or len(self._table) == self._largest_table:
                return status
            self._grow()

    def _grow(self) -> None:
        if len(self.nodes) < self._most_nodes:  # The system lends pages only as they are used.
            nodes = np.empty(self._most_nodes, NODE)
            nodes.view(np.uint8)[: self.nodes.nbytes] = self.nodes.view(np.uint8)
            self.nodes = nodes
        # The last step is fourfold, so the two tables together take 10 bytes a slot.
        size = 4 * len(self._table)
        if self._largest_table // 4 < size < self._largest_table:
            size //= 2
        table = np.zeros(min(size, self._largest_table), np.uint64)
        copy_keys(table, self._table)
        self._table = table
        if len(self._repeats) < _MOST_OUTLINES:  # A slot is an outline's low bits.
            self._repeats = np.tile(self._repeats, 4)


@cache
def compile_search() -> None:
    env = SolitaireEnv("Golf")
    env.reset(options={"deal": 0})
    Search(env.state, Guide(), MIN_MEMORY, Mode.FAST).run(0)
    copy_keys(np.zeros(2, np.uint64), np.zeros(2, np.uint64))
