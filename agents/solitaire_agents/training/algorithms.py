"""SB3's PPO, A2C and DQN on the "moves" observation, with defaults that suit these games.

Each takes the arguments of its SB3 parent. The defaults assume some hundreds of environments.
"""

import warnings
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.utils import LinearSchedule

from solitaire_agents.policy.file import Policy
from solitaire_agents.training.buffers import MoveReplayBuffer, MoveRolloutBuffer
from solitaire_agents.training.config import HYPERPARAMETERS
from solitaire_agents.training.packing import pack, random_actions
from solitaire_agents.training.policies import MovePolicy, MoveQPolicy
from solitaire_gym import Array, Game, find_game


class MoveAlgorithm(BaseAlgorithm):
    """What the three share. A `learning_rate` that is a number falls linearly to zero over each
    call of `learn`, and so does the entropy bonus, since the policy is used without sampling."""

    name: ClassVar[str]
    fixed: ClassVar[dict[str, Any]]
    policy: Any
    ent_coef: float = 0.0
    _learnt_from = 0
    remaining: Callable[[], float] | None = None
    """The share of the run that is left, if it is not measured by `learn`'s steps."""

    def __init__(self, policy: Any, env: Any, **arguments: Any) -> None:
        arguments = HYPERPARAMETERS[self.name] | self.fixed | arguments
        if not callable(rate := arguments["learning_rate"]):
            arguments["learning_rate"] = LinearSchedule(rate, 0, 1)
        with warnings.catch_warnings():
            # `MoveRolloutBuffer` leaves no truncated minibatch.
            warnings.filterwarnings("ignore", "You have specified a mini-batch size")
            super().__init__(policy, env, **arguments)

    def _setup_learn(self, *args: Any, **kwargs: Any) -> Any:
        if (normalizer := self.get_vec_normalize_env()) and normalizer.norm_obs:
            raise ValueError("This network scales its inputs: give VecNormalize norm_obs=False.")
        found = super()._setup_learn(*args, **kwargs)
        self._learnt_from = self.num_timesteps
        if not self._n_updates:  # Before any callback starts a clock.
            self.policy.compile_kernels(self._last_obs)
        return found

    def train(self, *args: Any, **kwargs: Any) -> None:
        """SB3 measures progress after the steps to learn from, and over all calls of `learn`. A
        rate that fell by that measure would be nothing in a call that makes one update."""
        end = self._total_timesteps
        left = (end - self._learnt_from) / max(end - self._num_timesteps_at_start, 1)
        left = max(self.remaining() if self.remaining else left, 0)
        progress, bonus = self._current_progress_remaining, self.ent_coef
        self._learnt_from, self.ent_coef = self.num_timesteps, bonus * left
        if isinstance(self.learning_rate, LinearSchedule) and self.learning_rate.end == 0:
            self._current_progress_remaining = left
        try:
            super().train(*args, **kwargs)  # type: ignore[misc]
        finally:
            self._current_progress_remaining, self.ent_coef = progress, bonus

    def _update_info_buffer(self, infos: list[dict[str, Any]], dones: Array | None = None) -> None:
        """SB3 would search the info of every game at every step."""
        if dones is not None:
            infos, dones = [infos[row] for row in np.flatnonzero(dones)], dones[dones != 0]
        super()._update_info_buffer(infos, dones)

    def _update_current_progress_remaining(self, num_timesteps: int, total_timesteps: int) -> None:
        left = self.remaining() if self.remaining else 1 - num_timesteps / total_timesteps
        self._current_progress_remaining = max(left, 0)

    def to_policy(self, games: Game | str | list[Game | str], **keywords: Any) -> Policy:
        """The network as agents play it and files hold it, labelled with what it was trained on."""
        names = tuple(
            find_game(game).name for game in (games if isinstance(games, list) else [games])
        )
        training = {"algo": self.name, "steps": self.num_timesteps}
        return Policy(self.policy.weights(), names, keywords, training)


class MovePPO(MoveAlgorithm, PPO):
    name = "ppo"
    fixed: ClassVar = {"rollout_buffer_class": MoveRolloutBuffer}
    policy_aliases: ClassVar = {"MovePolicy": MovePolicy}


class MoveA2C(MoveAlgorithm, A2C):
    name = "a2c"
    fixed: ClassVar = {
        "rollout_buffer_class": MoveRolloutBuffer,
        "use_rms_prop": False,
        "normalize_advantage": True,
    }
    policy_aliases: ClassVar = {"MovePolicy": MovePolicy}


class MoveDQN(MoveAlgorithm, DQN):
    """Masks warm-up and exploration; its policy masks the greedy choice and the target."""

    name = "dqn"
    fixed: ClassVar = {"replay_buffer_class": MoveReplayBuffer}
    policy_aliases: ClassVar = {"MovePolicy": MoveQPolicy}

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
    ) -> tuple[Array, Any]:
        actions, state = self.policy.predict(observation, state, episode_start, True)
        if deterministic:
            return actions, state
        explores = np.random.random(actions.shape) < self.exploration_rate
        return np.where(
            explores, random_actions(pack(observation)).reshape(actions.shape), actions
        ), state

    def _sample_action(
        self, learning_starts: int, action_noise: Any = None, n_envs: int = 1
    ) -> tuple[Array, Array]:
        observations: Any = self._last_obs
        if self.num_timesteps < learning_starts:
            actions = random_actions(pack(observations))
        else:
            actions = self.predict(observations)[0]
        return actions, actions

    def _store_transition(
        self,
        replay_buffer: Any,
        buffer_action: Array,
        new_obs: Any,
        reward: Array,
        dones: Array,
        infos: list[dict[str, Any]],
    ) -> None:
        if normalizer := self.get_vec_normalize_env():
            reward = normalizer.get_original_reward()
        replay_buffer.add(self._last_obs, new_obs, buffer_action, reward, dones, infos)
        self._last_obs = new_obs


ALGORITHMS: dict[str, type[MoveAlgorithm]] = {"ppo": MovePPO, "a2c": MoveA2C, "dqn": MoveDQN}
