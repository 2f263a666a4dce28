"""What `play` answers to each line that a person types."""

import os
import textwrap
from dataclasses import replace

from solitaire_agents.benchmarking.playing import describe_error
from solitaire_agents.files.replays import Replay, random_deal
from solitaire_agents.hints.advising import Adviser, Hint
from solitaire_agents.hints.situations import Situation
from solitaire_agents.terminal import typed_moves
from solitaire_agents.terminal.typed_moves import UndoableGame, ending, matching_actions
from solitaire_gym import constants as c
from solitaire_gym.rule_text import rule_sections, rule_text

HELP = """\
To move, type its number; or a card or pile, and where to if that is not plain:
  7h    7h 8s    t1 t3    w f    t2 c    d (draw or deal)
all (a: send up every card that can go)   hint (h)   y (play the hint)
undo (u)   moves (m)   restart   new   rules   save FILE   help (?)   quit (q)"""

_MOVES_SHOWN = 12  # More would push the table off the screen.
_OVER = "Type undo, restart, new, save or quit."


class Dialogue:
    def __init__(self, replay: Replay, adviser: Adviser, save_as: str | None) -> None:
        self.game, self._adviser, self._save_as = UndoableGame(replay), adviser, save_as
        self._advised: tuple[Replay | None, list[Hint]] = None, []

    def opening(self) -> str:
        goal = textwrap.fill(rule_sections(self.game.state.tables.game)["Goal"], 79)
        return f"{self.game.replay().title()}\n{goal}\n\n{HELP}\n{self._table()}"

    def _numbers(self) -> dict[int, int]:
        """By action. Where a move only picks a place, it has that place's number."""
        state = self.game.state
        allowed = state.allowed_actions().tolist()
        if typed_moves.picks_a_place(state):
            return {action: state.move(action).target + 1 for action in allowed}
        return {action: number for number, action in enumerate(allowed, 1)}

    def _listed(self, actions: list[int]) -> str:
        numbers = self._numbers()
        return "\n".join(f"{numbers[a]:4}. {self.game.state.describe(a)}" for a in actions)

    def _table(self, every_move: bool = False) -> str:
        state = self.game.state
        allowed = state.allowed_actions().tolist()
        if state.end:
            below = f"The game is {ending(state, len(self.game.actions))}. {_OVER}"
        elif typed_moves.only_turns_in_vain(state):
            below = f"No turn of the stock brings a move: the game is lost. {_OVER}"
        elif typed_moves.picks_a_place(state) and not every_move:
            below = "Type the number of a place."
        elif len(allowed) > _MOVES_SHOWN and not every_move:
            shown = self._listed(allowed[: _MOVES_SHOWN - 1])
            below = f"{shown}\n      and {len(allowed) - _MOVES_SHOWN + 1} more, which m lists"
        else:
            below = self._listed(allowed)
        return f"\n{state.text()}\n{below}"

    def _play(self, actions: list[int], words: str) -> str:
        self.game.play(*actions)
        return f"{words[0].upper()}{words[1:]}.\n{self._table()}"

    def _refusal(self, text: str) -> str:
        if text.rstrip(".").isdecimal():
            return f"There is no move {text[:40]}; m lists the moves."
        match typed_moves.named_things(self.game.state, text):
            case [subject, goal] if others := matching_actions(self.game.state, subject):
                return f"{subject} cannot go to {goal}. Its moves are:\n{self._listed(others)}"
            case [subject, *_]:
                return f"{subject} has no move now; m lists the moves, and rules explains them."
        return f"{text[:40]!r} is not a legal move or a command; help explains."

    def _move(self, text: str) -> str:
        state = self.game.state
        numbered = [a for a, number in self._numbers().items() if str(number) == text.rstrip(".")]
        actions = numbered or matching_actions(state, text)
        if not actions:
            return self._refusal(text)
        if len(actions) > 1:
            return f"Which one? Type its number.\n{self._listed(actions)}"
        return self._play(actions, state.describe(actions[0]))

    def _send_up(self) -> str:
        actions = typed_moves.sending_up(self.game.state)
        if not actions:
            return "No card can go up by itself."
        return self._play(actions, f"play {len(actions)} card{'s' * (len(actions) > 1)}")

    def _hints(self) -> list[Hint]:
        replay = self.game.replay()
        try:
            if self._advised[0] != replay:
                self._advised = replay, self._adviser.hints(Situation.of_replay(replay), 3)
            return self._advised[1]
        except Exception as error:  # A bug in a user's agent must not end the game.
            reason = error if type(error) is ValueError else describe_error(error)
            raise ValueError(f"No hint: {reason}") from None

    def _advice(self) -> str:
        numbers = self._numbers()
        lines = (f"{numbers[h.actions[0]]:4}. {h.move} ({h.outlook})" for h in self._hints())
        return "\n".join(
            ["Hint: the best moves and their chances of winning. y plays the first.", *lines]
        )

    def save(self, name: str = "") -> str:
        path = os.path.expanduser(name.strip("'\"") or self._save_as or "")
        if not path:
            return "Name the file: save FILE"
        self.game.replay().save(path)
        return f"Saved. `solitaire-gym play {path}` goes on from here, and `watch` plays it back."

    def answer(self, line: str) -> str:
        word, _, rest = line.partition(" ")
        match word.lower():
            case "":
                return self._table()
            case "m" | "moves":
                return self._table(every_move=True)
            case "?" | "help":
                return HELP
            case "u" | "undo":
                self.game.undo()
                return self._table()
            case "restart" | "new":
                replay = replace(self.game.replay(), actions=())
                start = random_deal() if word.lower() == "new" else replay.start
                self.game = UndoableGame(replace(replay, start=start))
                return f"{self.game.replay().title()}\n{self._table()}"
            case "rules":
                return rule_text(self.game.state.tables.game)
            case "save":
                return self.save(rest.strip())
            case _ if self.game.state.end != c.RUNNING:
                return f"The game is over. {_OVER}"
            case "h" | "hint":
                return self._advice()
            case "y":
                best = self._hints()[0]
                return self._play(list(best.actions), best.move)
            case "a" | "all" | "auto" if not rest:
                return self._send_up()
        return self._move(line)
