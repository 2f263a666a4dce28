"""Training policies with Stable-Baselines3. It needs the "train" extra."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from solitaire_gym.support.extras import needs_extra

if TYPE_CHECKING:
    from solitaire_agents.training.algorithms import MoveA2C, MoveDQN, MovePPO
    from solitaire_agents.training.config import Config
    from solitaire_agents.training.maskable import PilePolicy
    from solitaire_agents.training.policies import MovePolicy, MoveQPolicy
    from solitaire_agents.training.running import resume, train

__all__ = [
    "Config",
    "MoveA2C",
    "MoveDQN",
    "MovePPO",
    "MovePolicy",
    "MoveQPolicy",
    "PilePolicy",
    "resume",
    "train",
]

# Imported on first use, so that a wrong config is named before torch has loaded.
_LAZY = {
    "Config": "config",
    "MoveA2C": "algorithms",
    "MoveDQN": "algorithms",
    "MovePPO": "algorithms",
    "MovePolicy": "policies",
    "MoveQPolicy": "policies",
    "PilePolicy": "maskable",
    "resume": "running",
    "train": "running",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with needs_extra("train"):
        return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
