"""Bad input raises an error that names the cause, and leaves the environment as it was."""

import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode

from env_helpers.play import every_game
from solitaire_gym import SolitaireEnv, SolitaireVectorEnv, find_game, sample_actions
from solitaire_gym.sb3 import make_vec_env

_BAD_RESETS = [
    ({"options": {"deal": -1}}, "deal must be"),
    ({"options": {"deal": 2**63}}, "deal must be"),
    ({"options": {"deal": 1.0}}, "deal must be"),
    ({"options": {"deel": 1}}, "Did you mean 'deal'"),
    ({"options": {"deal": 1, "microsoft_deal": 1}}, "one option"),
    ({"options": {"microsoft_deal": 0}}, "microsoft_deal must be"),
    ({"options": {"microsoft_deal": 2**33}}, "microsoft_deal must be"),
    ({"options": {"position": {"tableau": ["AS"]}}, "seed": 3}, "tableau has 1 piles"),
    ({"options": "deal"}, "must be a dict"),
    ({"options": 7}, "must be a dict"),
    ({"seed": -1}, "seed"),
    ({"seed": "x", "options": {"deal": 1}}, "seed"),
]


def assert_refused(env, call, message, error=ValueError):
    before = pickle.dumps(env)
    with pytest.raises(error, match=message):
        call()
    assert pickle.dumps(env) == before


@pytest.mark.parametrize("make", [SolitaireEnv, SolitaireVectorEnv, make_vec_env])
@pytest.mark.parametrize(
    ("game", "keywords", "message"),
    [
        ("Klondyke", {}, "Did you mean 'Klondike'"),
        ("Klondike", {"drow": 1}, "no option 'drow'. Did you mean 'draw'"),
        ("FreeCell", {"draw": 1}, "FreeCell has no option 'draw'"),
        ("Golf", {"worry_back": True}, "no option 'worry_back'"),
        ("Klondike", {"draw": 0}, "draw must be"),
        ("Klondike", {"draw": True}, "draw must be"),
        ("Klondike", {"redeals": -1}, "redeals must be"),
        ("Klondike", {"spaces": "queens"}, "spaces must be one of"),
        ("Klondike", {"open_stock": True}, "open_stock needs draw=1"),
        ("Klondike", {"auto_fill": "reserve"}, "needs a reserve"),
        ("Chessboard", {"wrap": False}, "wrap is always on"),
        ("EightOff", {"cells": 3}, "cells must be a whole number from 4"),
        ("Alternation", {"piles": 15}, "needs 105 cards"),
        ("Spider", {"suits": 3}, "suits must be one of 1, 2, 4"),
        ("Klondike", {"prune": "no"}, "prune must be True or False"),
        ("Klondike", {"observation": "pixels"}, "observation must be one of"),
        ("Klondike", {"step_limit": 0}, "step_limit"),
        ("Klondike", {"render_mode": "text"}, "render_mode must be one of"),
        ("Klondike", {"deals": []}, "deals must"),
        ("Klondike", {"deals": [-1]}, "deals must"),
        ("Klondike", {"deals": [0.5]}, "deals must"),
        ("Klondike", {"deals": np.array(5)}, "deals must"),
    ],
)
def test_a_bad_game_or_keyword_is_named(make, game, keywords, message):
    with pytest.raises(ValueError, match=message):
        make(game, **keywords)


@pytest.mark.parametrize("name", ["free cell", "FREECELL", "solitaire_gym/FreeCell-v0"])
def test_a_game_is_found_in_any_spelling(name):
    assert find_game(name).name == "FreeCell"


@every_game
def test_an_action_outside_the_space_always_raises(game):
    env = SolitaireEnv(game)
    env.reset(seed=0)
    for action in (-1, env.action_space.n, 2**64):
        assert_refused(env, lambda: env.step(action), f"Action {action} is out of range")  # noqa: B023


@pytest.mark.parametrize("action", [1.0, "1", None, [1], np.array([1, 2])])
def test_an_action_is_a_whole_number(action):
    env = SolitaireEnv("Golf")
    env.reset(seed=0)
    assert_refused(env, lambda: env.step(action), "whole number")


@pytest.mark.parametrize("action", [7, np.uint8(7), np.int32(7), np.array(7)])
def test_any_type_of_whole_number_will_do(action):
    env = SolitaireEnv("Golf")
    env.reset(seed=0)
    assert not env.step(action)[-1]["illegal_action"]


def test_strict_mode_names_the_masked_move():
    env = SolitaireEnv("Klondike", illegal_action="raise")
    action = int(env.reset(seed=0)[1]["action_mask"].argmin())
    assert_refused(env, lambda: env.step(action), f"{env.describe(action)}.* is masked")


@pytest.mark.parametrize("make", [SolitaireEnv, SolitaireVectorEnv])
@pytest.mark.parametrize(("arguments", "message"), _BAD_RESETS)
def test_a_bad_reset_changes_nothing(make, arguments, message):
    env = make("FreeCell")
    env.reset(seed=0)
    assert_refused(env, lambda: env.reset(**arguments), message)


def test_only_some_games_have_microsoft_deals():
    with pytest.raises(ValueError, match="Klondike has no microsoft_deal"):
        SolitaireEnv("Klondike").reset(options={"microsoft_deal": 1})


def test_a_game_must_be_running():
    env = SolitaireEnv("Clock", step_limit=1)
    for call in (lambda: env.step(0), env.action_masks, env.position, env.view):
        assert_refused(env, call, "reset", ResetNeeded)
    env.reset(seed=0)
    env.step(0)
    assert_refused(env, lambda: env.step(0), "reset", ResetNeeded)


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([0, 0], "3 whole numbers"),
        ([0.0, 0.0, 0.0], "3 whole numbers"),
        ([0, 0, 2], "environment 2: Action 2 is out of range"),
        ([0, -1, 0], "environment 1: Action -1 is out of range"),
        (np.array([0, 2**64 - 1, 0], np.uint64), "environment 1: .* out of range"),
        ([0, 0, 1], r"environment 2: Action 1 \(pass\) is masked"),
    ],
)
def test_one_bad_action_moves_no_game_of_a_batch(actions, message):
    env = SolitaireVectorEnv("Clock", 3, illegal_action="raise")
    env.reset(seed=0)
    assert_refused(env, lambda: env.step(actions), message)


def test_a_batch_must_be_reset():
    env = gym.make_vec(
        "solitaire_gym/Clock-v0", 2, autoreset_mode=AutoresetMode.DISABLED, step_limit=1
    )
    partly = {"reset_mask": np.array([True, False])}
    assert_refused(env, lambda: env.step([0, 0]), "reset", ResetNeeded)
    assert_refused(env, lambda: env.reset(options=partly), "reset", ResetNeeded)
    env.reset(seed=0)
    env.step([0, 0])
    env.reset(options=partly)
    assert_refused(env, lambda: env.step([0, 0]), "environment 1 is over", ResetNeeded)
    assert_refused(env, lambda: env.reset(options={"reset_mask": [1, 0]}), "reset_mask")
    assert_refused(env, lambda: env.reset(seed=[1, -1]), "seed")
    assert_refused(env, lambda: env.reset(options={"deal": [1, 2, 3]}), "list of 2")


def test_sampling_names_a_bad_argument():
    with pytest.raises(ValueError, match="Generator"):
        sample_actions(np.ones((2, 2)), 0)
    with pytest.raises(ValueError, match="shape"):
        sample_actions(np.ones((2, 2, 2)), np.random.default_rng(0))
