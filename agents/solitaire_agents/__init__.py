"""Players, a solver and a benchmark for solitaire_gym's games."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from solitaire_agents.agent import Agent
    from solitaire_agents.making import make
    from solitaire_agents.random_agent import RandomAgent

__all__ = ["Agent", "RandomAgent", "make"]

# Imported on first use, so that the command line starts at once.
_LAZY = {
    "Agent": "agent",
    "RandomAgent": "random_agent",
    "make": "making",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
    return value
