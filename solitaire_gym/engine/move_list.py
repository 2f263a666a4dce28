"""A move as one word, and lists of them."""

import numpy as np

from solitaire_gym.constants import DISCARDS, PLACE
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.jit import inline
from solitaire_gym.model.records import MoveList, Rules, wide


@inline
def pack_move(kind: int, card: int, source: int, count: int, target: int) -> int:
    """A move without its action. A pair has its second card in place of a count."""
    return kind << 12 | card << 16 | source << 24 | count << 32 | target << 40


@inline
def move_action(move: int) -> int:
    """The action that an environment takes for this move."""
    return move & 0xFFF


@inline
def move_kind(move: int) -> int:
    """One of `TRANSFER`, `PAIR`, `DEAL` and the other kinds in `constants`."""
    return (move >> 12) & 0xF


@inline
def move_card(move: int) -> int:
    """The name of the card that moves, or of the lowest in a group."""
    return (move >> 16) & 0xFF


@inline
def move_source(move: int) -> int:
    """The pile that the card leaves."""
    return (move >> 24) & 0xFF


@inline
def move_count(move: int) -> int:
    """How many cards move."""
    return (move >> 32) & 0xFF


@inline
def move_partner(move: int) -> int:
    """A pair's second card."""
    return move_count(move)


@inline
def move_target(move: int) -> int:
    """The pile that the card goes to, or that of a pair's second card."""
    return (move >> 40) & 0xFF


@inline
def source_key(r: Rules, card: int, pile: int) -> int:
    return PLACE + pile if r.by_place else card


@inline
def add(moves: MoveList, move: int, keep: bool) -> None:
    """Append the move if `keep`. Writing it either way costs less than a mispredicted branch."""
    moves.items[np.uint64(moves.count)] = move
    moves.count += keep


@inline
def offer(r: Rules, moves: MoveList, move: int, source: int, target: int, legal: bool) -> None:
    """Append the move, under the action that joins the two keys, if it is `legal`."""
    action = r.action_of[wide(has(DISCARDS, move_kind(move))), np.uint64(source), np.uint64(target)]
    add(moves, move | action & 0xFFF, legal)


@inline
def offer_button(moves: MoveList, kind: int, action: int, legal: bool) -> None:
    add(moves, pack_move(kind, 0, 0, 0, 0) | action, legal)
