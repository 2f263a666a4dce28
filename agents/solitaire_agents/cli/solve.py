"""`solitaire-gym solve`."""

import argparse
from dataclasses import replace
from typing import TYPE_CHECKING

from solitaire_agents.cli import common, starts

if TYPE_CHECKING:
    from solitaire_agents.solver import Result
    from solitaire_gym import GameState

_MB = 10**6
_SHORTENING_SECONDS = 1.0
_SHORTENING_NODES = 300_000  # in the place of the second, where a run must repeat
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
    add("--no-shorten", action="store_true", help="print the first win found, however long")
    common.add_json_argument(parser)
    parser.epilog = "With no deal or file, it reads a board from standard input."


def _shortened(
    state: "GameState", first: "Result", seconds: float | None, nodes: int | None, memory: int
) -> "Result":
    """Spend a little of what is left of the budget on a shorter win."""
    from solitaire_agents.solver import shorten_win

    if seconds is not None:
        seconds = min(seconds - first.seconds, _SHORTENING_SECONDS)
    if nodes is not None:
        nodes = min(nodes - first.nodes, nodes if seconds else _SHORTENING_NODES)
    if any(left is not None and left <= 0 for left in (seconds, nodes)):
        return first
    more = shorten_win(state, first.actions, seconds, nodes=nodes, memory=memory)
    return replace(more, nodes=first.nodes + more.nodes, seconds=first.seconds + more.seconds)


def run(args: argparse.Namespace) -> None:
    from solitaire_agents.solver import solve
    from solitaire_agents.solver.arguments import MAX_MEMORY
    from solitaire_agents.solver.searching import MIN_MEMORY
    from solitaire_gym.support.checks import whole_number

    megabytes = whole_number("--memory", args.memory, -(-MIN_MEMORY // _MB), MAX_MEMORY // _MB)
    replay = starts.chosen_game(args, ask=True)
    state = replay.env().state
    seconds = 10.0 if args.seconds is None and args.nodes is None else args.seconds
    result = solve(state, seconds, nodes=args.nodes, memory=megabytes * _MB)
    if result.actions and not args.no_shorten:
        result = _shortened(state, result, seconds, args.nodes, megabytes * _MB)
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
