"""Where `play`, `watch` and `solve` begin: a deal number, a Microsoft deal or a file."""

import argparse
import os
import random
import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from solitaire_agents.cli import common

if TYPE_CHECKING:
    from solitaire_agents.files.replays import Replay

STDIN = "-"
_SHORT_DEALS = 1_000_000  # A deal picked at random has a number that is easy to type again.


def add_start_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_game_arguments(parser, optional=True)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--deal", type=int, metavar="N", help="deal number N")
    add("--microsoft-deal", type=int, metavar="N", help="Microsoft FreeCell's deal N")
    add(
        "--file",
        metavar="FILE",
        help="a replay, a position file, or a Freecell Solver or PySolFC board; - reads standard "
        "input. A file may also stand in place of GAME",
    )
    parser.add_argument("--save", metavar="FILE", help="save the game as a replay")


def _from_file(args: argparse.Namespace, keywords: Mapping[str, Any]) -> "Replay":
    from solitaire_agents.files.loading import read_game

    if args.file != STDIN:
        with open(args.file, "rb") as stream:
            return read_game(stream, args.file, args.game, keywords)
    if sys.stdin.isatty():
        print("Paste a board, then press Ctrl-D on a new line.", file=sys.stderr)
    return read_game(sys.stdin.buffer, "standard input", args.game, keywords)


def chosen_game(
    args: argparse.Namespace, defaults: Mapping[str, Any] = {}, ask: bool = False
) -> "Replay":
    """The game that the arguments describe. `defaults` are keywords for one that has not begun.

    If they give no start, it is a random deal, or with `ask` a board on standard input.
    """
    from solitaire_agents.files.documents import check_destination
    from solitaire_agents.files.loading import BOARD_GAME
    from solitaire_agents.files.replays import Replay

    if args.save:
        check_destination(args.save, "replay")
    start = {name: getattr(args, name) for name in ("deal", "microsoft_deal")}
    start = {name: number for name, number in start.items() if number is not None}
    if not start and args.file is None:
        if args.game and _is_file(args.game):
            args.game, args.file = None, args.game
        elif ask:
            args.file = STDIN
    if args.file is not None:
        replay = _from_file(args, common.parse_keywords(args.options))
    else:
        if args.game is None and "microsoft_deal" not in start:
            raise ValueError("Name a game or a file. `solitaire-gym list` shows the games.")
        args.game = args.game or BOARD_GAME
        game, keywords = common.game_and_keywords(args)
        replay = Replay(game, keywords, start or {"deal": random.randrange(_SHORT_DEALS)})
    return replay if replay.actions else replace(replay, keywords={**defaults, **replay.keywords})


def _is_file(name: str) -> bool:
    """Whether GAME is rather a file. A game's name wins."""
    from solitaire_gym import find_game

    try:
        find_game(name)
    except ValueError:
        return name == STDIN or os.path.isfile(name) or bool(os.path.splitext(name)[1])
    return False
