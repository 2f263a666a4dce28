"""The native vector environment, against Gymnasium's loop over single environments."""

import copy
import multiprocessing
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

import solitaire_gym
from env_helpers.play import OBSERVATIONS, assert_same, every_game, mixed_actions, rng_for
from solitaire_gym import SolitaireEnv, SolitaireVectorEnv, sample_actions

every_mode = pytest.mark.parametrize("mode", AutoresetMode)


def native_and_sync(game, mode, **keywords):
    env_id = solitaire_gym.env_id(game)
    native = gym.make_vec(env_id, 3, autoreset_mode=mode, **keywords)
    assert isinstance(native, SolitaireVectorEnv)
    return native, gym.make_vec(env_id, 3, "sync", {"autoreset_mode": mode}, **keywords)


def assert_in_step(native, sync, rng, steps):
    assert (native.observation_space, native.action_space) == (
        sync.observation_space,
        sync.action_space,
    )
    result = native.reset(seed=5)
    assert_same(result, sync.reset(seed=5))
    kept, endings = [], 0
    for _ in range(steps):
        actions = mixed_actions(result[-1]["action_mask"], rng)
        result, expected = native.step(actions), sync.step(actions)
        kept.append((result, copy.deepcopy(expected)))
        finished = result[2] | result[3]
        endings += finished.sum()
        if native.autoreset_mode is AutoresetMode.DISABLED and finished.any():
            result = native.reset(options={"reset_mask": finished})
            observations, info = sync.reset(options={"reset_mask": finished})
            assert_same(result[0], observations)
            assert_same(result[1]["deal"][finished], info["deal"][finished])
            assert_same(result[1]["action_mask"], np.array(sync.call("action_masks")))
    # Comparing only now also shows that no array was written after it was returned.
    for result, expected in kept:
        assert_same(result, expected)
    assert endings


@every_game
@every_mode
def test_native_equals_sync(game, mode):
    assert_in_step(*native_and_sync(game, mode, step_limit=7), rng_for(game), 18)


@every_mode
@pytest.mark.parametrize("observation", OBSERVATIONS)
@pytest.mark.parametrize(
    "keywords",
    [
        {"mask_in_observation": True, "mask_dtype": "float32", "step_limit": 30},
        {"stall_limit": 3, "deals": [3, 1, 4], "reward": "win", "draw": 1},
    ],
)
def test_native_equals_sync_under_keywords(mode, observation, keywords):
    pair = native_and_sync("Klondike", mode, observation=observation, **keywords)
    assert_in_step(*pair, rng_for(observation), 80)


def test_a_partial_reset_leaves_the_other_games_and_the_options_alone():
    env = SolitaireVectorEnv("Klondike", 3, AutoresetMode.DISABLED)
    before, first = env.reset(seed=0)
    options = {"reset_mask": np.array([False, True, False]), "deal": 9}
    observations, info = env.reset(options=options)
    assert list(options) == ["reset_mask", "deal"]
    assert info["deal"].tolist() == [first["deal"][0], 9, first["deal"][2]]
    assert_same(observations[::2], before[::2])
    assert_same(info["action_mask"][::2], first["action_mask"][::2])


def test_each_game_can_have_its_own_seed_or_deal():
    env, single = SolitaireVectorEnv("Golf", 3), SolitaireEnv("Golf")
    deals = env.reset(seed=[7, None, 2**70])[1]["deal"]
    assert deals[::2].tolist() == [single.reset(seed=seed)[1]["deal"] for seed in (7, 2**70)]
    assert env.reset(options={"deal": range(3)})[1]["deal"].tolist() == [0, 1, 2]


def test_the_step_after_an_ending_ignores_even_an_illegal_action():
    env = SolitaireVectorEnv("Clock", 1, step_limit=1, illegal_action="raise")
    env.reset(seed=0)
    assert env.step(np.array([0]))[3].all()
    _, reward, terminated, truncated, info = env.step(np.array([1]))
    assert not (reward.any() or terminated.any() or truncated.any() or info["illegal_action"].any())


def test_every_game_is_rendered():
    native, sync = native_and_sync("Yukon", AutoresetMode.NEXT_STEP, render_mode="ansi")
    native.reset(seed=1)
    sync.reset(seed=1)
    assert native.render() == sync.render()


def test_a_pickled_batch_plays_on():
    env = SolitaireVectorEnv("Gaps", 8)
    env.reset(seed=0)
    twin = pickle.loads(pickle.dumps(env))
    assert_same(played(twin), played(env))


def played(env, steps=60):
    rng = np.random.default_rng(0)
    return [env.step(mixed_actions(env.action_masks(), rng)) for _ in range(steps)]


def played_on_threads(threads, mode=AutoresetMode.NEXT_STEP, observation="piles"):
    env = SolitaireVectorEnv("Klondike", 37, mode, num_threads=threads, observation=observation)
    env.reset(seed=0)
    return played(env)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("observation", OBSERVATIONS)
@pytest.mark.parametrize("threads", [2, 5])
def test_threads_change_no_result(threads, observation, mode):
    assert_same(*(played_on_threads(count, mode, observation) for count in (threads, 1)))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_survive_a_fork_with_torch_loaded():
    import torch

    assert torch.ones(64, 64).mm(torch.ones(64, 64)).sum() == 64**3
    expected = played_on_threads(2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_same(pool.apply_async(played_on_threads, (2,)).get(timeout=60), expected)
    assert_same(played_on_threads(2), expected)


@pytest.mark.parametrize("width", [1, 63, 64, 65, 200])
@pytest.mark.parametrize("dtype", [np.int8, bool, np.float32])
def test_sampled_actions_are_allowed_and_an_empty_row_gives_0(width, dtype):
    rng = np.random.default_rng(width)
    masks = (rng.random((300, width)) < 2 / (width + 3)).astype(dtype)
    actions, live = sample_actions(masks, rng), masks.any(1)
    assert masks[np.arange(300), actions][live].all()
    assert not live.all() and not actions[~live].any()


def test_sampled_actions_are_uniform():
    mask = np.zeros(130, np.int8)
    mask[[0, 63, 64, 129]] = 1
    actions = sample_actions(np.tile(mask, (40_000, 1)), np.random.default_rng(0))
    assert np.bincount(actions)[mask == 1] == pytest.approx(10_000, abs=350)  # 4 deviations
