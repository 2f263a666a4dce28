"""One or several games as a single SB3 `VecEnv`, with observations that carry no padding."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices

from solitaire_agents.policy.shaping import progress_weights
from solitaire_agents.training.packing import Packed, join
from solitaire_gym import Array, Tables
from solitaire_gym.constants import STEP_LIMIT, WON
from solitaire_gym.core.batch import Batch
from solitaire_gym.features.observing import moves_space, observe_packed


class GameMix(VecEnv):
    """At least `n_envs` environments, shared equally between the games.

    It is for `MovePPO`, `MoveA2C` and `MoveDQN` only: `observation_space` describes a position
    padded for the widest game, but batches come as `packing` describes. Spider's padding alone
    would be 57 KB a step. With `shaping`,
    rewards include the change in `policy.shaping`'s progress.
    """

    render_mode = None

    def __init__(
        self,
        games: Sequence[Tables],
        n_envs: int,
        deals: Sequence[int] | None = None,
        shaping: bool = False,
    ) -> None:
        self._each = -(-n_envs // len(games))
        self.batches = [Batch(tables, self._each, deals, 1) for tables in games]
        actions = max(tables.actions for tables in games)
        space = moves_space(actions, max(tables.max_moves for tables in games))
        super().__init__(self._each * len(games), space, spaces.Discrete(actions))
        self._returns, self._lengths = np.zeros(self.num_envs), np.zeros(self.num_envs, np.int64)
        self._progress_weights = np.array([progress_weights(tables) * shaping for tables in games])

    def _measure_progress(self, observations: Packed) -> None:
        summaries = observations["summary"].reshape(len(self.batches), self._each, -1)
        self._progress = (summaries @ self._progress_weights[:, :, None]).ravel()

    def _observe(self) -> Packed:
        return join([observe_packed(batch.tables, batch.records) for batch in self.batches])

    def reset(self) -> Packed:
        for number, batch in enumerate(self.batches):
            batch.reset(self._seeds[number * self._each :][: self._each])
        self._reset_seeds()
        self._returns[:] = self._lengths[:] = 0
        self._measure_progress(observations := self._observe())
        return observations

    def step_async(self, actions: Array) -> None:
        self._actions = actions.reshape(len(self.batches), self._each)

    def step_wait(self) -> tuple[Packed, Array, Array, list[dict[str, Any]]]:
        steps = [
            batch.step(a, autoreset=False)
            for batch, a in zip(self.batches, self._actions, strict=True)
        ]
        rewards = np.concatenate([step.rewards for step in steps])
        ends = np.concatenate([step.ends for step in steps])
        self._returns += rewards
        self._lengths += 1
        dones = ends != 0
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for row in np.flatnonzero(dones).tolist():
            infos[row] = self._final_info(row, int(ends[row]))
        self._returns[dones] = self._lengths[dones] = 0
        for batch, finished in zip(self.batches, dones.reshape(-1, self._each), strict=True):
            if finished.any():
                batch.redeal(finished.nonzero()[0])
        observations, before = self._observe(), self._progress
        self._measure_progress(observations)
        rewards += np.where(dones, 0, self._progress - before)
        return observations, rewards.astype(np.float32), dones, infos

    def _final_info(self, row: int, end: int) -> dict[str, Any]:
        episode = {"r": float(self._returns[row]), "l": int(self._lengths[row])}
        info = {
            "episode": episode,
            "is_success": end == WON,
            "TimeLimit.truncated": end == STEP_LIMIT,
        }
        if end == STEP_LIMIT:  # No algorithm reads the last position of a game that really ended.
            state = self.batches[row // self._each].state(row % self._each)
            info["terminal_observation"] = observe_packed(state.tables, state.records)
        return info

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        raise AttributeError(f"The games in a mix have no method {method_name!r}.")

    def env_is_wrapped(self, wrapper_class: type[Any], indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        """A batch holds nothing but memory."""
