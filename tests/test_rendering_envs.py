"""Rendering through the environments."""

import io
import os
import re
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from PIL import Image
from PIL.ImageColor import getrgb

from solitaire_gym import env_id
from solitaire_gym.games import BUILT_IN
from solitaire_gym.rendering.art import GOLD
from solitaire_gym.rendering.placement import CARD_WIDTH


def step_at_random(env, rng):
    """Make a move, and say whether the game goes on."""
    mask = env.unwrapped.action_masks()
    return not env.step(int(rng.choice(np.flatnonzero(mask))))[4]["end"]


@pytest.mark.parametrize("game", BUILT_IN, ids=lambda game: game.name)
def test_every_game_renders_from_deal_to_end(game):
    pictures, words = (gym.make(env_id(game), render_mode=mode) for mode in ("rgb_array", "ansi"))
    for env in (pictures, words):
        env.reset(seed=0)
    first = pictures.render()
    assert first.shape[0] % 16 == first.shape[1] % 16 == 0
    for env in (pictures, words):
        rng = np.random.default_rng(0)
        while step_at_random(env, rng):
            pass
    assert pictures.render().shape == first.shape

    text, position = words.render(), words.unwrapped.position()
    assert text.isascii()
    assert max(map(len, text.splitlines())) < 80
    for zone in ("tableau", "cells", "reserve"):
        for card in " ".join(position.get(zone, ())).split():
            assert card.startswith("<") or re.search(rf"\b{card}\b", text)


@pytest.mark.parametrize("name", ["Klondike", "Spider", "Canfield", "Clock", "Memo", "Findit"])
@pytest.mark.parametrize("mode", ["rgb_array", "ansi"])
def test_swapping_hidden_cards_changes_nothing_unless_thoughtful(name, mode):
    def rendered(position, thoughtful):
        env = gym.make(env_id(name), render_mode=mode, stock_moves="click", thoughtful=thoughtful)
        env.reset(options={"position": position})
        return env.render()

    env = gym.make(env_id(name)).unwrapped
    env.reset(seed=0)
    position = env.position()
    zone = "reserve" if "reserve" in position else "tableau"
    hidden = re.findall("<..>", " ".join(position[zone]))
    swapped = {
        **position,
        zone: [re.sub("<..>", lambda _: hidden.pop(), pile) for pile in position[zone]],
    }
    assert np.array_equal(rendered(position, False), rendered(swapped, False))
    assert not np.array_equal(rendered(position, True), rendered(swapped, True))


def test_the_last_move_is_marked_even_without_a_stock_or_a_choice():
    env = gym.make(env_id("Clock"), render_mode="rgb_array")
    env.reset(seed=0)
    hand = np.s_[:170, :110]
    before = (env.render()[hand] == getrgb(GOLD)).all(axis=2).any(axis=0)
    step_at_random(env, np.random.default_rng(0))
    after = (env.render()[hand] == getrgb(GOLD)).all(axis=2).any(axis=0)
    assert before.sum() < CARD_WIDTH < after.sum()


def test_a_vector_environment_renders_each_game():
    envs = gym.make_vec(env_id("Golf"), num_envs=3, render_mode="rgb_array")
    envs.reset(seed=0)
    frames = envs.render()
    assert len({frame.tobytes() for frame in frames}) == 3
    assert len({frame.shape for frame in frames}) == 1


def test_a_notebook_shows_the_table():
    env = gym.make(env_id("Golf"), render_mode="rgb_array")
    env.reset(seed=0)
    assert np.array_equal(Image.open(io.BytesIO(env.unwrapped._repr_png_())), env.render())


def test_the_window_needs_no_display_and_prints_nothing():
    code = (
        "import gymnasium as gym, solitaire_gym;"
        "env = gym.make('solitaire_gym/Golf-v0', render_mode='human');"
        "env.reset(seed=0); assert env.render() is None; env.close(); env.close()"
    )
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    environment = {name: value for name, value in os.environ.items() if name not in screens}
    run = subprocess.run(
        [sys.executable, "-W", "error::UserWarning", "-c", code],
        env=environment,
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stdout) == (0, ""), run.stderr
    assert "error" not in run.stderr


@pytest.mark.slow
def test_record_video(tmp_path):
    moviepy = pytest.importorskip("moviepy")
    env = gym.make(env_id("Golf"), render_mode="rgb_array")
    env = gym.wrappers.RecordVideo(env, str(tmp_path / "videos"), disable_logger=True)
    env.reset(seed=0)
    first, rng = env.render(), np.random.default_rng(0)
    while step_at_random(env, rng):
        pass
    env.close()
    (path,) = (tmp_path / "videos").glob("*.mp4")
    with moviepy.VideoFileClip(str(path)) as clip:
        assert clip.duration > 4
        assert np.abs(clip.get_frame(0).astype(int) - first).mean() < 8
