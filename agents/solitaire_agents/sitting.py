"""A person's game: moves by name, and undo."""

import re
from dataclasses import replace

from solitaire_agents.files.replays import Replay
from solitaire_gym import GameState
from solitaire_gym.cards import card_text, parse_card
from solitaire_gym.engine import constants as c
from solitaire_gym.engine import kernels
from solitaire_gym.engine.move_list import move_card, move_kind, move_source, move_target
from solitaire_gym.rendering.table import label

PLAIN_RULES = {"prune": False, "stock_moves": "click", "step_limit": None}

_ENDINGS = {
    c.RUNNING: "unfinished",
    c.WON: "won",
    c.NO_MOVE: "lost, with no move left,",
    c.STALLED: "lost, with no progress to make,",
    c.STEP_LIMIT: "stopped at the step limit",
}
_BUTTON_WORDS = {
    c.DEAL: {"d", "draw", "deal", "stock"},
    c.REDEAL: {"redeal"},
    c.PASS: {"pass"},
}
_PREPOSITIONS = ("to", "on", "onto", "with")


def ending(state: GameState, moves: int) -> str:
    return f"{_ENDINGS[state.end]} after {moves} move{'s' * (moves != 1)}; score {state.score}"


def _pile_words(state: GameState, pile: int) -> set[str]:
    """What a player may call a pile: `f2`, or just `f` or `foundation`."""
    tables = state.tables
    zone, number = tables.layout.places[pile]
    return {label(tables.game, zone, number), zone, zone[0], zone.removesuffix("s")}


def _card_words(state: GameState, name: int) -> set[str]:
    return {card_text(int(state.tables.rules[0]["face"][name])).lower()} if name else set()


def _ways_to_say(state: GameState, action: int) -> list[tuple[set[str], set[str]]]:
    """The words for what an action moves, and for where to."""
    move = kernels.decode(state.records, state.tables.rules, action)
    kind, source, target = move_kind(move), move_source(move), move_target(move)
    if kind >= c.DEAL:
        return [(_BUTTON_WORDS[kind], set())]
    subject = _pile_words(state, source)
    if kind != c.TURN:
        subject |= _card_words(state, move_card(move))
    if kind in (c.TURN, c.LIFT, c.DISCARD):
        return [(subject, set())]
    s = state.records[0]
    goal = _pile_words(state, target) | _card_words(state, s["top"][target])
    if kind == c.PAIR:
        return [(subject, goal), (goal, subject)]
    # One action stands for the moves to all the empty places that are alike.
    alike = int(state.tables.rules[0]["alike"][target])
    for pile in range(state.tables.layout.piles):
        if alike >> pile & 1 and not (s["height"][pile] or s["height"][target]):
            goal |= _pile_words(state, pile)
    return [(subject, goal)]


def _word(text: str) -> str:
    try:
        return card_text(parse_card(text)).lower()
    except ValueError:
        return text


def matching_actions(state: GameState, text: str) -> list[int]:
    """The allowed actions that fit words such as `7h`, `7h 8s`, `t1 t3`, `w f` or `d`."""
    words = [_word(word) for word in re.findall(r"[^\s,>+-]+", text.lower())]
    words = [word for word in words if word not in _PREPOSITIONS]
    if not 1 <= len(words) <= 2:
        return []
    found = [
        action
        for action in state.allowed_actions().tolist()
        if any(
            all(word in known for word, known in zip(words, way, strict=False))
            for way in _ways_to_say(state, action)
        )
    ]
    # As a click on an empty stock does, `d` turns the waste over.
    return matching_actions(state, "redeal") if not found and words == ["d"] else found


class Sitting:
    """A game in progress, which can be taken back to any earlier move."""

    def __init__(self, replay: Replay) -> None:
        self._begun_as = replay
        self.actions = list(replay.actions)
        self.state = replay.env().state

    def replay(self) -> Replay:
        return replace(self._begun_as, actions=list(self.actions))

    def play(self, action: int) -> None:
        self.state.step(action)
        self.actions.append(action)

    def undo(self) -> None:
        if not self.actions:
            raise ValueError("There is no move to take back.")
        self.actions.pop()
        self.state = self.replay().env().state
