"""The built-in games, one module for each family."""

from solitaire_gym.games import (
    canfield,
    castle,
    fan,
    forty_thieves,
    foundation,
    freecell,
    golf,
    klondike,
    pairing,
    puzzle,
    spider,
    yukon,
)
from solitaire_gym.rules import Game

_FAMILIES = (
    *(klondike, canfield, yukon, spider, freecell, castle),
    *(fan, forty_thieves, foundation, golf, pairing, puzzle),
)

BUILT_IN: tuple[Game, ...] = tuple(
    game for family in _FAMILIES for game in vars(family).values() if isinstance(game, Game)
)
