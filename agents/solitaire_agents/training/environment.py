"""The SB3 adapter as training uses it, with observations that carry no padding."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from solitaire_agents.piles.graph import packed_table
from solitaire_agents.policy.shaping import progress_weights
from solitaire_agents.training.packing import Packed
from solitaire_gym import Array, States, Tables
from solitaire_gym.constants import STEP_LIMIT
from solitaire_gym.features.layout import SUMMARY_SIZE
from solitaire_gym.sb3 import SolitaireVecEnv


class TrainingEnv(SolitaireVecEnv):
    """At least `n_envs` environments, shared equally between the games.

    It is for `MovePPO`, `MoveA2C` and `MoveDQN` only: `observation_space` describes a padded
    position, but batches come as `packing` describes. Spider's padding alone would be 57 KB a
    step. With `shaping`, rewards on "moves" include the change in `policy.shaping`'s progress.
    """

    def __init__(
        self,
        games: Sequence[Tables],
        n_envs: int,
        deals: Sequence[int] | None = None,
        shaping: bool = False,
    ) -> None:
        super().__init__(games, -(-n_envs // len(games)) * len(games), deals=deals, floats=False)
        weights = np.array([progress_weights(tables) for tables in games])
        shaped = shaping and self.settings.observation == "moves" and weights.any()
        self._progress_weights = weights[:, :, None] if shaped else None

    def observe(self, states: States) -> Packed:
        kind = self.settings.observation
        return states.packed_moves() if kind == "moves" else packed_table(states, kind)

    def observe_endings(self, states: States) -> list[Packed | None]:
        """No algorithm reads the last position of a game that really ended."""
        cut_short = (states.ends == STEP_LIMIT).tolist()
        return [self.observe(states[row]) if cut else None for row, cut in enumerate(cut_short)]

    def _progress_in(self, observations: Packed) -> Array:
        if self._progress_weights is None:
            return np.zeros(1, np.float32)
        summaries = observations["summary"].reshape(len(self.tables), -1, SUMMARY_SIZE)
        return (summaries @ self._progress_weights).ravel()

    def reset(self) -> Packed:
        self._progress = self._progress_in(observations := super().reset())
        return observations

    def step_wait(self) -> tuple[Packed, Array, Array, list[dict[str, Any]]]:
        observations, rewards, dones, infos = super().step_wait()
        before, self._progress = self._progress, self._progress_in(observations)
        return observations, rewards + np.where(dones, 0, self._progress - before), dones, infos
