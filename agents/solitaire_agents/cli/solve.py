"""`solitaire-gym solve`."""

import argparse
from dataclasses import replace

from solitaire_agents.cli import common, starts

_MB = 10**6
_MEANINGS = {
    "lost": "lost: no line of play wins",
    "unknown": "unknown: undecided within the budget, which --seconds raises",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    starts.add_start_arguments(parser)
    add = parser.add_argument
    add("--seconds", type=float, metavar="S", help="CPU time to search for (default: 10)")
    add("--nodes", type=int, metavar="N", help="positions to search: the same result on every run")
    add("--memory", type=int, default=1000, metavar="MB", help="the most to use (default: 1000)")
    common.add_json_argument(parser)
    parser.epilog = "With no deal or file, it reads a board from standard input."


def run(args: argparse.Namespace) -> None:
    from solitaire_agents.solver.searching import MIN_MEMORY
    from solitaire_agents.solver.solving import MAX_MEMORY, solve
    from solitaire_gym.support.checks import whole_number

    megabytes = whole_number("--memory", args.memory, -(-MIN_MEMORY // _MB), MAX_MEMORY // _MB)
    replay = starts.chosen_game(args, ask=True)
    state = replay.env().state
    seconds = 10.0 if args.seconds is None and args.nodes is None else args.seconds
    result = solve(state, seconds, nodes=args.nodes, memory=megabytes * _MB)
    solved = replace(replay, actions=[*replay.actions, *result.actions])
    moves = [move for move, _ in solved.states()][1 + len(replay.actions) :]
    if args.json:
        common.print_json(
            {
                "game": replay.game.name,
                "keywords": replay.keywords,
                "start": replay.start,
                "verdict": result.verdict,
                "actions": result.actions,
                "moves": moves,
                "nodes": result.nodes,
                "seconds": result.seconds,
            }
        )
    else:
        for number, move in enumerate(moves, 1):
            print(f"{number:4}. {move}")
        after = f", after move {len(replay.actions)}" if replay.actions else ""
        verdict = _MEANINGS.get(result.verdict, f"won in {len(moves)} moves")
        effort = f"{result.nodes:,} positions in {result.seconds:.2g} s"
        print(f"{replay.title()}{after}: {verdict} ({effort})")
    if args.save and result.verdict == "won":
        solved.save(args.save)
