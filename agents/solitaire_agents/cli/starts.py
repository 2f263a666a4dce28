"""Where `play`, `hint`, `watch` and `solve` begin: a deal number, a Microsoft deal or a file."""

import argparse
import os
import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from solitaire_agents.cli import common

if TYPE_CHECKING:
    from solitaire_agents.files.replays import Replay

STDIN = "-"


def add_start_arguments(parser: argparse.ArgumentParser, saves: bool = True) -> None:
    common.add_game_arguments(parser, optional=True)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--deal", type=int, metavar="N", help="deal number N")
    add("--microsoft-deal", type=int, metavar="N", help="Microsoft FreeCell's deal N")
    add(
        "--file",
        metavar="FILE",
        help="a replay, a position file, a text board or a Solvitaire deal; - reads standard "
        "input. A file may also stand in place of GAME",
    )
    if saves:
        parser.add_argument("--save", metavar="FILE", help="save the game as a replay")


def _from_file(args: argparse.Namespace, unknown_cards: bool) -> "Replay":
    from solitaire_agents.files.loading import read_game

    given = args.game, common.parse_keywords(args.options), unknown_cards
    if args.file != STDIN:
        with open(args.file, "rb") as stream:
            return read_game(stream, args.file, *given)
    if sys.stdin.isatty():
        print("Paste a board, then press Ctrl-D on a new line.", file=sys.stderr)
    return read_game(sys.stdin.buffer, "standard input", *given)


def chosen_game(
    args: argparse.Namespace,
    defaults: Mapping[str, Any] = {},
    ask: bool = False,
    unknown_cards: bool = False,
) -> "Replay":
    """The game that the arguments describe. `defaults` are keywords for one that has not begun.

    If they give no start, it is a random deal, or with `ask` a board on standard input.
    """
    from solitaire_agents.files.documents import check_destination
    from solitaire_agents.files.loading import BOARD_GAME
    from solitaire_agents.files.replays import Replay, random_deal

    if getattr(args, "save", None):
        check_destination(args.save, "replay")
    start = {name: getattr(args, name) for name in ("deal", "microsoft_deal")}
    start = {name: number for name, number in start.items() if number is not None}
    if not start and args.file is None:
        if args.game and _is_file(args.game):
            args.game, args.file = None, args.game
        elif ask:
            args.file = STDIN
    if args.file is not None:
        replay = _from_file(args, unknown_cards)
    else:
        if args.game is None and "microsoft_deal" not in start:
            raise ValueError("Name a game or a file. `solitaire-gym list` shows the games.")
        args.game = args.game or BOARD_GAME
        game, keywords = common.game_and_keywords(args)
        replay = Replay(game, keywords, start or random_deal())
    return replay if replay.actions else replace(replay, keywords={**defaults, **replay.keywords})


def _is_file(name: str) -> bool:
    """Whether GAME is rather a file. A game's name wins."""
    from solitaire_gym import find_game

    try:
        find_game(name)
    except ValueError:
        return name == STDIN or os.path.isfile(name) or bool(os.path.splitext(name)[1])
    return False
