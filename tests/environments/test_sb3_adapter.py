"""The SB3 adapter, against SB3's own loop over monitored single environments."""

import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv

from env_helpers.play import GAMES, OBSERVATIONS, assert_same, every_game, mixed_actions, rng_for
from solitaire_gym import SolitaireEnv
from solitaire_gym.sb3 import make_vec_env


def assert_same_observation(ours, theirs):
    assert_same(ours, dict(theirs) if isinstance(theirs, dict) else theirs)


def assert_same_info(ours, theirs):
    if not (theirs["end"] or theirs["illegal_action"]):
        assert ours == {}
        return
    if theirs["end"]:
        episode, expected = ours.pop("episode"), theirs.pop("episode")
        assert (episode["r"], episode["l"]) == pytest.approx(
            (expected["r"], expected["l"]), abs=1e-6
        )
    else:
        assert not theirs.pop("TimeLimit.truncated")
    assert_same(ours, theirs)


def assert_equals_dummy(game, steps, **keywords):
    ours = make_vec_env(game, n_envs=3, seed=5, floats=False, **keywords)
    theirs = DummyVecEnv([lambda: Monitor(SolitaireEnv(game, **keywords))] * 3)
    theirs.seed(5)
    assert_same_observation(ours.reset(), theirs.reset())
    rng, kept = rng_for(game), []
    for _ in range(steps):
        assert_same(ours.reset_infos, theirs.reset_infos)
        assert_same(get_action_masks(ours), get_action_masks(theirs))
        actions = mixed_actions(get_action_masks(ours), rng)
        kept.append((ours.step(actions), theirs.step(actions)))
    # Comparing only now also shows that no array was written after it was returned.
    for result, expected in kept:
        assert_same_observation(result[0], expected[0])
        assert_same(result[1:3], expected[1:3])
        for infos in zip(result[3], expected[3], strict=True):
            assert_same_info(*infos)
    assert any(result[2].any() for result, _ in kept)


@every_game
def test_the_adapter_equals_dummy_vec_env(game):
    assert_equals_dummy(game, 18, step_limit=7)


@pytest.mark.parametrize(
    ("observation", "in_observation"), [*((kind, False) for kind in OBSERVATIONS), ("piles", True)]
)
def test_the_adapter_equals_dummy_vec_env_for_every_observation(observation, in_observation):
    assert_equals_dummy("Golf", 60, observation=observation, mask_in_observation=in_observation)


def test_by_default_the_observations_are_the_same_numbers_as_floats():
    floats, whole = (
        make_vec_env("Clock", 2, 0, floats=flag, step_limit=1) for flag in (True, False)
    )
    assert_same(floats.reset(), whole.reset().astype(np.float32))
    ours, theirs = (env.step(np.zeros(2, int)) for env in (floats, whole))
    assert_same(ours[0], theirs[0].astype(np.float32))
    final = [step[3][0]["terminal_observation"] for step in (ours, theirs)]
    assert_same(final[0], final[1].astype(np.float32))
    assert final[0] in floats.observation_space


def test_seeds_and_options_last_for_one_reset():
    env = make_vec_env("Golf", n_envs=2, seed=0)
    env.set_options([{"deal": 4}, {}])
    first = env.reset()
    assert env.reset_infos[0]["deal"] == 4
    assert (env.reset() != first).any(axis=(1, 2)).all()


def test_attributes_and_methods_answer_for_each_game():
    env = make_vec_env("Golf", n_envs=3, seed=0, render_mode="rgb_array")
    env.reset()
    assert is_masking_supported(env) and not env.has_attr("no_such_thing")
    assert env.get_attr("render_mode", indices=[0, 2]) == ["rgb_array"] * 2
    assert_same(env.env_method("action_masks", indices=1), env.action_masks()[1:2])
    single = SolitaireEnv("Golf", render_mode="rgb_array")
    single.reset(seed=2)
    assert env.env_method("position")[2] == single.position()
    assert env.env_method("view")[2] == single.view()
    assert_same(env.get_images()[2], single.render())
    with pytest.raises(AttributeError, match="no_such_thing"):
        env.env_method("no_such_thing")


def test_the_mask_survives_training_saving_and_evaluating_on_the_widest_game(tmp_path):
    widest = max(GAMES, key=lambda game: SolitaireEnv(game).action_space.n)
    env = make_vec_env(widest, n_envs=8, seed=0, illegal_action="raise", step_limit=20)
    model = MaskablePPO("MlpPolicy", env, n_steps=16, batch_size=64, n_epochs=2, seed=0)
    model.learn(256).save(tmp_path / "model")
    loaded = MaskablePPO.load(tmp_path / "model")
    _, lengths = evaluate_policy(loaded, env, 8, return_episode_rewards=True)
    assert len(lengths) == 8 and 0 < np.max(lengths) <= 20
