"""A batch of games as a native Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from solitaire_gym.core.batch import Batch, Starts, Step
from solitaire_gym.core.display import METADATA, checked_mode
from solitaire_gym.core.members import Members
from solitaire_gym.core.observations import Observation, assign, batched, observation_space, select
from solitaire_gym.core.starts import copied_options, read_start
from solitaire_gym.core.view import View
from solitaire_gym.model.deal_sets import deal_set
from solitaire_gym.model.records import Array
from solitaire_gym.registry import make_tables
from solitaire_gym.rules import Game
from solitaire_gym.support.checks import one_of, plain, whole_number
from solitaire_gym.tables.making import Tables
from solitaire_gym.tables.settings import MAX_STEP_LIMIT


def _tables(game: Game | str, keywords: dict[str, Any], max_episode_steps: int | None) -> Tables:
    """`max_episode_steps` can only shorten episodes, as the wrapper that `gym.make` adds does."""
    tables = make_tables(game, **keywords)
    if plain(max_episode_steps) in (None, -1):
        return tables
    limit = whole_number("max_episode_steps", max_episode_steps, 1, MAX_STEP_LIMIT)
    return _tables(game, {**keywords, "step_limit": min(limit, tables.step_limit or limit)}, None)


def _checked_autoreset(mode: object) -> AutoresetMode:
    if isinstance(mode, AutoresetMode):
        return mode
    names = {name: each for each in AutoresetMode for name in (each.name, each.value)}
    return names[one_of("autoreset_mode", mode, names)]


def _with_presence(info: dict[str, Array], rows: Array) -> dict[str, Any]:
    """Add Gymnasium's `_key` arrays, which say what rows are set."""
    copies = np.empty((len(info), len(rows)), bool)
    copies[:] = rows
    for i, key in enumerate(tuple(info)):
        info["_" + key] = copies[i]
    return info


class SolitaireVectorEnv(VectorEnv[Observation, Array, Array]):
    """`num_envs` games of one kind. It takes the keywords of `SolitaireEnv`."""

    def __init__(
        self,
        game: Game | str,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        num_threads: int = 1,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        deals: Sequence[int] | Array | None = None,
        **keywords: Any,
    ) -> None:
        self.tables = _tables(game, keywords, max_episode_steps)
        self.game, self.settings = self.tables.game, self.tables.settings
        self.autoreset_mode = _checked_autoreset(autoreset_mode)
        self.render_mode = checked_mode(render_mode)
        self.metadata = {**METADATA, "autoreset_mode": self.autoreset_mode}
        self.batch = Batch(self.tables, num_envs, deals, num_threads)
        self.num_envs = self.batch.size
        self.single_observation_space = observation_space(self.tables)
        self.single_action_space = gym.spaces.Discrete(self.tables.actions)
        self.observation_space = batched(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._members = Members(
            self,
            self.batch,
            observation_space=self.single_observation_space,
            action_space=self.single_action_space,
        )
        self._everyone = np.ones(self.num_envs, bool)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        """A seed `s` gives game `i` the seed `s + i`. Options apply to every game that is reset;
        `options["reset_mask"]` says which those are, and `options["deal"]` may list one each."""
        options = copied_options(options)
        chosen = self._checked_rows(options.pop("reset_mask", self._everyone))
        rows, seed = np.flatnonzero(chosen), plain(seed)
        if seed is not None and not isinstance(seed, int):
            self._require_one_each("seed", seed)
        with self.batch.lock:
            step = self.batch.reset(seed, self._starts(options, rows), rows)
            if seed is not None:
                super().reset(seed=seed if isinstance(seed, int) else self.batch.seeds[0])
        return step.observations, self._info(step, chosen)

    def _starts(self, options: dict[str, Any], rows: Array) -> Starts:
        deal = plain(options.get("deal"))
        if isinstance(deal, list | tuple | range) or np.ndim(deal):
            self._require_one_each("deal", deal)
            read_start(self.tables, {**options, "deal": 0})
            return deal_set(deal if isinstance(deal, Sequence) else np.asarray(deal), "deal")
        start = read_start(self.tables, options)
        if isinstance(start, int):
            return np.full(self.num_envs, start)
        return None if start is None else dict.fromkeys(rows.tolist(), start)

    def _require_one_each(self, name: str, values: Any) -> None:
        if np.shape(values) != (self.num_envs,):
            raise ValueError(f"{name} must be one whole number, or a list of {self.num_envs}.")

    @property
    def np_random(self) -> np.random.Generator:
        """Assigning a generator seeds every game's deals from it."""
        return super().np_random

    @np_random.setter
    def np_random(self, value: np.random.Generator) -> None:
        self.set_attr("np_random", value)
        self._np_random = value

    @property
    def np_random_seed(self) -> Any:
        """The `seed` with which `reset` gives these deals again: a number, or one for each game."""
        return self.batch.replaying_seed

    def _checked_rows(self, mask: object) -> Array:
        rows = np.asarray(mask)
        if rows.dtype != bool or rows.shape != (self.num_envs,) or not rows.any():
            raise ValueError(f"reset_mask must be {self.num_envs} booleans, at least one true.")
        return rows

    def step(self, actions: Array) -> tuple[Observation, Array, Array, Array, dict[str, Any]]:
        with self.batch.lock:
            step = self.batch.step(actions, self.autoreset_mode is AutoresetMode.NEXT_STEP)
            restarts = self.autoreset_mode is AutoresetMode.SAME_STEP and step.ends.any()
            final = self._restart(step) if restarts else {}
        info = self._info(step, self._everyone)
        info.update(final)
        return step.observations, step.rewards, step.terminated, step.truncated, info

    def _info(self, step: Step, rows: Array) -> dict[str, Any]:
        if self.render_mode == "human":
            self._members.render(0)
        return _with_presence(step.info(), rows)

    def _restart(self, step: Step) -> dict[str, Any]:
        """Put the finished games' next deals into `step`, and return the info on how they ended."""
        finished = step.ends != 0
        rows = np.flatnonzero(finished)
        observations = np.full(self.num_envs, None, object)
        for row in rows.tolist():
            observations[row] = select(step.observations, row, copy=True)
        fresh, info = self.batch.redeal(rows), {}
        assign(step.observations, rows, fresh.observations)
        for (key, values), new in zip(step.info().items(), fresh.info().values(), strict=True):
            info[key] = np.zeros_like(values)
            info[key][rows], values[rows] = values[rows], new
        final: dict[str, Any] = {
            "final_obs": observations,
            "final_info": _with_presence(info, finished),
        }
        return _with_presence(final, finished)

    def action_masks(self) -> Array:
        return self.batch.masks()

    def view(self, index: int) -> View:
        """What the player of one game has seen."""
        return View(self.batch.state(index))

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Each game's attribute, or the result of its method, as from `SyncVectorEnv`."""
        found = self._members.get(name, range(self.num_envs))
        return tuple(each(*args, **kwargs) if callable(each) else each for each in found)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """One value for all the games, or a list with one for each."""
        if not isinstance(values, list | tuple):
            values = [values] * self.num_envs
        if len(values) != self.num_envs:
            raise ValueError(f"Give one value, or a list of {self.num_envs}, not {len(values)}.")
        self._members.set(name, range(self.num_envs), values)

    def render(self) -> Any:
        """A frame for each game. The window of the "human" mode shows the first."""
        frames = self.call("render")
        return None if frames[0] is None else frames

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_members"):  # Gymnasium 1.2 closes even one whose constructor raised.
            self._members.close()
