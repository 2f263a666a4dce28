"""A person's game: moves by name, and undo."""

import re
from collections import defaultdict
from dataclasses import replace

from solitaire_agents.files.replays import Replay
from solitaire_gym import GameState
from solitaire_gym import constants as c
from solitaire_gym.cards import card_text, parse_card
from solitaire_gym.kernels import has, state_of
from solitaire_gym.rendering.naming import label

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
_FILLERS = ("move", "pair", "discard", "the", "to", "on", "onto", "with", "and")
_SPELT_PILE = re.compile(r"\b(pile|place|cell|foundation|reserve) *(?=\d)")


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
    # An empty place has no move of its own, so its name alone can only mean a move into it.
    alone = {word for word in goal if word[-1].isdigit() and not heights[move.target]}
    return [(subject, goal), (alone, set())]


def _word(text: str) -> str:
    try:
        return card_text(parse_card(text)).lower()
    except ValueError:
        return text


def _words(text: str) -> list[str]:
    short = _SPELT_PILE.sub(lambda pile: pile[1][0].replace("p", "t"), text.lower())
    return [_word(word) for word in re.findall(r"[^\s,>+-]+", short) if word not in _FILLERS]


def named_things(state: GameState, text: str) -> list[str]:
    """The cards and piles that the text names; none if it has other words too."""
    piles = {word for pile in range(state.tables.layout.piles) for word in _pile_words(state, pile)}
    cards = {word for face in range(1, 53) for word in _card_words(face)}
    words = _words(text)
    return [w.upper() if w in cards else w for w in words] if {*words} <= piles | cards else []


def matching_actions(state: GameState, text: str) -> list[int]:
    """The allowed actions that fit words such as `7h`, `7h 8s`, `t1 t3`, `w f` or `d`."""
    words, allowed = _words(text), state.allowed_actions().tolist()
    described = [action for action in allowed if _words(state.describe(action)) == words]
    if described or not 1 <= len(words) <= 2:
        return described
    found = [
        action
        for action in allowed
        if any(
            all(word in known for word, known in zip(words, way, strict=False))
            for way in _ways_to_say(state, action)
        )
    ]
    # As a click on an empty stock does, `d` turns the waste over.
    turns_over = not found and words == ["d"] and state.tables.game.has_waste
    return matching_actions(state, "redeal") if turns_over else found


def picks_a_place(state: GameState) -> bool:
    """Whether the moves differ only in the place of a grid that they choose."""
    moves = [state.move(action) for action in state.allowed_actions()]
    by_hand = state.tables.layout.onto == "by hand" and state.tables.layout.tableau.shape
    return all(move.kind == c.TURN or (by_hand and move.kind == c.TRANSFER) for move in moves)


def only_turns_in_vain(state: GameState) -> bool:
    """Whether the player has seen a stock that can be turned for ever, and has no other move."""
    direct = state.tables.but(stock_moves="direct").direct and not state.tables.direct
    if not direct or state_of(state.records).hidden[state.tables.layout.stock]:
        return False
    ahead = state.restarted(stock_moves="direct")
    return ahead.move(ahead.allowed_actions()[0]).kind == c.PASS


def sending_up(state: GameState) -> list[int]:
    """The actions that play cards to the foundations until none has just one way to go there.

    Clock has nothing else to do, so they play it out.
    """
    state, actions = state.copy(), list[int]()
    foundations = state.tables.layout.zones["foundations"]
    while not state.end:
        ways = defaultdict(list)
        for action in state.allowed_actions().tolist():
            move = state.move(action)
            goes_up = has(c.SHIFTS, move.kind) and move.target in foundations
            if (goes_up and move.source not in foundations) or state.tables.game.has_hand:
                ways[move.card, move.source].append(action)
        plain = [each[0] for each in ways.values() if len(each) == 1]
        if not plain:
            break
        actions.append(plain[0])
        state.step(plain[0])
    return actions


class UndoableGame:
    """A game in progress, which can be taken back to any earlier move."""

    def __init__(self, replay: Replay) -> None:
        self._begun_as = replay
        self.actions = list(replay.actions)
        self.state = replay.env().state
        self._turns: list[int] = []  # how many actions each typed line has made

    def replay(self) -> Replay:
        return replace(self._begun_as, actions=list(self.actions))

    def play(self, *actions: int) -> None:
        """Make moves that one `undo` takes back."""
        state = self.state.copy()
        for action in actions:
            state.step(action)
        self.state = state
        self.actions += actions
        self._turns.append(len(actions))

    def undo(self) -> None:
        if not self.actions:
            raise ValueError("There is no move to take back.")
        del self.actions[-(self._turns.pop() if self._turns else 1) :]
        self.state = self.replay().env().state
