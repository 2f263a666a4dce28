"""A game's actions and rules as arrays, for networks to read."""

import numpy as np

from solitaire_gym import constants as c
from solitaire_gym.model.card_sets import as_cards
from solitaire_gym.model.records import Array, Rules

ACTION = np.dtype(
    [
        (name, np.int64)
        for name in ("kind", "source_card", "source_pile", "target_card", "target_pile")
    ]
)


def frozen(array: Array) -> Array:
    """A copy that nothing can make writable."""
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)


def action_table(r: Rules) -> Array:
    card_row = np.full(c.PLACE + 64, -1)
    card_row[r.names[: r.pack_size]] = np.arange(r.pack_size)
    kinds, sources, targets = r.action_parts[: r.actions].astype(np.int64).T
    table = np.empty(r.actions, ACTION)
    table["kind"] = kinds
    for end, keys in (("source", sources), ("target", targets)):
        table[f"{end}_card"] = card_row[keys]
        table[f"{end}_pile"] = np.maximum(keys - c.PLACE, -1)
    return frozen(table)


def relations(r: Rules) -> Array:
    names = r.names[: r.pack_size].astype(np.int64)
    faces = r.face[names].astype(np.int64)
    bases = 1 if r.base_from == c.FIXED_BASE else r.ranks
    builds = as_cards(np.bitwise_or.reduce(r.takes[:bases])).T & bool(r.builds_from)
    partners = as_cards(r.partners)
    if r.mechanic == c.SLIDING:  # A card's partner is the one that may slide in after it.
        builds, partners = partners.T, np.zeros_like(partners)
    followers = np.bitwise_or.reduce(r.follows[: r.foundations])[faces]
    follows = followers >> faces[:, None] & 1 != 0
    found = np.stack([builds[names][:, names], follows, partners[names][:, names]])
    return frozen(found & ~np.eye(r.pack_size, dtype=bool))
