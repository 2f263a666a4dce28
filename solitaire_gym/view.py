"""What a player knows."""

import numpy as np

from solitaire_gym.engine.records import Array
from solitaire_gym.observations import Observation
from solitaire_gym.positions.reading import Position
from solitaire_gym.positions.writing import write_position
from solitaire_gym.rules import Game
from solitaire_gym.state import GameState
from solitaire_gym.tables.build import Tables


class View:
    """All that the player has seen of a game, and nothing else: a snapshot.

    It holds a state whose unseen cards have been put in an order that owes nothing to the true
    one, so that even code that reads its insides learns nothing.
    """

    __slots__ = ("_state",)

    def __init__(self, state: GameState) -> None:
        self._state = state.resampled(0)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, View)
            and (self.game, self.tables.settings) == (other.game, other.tables.settings)
            and self.records.tobytes() == other.records.tobytes()
        )

    def __repr__(self) -> str:
        return f"View({self.game.name}, {self.position()})"

    @property
    def tables(self) -> Tables:
        return self._state.tables

    @property
    def records(self) -> Array:
        """The stand-in state, for compiled players to copy and `resample`."""
        return self._state.records

    @property
    def game(self) -> Game:
        return self.tables.game

    @property
    def score(self) -> int:
        return self._state.score

    def action_mask(self) -> Array:
        return self._state.action_mask()

    def allowed_actions(self) -> Array:
        return self._state.allowed_actions()

    def observation(self) -> Observation:
        """The observation that the environment gave."""
        return self._state.observation()

    def describe(self, action: int) -> str:
        return self._state.describe(action)

    def position(self) -> Position:
        """The position with `<??>` for each unseen card. A stock card is plain only if open."""
        return write_position(self.tables, self.records, "seen")

    def sample(self, rng: np.random.Generator | int | None = None) -> GameState:
        """A whole state, drawn uniformly from those that agree with the view."""
        return self._state.resampled(int(np.random.default_rng(rng).integers(2**63)))
