"""Games by name, and their Gymnasium ids."""

import difflib

import gymnasium as gym

from solitaire_gym.games import BUILT_IN
from solitaire_gym.rules import Game

NAMESPACE = "solitaire_gym"

_games: dict[str, Game] = {}
_by_spelling: dict[str, Game] = {}


def env_id(game: Game | str) -> str:
    return f"{NAMESPACE}/{find_game(game).name}-v0"


def _spelling(name: str) -> str:
    name = name.strip().removeprefix(f"{NAMESPACE}/").removesuffix("-v0")
    return "".join(filter(str.isalnum, name.casefold()))


def all_games() -> tuple[Game, ...]:
    """The built-in games, then those that were registered."""
    return tuple(_games.values())


def find_game(name: Game | str) -> Game:
    """The game with this name, alias or id, in any case or spacing."""
    if isinstance(name, Game):
        return name
    spelling = _spelling(str(name)[:1000])
    if spelling not in _by_spelling:
        near = difflib.get_close_matches(spelling, _by_spelling, n=1)
        hint = f" Did you mean {_by_spelling[near[0]].name!r}?" if near else ""
        raise ValueError(f"There is no game {str(name)[:100]!r}.{hint}")
    return _by_spelling[spelling]


def _add(game: Game, argument: Game | str) -> None:
    _games[game.name] = game
    _by_spelling.update({_spelling(name): game for name in (game.name, *game.aliases)})
    gym.register(
        env_id(game),
        entry_point="solitaire_gym.env:SolitaireEnv",
        vector_entry_point="solitaire_gym.vector:SolitaireVectorEnv",
        kwargs={"game": argument},
    )


def register(game: Game) -> str:
    """Check a declaration and give it an id, which is returned."""
    from solitaire_gym.settings import Settings
    from solitaire_gym.tables.build import build_tables

    build_tables(game, Settings())
    if _games.get(game.name) != game:
        for name in (game.name, *game.aliases):
            if owner := _by_spelling.get(_spelling(name)):
                raise ValueError(f"The name {name!r} already belongs to the game {owner.name}.")
        # The spec carries the declaration itself, for worker processes that never registered it.
        _add(game, game)
    return env_id(game)


for _game in BUILT_IN:
    _add(_game, _game.name)
