"""`solitaire-gym watch`."""

import argparse
import sys
import time
from dataclasses import replace
from typing import TYPE_CHECKING

from solitaire_agents.cli import common, starts

if TYPE_CHECKING:
    from solitaire_agents.files.replays import Replay

MAX_GIF_MOVES = 2000
_CLEAR_SCREEN = "\x1b[H\x1b[2J"
_SLOWEST, _FASTEST = 0.01, 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    starts.add_start_arguments(parser)
    add = parser.add_argument
    add(
        "--agent",
        help=f"{common.AGENT_HELP}. `solver` shows a win found by seeing every card "
        "(default: policy; a replay is just played back)",
    )
    common.add_seed_argument(parser)
    add("--gif", metavar="FILE", help="save an animation, and print only the result")
    add("--fps", type=float, default=4, metavar="F", help="moves a second (default: 4)")


def _played_on(replay: "Replay", agent: str, seed: int) -> tuple["Replay", str]:
    """The game with the agent's moves added, and why it stopped short, if it did."""
    from solitaire_agents.benchmarking.entrants import entrants_from
    from solitaire_agents.benchmarking.playing import describe_error, prepare

    state, actions = replay.env().state, [*replay.actions]
    (entrant,) = entrants_from([common.agent_and_options(agent)], seed)
    play, fault = prepare(entrant, state.tables), ""
    try:
        verdict = play(state, actions)
    except Exception as error:  # The moves up to a user's bug are worth seeing.
        fault = f"{entrant.label} failed at move {len(actions) + 1}: {describe_error(error)}"
    else:
        if entrant.is_solver and verdict != "won":
            raise ValueError(
                f"{replay.title()}: the solver's verdict is {verdict!r}: no win to show."
            )
    return replace(replay, actions=actions), fault


def _show(replay: "Replay", fps: float) -> None:

    live = sys.stdout.isatty()
    for number, (move, state) in enumerate(replay.states()):
        if live and number:
            time.sleep(1 / fps)
        caption = f"Move {number}: {move}" if number else replay.title()
        print(f"{_CLEAR_SCREEN * live}{caption}\n\n{state.text()}", flush=True)


def _save_gif(replay: "Replay", path: str, fps: float) -> None:
    from solitaire_gym.rendering.animation import save_gif

    if len(replay.actions) > MAX_GIF_MOVES:
        raise ValueError(f"A GIF holds {MAX_GIF_MOVES:,} moves, not {len(replay.actions):,}.")
    save_gif((state.picture() for _, state in replay.states()), path, fps)


def run(args: argparse.Namespace) -> None:
    from solitaire_agents.files.documents import check_destination
    from solitaire_agents.terminal.typed_moves import ending

    if not _SLOWEST <= args.fps <= _FASTEST:
        raise ValueError(f"--fps must be from {_SLOWEST} to {_FASTEST}, not {args.fps}.")
    if args.gif:
        check_destination(args.gif)
    replay, fault = starts.chosen_game(args), ""
    if args.agent or not replay.actions:
        replay, fault = _played_on(replay, args.agent or "policy", args.seed)
    if args.save:
        replay.save(args.save)
    if args.gif:
        _save_gif(replay, args.gif, args.fps)
    else:
        _show(replay, args.fps)
    if fault:
        raise ValueError(f"{replay.title()}: {fault}")
    print(f"{replay.title()}: {ending(replay.env().state, len(replay.actions))}")
