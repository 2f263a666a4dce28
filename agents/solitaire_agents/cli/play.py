"""`solitaire-gym play`."""

import argparse
import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from solitaire_agents.cli import common, starts

if TYPE_CHECKING:
    from solitaire_agents.players.agent import Agent
    from solitaire_agents.terminal.typed_moves import UndoableGame
    from solitaire_gym import Tables

_HELP = """\
To move, type its number; or a card or pile, and where to if that is not plain:
  7h    7h 8s    t1 t3    w f    t2 c    d (draw or deal)
undo (u)   hint (h)   moves (m)   rules   save FILE   help (?)   quit (q)"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    starts.add_start_arguments(parser)
    parser.add_argument(
        "--agent", default="search", help=f"who gives hints: {common.AGENT_HELP} (default: search)"
    )
    common.add_seed_argument(parser)


class _Dialogue:
    def __init__(self, game: "UndoableGame", args: argparse.Namespace) -> None:
        self.game, self.args = game, args

    def adviser(self, tables: "Tables") -> "Agent":
        from solitaire_agents.players.making import make

        name, options = common.agent_and_options(self.args.agent)
        return make(name, tables, **{"seed": self.args.seed, **options})

    def numbered(self, actions: list[int]) -> str:
        state = self.game.state
        allowed = state.allowed_actions().tolist()
        return "\n".join(f"{allowed.index(a) + 1:4}. {state.describe(a)}" for a in actions)

    def table(self) -> str:
        from solitaire_agents.terminal.typed_moves import ending

        state = self.game.state
        if state.end:
            below = f"The game is {ending(state, len(self.game.actions))}. Undo, save or quit."
        else:
            below = self.numbered(state.allowed_actions().tolist())
        return f"\n{state.text()}\n{below}"

    def move(self, text: str) -> str:
        from solitaire_agents.terminal.typed_moves import matching_actions

        state = self.game.state
        if state.end:
            return "The game is over. Undo, save or quit."
        numbers = {str(n): [a] for n, a in enumerate(state.allowed_actions().tolist(), 1)}
        actions = numbers.get(text.rstrip(".")) or matching_actions(state, text)
        if not actions:
            return f"{text[:40]!r} is not a legal move or a command; `help` explains."
        if len(actions) > 1:
            return f"Which one? Type its number.\n{self.numbered(actions)}"
        self.game.play(actions[0])
        return self.table()

    def hint(self) -> str:
        from solitaire_agents.benchmarking.playing import describe_error
        from solitaire_agents.terminal.hints import hint

        try:
            return f"Hint: {self.numbered([hint(self.game.replay(), self.adviser)]).strip()}"
        except Exception as error:  # A bug in a user's agent must not end the game.
            return f"No hint: {describe_error(error)}"

    def save(self, name: str) -> str:
        path = os.path.expanduser(name.strip("'\"") or self.args.save or "")
        if not path:
            return "Name the file: save FILE"
        self.game.replay().save(path)
        return f"Saved. `solitaire-gym play {path}` goes on from here, and `watch` plays it back."

    def answer(self, line: str) -> str:
        from solitaire_gym.rule_text import rule_text

        word, _, rest = line.partition(" ")
        match word.lower():
            case "" | "m" | "moves":
                return self.table()
            case "?" | "help":
                return _HELP
            case "u" | "undo":
                self.game.undo()
                return self.table()
            case "h" | "hint":
                return self.hint()
            case "rules":
                return rule_text(self.game.state.tables.game)
            case "save":
                return self.save(rest.strip())
        return self.move(line)


def run(args: argparse.Namespace) -> None:
    from solitaire_agents.players.making import policy_path
    from solitaire_agents.terminal.typed_moves import PLAIN_RULES, UndoableGame

    policy_path(common.agent_and_options(args.agent)[0])  # Names a misspelt agent at once.
    replay = starts.chosen_game(args, PLAIN_RULES)
    dialogue = _Dialogue(UndoableGame(replay), args)
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 (gives `input` its history and editing keys)
    print(f"{replay.title()}\n{_HELP}\n{dialogue.table()}")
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
            print(dialogue.save(""))
