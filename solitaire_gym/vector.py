"""A batch of games as a native Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from solitaire_gym.batch import Batch, Step
from solitaire_gym.checks import whole_number
from solitaire_gym.display import METADATA, Display, checked_mode
from solitaire_gym.engine.records import Array
from solitaire_gym.observations import Observation, assign, batched, observation_space, select
from solitaire_gym.registry import find_game
from solitaire_gym.rules import Game
from solitaire_gym.settings import MAX_STEP_LIMIT, split_keywords
from solitaire_gym.starts import copied_options, read_start
from solitaire_gym.tables.build import Tables, build_tables
from solitaire_gym.view import View


def _tables(game: Game | str, keywords: dict[str, Any], max_episode_steps: int | None) -> Tables:
    """`max_episode_steps` can only shorten episodes, as the wrapper that `gym.make` adds does."""
    tables = build_tables(*split_keywords(find_game(game), keywords))
    if max_episode_steps is None or max_episode_steps == -1:
        return tables
    limit = whole_number("max_episode_steps", max_episode_steps, 1, MAX_STEP_LIMIT)
    return _tables(game, {**keywords, "step_limit": min(limit, tables.step_limit or limit)}, None)


def _with_presence(info: dict[str, Array], rows: Array) -> dict[str, Any]:
    """Add Gymnasium's `_key` arrays, which say what rows are set."""
    copies = np.empty((len(info), len(rows)), bool)
    copies[:] = rows
    for i, key in enumerate(tuple(info)):
        info["_" + key] = copies[i]
    return info


class SolitaireVectorEnv(VectorEnv[Observation, Array, Array]):
    """`num_envs` games of one kind. It takes the keywords of `SolitaireEnv`."""

    _display = Display(None)  # Gymnasium 1.2 closes even an environment whose constructor raised.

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
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.render_mode = checked_mode(render_mode)
        self.metadata = {**METADATA, "autoreset_mode": self.autoreset_mode}
        self.batch = Batch(self.tables, num_envs, deals, num_threads)
        self.num_envs = self.batch.size
        self.single_observation_space = observation_space(self.tables)
        self.single_action_space = gym.spaces.Discrete(self.tables.actions)
        self.observation_space = batched(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._display = Display(self.render_mode)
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
        rows = self._checked_rows(options.pop("reset_mask", self._everyone))
        if isinstance(options.get("deal"), list | tuple | range | np.ndarray) and np.ndim(
            options["deal"]
        ):
            deals = self._one_each("deal", options["deal"])
            starts = [read_start(self.tables, {**options, "deal": deal}) for deal in deals]
        else:
            starts = [read_start(self.tables, options)] * self.num_envs if options else []
        if isinstance(seed, int | np.integer):
            seeds: Sequence[int | None] = range(seed, int(seed) + self.num_envs)
        else:
            seeds = () if seed is None else self._one_each("seed", seed)
        step = self.batch.reset(seeds, dict(enumerate(starts)), rows)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
        return step.observations, self._info(step)

    def _one_each(self, name: str, values: Any) -> Any:
        if np.shape(values) != (self.num_envs,):
            raise ValueError(f"{name} must be one whole number, or a list of {self.num_envs}.")
        return values

    def _checked_rows(self, mask: object) -> Array:
        rows = np.asarray(mask)
        if rows.dtype != bool or rows.shape != (self.num_envs,) or not rows.any():
            raise ValueError(f"reset_mask must be {self.num_envs} booleans, at least one true.")
        return rows

    def step(self, actions: Array) -> tuple[Observation, Array, Array, Array, dict[str, Any]]:
        step = self.batch.step(actions, self.autoreset_mode is AutoresetMode.NEXT_STEP)
        restarts = self.autoreset_mode is AutoresetMode.SAME_STEP and step.ends.any()
        final = self._restart(step) if restarts else {}
        info = self._info(step)
        info.update(final)
        return step.observations, step.rewards, step.terminated, step.truncated, info

    def _info(self, step: Step) -> dict[str, Any]:
        if self.render_mode == "human":
            self.render()
        return _with_presence(step.info(), self._everyone)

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

    def render(self) -> Any:
        """A frame for each game. The window of the "human" mode shows the first."""
        shown = 1 if self.render_mode == "human" else self.num_envs
        frames = tuple(self._display.render(self.batch.state(row)) for row in range(shown))
        return None if frames[0] is None else frames

    def close_extras(self, **kwargs: Any) -> None:
        self._display.close()
