"""Reading the game, or the list of games, that a batch is asked to hold."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

from solitaire_gym.registry import make_tables
from solitaire_gym.rules import Game
from solitaire_gym.support.checks import plain, whole_number
from solitaire_gym.tables.making import Tables
from solitaire_gym.tables.roster import MAX_ROSTER, Roster, roster_of
from solitaire_gym.tables.settings import MAX_STEP_LIMIT

OneGame = Game | str | Tables
Games = OneGame | Sequence[OneGame | tuple[Game | str, Mapping[str, Any]]]
"""A game; or a list, in which a game may have its own keywords: `("Spider", {"suits": 1})`."""


def _tables(game: object, keywords: Mapping[str, Any], longest: int | None) -> Tables:
    match game:
        case Tables():
            tables = game
            if keywords:
                tables = make_tables(game.game, **{**vars(game.settings), **keywords})
        case Game() | str():
            tables = make_tables(game, **keywords)
        case [Game() | str() as named, Mapping() as own]:
            tables = make_tables(named, **{**keywords, **own})
        case _:
            raise ValueError(
                f"{reprlib.repr(game)} is not a game: give a name, a declaration, or in a list a "
                'pair such as ("Spider", {"suits": 1}).'
            )
    if longest is None:
        return tables
    return tables.but(step_limit=min(longest, tables.step_limit or longest))


def make_roster(games: Games, max_episode_steps: int | None = None, /, **keywords: Any) -> Roster:
    """The games of a batch, from what `make_multi` or an environment takes.

    `max_episode_steps` can only shorten episodes, as the wrapper that `gym.make` adds does.
    """
    longest = None
    if plain(max_episode_steps) not in (None, -1):
        longest = whole_number("max_episode_steps", max_episode_steps, 1, MAX_STEP_LIMIT)
    if isinstance(games, str) or not isinstance(games, Sequence):
        return roster_of(_tables(games, keywords, longest))
    whole_number("the number of games", len(games), 1, MAX_ROSTER)
    return roster_of(tuple(_tables(game, keywords, longest) for game in games))
