"""One solver for every game. It sees every card; docs/solver.md describes it."""

from solitaire_agents.solver.deal_sets import winnable_deals
from solitaire_agents.solver.guides import guide_for
from solitaire_agents.solver.kernel.guide import Guide
from solitaire_agents.solver.solving import Result, Verdict, shorten_win, solve

__all__ = ["Guide", "Result", "Verdict", "guide_for", "shorten_win", "solve", "winnable_deals"]
