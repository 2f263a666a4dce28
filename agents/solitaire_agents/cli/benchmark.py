"""`solitaire-gym benchmark`."""

import argparse
import os
import re
from typing import TYPE_CHECKING, Any

from solitaire_agents.cli import common, playing

if TYPE_CHECKING:
    from solitaire_agents.benchmarking.results import Results

_LABELLED = re.compile(r"([^=,/\\]+)=(.+)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "games",
        nargs="*",
        metavar="GAME",
        help="games, such as Golf Klondike,draw=1; `all`; or a suite: core, transfer, "
        "or a family, such as golf-family",
    )
    add(
        "--agents",
        "--agent",
        nargs="+",
        action="extend",
        metavar="AGENT",
        help=f"{common.AGENT_HELP}. `solver` measures winnability, and LABEL=AGENT names a column. "
        "Agents with one label are runs of one agent, and {game} in a path stands for each game "
        "(default: random greedy policy)",
    )
    common.add_option_argument(parser)
    playing.add_run_arguments(parser)
    add("--compare", nargs=2, metavar=("A", "B"), help="show player A less player B, deal by deal")
    add("--csv", metavar="FILE", help="save the figures as CSV")
    add("--chart", metavar="FILE", help="save a chart, as .png, .svg or .pdf")
    add("--show", nargs="+", metavar="FILE", help="play nothing, and report files made by --out")


def _agents(texts: list[str]) -> dict[str, Any]:
    """Those that the user gave one label are the runs of one agent."""
    from solitaire_agents.benchmarking.entrants import default_label, is_our_name

    runs: dict[str, list[Any]] = {}
    for text in texts:
        named = None if os.path.exists(text) else _LABELLED.fullmatch(text)
        agent = common.agent_and_options(named[2] if named else text)
        label = named[1] if named else default_label(agent)
        runs.setdefault(label, []).append(agent)
        kinds = {name.lower() if is_our_name(name) else None for name, _ in runs[label]}
        if len(runs[label]) > 1 and (not named or len(kinds) > 1):
            raise ValueError(f"Two agents are called {label!r}; name one with LABEL=AGENT.")
    return {label: agents if len(agents) > 1 else agents[0] for label, agents in runs.items()}


def _check_outputs(args: argparse.Namespace) -> None:
    from solitaire_agents.files.documents import check_destination

    paths = [path for path in (args.csv, args.chart, args.out, *(args.show or ())) if path]
    if len(set(map(os.path.realpath, paths))) < len(paths):
        raise ValueError("--csv, --chart, --out and --show must name different files.")
    if args.csv:
        check_destination(args.csv)
    if args.chart:
        from solitaire_agents.benchmarking.chart import check_chart_path

        check_chart_path(args.chart)


def _results(args: argparse.Namespace) -> "Results":
    from solitaire_agents.benchmarking.entrants import is_solver
    from solitaire_agents.benchmarking.lineup import runs_of
    from solitaire_agents.benchmarking.results import check_players, load_results
    from solitaire_agents.benchmarking.running import benchmark
    from solitaire_agents.benchmarking.suites import named_suite

    if args.show:
        suite = named_suite(args.games[0]) if len(args.games) == 1 else None
        if args.agents or (args.games and not suite):
            raise ValueError(
                "--show reports all that its files hold, or a suite's part of that, so it takes "
                "no game or agent."
            )
        return load_results(*args.show, suite=suite)
    if not args.games:
        raise ValueError(
            "Name the games first, `all` or a suite: solitaire-gym benchmark Golf --agents ..."
        )
    agents = _agents(args.agents or ["random", "greedy", "policy"])
    players = [label for label, ((name, _), _) in runs_of(agents).items() if not is_solver(name)]
    check_players(players, args.compare or ())
    shared = common.parse_keywords(args.options)
    games = [(name, shared | own) for name, own in map(common.name_and_options, args.games)]
    return benchmark(games, agents, **playing.run_keywords(args))


def run(args: argparse.Namespace) -> int:
    _check_outputs(args)  # Before the run, which may take hours.
    results = _results(args)
    if args.json:
        common.print_json(results.to_json(args.compare))
    else:
        print(results.table(args.compare))
    if args.csv:
        results.save_csv(args.csv)
    if args.chart:
        results.save_chart(args.chart)
    return int(any(record.failures for record in results))
