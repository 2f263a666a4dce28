"""`solitaire-gym rules`."""

import argparse
import textwrap

from solitaire_agents.cli import common


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_game_arguments(parser)
    common.add_json_argument(parser)


def _print_list(heading: str, lines: list[str]) -> None:
    if lines:
        print(f"\n{heading}")
    for line in lines:
        print(textwrap.fill(line, 79, initial_indent="  ", subsequent_indent="      "))


def run(args: argparse.Namespace) -> None:
    from solitaire_gym import accepted_options, env_id, make_tables, source_versions
    from solitaire_gym.rule_text import rule_text, source_differences

    declared, keywords = common.game_and_keywords(args)
    game = make_tables(declared, **keywords).game
    accepted = accepted_options(game)
    values = {name: option.read(game) for name, option in accepted.items()}
    if args.json:
        names = {"game": game.name, "id": env_id(game)}
        common.print_json(
            {**names, "rules": rule_text(game), "options": values, "sources": source_versions(game)}
        )
        return
    print(rule_text(game))
    _print_list(
        "Options, set with -o NAME=VALUE",
        [f"{name}={values[name]}: {it.meaning} ({it.values})" for name, it in accepted.items()],
    )
    _print_list(
        "Each source's own game, set with -o source=NAME",
        [
            f"{source} changes {changes}".replace("`", "").replace('"', "")
            for source, changes in source_differences(declared).items()
        ],
    )
