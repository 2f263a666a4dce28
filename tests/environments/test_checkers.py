"""Gymnasium's and SB3's own checkers, on every id."""

import warnings

import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env
from stable_baselines3.common.env_checker import check_env as check_sb3_env

import solitaire_gym
from env_helpers.play import GAMES, OBSERVATIONS, every_game
from solitaire_gym import find_game


@pytest.fixture(autouse=True)
def _quiet_and_quick(monkeypatch):
    monkeypatch.setattr("solitaire_gym.core.display.RENDER_FPS", 10_000)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        yield


def check_with_sb3(env):
    # SB3 takes any box of two or more axes for a picture, and says so.
    warnings.filterwarnings("ignore", ".*unconventional shape")
    check_sb3_env(env)


def test_the_90_ids_are_registered():
    assert len({game for game in GAMES if not find_game(game).extra}) == 90
    for game in GAMES:
        spec = gym.spec(f"solitaire_gym/{game}-v0")
        assert spec.max_episode_steps is None
        assert gym.envs.registration.EnvSpec.from_json(spec.to_json()) == spec


@every_game
def test_gymnasium_accepts_the_game(game):
    check_env(gym.make(solitaire_gym.env_id(game)).unwrapped)


@every_game
def test_sb3_accepts_the_game(game):
    check_with_sb3(gym.make(solitaire_gym.env_id(game)))


@pytest.mark.parametrize("observation", OBSERVATIONS)
@pytest.mark.parametrize("in_observation", [False, True])
def test_both_accept_every_observation(observation, in_observation):
    keywords = {"observation": observation, "mask_in_observation": in_observation}
    env = gym.make("solitaire_gym/Klondike-v0", **keywords).unwrapped
    check_env(env, skip_render_check=True)
    if not (observation == "moves" and in_observation):  # SB3 takes no dict inside a dict.
        check_with_sb3(env)
