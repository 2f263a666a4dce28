"""A person's game: moves by name, and undo."""

import re
from dataclasses import replace

from solitaire_agents.files.replays import Replay
from solitaire_gym import GameState
from solitaire_gym import constants as c
from solitaire_gym.cards import card_text, parse_card
from solitaire_gym.kernels import state_of
from solitaire_gym.rendering.naming import label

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


def _card_words(face: int) -> set[str]:
    return {card_text(face).lower()} if face else set()


def _ways_to_say(state: GameState, action: int) -> list[tuple[set[str], set[str]]]:
    """The words for what an action moves, and for where to."""
    move = state.move(action)
    if move.kind in _BUTTON_WORDS:
        return [(_BUTTON_WORDS[move.kind], set())]
    subject = _pile_words(state, move.source) | _card_words(move.card)
    if move.kind in (c.TURN, c.LIFT, c.DISCARD):
        return [(subject, set())]
    goal = _pile_words(state, move.target) | _card_words(move.other)
    if move.kind == c.PAIR:
        return [(subject, goal), (goal, subject)]
    # One action stands for the moves to all the empty places that are alike.
    heights = state_of(state.records).height
    for pile in state.tables.alike(move.target):
        if not (heights[pile] or heights[move.target]):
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


class UndoableGame:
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
