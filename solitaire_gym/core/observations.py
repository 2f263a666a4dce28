"""The spaces of the observations, and their assembly, for one game or a batch."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space

from solitaire_gym.engine.batch_entries import observe_many
from solitaire_gym.features.observing import moves_space, observe_moves
from solitaire_gym.model.records import Array
from solitaire_gym.support.threads import run_in_shares
from solitaire_gym.tables.making import Tables
from solitaire_gym.tables.roster import Roster, roster_of

Observation = Any  # An array, or a dict of them.


def observation_space(games: Tables | Roster) -> spaces.Space[Any]:
    """The space of one environment's observations."""
    roster = games if isinstance(games, Roster) else roster_of(games)
    settings = roster.settings
    space: spaces.Space[Any]
    if settings.observation == "moves":
        space = moves_space(roster.actions, roster.max_moves)
    else:
        space = spaces.Box(0, 255, roster.shapes[settings.observation], np.uint8)
    parts: dict[str, spaces.Space[Any]] = {}
    if roster.several:
        parts["game"] = spaces.Discrete(len(roster.tables))
    if settings.mask_in_observation:
        kind = np.dtype(settings.mask_dtype).type
        parts[settings.mask_key] = spaces.Box(0, 1, (roster.actions,), kind)
    return spaces.Dict({settings.observation_key: space, **parts}) if parts else space


def batched(space: spaces.Space[Any], size: int) -> spaces.Space[Any]:
    """Gymnasium's `batch_space`, but with bounds that are views: stored, those of a large batch
    would take four times the memory of its observations."""
    if isinstance(space, spaces.Dict):
        return spaces.Dict([(key, batched(part, size)) for key, part in space.items()])
    if not isinstance(space, spaces.Box):
        return batch_space(space, size)
    batch: Any = batch_space(space, 1)
    batch._shape = (size, *batch.shape[1:])
    for bound in ("low", "high", "bounded_below", "bounded_above"):
        setattr(batch, bound, np.broadcast_to(getattr(batch, bound), batch.shape))
    return batch


def action_masks(actions: int, records: Array, rows: Array | slice = slice(None)) -> Array:
    bits = records["legal"][rows].view(np.uint8)
    return np.unpackbits(bits, axis=1, count=actions, bitorder="little").view(np.int8)


def bare_observations(roster: Roster, records: Array, kind: str, threads: int = 1) -> Observation:
    """The "piles", "cards" or "moves" of a batch."""
    if kind == "moves":
        return observe_moves(roster, records, threads)
    out = np.empty((len(records), *roster.shapes[kind]), np.uint8)
    arguments = (records, roster.rules, roster.placings, kind == "cards", out)
    run_in_shares(observe_many, arguments, len(records), threads)
    return out


def observe(
    roster: Roster, records: Array, bare: Observation = None, threads: int = 1
) -> Observation:
    """The observations of a batch as its keywords shape them. Pass `bare` if it is at hand."""
    settings = roster.settings
    if bare is None:
        bare = bare_observations(roster, records, settings.observation, threads)
    if not (roster.several or settings.mask_in_observation):
        return bare
    parts = {settings.observation_key: bare}
    if roster.several:
        parts["game"] = records["game"].astype(np.int64)
    if settings.mask_in_observation:
        masks = action_masks(roster.actions, records)
        parts[settings.mask_key] = masks.astype(settings.mask_dtype, copy=False)
    return parts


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
