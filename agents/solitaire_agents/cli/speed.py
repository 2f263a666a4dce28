"""`solitaire-gym speed`."""

import argparse
from dataclasses import asdict
from statistics import median
from typing import TYPE_CHECKING

from solitaire_agents.cli import common

if TYPE_CHECKING:
    from solitaire_agents.speed.measuring import Figure


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "games",
        metavar="GAME",
        nargs="*",
        default=["Klondike"],
        help="games, or all (default: Klondike)",
    )
    parser.add_argument(
        "--everything",
        action="store_true",
        help="also time large batches, threads, single calls, agents, solver and start-up",
    )
    parser.add_argument(
        "--rounds", type=int, default=5, metavar="N", help="the best of so many counts"
    )
    common.add_option_argument(parser)
    common.add_json_argument(parser)


def _line(figure: "Figure") -> str:
    ratio = f"{figure.times_open_spiel:7.1f} x OpenSpiel" if figure.times_open_spiel else ""
    rate = f"{1 / figure.seconds:12,.0f} {figure.unit}s/s"
    return f"{figure.game:22}{figure.interface:44}{figure.seconds * 1e6:12,.3f} us{rate:21}{ratio}"


def run(args: argparse.Namespace) -> None:
    from solitaire_agents.speed.measuring import YARDSTICK, measure
    from solitaire_gym import all_games, find_game, make_tables
    from solitaire_gym.support.checks import whole_number

    games = all_games() if args.games == ["all"] else [find_game(name) for name in args.games]
    keywords, rounds = (
        common.parse_keywords(args.options),
        whole_number("--rounds", args.rounds, 1, 1000),
    )
    for game in games:
        make_tables(game, **keywords)
    figures = []
    for figure in measure([game.name for game in games], keywords, args.everything, rounds):
        figures.append(figure)
        if not args.json:
            print(_line(figure), flush=True)
    if args.json:
        common.print_json([asdict(figure) for figure in figures])
        return
    if figures[0].interface != YARDSTICK:
        print("For ratios to OpenSpiel's Klondike: pip install open_spiel")
    for interface in dict.fromkeys(figure.interface for figure in figures):
        ratios = {
            f.game: f.times_open_spiel
            for f in figures
            if f.interface == interface and f.times_open_spiel
        }
        if len(ratios) > 1:
            slowest = min(ratios, key=lambda game: ratios[game])
            middle, least = median(ratios.values()), ratios[slowest]
            print(f"{interface}: median {middle:.1f} x, slowest {least:.1f} x ({slowest})")
