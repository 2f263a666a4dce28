"""Showing an agent the observation that it asks for, one view at a time."""

import reprlib
from typing import Any

import numpy as np

from solitaire_agents.players.agent import Agent, BatchAgent, begin_deal
from solitaire_gym import Array, GameState, Tables, View

_WISHES = {"observation": str, "mask_in_observation": bool}


def shown_to(agent: object, tables: Tables) -> Tables:
    """The game with the observation that an agent, or its class, asks for."""
    wishes = {
        name: wish
        for name, kind in _WISHES.items()
        if isinstance(wish := getattr(agent, name, None), kind)
        and wish != getattr(tables.settings, name)
    }
    return tables.but(**wishes) if wishes else tables


def checked_actions(actions: Any, rows: int) -> Array:
    """What `act_batch` returned, as an array."""
    array = np.asarray(actions)
    if array.shape != (rows,) or array.dtype.kind not in "iu":
        raise ValueError(
            f"act_batch must return whole numbers of shape ({rows},), not {array.dtype} of shape "
            f"{array.shape}: {reprlib.repr(actions)}"
        )
    return array


def one_at_a_time(agent: Agent | BatchAgent, tables: Tables) -> Agent:
    """The agent itself, if it can take the views of `tables` as they are."""
    shown = shown_to(agent, tables)
    if not isinstance(agent, Agent):
        return _OneRow(agent, shown)
    return agent if shown is tables else _Reobserving(agent, shown)


class _Reobserving:
    def __init__(self, agent: Agent, tables: Tables) -> None:
        self.agent, self._tables = agent, tables

    def reset(self) -> None:
        begin_deal(self.agent)

    def act(self, view: View) -> int:
        return self.agent.act(View(GameState(self._tables, view.records)))


class _OneRow:
    def __init__(self, agent: BatchAgent, tables: Tables) -> None:
        self.agent, self._tables = agent, tables
        self.reset()

    def reset(self) -> None:
        self._starts = True

    def act(self, view: View) -> int:
        observations = _as_batch(GameState(self._tables, view.records).observation())
        masks = view.action_mask().astype(bool)[None]
        starts, self._starts = np.array([self._starts]), False
        return int(checked_actions(self.agent.act_batch(observations, masks, starts), 1)[0])


def _as_batch(observation: Any) -> Any:
    if isinstance(observation, dict):
        return {key: _as_batch(part) for key, part in observation.items()}
    return observation[None]
