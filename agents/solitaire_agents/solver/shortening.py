"""Making a win shorter: by leaving out actions, and by searching for lines below its length."""

from dataclasses import replace
from functools import cache

import numpy as np

from solitaire_agents.solver.budgets import Budget
from solitaire_agents.solver.kernel.guide import Guide
from solitaire_agents.solver.kernel.trimming import trim
from solitaire_agents.solver.kernel.workspace import ACCEPTED, REFUSED
from solitaire_agents.solver.plans import Mode
from solitaire_agents.solver.searching import Search
from solitaire_gym import GameState, SolitaireEnv

Line = tuple[int, ...]


@cache
def compile_trimming() -> None:
    env = SolitaireEnv("Golf")
    env.reset(options={"deal": 0})
    line = np.zeros(1, np.int64)
    trim(env.state.records, env.state.tables.rules, line, line, 0, 0, 0)


def _trimmed(state: GameState, actions: Line, budget: Budget) -> Line:
    line, trial = np.array([actions, actions], np.int64)
    length, before = len(actions), 0
    while length != before:
        before, place = length, 0
        while place < length and budget.is_left:
            length, place, played = trim(
                state.records, state.tables.rules, line, trial, length, place, budget.slice
            )
            budget.nodes_used += played
    return tuple(line[:length].tolist())


def shortening_guide(guide: Guide) -> Guide:
    """Only the beam, whose rows compare lines of equal length."""
    return replace(guide, greedy_turn=0, beam_turn=1)


def shorter_line(state: GameState, win: Line, guide: Guide, budget: Budget, memory: int) -> Line:
    """The shortest win found before the budget, the memory or the shorter lines run out."""
    best = _trimmed(state, win, budget)
    search, status = Search(state, shortening_guide(guide), memory, Mode.SHORT), REFUSED
    while status in (ACCEPTED, REFUSED) and len(best) > 1:
        search.want_fewer_than(len(best))
        status = budget.spend_on(search)
        if status == ACCEPTED:
            best = min(best, _trimmed(state, search.actions, budget), key=len)
    return best
