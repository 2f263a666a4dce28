"""Players that give each allowed move a score from its features, and play the highest."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from solitaire_gym import Array, States, Tables, View
from solitaire_gym.constants import WON
from solitaire_gym.kernels import entry, mix

_GAMES_AT_ONCE = 1024


class Outcomes(NamedTuple):
    won: Array
    scores: Array


@entry
def _best_actions(states: Array, counts: Array, actions: Array, scores: Array, seed: int) -> Array:
    """Ties go to a hash of the seed, the position and the action. A finished game gets 0."""
    chosen, row = np.zeros(len(counts), np.int64), 0
    for i, count in enumerate(counts):
        salt = mix(mix(np.uint64(seed) + np.uint64(states[i].steps)) + states[i].key)
        best = (-np.inf, np.uint64(0))
        for number in range(count):
            candidate = (np.float64(scores[row]), mix(salt + np.uint64(actions[row])))
            if number == 0 or candidate > best:
                best, chosen[i] = candidate, actions[row]
            row += 1
    return chosen


class ScoringAgent(ABC):
    def __init__(self, tables: Tables, seed: int = 0) -> None:
        self.tables, self.seed = tables, seed

    def reset(self) -> None:  # noqa: B027
        """A move depends only on the view, so there is nothing to forget."""

    def observe(self, states: States) -> dict[str, Array]:
        """With the allowed "actions" of each game in turn, and their "counts"."""
        return states.packed_moves()

    @abstractmethod
    def scores(self, packed: dict[str, Array]) -> Array:
        """A float32 for each of the actions that `observe` lists."""

    def act(self, view: View) -> int:
        states = States.of([view])
        packed = self.observe(states)
        if not len(packed["actions"]):
            raise ValueError("The game is over.")
        return int(self._choose(states, packed)[0])

    def ranked(self, view: View) -> Array:
        """The allowed actions, the best first."""
        packed = self.observe(States.of([view]))
        return packed["actions"][np.argsort(-self.scores(packed), kind="stable")]

    def _choose(self, states: States, packed: dict[str, Array]) -> Array:
        scores = self.scores(packed)
        return _best_actions(states.records, packed["counts"], packed["actions"], scores, self.seed)

    def play_deals(self, deals: Sequence[int]) -> Outcomes:
        """Play each deal as `act` would, many at a time, which is several times faster."""
        outcomes = Outcomes(np.zeros(len(deals), bool), np.zeros(len(deals), np.int64))
        for start in range(0, len(deals), _GAMES_AT_ONCE):
            states = States.dealt(self.tables, deals[start : start + _GAMES_AT_ONCE])
            places = start + np.arange(len(states))
            while len(states):
                _, ends = states.step(self._choose(states, self.observe(states)))
                # Finished games wait until enough of them are worth a copy of the others.
                if np.count_nonzero(ends) * 8 > len(states):
                    outcomes.won[places], outcomes.scores[places] = ends == WON, states.scores
                    states, places = states[ends == 0], places[ends == 0]
        return outcomes
