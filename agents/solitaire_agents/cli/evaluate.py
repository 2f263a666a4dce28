"""`solitaire-gym evaluate`."""

import argparse
import sys

from solitaire_agents.cli import common, playing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_game_arguments(parser)
    parser.add_argument("--agent", default="policy", help=f"{common.AGENT_HELP} (default: policy)")
    playing.add_run_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from solitaire_agents.benchmarking.suites import refuse_suite

    refuse_suite(args.game)
    game, keywords = common.game_and_keywords(args)

    from solitaire_agents.benchmarking.reports import failure_text
    from solitaire_agents.benchmarking.running import evaluate

    agent = common.agent_and_options(args.agent)
    evaluation = evaluate(game, agent, **playing.run_keywords(args), **keywords)
    if args.json:
        common.print_json(evaluation.to_json())
    else:
        print(evaluation)
    if evaluation.failures:
        print(failure_text([evaluation]), file=sys.stderr)
    return int(bool(evaluation.failures))
