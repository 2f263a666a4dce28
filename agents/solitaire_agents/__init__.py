"""Players, a solver and a benchmark for solitaire_gym's games."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from solitaire_agents.benchmarking.aggregates import Aggregate
    from solitaire_agents.benchmarking.outcomes import Evaluation, Winnability
    from solitaire_agents.benchmarking.results import Results, load_results
    from solitaire_agents.benchmarking.running import benchmark, evaluate
    from solitaire_agents.benchmarking.suites import Suite, suite
    from solitaire_agents.files.loading import load_game, save_position
    from solitaire_agents.files.replays import Replay
    from solitaire_agents.hints.advising import Hint
    from solitaire_agents.hints.asking import hint
    from solitaire_agents.players.agent import Agent, BatchAgent
    from solitaire_agents.players.making import make
    from solitaire_agents.players.uniform import RandomAgent
    from solitaire_agents.solver import solve
    from solitaire_agents.solver.deal_sets import winnable_deals

__all__ = [
    "Agent",
    "Aggregate",
    "BatchAgent",
    "Evaluation",
    "Hint",
    "RandomAgent",
    "Replay",
    "Results",
    "Suite",
    "Winnability",
    "benchmark",
    "evaluate",
    "hint",
    "load_game",
    "load_results",
    "make",
    "save_position",
    "solve",
    "suite",
    "winnable_deals",
]

# Imported on first use, so that the command line starts at once.
_LAZY = {
    "Agent": "players.agent",
    "Aggregate": "benchmarking.aggregates",
    "BatchAgent": "players.agent",
    "Evaluation": "benchmarking.outcomes",
    "Hint": "hints.advising",
    "RandomAgent": "players.uniform",
    "Replay": "files.replays",
    "Results": "benchmarking.results",
    "Suite": "benchmarking.suites",
    "Winnability": "benchmarking.outcomes",
    "benchmark": "benchmarking.running",
    "evaluate": "benchmarking.running",
    "hint": "hints.asking",
    "load_game": "files.loading",
    "load_results": "benchmarking.results",
    "make": "players.making",
    "save_position": "files.loading",
    "solve": "solver",
    "suite": "benchmarking.suites",
    "winnable_deals": "solver.deal_sets",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
    return value
