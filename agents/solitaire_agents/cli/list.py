"""`solitaire-gym list`."""

import argparse
from itertools import groupby

from solitaire_agents.cli import common


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_json_argument(parser)


def run(args: argparse.Namespace) -> None:
    from solitaire_gym import all_games, env_id
    from solitaire_gym.rule_text import summary

    games = all_games()
    if args.json:
        common.print_json(
            [
                {
                    "game": game.name,
                    "id": env_id(game),
                    "family": game.family,
                    "aliases": game.aliases,
                    "summary": summary(game),
                }
                for game in games
            ]
        )
        return
    width = max(len(game.name) for game in games)
    for family, members in groupby(games, lambda game: game.family):
        print(family)
        for game in members:
            print(f"  {game.name:{width}}  {summary(game)}")
