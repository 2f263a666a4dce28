"""One game as a Gymnasium environment."""

import copy
import io
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Self

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike

from solitaire_gym.constants import NEXT_DEAL, RUNNING, STEP_LIMIT, THIS_DEAL, WON
from solitaire_gym.core.display import METADATA, Display, checked_mode
from solitaire_gym.core.mask_watch import MaskWatch
from solitaire_gym.core.observations import (
    Observation,
    observation_space,
    observe,
    select,
)
from solitaire_gym.core.starts import checked_seed, read_start, seed_streams, set_up
from solitaire_gym.core.state import GameState, checked_action
from solitaire_gym.core.view import View
from solitaire_gym.engine import entries
from solitaire_gym.engine.direct import without_dispatch
from solitaire_gym.model.deal_sets import deal_pool
from solitaire_gym.model.records import RULES, STATE, Array
from solitaire_gym.positions.reading import Position
from solitaire_gym.registry import make_tables
from solitaire_gym.rules import Game
from solitaire_gym.support.threads import Lock
from solitaire_gym.tables.roster import roster_of

_NOT_STARTED = -1
_ASSIGNED = -1  # Gymnasium's `np_random_seed`, once `np_random` has been given a generator


@cache
def _step_kernel() -> Callable[..., tuple[float, int, int, bool]]:
    states, rules = np.empty(0, STATE), np.frombuffer(b"", RULES)
    piles, mask = np.empty((0, 0), np.uint8), np.empty(0, np.int8)
    return without_dispatch(entries.step_one, states, rules, 0, piles, mask)


class SolitaireEnv(gym.Env[Observation, Any]):
    """A solitaire game with masked discrete actions.

    Args:
        game: A name or a declaration.
        render_mode: "ansi", "rgb_array" or "human".
        deals: The deal numbers that resets draw from. By default, all the training deals.
        keywords: The game's rule options, and the fields of `Settings`.
    """

    metadata = METADATA

    def __init__(
        self,
        game: Game | str,
        render_mode: str | None = None,
        deals: Sequence[int] | Array | None = None,
        **keywords: Any,
    ) -> None:
        self.tables = make_tables(game, **keywords)
        self.game, self.settings = self.tables.game, self.tables.settings
        self.keywords = keywords
        self.render_mode = checked_mode(render_mode)
        self.observation_space = observation_space(self.tables)
        self.action_space = gym.spaces.Discrete(self.tables.actions)
        self._pool, self._roster = deal_pool(deals), roster_of(self.tables)
        self._display, self._lock, self._watch = Display(), Lock(), MaskWatch()
        self._state = GameState(self.tables)
        self._end = self._deal = _NOT_STARTED
        # Worked out once: `step` takes about a microsecond in all.
        self._actions, self._shape = self.tables.actions, self._roster.shapes["piles"]
        self._strict = self.settings.illegal_action == "raise"
        self._plain = self.settings.observation == "piles" and not self.settings.mask_in_observation

    @property
    def state(self) -> GameState:
        """The true state, hidden cards and all. Step the environment, or a copy of this."""
        if self._end == _NOT_STARTED:
            raise gym.error.ResetNeeded("Call reset() first.")
        return self._state

    @property
    def action_table(self) -> Array:
        """What each action moves, and where: see `Tables.action_table`."""
        return self.tables.action_table

    @property
    def relations(self) -> Array:
        """What each card may do with each other card: see `Tables.relations`."""
        return self.tables.relations

    def set_deals(
        self, deals: Sequence[int] | Array | None, weights: ArrayLike | None = None
    ) -> None:
        """Later resets draw from these deals, evenly or by `weights`. `None` lifts the pool."""
        self._pool = deal_pool(deals, weights)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start a deal, and return its observation and info.

        Args:
            seed: Fixes this deal and those that follow.
            options: One of `deal`, `microsoft_deal` or `position`, to start from that.
        """
        start, records = read_start(self.tables, options), self._state.records
        with self._lock:
            if seed is not None:
                super().reset(seed=checked_seed(seed))
            if self.np_random_seed == _ASSIGNED:
                seed_streams(records, [0], [int(self.np_random.integers(2**63))])
            elif seed is not None or self._end == _NOT_STARTED:
                seed_streams(records, [0], [self.np_random_seed])
            command = set_up(self.tables, records, start)
            if command == NEXT_DEAL:
                self._deal, command = entries.draw_deal(records, self._pool), THIS_DEAL
            else:
                self._deal = start if isinstance(start, int) else -1
            observation, _, _, _, info = self._run(command)
        return observation, info

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Play an action.

        Returns:
            The observation, the reward, `terminated`, `truncated` and the info, which has `deal`,
            `score`, `end`, `is_success`, `illegal_action`, and `action_mask` of shape (actions,).
            "piles" is uint8 of shape (piles + 1, width), and "cards" of shape
            (cards + ceil(piles / 16) + 1, 16).
        """
        with self._lock:
            if self._end != RUNNING:
                raise gym.error.ResetNeeded("No game is running: call reset() before step().")
            if type(action) is not int or not 0 <= action < self._actions:
                action = checked_action(self.tables, action)
            if self._strict:
                self._state.require_allowed(action)
            result = self._run(action)
            if self._watch.active:
                self._watch.note(result[4]["illegal_action"], 1)
            return result

    def _run(self, command: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        records = self._state.records
        observation, mask = np.empty(self._shape, np.uint8), np.empty(self._actions, np.int8)
        reward, end, score, illegal = _step_kernel()(
            records, self.tables.rules, command, observation, mask
        )
        self._end = end
        if not self._plain:
            observation = select(observe(self._roster, records), 0)
        if self.render_mode == "human":
            self.render()
        info = {
            "action_mask": mask,
            "deal": self._deal,
            "score": score,
            "is_success": end == WON,
            "illegal_action": illegal,
            "end": end,
        }
        truncated = end == STEP_LIMIT
        return observation, reward, end != RUNNING and not truncated, truncated, info

    def action_masks(self) -> Array:
        """The allowed actions, as sb3-contrib asks for them."""
        return self.state.action_mask()

    def position(self) -> Position:
        """The whole position, hidden cards included, as plain JSON data."""
        return self.state.position()

    def describe(self, action: int) -> str:
        """The move in a player's words."""
        return self._state.describe(action)

    def view(self) -> View:
        """All that the player has seen so far, and nothing else."""
        return View(self.state)

    def clone(self) -> Self:
        """An independent copy, which will also draw the same later deals."""
        twin = copy.copy(self)
        with self._lock:
            twin._state, twin._end, twin._deal = self._state.copy(), self._end, self._deal
        twin._display, twin._lock, twin._watch = Display(), Lock(), copy.copy(self._watch)
        twin.action_space = copy.copy(self.action_space)
        twin.observation_space = copy.copy(self.observation_space)
        for part in (twin, twin.action_space, twin.observation_space):
            part._np_random = copy.deepcopy(part._np_random)
        return twin

    def render(self) -> Any:
        """Text, or RGB bytes of shape (height, width, 3), as `render_mode` says."""
        return self._display.render(self.state.copy(), self.render_mode)

    def close(self) -> None:
        self._display.close()

    def _repr_png_(self) -> bytes | None:
        """The table, for notebooks."""
        from PIL import Image

        if self._end == _NOT_STARTED:
            return None
        png = io.BytesIO()
        Image.fromarray(self._state.picture()).save(png, "PNG")
        return png.getvalue()
