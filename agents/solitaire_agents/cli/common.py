"""Arguments that several commands share."""

import argparse
import json
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from solitaire_gym import Game

AGENT_HELP = (
    "random, greedy, policy, search, the path of a saved policy, or module:Class; "
    "options follow after commas, as in search,nodes=1000"
)
_WORDS = {"true": True, "false": False, "none": None}


def add_game_arguments(parser: argparse.ArgumentParser, optional: bool = False) -> None:
    parser.add_argument(
        "game",
        metavar="GAME",
        nargs="?" if optional else None,
        help="a name or alias, in any case or spacing",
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


def agent_and_options(text: str) -> tuple[str, dict[str, Any]]:
    name, options = name_and_options(text)
    if ":" in name and os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())  # An installed command does not look for modules there.
    return name, options
