"""Solitaire games as Gymnasium environments. Importing the package registers their ids.

The names here are its Python surface, with the modules `cards`, `constants`, `features.layout`,
`rendering`, `rule_text`, `rules`, `sb3` and `support`. `kernels` is its compiled surface.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from solitaire_gym.constants import FIRST_TRAINING_DEAL, LAST_DEAL
from solitaire_gym.core.games import make_roster
from solitaire_gym.model.deal_sets import MAX_DEAL_SET, deal_set
from solitaire_gym.model.records import Array
from solitaire_gym.model.zones import Layout
from solitaire_gym.positions.reading import Position
from solitaire_gym.registry import all_games, env_id, find_game, make_tables, register
from solitaire_gym.rules import Game
from solitaire_gym.tables.making import Tables
from solitaire_gym.tables.options import OPTIONS, accepted_options
from solitaire_gym.tables.roster import Roster
from solitaire_gym.tables.settings import Settings
from solitaire_gym.tables.sources import SOURCES, source_versions

if TYPE_CHECKING:
    from solitaire_gym.core.masks import sample_actions
    from solitaire_gym.core.observations import observation_space
    from solitaire_gym.core.state import GameState, Move
    from solitaire_gym.core.states import States
    from solitaire_gym.core.view import View
    from solitaire_gym.env import SolitaireEnv
    from solitaire_gym.vector import SolitaireVectorEnv, make_multi

__all__ = [
    "FIRST_TRAINING_DEAL",
    "LAST_DEAL",
    "MAX_DEAL_SET",
    "OPTIONS",
    "SOURCES",
    "Array",
    "Game",
    "GameState",
    "Layout",
    "Move",
    "Position",
    "Roster",
    "Settings",
    "SolitaireEnv",
    "SolitaireVectorEnv",
    "States",
    "Tables",
    "View",
    "accepted_options",
    "all_games",
    "deal_set",
    "env_id",
    "find_game",
    "make_multi",
    "make_roster",
    "make_tables",
    "observation_space",
    "register",
    "sample_actions",
    "source_versions",
]

# These need Numba, which is slow to import.
_LAZY = {
    "GameState": "core.state",
    "Move": "core.state",
    "SolitaireEnv": "env",
    "SolitaireVectorEnv": "vector",
    "States": "core.states",
    "View": "core.view",
    "make_multi": "vector",
    "observation_space": "core.observations",
    "sample_actions": "core.masks",
}


def __getattr__(name: str) -> Any:
    if name == "sb3":
        return import_module(f"{__name__}.sb3")
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
    return value
