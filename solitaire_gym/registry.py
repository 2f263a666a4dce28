"""Games by name, and their Gymnasium ids."""

import difflib
import re
from typing import Any

import gymnasium as gym

from solitaire_gym.games import BUILT_IN
from solitaire_gym.rules import Game
from solitaire_gym.tables.making import Tables, tables_of

NAMESPACE = "solitaire_gym"

_games: dict[str, Game] = {}
_by_spelling: dict[str, Game] = {}
_by_speech: dict[str, Game] = {}

_FILLERS = re.compile(r"^the|^(solitaire|patience)(?=.)|(?<=.)(solitaire|patience)+$")
_NUMBERS = {"3": "three", "4": "four", "5": "five", "8": "eight", "10": "ten"}
_NUMBERS |= {"14": "fourteen", "15": "fifteen", "40": "forty"}
_USUAL_GAME = {"solitaire": "klondike", "patience": "klondike", "classic": "klondike"}


def env_id(game: Game | str) -> str:
    """The id that `gymnasium.make` takes, such as "solitaire_gym/Klondike-v0"."""
    return f"{NAMESPACE}/{find_game(game).name}-v{find_game(game).version}"


def _spelling(name: str) -> str:
    name = name.strip().removeprefix(f"{NAMESPACE}/").replace("&", "and")
    return "".join(filter(str.isalnum, name.casefold()))


def _speech(spelling: str) -> str:
    """What stays the same however a name is said: "The Clock", "Clock Patience"."""
    return _FILLERS.sub("", re.sub(r"\d+", lambda n: _NUMBERS.get(n[0], n[0]), spelling))


def _names(game: Game) -> tuple[str, ...]:
    return game.name, f"{game.name}-v{game.version}", *game.aliases


def all_games() -> tuple[Game, ...]:
    """The built-in games, then those that were registered."""
    return tuple(_games.values())


def find_game(name: Game | str) -> Game:
    """The game with this name, alias or id, in any case or spacing, and with or without the word
    "Solitaire" or "Patience"."""
    if isinstance(name, Game):
        return name
    spelling = _spelling(str(name)[:1000])
    speech = _speech(spelling)
    if game := _by_spelling.get(spelling) or _by_speech.get(speech):
        return game
    near = difflib.get_close_matches(_USUAL_GAME.get(speech, speech), _by_speech, n=1)
    hint = f" Did you mean {_by_speech[near[0]].name!r}?" if near else ""
    raise ValueError(f"There is no game {str(name)[:100]!r}.{hint}")


def make_tables(game: Game | str, /, **keywords: Any) -> Tables:
    """A game ready to run, from its name or declaration and the keywords of an environment."""
    return tables_of(find_game(game), keywords)


def _add(game: Game, argument: Game | str) -> None:
    _games[game.name] = game
    for spelling in map(_spelling, _names(game)):
        _by_spelling[spelling] = game
        _by_speech.setdefault(_speech(spelling), game)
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
