"""`solve`: budgets, and what the searches' endings mean."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Final, Literal

import gymnasium as gym

from solitaire_agents.solver.arguments import (
    DEFAULT_MEMORY,
    checked_limits,
    checked_memory,
    checked_win,
    state_in,
)
from solitaire_agents.solver.budgets import Budget
from solitaire_agents.solver.guides import guide_for
from solitaire_agents.solver.kernel.guide import Guide
from solitaire_agents.solver.kernel.workspace import ACCEPTED, EXHAUSTED, FULL, REFUSED
from solitaire_agents.solver.plans import Mode, make_records
from solitaire_agents.solver.searching import Search, compile_search
from solitaire_agents.solver.shortening import compile_trimming, shorter_line
from solitaire_gym import GameState
from solitaire_gym.constants import RUNNING, WON
from solitaire_gym.support.checks import flag

Verdict = Literal["won", "lost", "unknown"]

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


def _decide(
    state: GameState, guide: Guide, budget: Budget, memory: int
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
    shorten: bool = False,
) -> Result:
    """Decide whether the current position can be won, seeing every card. `env` is left as it was.

    "lost" is proved under the rules alone; "won" comes with actions that `env` accepts; anything
    else is "unknown". The search stops after `seconds` of CPU time or `nodes` positions, whichever
    comes first: by default one second. With `nodes` alone, the result is the same on every run.
    It takes at most `memory` bytes. With `shorten`, what is left of the budget after the first win
    goes to finding a shorter one.
    """
    state, limits = state_in(env), checked_limits(seconds, nodes)
    memory, guide = checked_memory(memory), guide or guide_for(state.tables.game)
    flag("shorten", shorten)
    compile_search()
    if shorten:
        compile_trimming()
    make_records(state.tables, guide, Mode.FAST)
    budget = Budget(*limits)
    verdict, actions = _decide(state, guide, budget, memory)
    if shorten and actions:
        actions = shorter_line(state, actions, guide, budget, memory)
    return Result(verdict, actions, budget.nodes_used, budget.seconds_used)


def shorten_win(
    env: gym.Env[Any, Any] | GameState,
    actions: Iterable[int],
    seconds: float | None = None,
    *,
    nodes: int | None = None,
    memory: int = DEFAULT_MEMORY,
) -> Result:
    """A win from the current position that is no longer than `actions`, which must win from it.

    The budget is as for `solve`, and `env` is left as it was.
    """
    state, limits, memory = state_in(env), checked_limits(seconds, nodes), checked_memory(memory)
    win, guide = checked_win(state, actions), guide_for(state.tables.game)
    compile_search()
    compile_trimming()
    budget = Budget(*limits)
    win = shorter_line(state, win, guide, budget, memory)
    return Result("won", win, budget.nodes_used, budget.seconds_used)
