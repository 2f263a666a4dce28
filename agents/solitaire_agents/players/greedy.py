"""The "greedy" agent: one rule of thumb for every game, which looks one move ahead."""

import numpy as np

from solitaire_agents.policy.scoring import ScoringAgent
from solitaire_gym import Array
from solitaire_gym.features.layout import MOVE_FEATURES, NO_CHANGE, SUMMARY_FEATURES

POINTS = {
    "change.score": 8,
    "turns_up": 6,
    "source_down": 0.25,
    "change.spaces": 3,
    "change.free_cells": 3,
    "change.breaks": -2,
    "change.suit_links": 1,
    "change.line_pairs": 1,
    "change.over_wanted": -0.5,
    "from_talon": 1,
    "from_reserve": 2,
    # A shuffle between hosts gains nothing, so it ranks below a deal, and that below any gain.
    "leaves_host": -1,
    "deals": -0.5,
    "redeals": -4,
    "dead_end": -20,
}
"""What a unit of each feature is worth. They are a player's usual advice, and were not fitted."""

PATIENCE = 3
"""After so many moves without progress, it no longer saves its spaces and cells."""
MOST_BURIED = 8
"""A move that scores is charged for no more of `change.over_wanted`. It changes which cards are
wanted, and the full charge could outweigh the point itself."""

_WEIGHTS = np.array([POINTS.get(name, 0) for name in MOVE_FEATURES], np.float32)
_STALL = list(SUMMARY_FEATURES).index("stall")
_CHANGES = [
    list(MOVE_FEATURES).index(f"change.{name}")
    for name in ("score", "over_wanted", "spaces", "free_cells")
]


class GreedyAgent(ScoringAgent):
    """Plays the move with the most `POINTS`, and one of them at random if several tie."""

    def scores(self, packed: dict[str, Array]) -> Array:
        moves = packed["moves"]
        score, buried, spaces, cells = moves[:, _CHANGES].T - np.float32(NO_CHANGE)
        stuck = (packed["summary"][:, _STALL] >= PATIENCE).repeat(packed["counts"])
        room = spaces * POINTS["change.spaces"] + cells * POINTS["change.free_cells"]
        excess = np.maximum(buried - MOST_BURIED, 0) * POINTS["change.over_wanted"]
        return moves @ _WEIGHTS - excess * (score > 0) - np.minimum(room, 0) * stuck
