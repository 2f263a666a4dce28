"""The chance of winning after a move, from playing the game out with the unseen cards redealt."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from solitaire_agents.policy.agent import PolicyAgent
from solitaire_agents.policy.shipped import shipped_name
from solitaire_agents.search.recall import recall_action
from solitaire_gym import Array, States, Tables, View
from solitaire_gym.constants import WON
from solitaire_gym.rules import Memory

CALIBRATION = Path(__file__).with_name("calibration.json")
"""By shipped policy: the slope and the shift from the log odds that it wins to the search's."""

_BATCH, _BATCHES = 48, 4
_MOVES_TO_WEIGH = 150_000  # for each move's playouts, after which no further batch begins


def _wins_by_policy(agent: PolicyAgent, states: States) -> tuple[Array, int]:
    """Which games the policy wins, and how many moves it weighed."""
    won, rows, weighed = np.zeros(len(states), bool), np.arange(len(states)), 0
    while True:
        if (ends := states.ends).any():
            won[rows] = ends == WON
            states, rows = states[ends == 0], rows[ends == 0]
        if not len(rows):
            return won, weighed
        packed = agent.observe(states)
        counts = packed["counts"]
        best_first = np.lexsort((-agent.scores(packed), np.repeat(rows, counts)))
        states.step(packed["actions"][best_first[np.cumsum(counts) - counts]])
        weighed += int(counts.sum())


def _wins_by_recall(mechanic: Memory, states: States) -> tuple[Array, int]:
    """A policy has no memory. This is slow, so it counts as all the work that is allowed."""
    games = [states.state(row) for row in range(len(states))]
    for game in games:
        while not game.end:
            game.step(recall_action(View(game), mechanic))
    return np.array([game.end == WON for game in games]), 2**40


def playout_odds(worlds: Sequence[View], moves: Sequence[Sequence[int]], seed: int) -> Array:
    """The log odds that a quick player wins after each move, which is an action for each world.

    Every move meets the same cards, so that luck does not tell them apart.
    """
    tables, rng = worlds[0].tables, np.random.default_rng(seed)
    agent, mechanic = PolicyAgent(tables), tables.game.mechanic
    which = np.arange(_BATCH) % len(worlds)
    wins, games, weighed = np.zeros(len(moves)), 0, 0
    while games < _BATCH * _BATCHES and weighed < _MOVES_TO_WEIGH * len(moves):
        deals = States.of(worlds)[which]
        deals.resample(rng)
        states = deals[np.tile(np.arange(_BATCH), len(moves))]
        states.step(np.array(moves)[:, which].ravel())
        if isinstance(mechanic, Memory):
            won, work = _wins_by_recall(mechanic, states)
        else:
            won, work = _wins_by_policy(agent, states)
        wins += won.reshape(len(moves), _BATCH).sum(1)
        games, weighed = games + _BATCH, weighed + work
    return np.log((wins + 0.5) / (games - wins + 0.5))


@cache
def _calibrations() -> dict[str, list[float]]:
    return dict(json.loads(CALIBRATION.read_text(encoding="utf-8")))


def chances_from(odds: Array, tables: Tables) -> Array:
    """The search wins more often than its policy, by as much as has been measured."""
    slope, shift = _calibrations().get(shipped_name(tables), (1, 0))
    return 1 / (1 + np.exp(-slope * odds - shift))
