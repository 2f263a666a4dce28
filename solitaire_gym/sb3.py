"""The batch engine as a Stable-Baselines3 `VecEnv`."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.envs.registration import EnvSpec

from solitaire_gym.constants import STEP_LIMIT
from solitaire_gym.core.batch import Batch, Step
from solitaire_gym.core.display import METADATA, checked_mode
from solitaire_gym.core.members import Members
from solitaire_gym.core.observations import Observation, assign, observation_space, select
from solitaire_gym.core.starts import read_start
from solitaire_gym.model.records import Array
from solitaire_gym.registry import all_games, env_id, find_game, make_tables
from solitaire_gym.rules import Game
from solitaire_gym.support.checks import flag
from solitaire_gym.support.extras import needs_extra

with needs_extra("train"):
    from stable_baselines3.common.monitor import Monitor
    from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices


class SolitaireVecEnv(VecEnv):
    """`n_envs` games that reset in the step that ends them.

    To keep steps cheap, a running game's info is empty unless its action was illegal. A finished
    game's has the usual keys, `terminal_observation`, and the `episode` record of SB3's `Monitor`.

    Observations are `float32`, because SB3 stores them in the type of their space, also after a
    wrapper such as `VecNormalize` has changed them. With `floats=False` they stay as they are.
    """

    def __init__(
        self,
        game: Game | str,
        n_envs: int = 1,
        num_threads: int = 1,
        render_mode: str | None = None,
        deals: Sequence[int] | Array | None = None,
        floats: bool = True,
        **keywords: Any,
    ) -> None:
        self.tables = make_tables(game, **keywords)
        self.game, self.settings = self.tables.game, self.tables.settings
        self.batch = Batch(self.tables, n_envs, deals, num_threads)
        self.render_mode = checked_mode(render_mode)
        self._floats, space = flag("floats", floats), observation_space(self.tables)
        self._members = Members(self, self.batch, spec=_spec(find_game(game), keywords))
        super().__init__(
            self.batch.size,
            _float_space(space) if floats else space,
            gym.spaces.Discrete(self.tables.actions),
        )
        self.metadata = dict(METADATA)
        self._returns, self._lengths = np.zeros(self.num_envs), np.zeros(self.num_envs, int)
        self._actions: Any = None
        self._began = time.time()

    def reset(self) -> Observation:
        starts = {
            row: read_start(self.tables, given) for row, given in enumerate(self._options) if given
        }
        step = self.batch.reset(self._seeds, starts)
        self._reset_seeds()
        self._reset_options()
        self._returns[:] = self._lengths[:] = 0
        self.reset_infos = _infos(step, np.arange(self.num_envs))
        if self.render_mode == "human":
            self.render()
        return self._typed(step.observations)

    def _typed(self, observations: Observation) -> Observation:
        if isinstance(observations, dict):
            return {key: self._typed(part) for key, part in observations.items()}
        return observations.astype(np.float32) if self._floats else observations

    def step(self, actions: Array) -> tuple[Observation, Array, Array, list[dict[str, Any]]]:
        with self.batch.lock:
            self.step_async(actions)
            return self.step_wait()

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, Array, Array, list[dict[str, Any]]]:
        step = self.batch.step(self._actions, autoreset=False)
        self._returns += step.rewards
        self._lengths += 1
        dones = step.ends != 0
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        eventful = (dones | step.illegal).nonzero()[0]
        for row, info in zip(eventful.tolist(), _infos(step, eventful), strict=True):
            infos[row] = info
        if len(finished := dones.nonzero()[0]):
            self._close_episodes(step, finished, infos)
            fresh = self.batch.redeal(finished)
            assign(step.observations, finished, fresh.observations)
            for row, info in zip(finished.tolist(), _infos(fresh, slice(None)), strict=True):
                self.reset_infos[row] = info
        if self.render_mode == "human":
            self.render()
        return self._typed(step.observations), step.rewards.astype(np.float32), dones, infos

    def _close_episodes(self, step: Step, rows: Array, infos: list[dict[str, Any]]) -> None:
        final = self._typed(select(step.observations, rows))
        seconds = round(time.time() - self._began, 6)
        totals = zip(
            rows.tolist(), self._returns[rows].tolist(), self._lengths[rows].tolist(), strict=True
        )
        for i, (row, total, length) in enumerate(totals):
            info = infos[row]
            info["terminal_observation"] = select(final, i)
            info["TimeLimit.truncated"] = info["end"] == STEP_LIMIT
            info["episode"] = {"r": total, "l": length, "t": seconds}
        self._returns[rows] = self._lengths[rows] = 0

    def action_masks(self) -> Array:
        return self.batch.masks()

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> Any:
        if method_name == "action_masks":
            masks = self.action_masks()
            return masks if indices is None else masks[list(self._get_indices(indices))]
        return [method(*args, **kwargs) for method in self.get_attr(method_name, indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return self._members.get(attr_name, self._get_indices(indices))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        rows = list(self._get_indices(indices))
        self._members.set(attr_name, rows, [value] * len(rows))

    def env_is_wrapped(
        self, wrapper_class: type[gym.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        """True only for `Monitor`, whose records the infos carry."""
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def get_images(self) -> list[Array | None]:
        return [self.batch.state(row).picture() for row in range(self.num_envs)]

    def render(self, mode: str | None = None) -> Any:
        """In the "ansi" mode, the games' texts one after another; otherwise as SB3 renders."""
        if self.render_mode == "ansi" and mode in (None, "ansi"):
            return "\n".join(self.env_method("render"))
        return super().render(mode)

    def close(self) -> None:
        self._members.close()


def _spec(game: Game, keywords: dict[str, Any]) -> EnvSpec | None:
    """What `gym.make` takes to make one such game, if it is registered."""
    if game not in all_games():
        return None
    spec = gym.spec(env_id(game))
    return replace(spec, kwargs=spec.kwargs | keywords)


def _float_space(space: Any) -> gym.Space[Any]:
    if isinstance(space, gym.spaces.Dict):
        return gym.spaces.Dict([(key, _float_space(part)) for key, part in space.items()])
    return gym.spaces.Box(space.low.astype(np.float32), space.high.astype(np.float32))


def _infos(step: Step, rows: Array | slice) -> list[dict[str, Any]]:
    """The infos that single environments would give."""
    info = step.info()
    columns = [
        values[rows].tolist() if values.ndim == 1 else values[rows] for values in info.values()
    ]
    return [dict(zip(info, values, strict=False)) for values in zip(*columns, strict=False)]


def make_vec_env(
    game: Game | str, n_envs: int = 1, seed: int | None = None, **keywords: Any
) -> SolitaireVecEnv:
    """An SB3 `VecEnv` of `n_envs` games; it takes the keywords of `SolitaireVectorEnv`."""
    env = SolitaireVecEnv(game, n_envs, **keywords)
    if seed is not None:
        env.seed(seed)
    return env
