"""The `solitaire-gym` command.

Each command is a module here with `add_arguments(parser)` and `run(args)`. Only the chosen one is
imported, and it leaves its heavy imports to `run`, so that help comes at once.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from solitaire_agents.cli.common import register_own_games

COMMANDS = {
    "list": "list the games",
    "rules": "print a game's rules and options",
    "play": "play a game in the terminal",
    "hint": "suggest moves for a real game, in which some cards may be unknown",
    "watch": "watch an agent play, or a saved game, in the terminal or as a GIF",
    "train": "train a policy with PPO, A2C or DQN",
    "evaluate": "measure an agent's win rate on test deals",
    "solve": "find out whether a deal can be won, seeing every card",
    "benchmark": "compare agents across games on the same test deals",
    "speed": "time each interface, beside OpenSpiel if it is installed",
    "compile": "compile every kernel now, for an image or a cluster",
}
_INTERRUPTED = 130


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="solitaire-gym",
        description="Solitaire games as Gymnasium environments, with agents, a solver and a "
        "benchmark. `solitaire-gym COMMAND --help` explains a command.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if name == chosen:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. A user's mistake ends in one line that names it."""
    argv = (sys.argv[1:] if argv is None else argv) or ["--help"]
    args = _parser(argv[0]).parse_args(argv)
    try:
        register_own_games(args)
        status: int | None = args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:  # As in `solitaire-gym list | head`; Python flushes once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (ValueError, OSError, ModuleNotFoundError) as error:
        named = (
            isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}"
        )
        print(f"solitaire-gym: {named or error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nsolitaire-gym: interrupted", file=sys.stderr)
        return _INTERRUPTED
    return status or 0
