"""What a player knows."""

from typing import Self

import numpy as np

from solitaire_gym.core.observations import Observation
from solitaire_gym.core.state import GameState, Move, stand_in
from solitaire_gym.model.records import Array
from solitaire_gym.positions.reading import Position
from solitaire_gym.positions.writing import write_position
from solitaire_gym.rules import Game
from solitaire_gym.support.checks import whole_number
from solitaire_gym.tables.making import Tables


class View:
    """All that the player has seen of a game, and nothing else: a snapshot.

    It holds a state whose unseen cards have been put in an order that owes nothing to the true
    one, so that even code that reads its insides learns nothing.
    """

    __slots__ = ("_state",)

    def __init__(self, state: GameState) -> None:
        self._state = state.resampled(0)

    @classmethod
    def from_position(cls, tables: Tables, position: Position, seed: int = 0) -> Self:
        """The view of a player who knows the cards that the position names, and not those at `??`.

        `seed` settles what a view must know and the position leaves open: which cards have left
        play, any unknown ones in the waste, and those that the keywords show.
        """
        return cls(stand_in(tables, position, whole_number("seed", seed, 0, 2**63 - 1)))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, View)
            and self.tables.plays_like(other.tables)
            and self.records.tobytes() == other.records.tobytes()
        )

    def __repr__(self) -> str:
        return f"View({self.game.name}, {self.position()})"

    @property
    def tables(self) -> Tables:
        """The rules and keywords."""
        return self._state.tables

    @property
    def records(self) -> Array:
        """The stand-in state, for compiled players to copy and `resample`."""
        return self._state.records

    @property
    def game(self) -> Game:
        """The declaration."""
        return self.tables.game

    @property
    def score(self) -> int:
        """As `info["score"]`."""
        return self._state.score

    def action_mask(self) -> Array:
        """An int8 for each action: 1 if it is allowed."""
        return self._state.action_mask()

    def allowed_actions(self) -> Array:
        """The allowed actions, in ascending order."""
        return self._state.allowed_actions()

    def observation(self) -> Observation:
        """The observation that the environment gave."""
        return self._state.observation()

    def describe(self, action: int) -> str:
        """The move in a player's words."""
        return self._state.describe(action)

    def move(self, action: int) -> Move:
        """The cards and piles of an allowed action."""
        return self._state.move(action)

    def position(self) -> Position:
        """The position with `<??>` for each unseen card. A stock card is plain only if open."""
        return write_position(self.tables, self.records, "seen")

    def sample(self, rng: np.random.Generator | int | None = None) -> GameState:
        """A whole state, drawn uniformly from those that agree with the view."""
        return self._state.resampled(int(np.random.default_rng(rng).integers(2**63)))
