"""The core: one game's whole state, with its own random stream."""

import operator
import reprlib
from typing import Any, Self

import numpy as np

from solitaire_gym.checks import whole_number
from solitaire_gym.describing import describe_action, describe_move
from solitaire_gym.engine import constants as c
from solitaire_gym.engine import kernels
from solitaire_gym.engine.records import STATE, Array, Fields
from solitaire_gym.observations import Observation, observe, piles_shape, select
from solitaire_gym.positions.checking import check_position
from solitaire_gym.positions.reading import Position, read_position
from solitaire_gym.positions.writing import write_position
from solitaire_gym.rules import Sliding
from solitaire_gym.tables.build import Tables

Layable = tuple[Array, Array]


def prepare_position(tables: Tables, position: object) -> Layable:
    """Read and check a position, giving the arguments of `kernels.lay_out`."""
    try:
        table = read_position(tables.layout, position)
        missing = check_position(tables, table)
    except ValueError as error:
        raise ValueError(f"Impossible {tables.game.name} position: {error}") from None
    cards = [(place, *card) for place, pile in enumerate(table.piles) for card in pile]
    cards += [(c.OUT, face, False) for face in missing.elements()]
    removed = 0 if isinstance(tables.game.mechanic, Sliding) else missing.total()
    counters = (table.base, table.redeals, table.mercis, table.misses, removed)
    return np.array(cards, np.int64), np.array(counters, np.int64)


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


def action_masks(tables: Tables, records: Array) -> Array:
    bits = records["legal"].view(np.uint8)
    return np.unpackbits(bits, axis=1, count=tables.actions, bitorder="little").view(np.int8)


def copy_records(records: Array) -> Array:
    # NumPy copies a structured array field by field, which is far slower.
    return records.view(np.uint8).copy().view(STATE)


class GameState:
    """A game with every card in it, hidden ones too. Players get a `View` instead.

    `records` is an array of one `engine.records.State`, as kernels take it.
    """

    __slots__ = ("records", "tables")

    def __init__(self, tables: Tables, records: Array | None = None) -> None:
        self.tables = tables
        self.records = np.zeros(1, STATE) if records is None else records

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.tables, self.records.tobytes())

    def copy(self) -> Self:
        return type(self)(self.tables, copy_records(self.records))

    @property
    def deal(self) -> int:
        """The deal's number, or -1."""
        return int(self.records["deal"][0])

    @property
    def score(self) -> int:
        return int(self.records["score"][0])

    @property
    def end(self) -> int:
        """As `info["end"]`: 0 while the game runs."""
        return int(self.records["end"][0])

    def run(self, command: int) -> tuple[Array, Array, tuple[float, int, int, bool]]:
        """`kernels.step_one`, unchecked: gives the piles, the mask and the kernel's result."""
        piles = np.empty(piles_shape(self.tables), np.uint8)
        mask = np.empty(self.tables.actions, np.int8)
        return piles, mask, kernels.step_one(self.records, self.tables.rules, command, piles, mask)

    def start_deal(self, deal: int) -> Self:
        self.records["deal"] = whole_number("deal", deal, 0, c.LAST_DEAL)
        self.run(c.THIS_DEAL)
        return self

    def start_position(self, position: Position) -> Self:
        kernels.lay_out(self.records, self.tables.rules, *prepare_position(self.tables, position))
        self.run(c.LOADED)
        return self

    def step(self, action: int) -> float:
        """Play an allowed action, and return its reward."""
        if self.end != c.RUNNING:
            raise ValueError("The game is over.")
        return self.run(self.require_allowed(action))[2][0]

    def require_allowed(self, action: int) -> int:
        action = checked_action(self.tables, action)
        if kernels.decode(self.records, self.tables.rules, action) < 0:
            raise ValueError(f"Action {action} ({self.describe(action)}) is masked here.")
        return action

    def action_mask(self) -> Array:
        return action_masks(self.tables, self.records)[0]

    def allowed_actions(self) -> Array:
        return self.action_mask().nonzero()[0]

    def observation(self) -> Observation:
        piles, mask, _ = self.run(c.SKIP)
        return select(observe(self.tables, self.records, piles[None], mask[None]), 0)

    def position(self) -> Position:
        """The whole position, hidden cards included."""
        return write_position(self.tables, self.records, "all")

    def describe(self, action: int) -> str:
        action = checked_action(self.tables, action)
        move = kernels.decode(self.records, self.tables.rules, action)
        if move < 0:
            return describe_action(self.tables, action)
        return describe_move(self.tables, Fields(self.records), move)

    def resampled(self, seed: int) -> Self:
        """A copy in which unseen cards and future shuffles are drawn anew, from `seed` alone."""
        copy = type(self)(self.tables)
        seed = whole_number("seed", seed, 0, 2**63 - 1)
        kernels.resampled(copy.records, self.records, self.tables.rules, seed)
        return copy


def _unpickle(tables: Tables, data: bytes) -> GameState:
    return GameState(tables, np.frombuffer(data, np.uint8).copy().view(STATE))
