"""SB3's buffers, storing only the allowed moves of each position."""

from collections.abc import Generator
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.buffers import ReplayBuffer, RolloutBuffer
from stable_baselines3.common.type_aliases import ReplayBufferSamples, RolloutBufferSamples

from solitaire_agents.training.packing import Packed, Store, pack
from solitaire_gym import Array

# SB3's own arrays hold a position's number in place of its observation.
_NUMBER = spaces.Box(0, 2**62, (1,), np.int64)


def _tensors(batch: Packed, device: torch.device) -> Any:
    return {key: torch.as_tensor(array, device=device) for key, array in batch.items()}


class MoveRolloutBuffer(RolloutBuffer):
    def __init__(self, buffer_size: int, observation_space: Any, *args: Any, **kwargs: Any) -> None:
        self._store = Store()
        super().__init__(buffer_size, _NUMBER, *args, **kwargs)

    def reset(self) -> None:
        super().reset()
        self._store.clear()

    def add(self, obs: Any, *args: Any, **kwargs: Any) -> None:
        super().add(self._store.add(pack(obs), 0)[:, None], *args, **kwargs)

    def get(self, batch_size: int | None = None) -> Generator[RolloutBufferSamples, None, None]:
        """Minibatches of nearly equal size: a small remainder would make one noisy update."""
        total = self.buffer_size * self.n_envs
        batches = max(round(total / (batch_size or total)), 1)
        return super().get(-(-total // batches))

    def _get_samples(self, batch_inds: Array, env: Any = None) -> RolloutBufferSamples:
        positions = self._store.take(self.observations[batch_inds, 0])
        samples = super()._get_samples(batch_inds, env)
        return samples._replace(observations=_tensors(positions, self.device))


class MoveReplayBuffer(ReplayBuffer):
    """`add` takes the next observations as the environment gave them, with new deals in place of
    finished games, and finds the final observation of a truncated one in its info."""

    def __init__(self, buffer_size: int, observation_space: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(buffer_size, _NUMBER, *args, **kwargs)
        self._store = Store()
        self._latest: tuple[Any, Array] = (None, np.empty(0))

    def add(
        self,
        obs: Any,
        next_obs: Any,
        action: Array,
        reward: Array,
        done: Array,
        infos: list[dict[str, Any]],
    ) -> None:
        oldest = int(self.observations[self.pos if self.full else 0].min())
        known = obs is self._latest[0]
        before = self._latest[1] if known else self._store.add(pack(obs), oldest)
        self._latest = next_obs, self._store.add(pack(next_obs), oldest)
        after = self._latest[1].copy()
        for row in np.flatnonzero(done):
            if infos[row].get("TimeLimit.truncated"):
                (after[row],) = self._store.add(pack(infos[row]["terminal_observation"]), oldest)
        super().add(before[:, None], after[:, None], action, reward, done, infos)

    def _get_samples(self, batch_inds: Array, env: Any = None) -> ReplayBufferSamples:
        at = batch_inds, np.random.randint(self.n_envs, size=len(batch_inds))
        before, after = (
            _tensors(self._store.take(numbers[at][:, 0]), self.device)
            for numbers in (self.observations, self.next_observations)
        )
        return ReplayBufferSamples(
            observations=before,
            actions=self.to_torch(self.actions[at]),
            next_observations=after,
            dones=self.to_torch(self.dones[at] * (1 - self.timeouts[at]))[:, None],
            rewards=self.to_torch(self._normalize_reward(self.rewards[at], env))[:, None],
        )
