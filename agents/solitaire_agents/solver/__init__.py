"""One solver for every game. It sees every card; docs/solver.md describes it."""

from solitaire_agents.solver.deal_sets import winnable_deals
from solitaire_agents.solver.guides import Guide, guide_for
from solitaire_agents.solver.solving import Result, Verdict, solve

__all__ = ["Guide", "Result", "Verdict", "guide_for", "solve", "winnable_deals"]
