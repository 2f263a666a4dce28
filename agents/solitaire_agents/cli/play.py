"""`solitaire-gym play`."""

import argparse
import sys
from contextlib import suppress

from solitaire_agents.cli import starts
from solitaire_agents.cli.hint import add_adviser_arguments, chosen_adviser


def add_arguments(parser: argparse.ArgumentParser) -> None:
    starts.add_start_arguments(parser)
    add_adviser_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from solitaire_agents.files.replays import PLAIN_RULES
    from solitaire_agents.terminal.dialogue import Dialogue

    adviser = chosen_adviser(args)
    dialogue = Dialogue(starts.chosen_game(args, PLAIN_RULES), adviser, args.save)
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 (gives `input` its history and editing keys)
    print(dialogue.opening())
    try:
        while (line := input("> ").strip()).lower() not in ("q", "quit", "exit"):
            try:
                print(dialogue.answer(line))
            except (ValueError, OSError) as error:
                print(error)
    except EOFError:
        print()
    finally:
        if args.save:
            print(dialogue.save())
