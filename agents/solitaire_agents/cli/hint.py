"""`solitaire-gym hint`."""

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING

from solitaire_agents.cli import common, starts

if TYPE_CHECKING:
    from solitaire_agents.hints.advising import Adviser


def add_adviser_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--agent", default="search", help=f"who gives hints: {common.AGENT_HELP} (default: search)"
    )
    common.add_seed_argument(parser)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    starts.add_start_arguments(parser, saves=False)
    parser.add_argument(
        "--count", type=int, default=3, metavar="N", help="how many moves to list (default: 3)"
    )
    add_adviser_arguments(parser)
    common.add_json_argument(parser)
    parser.epilog = (
        "Write ?? for each card that you have not seen. "
        "With no deal or file, it reads a board from standard input."
    )


def chosen_adviser(args: argparse.Namespace) -> "Adviser":
    from solitaire_agents.hints.advising import Adviser
    from solitaire_agents.players.making import make, policy_path

    name, options = common.agent_and_options(args.agent)
    policy_path(name)  # Names a misspelt agent at once.
    return Adviser(lambda tables: make(name, tables, **{"seed": args.seed, **options}), args.seed)


def run(args: argparse.Namespace) -> None:
    from solitaire_agents.files.replays import PLAIN_RULES
    from solitaire_agents.hints.asking import MAX_HINTS, gives_the_deal_away, situation_of
    from solitaire_gym.support.checks import whole_number

    count, adviser = whole_number("--count", args.count, 1, MAX_HINTS), chosen_adviser(args)
    replay = starts.chosen_game(args, PLAIN_RULES, ask=True, unknown_cards=True)
    hints = adviser.hints(situation_of(replay), count)
    if args.json:
        found = [asdict(hint) for hint in hints]
        common.print_json({"game": replay.game.name, "keywords": replay.keywords, "hints": found})
        return
    print(f"{replay.title()}: the best moves, each with its chance of winning")
    for hint in hints:
        print(f"{hint.outlook:>6}  {hint.move}")
    if hints[0].proved and hints[0].chance:
        print("`solve` lists a whole win. Keep to one: hints for each board may undo one another.")
    if gives_the_deal_away(replay):
        print("The face-down cards were taken as unseen. With -o thoughtful=true they are known.")
