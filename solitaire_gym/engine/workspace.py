"""Scratch records on a kernel's stack, and copies of states."""

from collections.abc import Callable

from solitaire_gym.constants import SEEN_POSITIONS
from solitaire_gym.engine.intrinsics import copy_bytes, scratch
from solitaire_gym.engine.jit import inline
from solitaire_gym.model.records import (
    CARDS_START,
    SEEN_START,
    STATE,
    TABLE_START,
    MoveList,
    Packet,
    Rules,
    State,
    dtype_of,
)

new_state: Callable[[], State] = scratch(STATE)
"""An uninitialised state, which lasts until the calling kernel returns."""
new_move_list: Callable[[], MoveList] = scratch(dtype_of(MoveList))
"""An uninitialised list of moves, which lasts until the calling kernel returns."""
new_packet: Callable[[], Packet] = scratch(dtype_of(Packet))


@inline
def copy_table(target: State, source: State, r: Rules) -> None:
    """Copy all that `list_moves` and `play` need, without the episode's history."""
    size = CARDS_START - TABLE_START + r.piles * r.width
    copy_bytes(target, TABLE_START, source, TABLE_START, size)


@inline
def copy_episode(target: State, source: State, r: Rules) -> None:
    """Copy a game with its history, leaving out only the bytes that its rules never use."""
    copy_bytes(target, 0, source, 0, CARDS_START + r.piles * r.width)
    copy_bytes(target, SEEN_START, source, SEEN_START, 8 * min(source.seen_count, SEEN_POSITIONS))
