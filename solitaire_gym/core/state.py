"""The core: one game's whole state, with its own random stream."""

import operator
import reprlib
from typing import Any, NamedTuple, Self

import numpy as np

from solitaire_gym import constants as c
from solitaire_gym.core.describing import describe_action, describe_move
from solitaire_gym.core.observations import Observation, action_masks, observe, select
from solitaire_gym.core.showing import picture_of, text_of
from solitaire_gym.engine import entries
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.move_list import (
    move_card,
    move_kind,
    move_partner,
    move_source,
    move_target,
)
from solitaire_gym.model.records import STATE, Array, state_of
from solitaire_gym.positions.preparing import prepare_position, prepare_view
from solitaire_gym.positions.reading import Position
from solitaire_gym.positions.writing import write_position
from solitaire_gym.support.checks import whole_number
from solitaire_gym.tables.making import Tables
from solitaire_gym.tables.roster import roster_of


def _how_cards_move(tables: Tables) -> tuple[object, ...]:
    return tables.game, tables.direct, tables.settings.thoughtful, tables.settings.auto_play


def checked_action(tables: Tables, action: Any) -> int:
    try:
        number = operator.index(action)
    except TypeError:
        raise ValueError(f"An action is a whole number, not {reprlib.repr(action)}.") from None
    if not 0 <= number < tables.actions:
        raise ValueError(
            f"Action {number} is out of range: {tables.game.name} has 0 to {tables.actions - 1}."
        )
    return number


def copy_records(records: Array) -> Array:
    # NumPy copies a structured array field by field, which is far slower.
    return records.view(np.uint8).copy().view(STATE)


class Move(NamedTuple):
    """What an allowed action does here. Piles are rows of the "piles" observation."""

    kind: int
    """One of `TRANSFER`, `PAIR`, `DEAL` and the other kinds in `constants`."""
    card: int
    """The face of the card that moves, or 0."""
    source: int
    """The pile that it leaves."""
    target: int
    """The pile that it goes to, or that of a pair's second card."""
    other: int
    """The face of the card that it goes onto or pairs with, or 0."""


class GameState:
    """A game with every card in it, hidden ones too. Players get a `View` instead.

    `records` is an array of one `kernels.State`.
    """

    __slots__ = ("records", "tables")

    def __init__(self, tables: Tables, records: Array | None = None) -> None:
        self.tables = tables
        self.records = np.zeros(1, STATE) if records is None else records

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.tables, self.records.tobytes())

    def copy(self) -> Self:
        """An independent copy."""
        return type(self)(self.tables, copy_records(self.records))

    @property
    def deal(self) -> int:
        """The deal's number, or -1."""
        return int(self.records["deal"][0])

    @property
    def score(self) -> int:
        """As `info["score"]`."""
        return int(self.records["score"][0])

    @property
    def end(self) -> int:
        """As `info["end"]`: 0 while the game runs."""
        return int(self.records["end"][0])

    def _run(self, command: int) -> float:
        """`entries.step_one`, unchecked: gives the reward."""
        piles = np.empty(roster_of(self.tables).shapes["piles"], np.uint8)
        mask = np.empty(self.tables.actions, np.int8)
        return entries.step_one(self.records, self.tables.rules, command, piles, mask)[0]

    def start_deal(self, deal: int) -> Self:
        """Begin the deal with this number."""
        self.records["deal"] = whole_number("deal", deal, 0, c.LAST_DEAL)
        self._run(c.THIS_DEAL)
        return self

    def start_position(self, position: Position) -> Self:
        """Begin from a position, as `position` writes it."""
        entries.lay_out(self.records, self.tables.rules, *prepare_position(self.tables, position))
        self._run(c.LOADED)
        return self

    def restarted(self, **settings: Any) -> Self:
        """A new episode on the cards as they lie, with some `Settings` changed, as in
        `state.restarted(prune=False)`. Cards that the new settings show become known."""
        copy = type(self)(self.tables.but(**settings), copy_records(self.records))
        copy._run(c.LOADED)
        return copy

    def step(self, action: int) -> float:
        """Play an allowed action, and return its reward."""
        if self.end != c.RUNNING:
            raise ValueError("The game is over.")
        return self._run(self.require_allowed(action))

    def force(self, action: int) -> float:
        """Play an action that the rules allow, even if pruning or a limit has masked it."""
        plain = self.tables.but(prune=False, stall_limit=None, step_limit=None)
        unmasked = GameState(plain, copy_records(self.records))
        unmasked._run(c.SKIP)
        action, self.records = unmasked.require_allowed(action), unmasked.records
        return self._run(action)

    def continued_under(self, tables: Tables) -> Self:
        """A copy under other keywords, such as `prune` and the limits, which count from here."""
        if _how_cards_move(tables) != _how_cards_move(self.tables):
            raise ValueError("A game cannot go on under keywords that change how its cards move.")
        copy = type(self)(tables, copy_records(self.records))
        copy.records["stall"] = 0
        copy.records["steps"] = copy.records["steps"] > 0  # Only a fresh game has made none.
        copy._run(c.SKIP)
        return copy

    def require_allowed(self, action: int) -> int:
        """The action as a number, or a `ValueError` that says why it is not allowed."""
        action = checked_action(self.tables, action)
        if entries.decode(self.records, self.tables.rules, action) < 0:
            raise ValueError(f"Action {action} ({self.describe(action)}) is masked here.")
        return action

    def action_mask(self) -> Array:
        """An int8 for each action: 1 if it is allowed."""
        return action_masks(self.tables.actions, self.records)[0]

    def allowed_actions(self) -> Array:
        """The allowed actions, in ascending order."""
        return self.action_mask().nonzero()[0]

    def observation(self) -> Observation:
        """The observation that an environment gives here."""
        return select(observe(roster_of(self.tables), self.records), 0)

    def position(self) -> Position:
        """The whole position, hidden cards included."""
        return write_position(self.tables, self.records, "all")

    def describe(self, action: int) -> str:
        """The move in a player's words."""
        action = checked_action(self.tables, action)
        move = entries.decode(self.records, self.tables.rules, action)
        if move < 0:
            return describe_action(self.tables, action)
        return describe_move(self.tables, state_of(self.records), move)

    def move(self, action: int) -> Move:
        """The cards and piles of an allowed action."""
        move = entries.decode(self.records, self.tables.rules, self.require_allowed(action))
        kind, target = move_kind(move), move_target(move)
        other = self.records["top"][0, target] if has(c.ARRIVALS, kind) else 0
        names = [move_card(move), move_partner(move) if kind == c.PAIR else other]
        card, other = self.tables.face_of(names).tolist()
        return Move(kind, card, move_source(move), target, other)

    def text(self) -> str:
        """The table as the player sees it, for a terminal."""
        return text_of(self.tables, self.records)

    def picture(self) -> Array:
        """The table as the player sees it: RGB bytes of shape (height, width, 3)."""
        return picture_of(self.tables, self.records)

    def resampled(self, seed: int) -> Self:
        """A copy in which unseen cards and future shuffles are drawn anew, from `seed` alone."""
        copy = type(self)(self.tables)
        seed = whole_number("seed", seed, 0, 2**63 - 1)
        entries.resampled(copy.records, self.records, self.tables.rules, seed)
        return copy


def stand_in(tables: Tables, position: Position, seed: int) -> GameState:
    """A state whose player knows the cards that the position names. The others are made up."""
    state, (layable, remembered) = GameState(tables), prepare_view(tables, position, seed)
    entries.lay_out(state.records, tables.rules, *layable)
    state.records["remembered"] = remembered
    state._run(c.LOADED)
    return state


def _unpickle(tables: Tables, data: bytes) -> GameState:
    return GameState(tables, np.frombuffer(data, np.uint8).copy().view(STATE))
