import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import safetensors
import safetensors.numpy

import solitaire_agents
import solitaire_gym
from solitaire_agents.policy.file import Policy, tensor_shapes
from solitaire_agents.policy.shipped import WEIGHTS, shipped_name, shipped_names, shipped_policy
from solitaire_agents.training.config import config_from, read_settings
from solitaire_gym import SolitaireEnv

CONFIGS = Path(__file__).parents[2] / "configs"


def random_policy(width=8, games=("Klondike",), **keywords):
    rng = np.random.default_rng(0)
    shapes = tensor_shapes(width).items()
    tensors = {name: rng.normal(0, 0.1, shape).astype(np.float32) for name, shape in shapes}
    return Policy(tensors, games, keywords)


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "policy.safetensors"
    random_policy(draw=1).save(path)
    return path


def rewrite(path, tensors=(), **metadata):
    with safetensors.safe_open(path, "numpy") as opened:
        metadata = opened.metadata() | metadata
    del metadata["checksum"]  # As the first release wrote it, so that the other checks are met.
    safetensors.numpy.save_file(safetensors.numpy.load_file(path) | dict(tensors), path, metadata)


def test_a_policy_comes_back_as_it_was_saved(saved):
    loaded, original = Policy.load(saved), random_policy()
    assert (loaded.games, loaded.keywords, loaded.width) == (("Klondike",), {"draw": 1}, 8)
    assert all(np.array_equal(loaded.tensors[k], v) for k, v in original.tensors.items())


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda p: p.write_bytes(p.read_bytes()[:-40]), "damaged"),
        (lambda p: p.write_bytes(p.read_bytes()[:-4] + bytes(4)), "checksum"),
        (lambda p: p.write_bytes(p.read_bytes().replace(b'w\\": 1', b'w\\": 3')), "checksum"),
        (lambda p: p.write_bytes(b""), "damaged"),
        (lambda p: p.write_bytes(b"PK\x03\x04 a zip, as SB3 saves"), "not a safetensors file"),
        (lambda p: safetensors.numpy.save_file({"x": np.ones(1)}, p), "not a solitaire-gym policy"),
        (lambda p: rewrite(p, version="2"), "version 2"),
        (lambda p: rewrite(p, features='{"version": 0}'), "other features"),
        (lambda p: rewrite(p, games="3"), "lacks the games"),
        (lambda p: rewrite(p, keywords="{"), "damaged"),
        (lambda p: rewrite(p, {"compare.weight": np.ones((8, 9), "f4")}), "not those of"),
        (lambda p: rewrite(p, {"value.bias": np.full(1, np.nan, "f4")}), "value.bias"),
    ],
)
def test_a_damaged_file_is_named(saved, damage, message):
    damage(saved)
    with pytest.raises(ValueError, match=message) as error:
        solitaire_agents.make(saved, SolitaireEnv("Klondike", draw=1))
    assert str(saved) in str(error.value)


@pytest.mark.parametrize("game", ["Klondike", "FreeCell"])
def test_a_policy_for_other_rules_plays_only_when_asked_to(saved, game):
    env = SolitaireEnv(game)
    _, info = env.reset(seed=0)
    with pytest.raises(ValueError, match="trained on Klondike with draw=1"):
        solitaire_agents.make(saved, env)
    assert info["action_mask"][solitaire_agents.make(saved, env, transfer=True).act(env.view())]


def test_a_failed_save_leaves_the_earlier_file(saved, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space left.*policy\.safetensors"):
        random_policy(width=4).save(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


@pytest.mark.parametrize("name", ["greedy", "policy"])
@pytest.mark.parametrize("game", ["Klondike", "Memo"])
def test_playing_many_deals_at_once_equals_playing_them_singly(name, game):
    env = SolitaireEnv(game, illegal_action="raise")
    agent, scores = solitaire_agents.make(name, env, seed=3), []
    for deal in range(6):
        _, info = env.reset(options={"deal": deal})
        while not info["end"]:
            info = env.step(agent.act(env.view()))[4]
        scores.append(info["score"])
    assert agent.play_deals(range(6)).scores.tolist() == scores
    assert len(set(scores)) > 1


@pytest.mark.parametrize("name", ["greedy", "policy"])
def test_the_agents_play_every_game(name):
    for game in solitaire_gym.all_games():
        env = SolitaireEnv(game, illegal_action="raise")
        agent = solitaire_agents.make(name, env)
        _, info = env.reset(seed=0)
        for _ in range(10):
            action = agent.act(env.view())
            assert info["action_mask"][action]
            if (info := env.step(action)[4])["end"]:
                break


@pytest.mark.parametrize(("game", "least"), [("Klondike", 0.33), ("FreeCell", 0.8)])
def test_the_shipped_policy_wins_far_more_than_greedy(game, least):
    env = SolitaireEnv(game)
    policy, greedy = (
        solitaire_agents.make(name, env).play_deals(range(300)).won.mean()
        for name in ("policy", "greedy")
    )
    assert policy > least > greedy > 0


def test_a_specialist_plays_only_its_own_rules():
    def name(game, **keywords):
        return shipped_name(SolitaireEnv(game, **keywords).tables)

    assert name("Klondike") == name("Klondike", draw=3, prune=False) == "klondike"
    assert name("Klondike", source="allgood") == "klondike"
    assert name("Scorpion") == name("Spider") == "spider-family"
    assert name("Klondike", draw=2) == name("Klondike", stock_moves="click") == "generalist"


def test_each_shipped_policy_comes_from_its_config():
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 5_000_000
    for name in shipped_names():
        policy = shipped_policy(name)
        config = config_from(read_settings(CONFIGS / f"{name}.toml"))
        assert (list(policy.games), policy.keywords) == (config.game_names(), config.keywords)
        assert (policy.width, policy.training["start_from"]) == (config.width, config.start_from)
        assert config.steps <= policy.training["steps"] < 1.02 * config.steps


def test_playing_loads_no_torch():
    code = (
        "import sys, solitaire_agents, solitaire_gym; env = solitaire_gym.SolitaireEnv('Golf');"
        "env.reset(); solitaire_agents.make('policy', env).act(env.view());"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("game", ["Precedence", "SpanishPatience"])
def test_greedy_neither_refuses_points_nor_hoards_spaces(game):
    random, greedy = (
        solitaire_agents.evaluate(game, name, 60, workers=1) for name in ("random", "greedy")
    )
    assert greedy.mean_score > random.mean_score and greedy.wins >= random.wins
