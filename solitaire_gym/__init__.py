"""90 solitaire games as Gymnasium environments. Importing the package registers their ids."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from solitaire_gym.engine.constants import FIRST_TRAINING_DEAL, LAST_DEAL
from solitaire_gym.registry import all_games, env_id, find_game, register
from solitaire_gym.rules import Game

if TYPE_CHECKING:
    from solitaire_gym.env import SolitaireEnv
    from solitaire_gym.masks import sample_actions
    from solitaire_gym.state import GameState
    from solitaire_gym.vector import SolitaireVectorEnv
    from solitaire_gym.view import View

__all__ = [
    "FIRST_TRAINING_DEAL",
    "LAST_DEAL",
    "Game",
    "GameState",
    "SolitaireEnv",
    "SolitaireVectorEnv",
    "View",
    "all_games",
    "env_id",
    "find_game",
    "register",
    "sample_actions",
]

# These need Numba, which is slow to import.
_LAZY = {
    "GameState": "state",
    "SolitaireEnv": "env",
    "SolitaireVectorEnv": "vector",
    "View": "view",
    "sample_actions": "masks",
}


def __getattr__(name: str) -> Any:
    if name == "sb3":
        return import_module(f"{__name__}.sb3")
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
    return value
