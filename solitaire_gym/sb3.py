"""The batch engine as a Stable-Baselines3 `VecEnv`."""

import time
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np

from solitaire_gym.batch import Batch, Step
from solitaire_gym.display import METADATA, checked_mode, picture_of
from solitaire_gym.engine.constants import STEP_LIMIT
from solitaire_gym.engine.records import Array
from solitaire_gym.extras import needs_extra
from solitaire_gym.observations import Observation, assign, observation_space, select
from solitaire_gym.registry import find_game
from solitaire_gym.rules import Game
from solitaire_gym.settings import split_keywords
from solitaire_gym.starts import read_start
from solitaire_gym.tables.build import build_tables
from solitaire_gym.view import View

with needs_extra("train"):
    from stable_baselines3.common.monitor import Monitor
    from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices


class SolitaireVecEnv(VecEnv):
    """`n_envs` games that reset in the step that ends them.

    To keep steps cheap, a running game's info is empty unless its action was illegal. A finished
    game's has the usual keys, `terminal_observation`, and the `episode` record of SB3's `Monitor`.
    """

    def __init__(
        self,
        game: Game | str,
        n_envs: int = 1,
        num_threads: int = 1,
        render_mode: str | None = None,
        deals: Sequence[int] | Array | None = None,
        **keywords: Any,
    ) -> None:
        self.tables = build_tables(*split_keywords(find_game(game), keywords))
        self.game, self.settings = self.tables.game, self.tables.settings
        self.batch = Batch(self.tables, n_envs, deals, num_threads)
        self.render_mode = checked_mode(render_mode)
        super().__init__(
            self.batch.size,
            observation_space(self.tables),
            gym.spaces.Discrete(self.tables.actions),
        )
        self.metadata = dict(METADATA)
        self._returns, self._lengths = np.zeros(n_envs), np.zeros(n_envs, np.int64)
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
        return step.observations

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
        return step.observations, step.rewards.astype(np.float32), dones, infos

    def _close_episodes(self, step: Step, rows: Array, infos: list[dict[str, Any]]) -> None:
        final, seconds = select(step.observations, rows), round(time.time() - self._began, 6)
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
        states = [self.batch.state(row) for row in self._get_indices(indices)]
        if method_name == "view":
            return [View(state) for state in states]
        if method_name not in ("position", "describe"):
            raise AttributeError(f"The games in a batch have no method {method_name!r}.")
        return [getattr(state, method_name)(*args, **kwargs) for state in states]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if len(set(self._get_indices(indices))) != self.num_envs:
            raise ValueError("The games in a batch share their attributes: set one for them all.")
        setattr(self, attr_name, value)

    def env_is_wrapped(
        self, wrapper_class: type[gym.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        """True only for `Monitor`, whose records the infos carry."""
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def get_images(self) -> list[Array | None]:
        return [picture_of(self.batch.state(row)) for row in range(self.num_envs)]

    def close(self) -> None:
        """A batch holds nothing but memory."""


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
