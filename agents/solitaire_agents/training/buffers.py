"""SB3's buffers, storing only the allowed moves of each position."""

from collections.abc import Generator
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.buffers import ReplayBuffer, RolloutBuffer
from stable_baselines3.common.type_aliases import ReplayBufferSamples, RolloutBufferSamples

from solitaire_agents.training.packing import Packed, join, pack, take
from solitaire_gym.engine.records import Array

# SB3's own arrays hold a position's number in place of its observation.
_NUMBER = spaces.Box(0, 2**31, (1,), np.int64)
_STEPS_IN_A_SAMPLE = 8


def _tensors(batch: Packed, device: torch.device) -> Any:
    return {key: torch.as_tensor(array, device=device) for key, array in batch.items()}


class MoveRolloutBuffer(RolloutBuffer):
    def __init__(self, buffer_size: int, observation_space: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(buffer_size, _NUMBER, *args, **kwargs)

    def reset(self) -> None:
        super().reset()
        self._steps: list[Packed] = []

    def add(self, obs: Any, *args: Any, **kwargs: Any) -> None:
        self._steps.append(pack(obs))
        numbers = self.pos * self.n_envs + np.arange(self.n_envs)
        super().add(numbers[:, None], *args, **kwargs)

    def get(self, batch_size: int | None = None) -> Generator[RolloutBufferSamples, None, None]:
        """Minibatches of nearly equal size: a small remainder would make one noisy update."""
        total = self.buffer_size * self.n_envs
        batches = max(round(total / (batch_size or total)), 1)
        return super().get(-(-total // batches))

    def _get_samples(self, batch_inds: Array, env: Any = None) -> RolloutBufferSamples:
        self._steps = [join(self._steps)]
        positions = take(self._steps[0], self.observations[batch_inds, 0])
        samples = super()._get_samples(batch_inds, env)
        return samples._replace(observations=_tensors(positions, self.device))


class MoveReplayBuffer(ReplayBuffer):
    """`add` takes the next observations as the environment gave them, with new deals in place of
    finished games, and finds the final observation of a truncated one in its info."""

    def __init__(self, buffer_size: int, observation_space: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(buffer_size, _NUMBER, *args, **kwargs)
        self._steps: dict[int, tuple[Packed, Packed]] = {}
        self._latest: tuple[Any, Packed] = (None, {})

    def add(
        self,
        obs: Any,
        next_obs: Any,
        action: Array,
        reward: Array,
        done: Array,
        infos: list[dict[str, Any]],
    ) -> None:
        before = self._latest[1] if obs is self._latest[0] else pack(obs)
        self._latest = next_obs, pack(next_obs)
        truncated = [row for row in np.flatnonzero(done) if infos[row].get("TimeLimit.truncated")]
        finals = [pack(infos[row]["terminal_observation"]) for row in truncated]
        self._steps[self.pos] = before, join([self._latest[1], *finals])
        numbers = np.arange(self.n_envs)[:, None]
        next_numbers = numbers.copy()
        next_numbers[truncated, 0] = self.n_envs + np.arange(len(truncated))
        super().add(numbers, next_numbers, action, reward, done, infos)

    def sample(self, batch_size: int, env: Any = None) -> ReplayBufferSamples:
        """Each transition is equally likely, but they come from a few vector steps at a time."""
        steps = np.random.randint(self.size(), size=_STEPS_IN_A_SAMPLE)
        games = np.random.randint(self.n_envs, size=batch_size)
        shares = list(zip(steps, np.array_split(games, len(steps)), strict=True))
        before = join([take(self._steps[step][0], rows) for step, rows in shares])
        after = join(
            [
                take(self._steps[step][1], self.next_observations[step, rows, 0])
                for step, rows in shares
            ]
        )
        at = steps.repeat([len(rows) for _, rows in shares]), games
        return ReplayBufferSamples(
            observations=_tensors(before, self.device),
            actions=self.to_torch(self.actions[at]),
            next_observations=_tensors(after, self.device),
            dones=self.to_torch(self.dones[at] * (1 - self.timeouts[at]))[:, None],
            rewards=self.to_torch(self.rewards[at])[:, None],
        )
