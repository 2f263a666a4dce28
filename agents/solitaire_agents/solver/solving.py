"""`solve`: budgets, and what the searches' endings mean."""

import math
import reprlib
import time
from dataclasses import dataclass, replace
from functools import cache
from numbers import Real
from typing import Any, Final, Literal

import gymnasium as gym
import numpy as np

from solitaire_agents.solver.guides import Guide, guide_for
from solitaire_agents.solver.kernel.key_set import copy_keys
from solitaire_agents.solver.kernel.workspace import ACCEPTED, EXHAUSTED, FULL, PAUSED, REFUSED
from solitaire_agents.solver.plans import Mode, open_tables
from solitaire_agents.solver.searching import MIN_MEMORY, Search
from solitaire_gym import GameState, SolitaireEnv
from solitaire_gym.constants import RUNNING, WON
from solitaire_gym.support.checks import whole_number

Verdict = Literal["won", "lost", "unknown"]

DEFAULT_MEMORY: Final = 10**9
MAX_MEMORY: Final = 2**36
_SLICE: Final = 10_000
_RESTART_NOISE: Final = 16


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    actions: tuple[int, ...]
    """If won: actions that the environment accepts in turn, ending in the win."""
    nodes: int
    """The positions that the search made."""
    seconds: float
    """The CPU time that it took, without compiling."""


class _Budget:
    def __init__(self, seconds: float, nodes: int) -> None:
        self._start, self._seconds, self._nodes = time.thread_time(), seconds, nodes
        self.nodes_used = 0

    @property
    def seconds_used(self) -> float:
        return time.thread_time() - self._start

    def spend_on(self, search: Search) -> int:
        """Run the search until it ends or the budget does. Python sees Ctrl-C between slices."""
        status = PAUSED
        while status == PAUSED and self.is_left:
            before = search.played
            status = search.run(before + min(_SLICE, self._nodes - self.nodes_used))
            self.nodes_used += search.played - before
        return status

    @property
    def is_left(self) -> bool:
        return self.nodes_used < self._nodes and self.seconds_used < self._seconds


@cache
def _compile() -> None:
    env = SolitaireEnv("Golf")
    env.reset(options={"deal": 0})
    Search(env.state, Guide(), MIN_MEMORY, Mode.FAST).run(0)
    copy_keys(np.zeros(2, np.uint64), np.zeros(2, np.uint64))


def _state_in(game: object) -> GameState:
    inner = game.unwrapped if isinstance(game, gym.Env) else game
    state = inner.state if isinstance(inner, SolitaireEnv) else inner
    if not isinstance(state, GameState):
        raise ValueError(
            f"solve takes one solitaire environment or a GameState, not {reprlib.repr(game)}"
        )
    if not (state.records["fresh"][0] or state.records["steps"][0]):
        raise ValueError("This GameState holds no game yet: start a deal or a position first.")
    return state


def _checked_limits(seconds: object, nodes: object) -> tuple[float, int]:
    if seconds is None and nodes is None:
        seconds = 1.0
    if seconds is None:
        seconds = math.inf
    if isinstance(seconds, bool) or not isinstance(seconds, Real) or not float(seconds) > 0:
        raise ValueError(f"seconds must be a number above 0, not {reprlib.repr(seconds)}")
    return float(seconds), 2**62 if nodes is None else whole_number("nodes", nodes, 1, 2**62)


def _decide(
    state: GameState, guide: Guide, budget: _Budget, memory: int
) -> tuple[Verdict, tuple[int, ...]]:
    if state.end == WON:
        return "won", ()
    if state.end == RUNNING and state.score >= state.tables.win_score:
        passed, action = state.copy(), int(state.allowed_actions()[0])
        passed.step(action)
        if passed.end == WON:
            return "won", (action,)
    mode, restarts = Mode.FAST, 0
    while budget.is_left:
        search = Search(state, guide, memory, mode, seed=restarts)
        status = budget.spend_on(search)
        if status == ACCEPTED:
            return "won", search.actions
        if status == EXHAUSTED and search.is_complete and mode is not Mode.IN_EPISODE:
            return "lost", ()
        if status == EXHAUSTED and mode is Mode.FAST:
            mode = Mode.UNMERGED
        elif status == REFUSED and mode is not Mode.IN_EPISODE and state.end == RUNNING:
            mode = Mode.IN_EPISODE
        elif status == FULL:  # No proof will fit, but a search in another order may find a win.
            restarts, guide = restarts + 1, replace(guide, noise=max(guide.noise, _RESTART_NOISE))
        else:
            break
        del search  # Or two tables would exist at once.
    return "unknown", ()


def solve(
    env: gym.Env[Any, Any] | GameState,
    seconds: float | None = None,
    *,
    nodes: int | None = None,
    memory: int = DEFAULT_MEMORY,
    guide: Guide | None = None,
) -> Result:
    """Decide whether the current position can be won, seeing every card. `env` is left as it was.

    "lost" is proved under the rules alone; "won" comes with actions that `env` accepts; anything
    else is "unknown". The search stops after `seconds` of CPU time or `nodes` positions, whichever
    comes first: by default one second. With `nodes` alone, the result is the same on every run.
    It takes at most `memory` bytes.
    """
    state, limits = _state_in(env), _checked_limits(seconds, nodes)
    memory = whole_number("memory", memory, MIN_MEMORY, MAX_MEMORY)
    guide = guide or guide_for(state.tables.game)
    _compile()
    open_tables(state.tables.game)
    budget = _Budget(*limits)
    verdict, actions = _decide(state, guide, budget, memory)
    return Result(verdict, actions, budget.nodes_used, budget.seconds_used)
