"""Games by name, and their Gymnasium ids."""

import difflib
from typing import Any

import gymnasium as gym

from solitaire_gym.games import BUILT_IN
from solitaire_gym.rules import Game
from solitaire_gym.tables.making import Tables, tables_of

NAMESPACE = "solitaire_gym"

_games: dict[str, Game] = {}
_by_spelling: dict[str, Game] = {}


def env_id(game: Game | str) -> str:
    """The id that `gymnasium.make` takes, such as "solitaire_gym/Klondike-v0"."""
    return f"{NAMESPACE}/{find_game(game).name}-v{find_game(game).version}"


def _spelling(name: str) -> str:
    name = name.strip().removeprefix(f"{NAMESPACE}/")
    return "".join(filter(str.isalnum, name.casefold()))


def _names(game: Game) -> tuple[str, ...]:
    return game.name, f"{game.name}-v{game.version}", *game.aliases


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


def make_tables(game: Game | str, /, **keywords: Any) -> Tables:
    """A game ready to run, from its name or declaration and the keywords of an environment."""
    return tables_of(find_game(game), keywords)


def _add(game: Game, argument: Game | str) -> None:
    _games[game.name] = game
    _by_spelling.update({_spelling(name): game for name in _names(game)})
    gym.register(
        env_id(game),
        entry_point="solitaire_gym.env:SolitaireEnv",
        vector_entry_point="solitaire_gym.vector:SolitaireVectorEnv",
        kwargs={"game": argument},
    )


def register(game: Game) -> str:
    """Check a declaration and give it an id, which is returned."""
    tables_of(game, {})
    if _games.get(game.name) != game:
        for name in _names(game):
            if owner := _by_spelling.get(_spelling(name)):
                raise ValueError(f"The name {name!r} already belongs to the game {owner.name}.")
        # The spec carries the declaration itself, for worker processes that never registered it.
        _add(game, game)
    return env_id(game)


for _game in BUILT_IN:
    _add(_game, _game.name)
