"""A Stable-Baselines3 model as an agent."""

import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args, get_type_hints

from solitaire_gym import Array, Settings, Tables, observation_space

_OPTIONAL = {"action_masks", "state", "episode_start"}


@dataclass(frozen=True)
class Model:
    """What playing needs of an SB3 model: its policy, and its `VecNormalize` if it has one."""

    policy: Any
    normalizer: Any

    @classmethod
    def of(cls, model: Any) -> "Model":
        if isinstance(model, Model):
            return model
        normalizer = getattr(model, "get_vec_normalize_env", lambda: None)()
        return cls(getattr(model, "policy", model), normalizer)


def is_model(agent: object) -> bool:
    """Whether it is an SB3 model or policy, judged without importing torch."""
    predicts = hasattr(agent, "predict") and hasattr(agent, "observation_space")
    acts = hasattr(agent, "act") or hasattr(agent, "act_batch")
    return isinstance(agent, Model) or (predicts and not acts)


def _shapes(space: Any) -> Any:
    """The adapter's spaces differ from a single environment's only in their type."""
    parts = getattr(space, "spaces", None)
    return {key: _shapes(parts[key]) for key in parts} if isinstance(parts, dict) else space.shape


def _ways_to_observe(tables: Tables) -> Iterator[Tables]:
    yield tables
    for observation in get_args(get_type_hints(Settings)["observation"]):
        for masked in (False, True):
            yield tables.but(observation=observation, mask_in_observation=masked)


class ModelAgent:
    """Plays a model's most likely allowed action, showing it the observation it was trained on."""

    def __init__(self, tables: Tables, model: Any) -> None:
        self._model = Model.of(model)
        model = self._model.policy
        self._takes = inspect.signature(model.predict).parameters.keys() & _OPTIONAL
        self._memory: Any = None
        actions = getattr(model.action_space, "n", None)
        for candidate in _ways_to_observe(tables):
            fits = _shapes(observation_space(candidate)) == _shapes(model.observation_space)
            if fits and actions == tables.actions:
                self.observation = candidate.settings.observation
                self.mask_in_observation = candidate.settings.mask_in_observation
                return
        raise ValueError(
            f"The model takes {model.observation_space} and has {actions} actions, which does not "
            f"fit {tables.game.name} with these keywords. Pass those that it was trained with."
        )

    def act_batch(self, observations: Any, masks: Array, starts: Array) -> Array:
        if self._model.normalizer:
            observations = self._model.normalizer.normalize_obs(observations)
        given = {"action_masks": masks, "state": self._memory, "episode_start": starts}
        actions, self._memory = self._model.policy.predict(
            observations, deterministic=True, **{name: given[name] for name in self._takes}
        )
        return actions
