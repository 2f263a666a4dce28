"""Arguments that several commands share."""

import argparse
import json
import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from solitaire_gym import Game

AGENT_HELP = (
    "random, greedy, policy, piles, search, the path of a saved policy, or module:Class; "
    "options follow after commas, as in search,nodes=1000"
)
_IMPORT_PATH = re.compile(r"[\w.]+:[\w.]+")
_WORDS = {"true": True, "false": False, "none": None}


def add_game_arguments(parser: argparse.ArgumentParser, optional: bool = False) -> None:
    parser.add_argument(
        "game",
        metavar="GAME",
        nargs="?" if optional else None,
        help="a name or alias, in any case or spacing; or your own game, as module:GAME",
    )
    add_option_argument(parser)


def add_option_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--option",
        dest="options",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a rule option or an environment keyword, such as -o draw=1; may be repeated",
    )


def add_json_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_seed_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the agent's seed")


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2))


def _value(name: str, text: str) -> object:
    from solitaire_gym import OPTIONS

    if name in OPTIONS:
        with suppress(ValueError):  # In `spaces=none` the word is meant, unlike in `redeals=none`.
            return OPTIONS[name].check(name, text.lower())
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return _WORDS.get(text.lower(), text.strip("'\""))


def parse_keywords(assignments: Iterable[str]) -> dict[str, Any]:
    """Keywords from texts such as `draw=1`, `wrap=true`, `redeals=none` and `spaces=kings`."""
    keywords = {}
    for assignment in assignments:
        name, equals, text = map(str.strip, assignment.partition("="))
        if not (name and equals):
            raise ValueError(f"Write an option as NAME=VALUE, such as draw=1, not {assignment!r}.")
        name = name.replace("-", "_")
        keywords[name] = _value(name, text)
    return keywords


def game_and_keywords(args: argparse.Namespace) -> tuple["Game", dict[str, Any]]:
    """The named game, as registered, and the `-o` keywords, which have been checked against it."""
    from solitaire_gym import find_game, make_tables

    game, keywords = find_game(args.game), parse_keywords(args.options)
    make_tables(game, **keywords)
    return game, keywords


def name_and_options(text: str) -> tuple[str, dict[str, Any]]:
    """`search,nodes=1000` or `Klondike,draw=1` as a name and its options."""
    parts = text.split(",")
    named = len(parts)
    while named > 1 and "=" in parts[named - 1]:
        named -= 1
    return ",".join(parts[:named]).strip(), parse_keywords(parts[named:])


def _allow_modules_here() -> None:
    if os.getcwd() not in sys.path:  # An installed command does not look for modules there.
        sys.path.append(os.getcwd())


def agent_and_options(text: str) -> tuple[str, dict[str, Any]]:
    name, options = name_and_options(text)
    if ":" in name:
        _allow_modules_here()
    return name, options


def _with_registered_name(text: str) -> str:
    path, comma, options = text.partition(",")
    if not _IMPORT_PATH.fullmatch(path) or os.path.exists(text):
        return text

    from solitaire_agents.players.making import resolve
    from solitaire_gym import Game, register

    _allow_modules_here()
    game = resolve(path)
    if not isinstance(game, Game):
        raise ValueError(f"{path} must be a solitaire_gym.Game, not a {type(game).__name__}.")
    register(game)
    return game.name + comma + options


def register_own_games(args: argparse.Namespace) -> None:
    """Import each `module:GAME` among a command's games, and leave the game's name in its place.

    Only the command line can ask for an import. Workers are sent the declaration itself.
    """
    if getattr(args, "game", None):
        args.game = _with_registered_name(args.game)
    if getattr(args, "games", None):
        args.games = [_with_registered_name(text) for text in args.games]
