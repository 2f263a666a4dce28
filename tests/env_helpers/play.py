"""Making environments, and playing them at random."""

import zlib
from typing import get_args, get_type_hints

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from soak import random_keywords

import solitaire_gym
from solitaire_gym.games import BUILT_IN
from solitaire_gym.tables.settings import Settings

GAMES = [game.name for game in BUILT_IN]
OBSERVATIONS = get_args(get_type_hints(Settings)["observation"])
PLAIN_RULES = {"prune": False, "stock_moves": "click"}

every_game = pytest.mark.parametrize("game", GAMES)


def rng_for(game):
    return np.random.default_rng(zlib.crc32(game.encode()))


def keyword_sets(game, count=2, **fixed):
    """The defaults, then `count` random sets of rule options and keywords; all with `fixed`."""
    rng, declaration = rng_for(game), solitaire_gym.find_game(game)
    return [fixed] + [random_keywords(declaration, rng) | fixed for _ in range(count)]


def random_action(mask, rng):
    return int(solitaire_gym.sample_actions(mask, rng))


def random_states(env, rng, steps):
    """The state before each of so many random steps. The next deal follows an ending."""
    _, info = env.reset(seed=int(rng.integers(2**32)))
    for _ in range(steps):
        yield env.state
        info = env.step(random_action(info["action_mask"], rng))[-1]
        if info["end"]:
            _, info = env.reset()


def after(state, action):
    successor = state.copy()
    successor.step(action)
    return successor


def mixed_actions(masks, rng):
    """An action for each row: mostly allowed ones, and some drawn from the whole space."""
    wild = rng.integers(masks.shape[1], size=len(masks))
    return np.where(rng.random(len(masks)) < 0.2, wild, solitaire_gym.sample_actions(masks, rng))


def assert_same(first, second):
    """Equal in value and in type, at every depth."""
    assert data_equivalence(first, second, exact=True), f"{first}\n!=\n{second}"
