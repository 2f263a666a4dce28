"""The batch engine as a Stable-Baselines3 `VecEnv`."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.envs.registration import EnvSpec

from solitaire_gym.constants import STEP_LIMIT
from solitaire_gym.core.batch import Batch
from solitaire_gym.core.display import METADATA, checked_mode
from solitaire_gym.core.games import Games, make_roster
from solitaire_gym.core.members import Members
from solitaire_gym.core.observations import (
    Observation,
    action_masks,
    observation_space,
    observe,
    select,
)
from solitaire_gym.core.shell import BatchShell
from solitaire_gym.core.starts import read_start
from solitaire_gym.core.states import States
from solitaire_gym.core.stepping import Step, info_of
from solitaire_gym.engine.batch_entries import END, ILLEGAL
from solitaire_gym.model.records import Array
from solitaire_gym.registry import all_games, env_id, find_game
from solitaire_gym.rules import Game
from solitaire_gym.support.checks import flag
from solitaire_gym.support.extras import needs_extra

with needs_extra("train"):
    from stable_baselines3.common.monitor import Monitor
    from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices


class SolitaireVecEnv(BatchShell, VecEnv):
    """`n_envs` games that reset in the step that ends them.

    To keep steps cheap, a running game's info is empty unless its action was illegal. A finished
    game's has the usual keys, `terminal_observation`, and the `episode` record of SB3's `Monitor`.

    Observations are `float32`, because SB3 stores them in the type of their space, also after a
    wrapper such as `VecNormalize` has changed them. With `floats=False` they stay as they are.
    A subclass may override `observe` and `observe_endings` to show the games in its own way.
    """

    def __init__(
        self,
        game: Games,
        n_envs: int = 1,
        num_threads: int = 1,
        render_mode: str | None = None,
        deals: Sequence[int] | Array | None = None,
        floats: bool = True,
        **keywords: Any,
    ) -> None:
        roster = make_roster(game, **keywords)
        self._hold(Batch(roster, n_envs, deals, num_threads, observes=False))
        self.render_mode = checked_mode(render_mode)
        self._floats, space = flag("floats", floats), observation_space(roster)
        if roster.several:
            space = gym.spaces.Dict(_unnested(space))
        self._members = Members(self, self.batch, spec=_spec(game, keywords))
        super().__init__(
            self.batch.size,
            _float_space(space) if floats else space,
            gym.spaces.Discrete(roster.actions),
        )
        self.metadata = dict(METADATA)
        self._returns, self._lengths = np.zeros(self.num_envs), np.zeros(self.num_envs, int)
        self._actions: Any = None
        self._began = time.time()

    def observe(self, states: States) -> Observation:
        """What the algorithm gets for these games, which must not be changed."""
        observations = observe(self.roster, states.records, threads=self.batch.threads)
        return self._typed(_unnested(observations) if self.roster.several else observations)

    def observe_endings(self, states: States) -> list[Observation]:
        """The `terminal_observation` of each of these finished games."""
        observations = self.observe(states)
        return [select(observations, row) for row in range(len(states))]

    def _typed(self, observations: Observation) -> Observation:
        if isinstance(observations, dict):
            return {
                key: part if self.roster.several and key == "game" else self._typed(part)
                for key, part in observations.items()
            }
        return observations.astype(np.float32) if self._floats else observations

    def reset(self) -> Observation:
        tables = [self.roster.tables[game] for game in self.batch.games.tolist()]
        starts = {
            row: read_start(tables[row], given) for row, given in enumerate(self._options) if given
        }
        with self.batch.lock:
            step = self.batch.reset(self._seeds, starts)
            self._reset_seeds()
            self._reset_options()
            self._returns[:] = self._lengths[:] = 0
            self.reset_infos = self._infos(step, slice(None), np.arange(self.num_envs))
            return self._shown()

    def _shown(self) -> Observation:
        if self.render_mode == "human":
            self.render()
        return self.observe(self.batch.states)

    def step(self, actions: Array) -> tuple[Observation, Array, Array, list[dict[str, Any]]]:
        with self.batch.lock:
            self.step_async(actions)
            return self.step_wait()

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, Array, Array, list[dict[str, Any]]]:
        with self.batch.lock:
            step = self.batch.step(self._actions, autoreset=False)
            _, _, rewards, numbers, flags = step
            self._returns += rewards
            self._lengths += 1
            dones = numbers[END] != 0
            infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
            if len(eventful := (dones | flags[ILLEGAL]).nonzero()[0]):
                for row, info in zip(
                    eventful.tolist(), self._infos(step, eventful, eventful), strict=True
                ):
                    infos[row] = info
            if len(finished := dones.nonzero()[0]):
                self._close_episodes(finished, infos)
                fresh = self._infos(self.batch.redeal(finished), slice(None), finished)
                for row, info in zip(finished.tolist(), fresh, strict=True):
                    self.reset_infos[row] = info
            return self._shown(), rewards.astype(np.float32), dones, infos

    def _infos(self, step: Step, part: Array | slice, rows: Array) -> list[dict[str, Any]]:
        """The infos that single environments would give, for a step's `part`, which is `rows`."""
        info = info_of(step)
        masks = action_masks(self.roster.actions, self.batch.records, rows)
        columns = [masks if key == "action_mask" else info[key][part].tolist() for key in info]
        return [dict(zip(info, values, strict=False)) for values in zip(*columns, strict=False)]

    def _close_episodes(self, rows: Array, infos: list[dict[str, Any]]) -> None:
        finals = self.observe_endings(self.batch.states[rows])
        seconds = round(time.time() - self._began, 6)
        totals = (self._returns[rows].tolist(), self._lengths[rows].tolist())
        for row, final, total, length in zip(rows.tolist(), finals, *totals, strict=True):
            info = infos[row]
            info["terminal_observation"] = final
            info["TimeLimit.truncated"] = info["end"] == STEP_LIMIT
            info["episode"] = {"r": total, "l": length, "t": seconds}
        self._returns[rows] = self._lengths[rows] = 0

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


def _spec(game: Games, keywords: dict[str, Any]) -> EnvSpec | None:
    """What `gym.make` takes to make one such game, if it is registered."""
    if not isinstance(game, Game | str) or find_game(game) not in all_games():
        return None
    spec = gym.spec(env_id(game))
    return replace(spec, kwargs=spec.kwargs | keywords)


def _float_space(space: Any) -> gym.Space[Any]:
    if isinstance(space, gym.spaces.Dict):
        return gym.spaces.Dict([(key, _float_space(part)) for key, part in space.items()])
    if isinstance(space, gym.spaces.Discrete):
        return space
    return gym.spaces.Box(space.low.astype(np.float32), space.high.astype(np.float32))


def _unnested(parts: Any) -> dict[str, Any]:
    """SB3 refuses a dict within a dict, so the keys of "moves" stand beside "game"."""
    flat: dict[str, Any] = {}
    for key, part in parts.items():
        flat |= part.items() if isinstance(part, Mapping) else [(key, part)]
    return flat


def make_vec_env(
    game: Games, n_envs: int = 1, seed: int | None = None, **keywords: Any
) -> SolitaireVecEnv:
    """An SB3 `VecEnv` of `n_envs` games; it takes the keywords of `SolitaireVectorEnv`, and a
    list of games as `make_multi` does."""
    env = SolitaireVecEnv(game, n_envs, **keywords)
    if seed is not None:
        env.seed(seed)
    return env
