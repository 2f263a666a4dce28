"""`solitaire-gym rules`."""

import argparse
import textwrap

from solitaire_agents.cli import common


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_game_arguments(parser)
    common.add_json_argument(parser)


def run(args: argparse.Namespace) -> None:
    from solitaire_gym import accepted_options, env_id, make_tables
    from solitaire_gym.rule_text import rule_text

    game, keywords = common.game_and_keywords(args)
    game = make_tables(game, **keywords).game
    accepted = accepted_options(game)
    options = {name: option.read(game) for name, option in accepted.items()}
    if args.json:
        common.print_json(
            {"game": game.name, "id": env_id(game), "rules": rule_text(game), "options": options}
        )
        return
    print(rule_text(game))
    if options:
        print("\nOptions, set with -o NAME=VALUE")
    for name, option in accepted.items():
        line = f"{name}={options[name]}: {option.meaning} ({option.values})"
        print(textwrap.fill(line, 79, initial_indent="  ", subsequent_indent="      "))
