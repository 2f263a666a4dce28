"""The spaces of the observations, and their assembly, for one game or a batch."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space

from solitaire_gym.constants import CARD_FEATURES
from solitaire_gym.engine import entries
from solitaire_gym.features.observing import moves_space, observe_moves
from solitaire_gym.model.records import Array
from solitaire_gym.tables.making import Tables

Observation = Any  # An array, or a dict of them.


def _bytes(*shape: int) -> spaces.Box:
    return spaces.Box(0, 255, shape, np.uint8)


def piles_shape(tables: Tables) -> tuple[int, int]:
    return tables.layout.piles + 1, tables.layout.width


def _cards_shape(tables: Tables) -> tuple[int, int]:
    columns = len(CARD_FEATURES)
    return tables.game.pack.size + -(-tables.layout.piles // columns) + 1, columns


def observation_space(tables: Tables) -> spaces.Space[Any]:
    settings = tables.settings
    space: spaces.Space[Any]
    if settings.observation == "moves":
        space = moves_space(tables.actions, tables.max_moves)
    else:
        space = _bytes(*(piles_shape if settings.observation == "piles" else _cards_shape)(tables))
    if not settings.mask_in_observation:
        return space
    mask = spaces.Box(0, 1, (tables.actions,), np.dtype(settings.mask_dtype).type)
    return spaces.Dict({settings.observation_key: space, settings.mask_key: mask})


def batched(space: spaces.Space[Any], size: int) -> spaces.Space[Any]:
    """Gymnasium's `batch_space`, but with bounds that are views: stored, those of a large batch
    would take four times the memory of its observations."""
    if isinstance(space, spaces.Dict):
        return spaces.Dict([(key, batched(part, size)) for key, part in space.items()])
    batch: Any = batch_space(space, 1)
    batch._shape = (size, *batch.shape[1:])
    for bound in ("low", "high", "bounded_below", "bounded_above"):
        setattr(batch, bound, np.broadcast_to(getattr(batch, bound), batch.shape))
    return batch


def observe_cards(tables: Tables, records: Array) -> Array:
    cards = np.empty((len(records), *_cards_shape(tables)), np.uint8)
    entries.observe_cards(records, tables.rules, cards)
    return cards


def observe(tables: Tables, records: Array, piles: Array, masks: Array) -> Observation:
    """The observations of a batch, given what its step wrote."""
    settings = tables.settings
    observation: Observation = piles
    if settings.observation != "piles":
        write = observe_cards if settings.observation == "cards" else observe_moves
        observation = write(tables, records)
    if not settings.mask_in_observation:
        return observation
    return {
        settings.observation_key: observation,
        settings.mask_key: masks.astype(settings.mask_dtype),
    }


def select(observations: Observation, rows: Any, copy: bool = False) -> Observation:
    """Index a batch of observations."""
    if isinstance(observations, dict):
        return {key: select(value, rows, copy) for key, value in observations.items()}
    return observations[rows].copy() if copy else observations[rows]


def assign(observations: Observation, rows: Array, values: Observation) -> None:
    """Overwrite some rows of a batch of observations."""
    if isinstance(observations, dict):
        for key, value in observations.items():
            assign(value, rows, values[key])
    else:
        observations[rows] = values
