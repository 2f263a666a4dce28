"""`solitaire-gym play`."""

import argparse
import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from solitaire_agents.cli import starts
from solitaire_agents.cli.hint import add_adviser_arguments, chosen_adviser

if TYPE_CHECKING:
    from solitaire_agents.terminal.typed_moves import UndoableGame

_HELP = """\
To move, type its number; or a card or pile, and where to if that is not plain:
  7h    7h 8s    t1 t3    w f    t2 c    d (draw or deal)
undo (u)   hint (h)   moves (m)   rules   save FILE   help (?)   quit (q)"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    starts.add_start_arguments(parser)
    add_adviser_arguments(parser)


class _Dialogue:
    def __init__(self, game: "UndoableGame", args: argparse.Namespace) -> None:
        self.game, self.args = game, args
        self.adviser = chosen_adviser(args)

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
        from solitaire_agents.hints.situations import Situation

        try:
            hints = self.adviser.hints(Situation.of_replay(self.game.replay()), 3)
        except Exception as error:  # A bug in a user's agent must not end the game.
            return f"No hint: {describe_error(error)}"
        allowed = self.game.state.allowed_actions().tolist()
        lines = (f"{allowed.index(h.actions[0]) + 1:4}. {h.move} ({h.outlook})" for h in hints)
        return "\n".join(["Hint: the best moves, each with its chance of winning", *lines])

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
    from solitaire_agents.terminal.typed_moves import PLAIN_RULES, UndoableGame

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
