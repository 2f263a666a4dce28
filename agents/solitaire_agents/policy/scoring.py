"""Players that give each allowed move a score from its features, and play the highest."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from solitaire_gym import Array, Tables, View, deal_set
from solitaire_gym.constants import WON
from solitaire_gym.core.batch import Batch
from solitaire_gym.features.observing import observe_packed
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

    @abstractmethod
    def scores(self, packed: dict[str, Array]) -> Array:
        """A float32 for each row of `features.observing.observe_packed`."""

    def act(self, view: View) -> int:
        packed = observe_packed(view.tables, view.records)
        if not len(packed["actions"]):
            raise ValueError("The game is over.")
        return int(self._choose(view.records, packed)[0])

    def _choose(self, records: Array, packed: dict[str, Array]) -> Array:
        scores = self.scores(packed)
        return _best_actions(records, packed["counts"], packed["actions"], scores, self.seed)

    def play_deals(self, deals: Sequence[int]) -> Outcomes:
        """Play each deal as `act` would, many at a time, which is several times faster."""
        outcomes = Outcomes(np.zeros(len(deals), bool), np.zeros(len(deals), np.int64))
        for start in range(0, len(deals), _GAMES_AT_ONCE):
            share = slice(start, start + _GAMES_AT_ONCE)
            self._play(deals[share], Outcomes(outcomes.won[share], outcomes.scores[share]))
        return outcomes

    def _play(self, deals: Sequence[int], outcomes: Outcomes) -> None:
        batch = Batch(self.tables, len(deals), None, 1)
        batch.reset(starts=deal_set(deals))
        places, running = np.arange(len(deals)), np.ones(len(deals), bool)
        while running.any():
            # A finished game is dealt anew and ignored, until enough are to be worth dropping.
            if running.mean() < 0.75:
                records, places = batch.records[running], places[running]
                batch, running = Batch(self.tables, len(places), None, 1), running[running]
                batch.records, batch.started = records, True
            actions = self._choose(batch.records, observe_packed(self.tables, batch.records))
            step = batch.step(actions, autoreset=True)
            ended = running & (step.ends != 0)
            outcomes.won[places[ended]] = step.ends[ended] == WON
            outcomes.scores[places[ended]] = step.scores[ended]
            running &= ~ended
