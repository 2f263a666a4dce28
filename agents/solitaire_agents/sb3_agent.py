"""A Stable-Baselines3 model as an agent."""

import inspect
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, get_args, get_type_hints

from solitaire_gym import GameState, View
from solitaire_gym.observations import observation_space
from solitaire_gym.settings import Settings
from solitaire_gym.tables.build import Tables, build_tables


def is_model(agent: object) -> bool:
    """Whether it is an SB3 model or policy, judged without importing torch."""
    predicts = hasattr(agent, "predict") and hasattr(agent, "observation_space")
    return predicts and not hasattr(agent, "act")


def policy_of(model: Any) -> Any:
    return getattr(model, "policy", model)


def _ways_to_observe(tables: Tables) -> Iterator[Tables]:
    yield tables
    for observation in get_args(get_type_hints(Settings)["observation"]):
        for masked in (False, True):
            settings = replace(tables.settings, observation=observation, mask_in_observation=masked)
            yield build_tables(tables.game, settings)


class ModelAgent:
    """Plays a model's most likely allowed action, showing it the observation it was trained on."""

    def __init__(self, tables: Tables, model: Any) -> None:
        self.model = model = policy_of(model)
        self._masked = "action_masks" in inspect.signature(model.predict).parameters
        actions = getattr(model.action_space, "n", None)
        for candidate in _ways_to_observe(tables):
            if (observation_space(candidate), tables.actions) == (model.observation_space, actions):
                self._tables = candidate
                return
        raise ValueError(
            f"The model takes {model.observation_space} and has {actions} actions, which does not "
            f"fit {tables.game.name} with these keywords. Pass those that it was trained with."
        )

    def act(self, view: View) -> int:
        observation = GameState(self._tables, view.records).observation()
        masks = {"action_masks": view.action_mask().astype(bool)} if self._masked else {}
        return int(self.model.predict(observation, deterministic=True, **masks)[0])
