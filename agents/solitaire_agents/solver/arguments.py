"""Checks of the arguments that `solve` and `shorten_win` share."""

import math
import reprlib
from collections.abc import Iterable
from numbers import Real
from typing import Final

import gymnasium as gym

from solitaire_agents.solver.searching import MIN_MEMORY
from solitaire_gym import GameState, SolitaireEnv
from solitaire_gym.constants import RUNNING, WON
from solitaire_gym.support.checks import whole_number

DEFAULT_MEMORY: Final = 10**9
MAX_MEMORY: Final = 2**36


def state_in(game: object) -> GameState:
    inner = game.unwrapped if isinstance(game, gym.Env) else game
    state = inner.state if isinstance(inner, SolitaireEnv) else inner
    if not isinstance(state, GameState):
        raise ValueError(
            f"The solver takes one solitaire environment or a GameState, not {reprlib.repr(game)}"
        )
    if not (state.records["fresh"][0] or state.records["steps"][0]):
        raise ValueError("This GameState holds no game yet: start a deal or a position first.")
    return state


def checked_limits(seconds: object, nodes: object) -> tuple[float, int]:
    if seconds is None and nodes is None:
        seconds = 1.0
    if seconds is None:
        seconds = math.inf
    if isinstance(seconds, bool) or not isinstance(seconds, Real) or not float(seconds) > 0:
        raise ValueError(f"seconds must be a number above 0, not {reprlib.repr(seconds)}")
    return float(seconds), 2**62 if nodes is None else whole_number("nodes", nodes, 1, 2**62)


def checked_memory(memory: object) -> int:
    return whole_number("memory", memory, MIN_MEMORY, MAX_MEMORY)


def checked_win(state: GameState, actions: Iterable[int]) -> tuple[int, ...]:
    state, line = state.copy(), []
    for place, action in enumerate(actions):
        line.append(whole_number(f"actions[{place}]", action, 0, state.tables.actions - 1))
        if state.end != RUNNING or line[-1] not in state.allowed_actions():
            raise ValueError(f"actions[{place}], which is {action}, is not allowed at its turn")
        state.step(line[-1])
    if state.end != WON:
        raise ValueError("The actions do not end in a win.")
    return tuple(line)
