"""What Gymnasium and SB3 expect of seeds, attributes, wrappers and threads."""

import subprocess
import sys
import threading
import tomllib
import warnings
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecNormalize

from env_helpers.play import OBSERVATIONS, assert_same
from solitaire_gym import SolitaireEnv, SolitaireVectorEnv, env_id, sample_actions
from solitaire_gym.sb3 import make_vec_env

single_and_vector = pytest.mark.parametrize(
    "make", [lambda: SolitaireEnv("Golf"), lambda: SolitaireVectorEnv("Golf", 3)]
)


def deals(env, **first):
    return [np.array(env.reset(**how)[1]["deal"]).tolist() for how in (first, {}, {})]


@single_and_vector
@pytest.mark.parametrize("asks_first", [False, True])
def test_the_reported_seed_replays_an_unseeded_run(make, asks_first):
    env = make()
    seed = env.np_random_seed if asks_first else None
    unseeded = deals(env)
    assert deals(make(), seed=seed or env.np_random_seed) == unseeded != deals(make())


@single_and_vector
def test_an_assigned_generator_decides_the_deals(make):
    def after_assigning(first_seed, generator_seed):
        env = make()
        env.reset(seed=first_seed)
        env.np_random = np.random.default_rng(generator_seed)
        return deals(env)

    assert after_assigning(1, 7) == after_assigning(2, 7) != after_assigning(1, 8)


def test_a_vector_environment_reports_the_seeds_that_it_was_given():
    env = SolitaireVectorEnv("Golf", 3)
    env.reset(seed=[5, 9, 7])
    assert env.np_random_seed == env.get_attr("np_random_seed") == (5, 9, 7)
    env.reset(seed=20)
    assert (env.np_random_seed, env.get_attr("np_random_seed")) == (20, (20, 21, 22))
    env.reset(seed=40, options={"reset_mask": np.array([False, True, False])})
    assert env.np_random_seed == (20, 41, 22)


@single_and_vector
def test_an_array_with_no_axes_is_a_whole_number(make):
    assert np.all(make().reset(options={"deal": np.array(3)})[1]["deal"] == 3)
    assert deals(make(), seed=np.array(4)) == deals(make(), seed=4)


def test_keywords_take_arrays_with_no_axes():
    numbers = {"draw": 1, "step_limit": 9, "prune": False}
    given = SolitaireVectorEnv(
        "Klondike", np.array(2), **{k: np.array(v) for k, v in numbers.items()}
    )
    assert given.tables is SolitaireEnv("Klondike", **numbers).tables


def test_a_vector_environment_answers_for_its_games_as_the_sync_one_does():
    pair = [
        gym.make_vec(env_id("Golf"), 3, mode, render_mode="ansi", wrap=True)
        for mode in ("vector_entry_point", "sync")
    ]

    def answers(env):
        env.reset(seed=1)
        env.set_attr("level", [4, 5, 6])
        env.set_attr("note", "all")
        names = "level note position action_masks view render game action_space np_random_seed"
        states = [state.position() for state in env.get_attr("state")]
        return [*map(env.get_attr, names.split()), env.call("describe", 0), states]

    assert_same(*map(answers, pair))
    with pytest.raises(AttributeError, match="no_such_thing"):
        pair[0].call("no_such_thing")
    with pytest.raises(ValueError, match="'settings' is fixed"):
        pair[0].set_attr("settings", None)
    with pytest.raises(ValueError, match="list of 3"):
        pair[0].set_attr("level", [1])


def test_after_a_partial_reset_the_info_marks_the_rows_that_were_reset():
    env, rows = SolitaireVectorEnv("Golf", 3), np.array([False, True, False])
    first = env.reset(seed=0)[1]
    info = env.reset(options={"reset_mask": rows})[1]
    for key in ("action_mask", "deal", "score", "is_success", "illegal_action", "end"):
        assert_same(info[f"_{key}"], rows)
        assert_same(info[key][~rows], first[key][~rows])


@pytest.mark.parametrize("mode", AutoresetMode)
def test_an_autoreset_mode_can_be_named_as_the_docs_spell_it(mode):
    for name in (mode.name, mode.value):
        assert gym.make_vec(env_id("Golf"), 1, autoreset_mode=name).autoreset_mode is mode


def test_the_adapter_renders_in_every_mode_and_has_a_spec_and_states(monkeypatch):
    shown = []
    monkeypatch.setattr("solitaire_gym.rendering.window.Window.show", lambda _, f: shown.append(f))
    words, window = (
        make_vec_env("Golf", 2, 0, render_mode=m, wrap=True) for m in ("ansi", "human")
    )
    words.reset()
    single = gym.make(words.get_attr("spec")[1], render_mode="ansi")
    single.reset(seed=1)
    assert single.unwrapped.game == words.game and words.render().endswith(single.render())
    assert words.get_attr("state", 1)[0].position() == single.unwrapped.position()
    window.reset()
    assert window.render() is None and len(shown) == 2


@pytest.mark.parametrize("observation", OBSERVATIONS)
def test_sb3s_buffer_holds_what_vec_normalize_gave(observation):
    env = VecNormalize(make_vec_env("Golf", 4, observation=observation))
    policy = "MultiInputPolicy" if observation == "moves" else "MlpPolicy"
    stored = MaskablePPO(policy, env, n_steps=4, batch_size=16, n_epochs=1).learn(16).rollout_buffer
    values = stored.observations["moves"] if observation == "moves" else stored.observations
    assert values.min() < 0 and (values % 1).any() and np.abs(values).max() <= env.clip_obs


def test_a_model_with_spaces_of_bytes_loads_as_the_changelog_says(tmp_path):
    MaskablePPO("MlpPolicy", make_vec_env("Golf", floats=False), n_steps=64).save(tmp_path / "old")
    env = make_vec_env("Golf")
    space = {"observation_space": env.observation_space}
    assert MaskablePPO.load(tmp_path / "old", env, custom_objects=space).learn(64).num_timesteps
    assert MaskablePPO.load(tmp_path / "old", make_vec_env("Golf", floats=False)).env


@pytest.mark.parametrize("vector", [False, True])
def test_ignoring_the_mask_gets_one_warning_and_using_it_none(vector):
    def warnings_of(masked):
        env = SolitaireVectorEnv("Klondike", 4) if vector else SolitaireEnv("Klondike")
        rng, info = np.random.default_rng(0), env.reset(seed=0)[1]
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            for _ in range(400):
                masks = info["action_mask"] if masked else np.ones_like(info["action_mask"])
                info = env.step(sample_actions(masks, rng))[-1]
                info = env.reset()[1] if np.any(info["end"]) else info
        return [str(each.message) for each in caught]

    (message,) = warnings_of(masked=False)
    assert 'info["action_mask"]' in message and not warnings_of(masked=True)


def test_the_shared_tables_cannot_be_changed():
    tables = SolitaireEnv("Klondike").tables
    with pytest.raises(ValueError, match="read-only"):
        tables.rules[0]["face"][1] = 5
    with pytest.raises(ValueError, match="WRITEABLE"):
        tables.rules.flags.writeable = True
    with pytest.raises(TypeError):
        tables.layout.zones["tableau"] = range(3)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP, "sb3"])
def test_threads_that_step_one_batch_take_turns(mode):
    def final_positions(threads):
        env = (
            make_vec_env("Clock", 512, 0)
            if mode == "sb3"
            else SolitaireVectorEnv("Clock", 512, mode)
        )
        env.reset(**{} if mode == "sb3" else {"seed": 0})

        def play():
            for _ in range(120 // threads):
                env.step(np.zeros(512, int))

        players = [threading.Thread(target=play, daemon=True) for _ in range(threads)]
        for player in players:
            player.start()
        for player in players:
            player.join(60)
        return [env.batch.state(row).position() for row in range(512)]

    assert final_positions(3) == final_positions(1)


def test_the_window_is_an_extra():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert "pygame" not in str(project["dependencies"])
    code = (
        "import sys; sys.modules['pygame'] = None; import numpy;"
        "from solitaire_gym.rendering.window import Window;"
        "Window('', 1).show(numpy.zeros((1, 1, 3)))"
    )
    errors = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert 'pip install ".[window]"' in errors


def test_seeing_every_card_renames_twins_and_so_their_actions():
    masks = [
        SolitaireEnv("DoubleKlondike", thoughtful=sees).reset(options={"deal": 0})[1]["action_mask"]
        for sees in (False, True)
    ]
    assert masks[0].sum() == masks[1].sum() and (masks[0] != masks[1]).any()
