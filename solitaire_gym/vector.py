"""A batch of games as a native Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from solitaire_gym.core.batch import Batch, Starts
from solitaire_gym.core.display import METADATA, checked_mode
from solitaire_gym.core.games import Games, OneGame, make_roster
from solitaire_gym.core.members import Members
from solitaire_gym.core.observations import Observation, assign, batched, observation_space, select
from solitaire_gym.core.shell import BatchShell
from solitaire_gym.core.starts import copied_options, read_start
from solitaire_gym.core.states import Rows, States
from solitaire_gym.core.stepping import Step, info_of
from solitaire_gym.engine.batch_entries import END, TERMINATED, TRUNCATED
from solitaire_gym.model.deal_sets import deal_set
from solitaire_gym.model.records import Array
from solitaire_gym.registry import all_games
from solitaire_gym.support.checks import one_of, plain

_NEXT_STEP, _SAME_STEP = AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP  # Enums are slow to read.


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


class SolitaireVectorEnv(BatchShell, VectorEnv[Observation, Array, Array]):
    """Many games, stepped by one compiled call.

    Args:
        game: A name or a declaration; or a list of games, as for `make_multi`.
        num_envs: How many games are under way at once.
        autoreset_mode: "NEXT_STEP", "SAME_STEP" or "DISABLED", as in Gymnasium.
        num_threads: How many threads share each step.
        max_episode_steps: A step limit, if it is below the game's own.
        render_mode, deals, keywords: As for `SolitaireEnv`.
    """

    def __init__(
        self,
        game: Games,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        num_threads: int = 1,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        deals: Sequence[int] | Array | None = None,
        **keywords: Any,
    ) -> None:
        roster = make_roster(game, max_episode_steps, **keywords)
        self.autoreset_mode = _checked_autoreset(autoreset_mode)
        self.render_mode = checked_mode(render_mode)
        self.metadata = {**METADATA, "autoreset_mode": self.autoreset_mode}
        self._hold(Batch(roster, num_envs, deals, num_threads))
        self.num_envs = self.batch.size
        self.single_observation_space = observation_space(roster)
        self.single_action_space = gym.spaces.Discrete(roster.actions)
        self.observation_space = batched(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._members = Members(
            self,
            self.batch,
            observation_space=self.single_observation_space,
            action_space=self.single_action_space,
        )

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        """A seed `s` gives game `i` the seed `s + i`. Options apply to every game that is reset;
        `options["reset_mask"]` says which those are, and `options["deal"]` may list one each."""
        options = copied_options(options)
        chosen = self._checked_rows(options.pop("reset_mask", np.ones(self.num_envs, bool)))
        rows, seed = np.flatnonzero(chosen), plain(seed)
        if seed is not None and not isinstance(seed, int):
            self._require_one_each("seed", seed)
        with self.batch.lock:
            step = self.batch.reset(seed, self._starts(options, rows), rows)
            if seed is not None:
                super().reset(seed=seed if isinstance(seed, int) else self.batch.seeds[0])
        return step[0], self._info(step, chosen)

    def set_states(
        self, states: States, rows: Rows | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Go on from copies of these states, in all environments or in `rows`.

        Returns every game's observation and info, as a partial reset does.
        """
        step, slots = self.batch.set_states(states, rows)
        return step[0], self._info(step, np.bincount(slots, minlength=self.num_envs) > 0)

    def _starts(self, options: dict[str, Any], rows: Array) -> Starts:
        deal = plain(options.get("deal"))
        if isinstance(deal, list | tuple | range) or np.ndim(deal):
            self._require_one_each("deal", deal)
            read_start(self.roster.tables[0], {**options, "deal": 0})
            return deal_set(deal if isinstance(deal, Sequence) else np.asarray(deal), "deal")
        if not options:
            return None
        games = self.batch.games[rows].tolist()
        starts = {game: read_start(self.roster.tables[game], options) for game in set(games)}
        if "deal" in options:
            return np.full(self.num_envs, starts[games[0]])
        return {row: starts[game] for row, game in zip(rows.tolist(), games, strict=True)}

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
        """Play an action in each game, from whole numbers of shape (num_envs,).

        Returns:
            The observations, rewards, `terminated`, `truncated` and the info, as for
            `SolitaireEnv`, in fresh arrays whose first axis is the games.
        """
        batch, mode = self.batch, self.autoreset_mode
        with batch.states.lock:
            step = batch.step(actions, mode is _NEXT_STEP)
            observations, _, rewards, numbers, flags = step
            final = self._restart(step) if mode is _SAME_STEP and numbers[END].any() else None
        info = info_of(step)
        # The kernel has filled the later rows of `flags`, which spares a tenth of a small call.
        info["_action_mask"], info["_deal"], info["_score"] = flags[4], flags[5], flags[6]
        info["_is_success"], info["_illegal_action"], info["_end"] = flags[7], flags[8], flags[9]
        if final:
            info.update(final)
        if self.render_mode == "human":
            self._members.render(0)
        return observations, rewards, flags[TERMINATED], flags[TRUNCATED], info

    def _info(self, step: Step, rows: Array) -> dict[str, Any]:
        if self.render_mode == "human":
            self._members.render(0)
        return _with_presence(info_of(step), rows)

    def _restart(self, step: Step) -> dict[str, Any]:
        """Put the finished games' next deals into `step`, and return the info on how they ended."""
        current = info_of(step)
        finished = current["end"] != 0
        rows = np.flatnonzero(finished)
        observations = np.full(self.num_envs, None, object)
        for row in rows.tolist():
            observations[row] = select(step[0], row, copy=True)
        fresh, info = self.batch.redeal(rows), {}
        assign(step[0], rows, fresh[0])
        for (key, values), new in zip(current.items(), info_of(fresh).values(), strict=True):
            info[key] = np.zeros_like(values)
            info[key][rows], values[rows] = values[rows], new
        final: dict[str, Any] = {
            "final_obs": observations,
            "final_info": _with_presence(info, finished),
        }
        return _with_presence(final, finished)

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


def make_multi(games: Games, num_envs: int, **keywords: Any) -> SolitaireVectorEnv:
    """A vector environment over several games, which share the environments in equal blocks.

    `games` lists names, declarations, or pairs such as `("Spider", {"suits": 1})`; "all" is every
    game. The keywords are those of `SolitaireVectorEnv`, for all the games. An observation is a
    dict of `game`, an index into the list, and `observation`, padded so that each zone starts at
    the same row in every game. Actions and masks are padded to the widest game.
    """
    if isinstance(games, str) and games.lower() == "all":
        games = all_games()
    return SolitaireVectorEnv(
        [games] if isinstance(games, OneGame) else games, num_envs, **keywords
    )
