import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.summary.writer.record_writer import RecordWriter

import solitaire_agents
from solitaire_agents.cli import main
from solitaire_agents.policy.file import Policy
from solitaire_agents.training import Config, resume, train
from solitaire_agents.training.config import config_from, read_settings
from solitaire_agents.training.environment import TrainingEnv
from solitaire_agents.training.run_folder import load_run
from solitaire_agents.training.supervisor import Supervisor
from solitaire_gym import FIRST_TRAINING_DEAL, SolitaireEnv

CONFIGS = sorted((Path(__file__).parents[2] / "configs").glob("*.toml"))
TINY = {"n_envs": 16, "width": 8, "evaluations": 1, "evaluation_deals": 8}
TINY_TOML = "".join(f"{name} = {value}\n" for name, value in TINY.items())


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tiny.toml").write_text(TINY_TOML)


def command(*arguments):
    return main(["train", "--config", "tiny.toml", *map(str, arguments)])


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def same_weights(first, second):
    return all(np.array_equal(first.weights[name], second.weights[name]) for name in first.weights)


@pytest.mark.parametrize(("algo", "steps"), [("ppo", 120_000), ("a2c", 60_000), ("dqn", 60_000)])
def test_each_algorithm_learns(algo, steps):
    config = Config("Golf", algo=algo, steps=steps, n_envs=256, evaluations=1, evaluation_deals=8)
    policy = train(config, "run", progress=False).policy
    learned = solitaire_agents.make("policy", SolitaireEnv("Golf"), path=policy)
    floor = solitaire_agents.evaluate("Golf", "random", 100).mean_score
    assert learned.play_deals(range(100)).scores.mean() > floor + 5


def test_a_run_leaves_a_policy_logs_and_a_curve(capsys):
    assert command("free cell", "-o", "cells=3", "--seconds", 0.2, "--out", "run") == 0
    assert "unseen deals" in capsys.readouterr().out
    policy = Policy.load("run/policy.safetensors")
    assert (policy.games, policy.keywords) == (("FreeCell",), {"cells": 3})
    assert Path("run/learning_curve.png").read_bytes().startswith(b"\x89PNG")
    (logged,) = EventAccumulator("run/tensorboard").Reload().Scalars("eval/mean_score")
    assert logged.value == pytest.approx(load_run("run").evaluations[-1].mean_score)
    assert json.loads(Path("run/run.json").read_text())["seconds"] >= 0.2


def test_the_same_seed_gives_the_same_weights():
    first, again, other = (
        train(Config(["Golf", "Spider"], steps=1024, seed=seed, **TINY), name, progress=False)
        for name, seed in (("first", 1), ("again", 1), ("other", 2))
    )
    assert first.policy.games == ("Golf", "Spider")
    assert same_weights(first, again)
    assert not same_weights(first, other)


def test_a_run_never_overwrites_another(capsys):
    assert command("Golf", "--steps", 512) == command("Golf", "--steps", 512) == 0
    assert sorted(path.name for path in Path("runs").iterdir()) == ["Golf-ppo-1", "Golf-ppo-2"]
    before = contents("runs")
    assert command("Golf", "--steps", 512, "--out", "runs/Golf-ppo-1") == 1
    assert "is in use" in capsys.readouterr().err
    assert command("Yukon", "--out", "runs/Golf-ppo-1", "--resume") == 1
    assert "games = ['Yukon']" in capsys.readouterr().err
    assert command("Golf", "--resume") == 0
    assert "had finished" in capsys.readouterr().out
    assert contents("runs") == before
    assert command("Golf", "--resume", "--steps", 1024) == 0
    assert load_run("runs/Golf-ppo-2").steps == 1024


@pytest.mark.parametrize(
    ("algo", "ending", "kept"),
    [("ppo", KeyboardInterrupt, 1536), ("ppo", SystemExit, 1024), ("dqn", KeyboardInterrupt, 1104)],
)
def test_an_interrupted_run_goes_on_from_its_checkpoint(algo, ending, kept, monkeypatch):
    """Ctrl-C saves. `SystemExit` stands for a kill, after which there is only the periodic save."""
    tick = Supervisor._tick

    def stop(supervisor):
        tick(supervisor)
        if supervisor.run.steps > 1100:
            raise ending

    changes = {"learning_starts": 500, "batch_size": 16} if algo == "dqn" else {}
    interval = 1e-9 if ending is SystemExit else 100
    config = Config(
        "Golf", algo=algo, steps=2048, checkpoint_seconds=interval, hyperparameters=changes, **TINY
    )
    with monkeypatch.context() as patch, pytest.raises(ending):
        patch.setattr(Supervisor, "_tick", stop)
        train(config, "run", progress=False)
    stopped = load_run("run")
    assert stopped.steps == kept
    finished = resume("run", progress=False)
    assert finished.steps == 2048
    assert not same_weights(stopped, finished)
    assert finished.optimizer["0/step"] > stopped.optimizer["0/step"] > 0


def test_training_and_its_evaluation_keep_to_their_own_deals(monkeypatch):
    listed, trained, evaluated = [FIRST_TRAINING_DEAL + 1, FIRST_TRAINING_DEAL + 3], set(), set()
    observe = TrainingEnv.observe
    agent = solitaire_agents.policy.agent.PolicyAgent
    play = agent.play_deals
    monkeypatch.setattr(
        TrainingEnv,
        "observe",
        lambda env, states: trained.update(states.records["deal"]) or observe(env, states),
    )
    monkeypatch.setattr(
        agent, "play_deals", lambda a, deals: evaluated.update(deals) or play(a, deals)
    )
    train(Config("Golf", steps=1024, deals=listed, **TINY), "run", progress=False)
    assert trained == set(listed) == set(load_run("run").config.deals)
    assert len(evaluated - trained) == 8
    assert min(evaluated) >= FIRST_TRAINING_DEAL


def test_a_run_that_diverges_keeps_its_last_sound_weights(monkeypatch):
    def spoil(supervisor):
        supervisor.model.policy.network.value.bias.data.fill_(np.inf)

    monkeypatch.setattr(Supervisor, "_on_rollout_end", spoil)
    with pytest.raises(ValueError, match="diverged"):
        train(Config("Golf", steps=512, **TINY), "run", progress=False)
    assert load_run("run").steps == 0


@pytest.mark.parametrize("released", [False, True])
def test_a_damaged_checkpoint_is_refused_and_the_policy_kept(released):
    if released:
        shutil.copytree(Path(__file__).parents[1] / "stored_data/0.1.0/run", "run")
    else:
        train(Config("Golf", steps=512, **TINY), "run", progress=False)
    checkpoint, policy = Path("run/checkpoint.safetensors"), Path("run/policy.safetensors")
    sound, kept = checkpoint.read_bytes(), policy.read_bytes()
    checkpoint.write_bytes(sound[:-2000] + bytes(2000) if released else sound[:-1] + b"\x01")
    with pytest.raises(ValueError, match=r"checkpoint\.safetensors is damaged"):
        resume("run", steps=4096, progress=False)
    assert policy.read_bytes() == kept


def test_a_second_resume_is_refused_while_the_first_trains(monkeypatch, capsys):
    train(Config("Golf", steps=512, **TINY), "run", progress=False)
    statuses = []

    def start_another(supervisor):
        monkeypatch.setattr(Supervisor, "_on_rollout_end", lambda supervisor: None)
        statuses.append(command("Golf", "--out", "run", "--resume", "--steps", 2048))

    monkeypatch.setattr(Supervisor, "_on_rollout_end", start_another)
    assert resume("run", steps=1024, progress=False).steps == 1024
    assert statuses == [1] and "another run is training there" in capsys.readouterr().err


def test_a_disk_that_is_full_at_the_first_save_leaves_the_folder_usable(monkeypatch, capsys):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert command("Golf", "--steps", 512, "--out", "run") == 1
    assert capsys.readouterr().err.endswith("checkpoint.safetensors: No space left on device\n")
    assert command("Golf", "--steps", 512, "--out", "run") == 0


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_disk_that_is_full_for_the_log_is_named_in_one_line(monkeypatch, capsys):
    def full(writer, data):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(RecordWriter, "write", full)
    assert command("Golf", "--steps", 512, "--out", "run") == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "tfevents" in line and line.endswith("No space left on device")


def test_a_run_can_start_from_a_shipped_policy():
    still = {"learning_rate": 1e-9}
    settings = TINY | {"width": 64, "start_from": "klondike", "hyperparameters": still}
    run = train(Config("Yukon", steps=512, **settings), "run", progress=False)
    shipped = solitaire_agents.make("policy", SolitaireEnv("Klondike")).policy
    np.testing.assert_allclose(
        run.weights["embed.weight"], shipped.tensors["embed.weight"], atol=1e-6
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("stepz = 5", "no setting 'stepz'. Did you mean 'steps'"),
        ("steps = 1.5", "steps must be a whole number"),
        ("steps = 5\nseconds = 5", "not both"),
        ("seconds = nan", "seconds must be a number"),
        ("algo = 'sac'", "algo must be one of"),
        ("deals = [4294967296, 7]", "7, which is a test deal"),
        ("leave_out = ['golf']", "no game to train on"),
        ("start_from = 'nothing'", "start_from must be"),
        ("start_from = 'generalist'", "width must be 128"),
        ("keywords = 3", "keywords must be a table"),
        ("[keywords]\ndraww = 1", "no option 'draww'"),
        ("[keywords]\nmask_in_observation = true", "leave out mask_in_observation"),
        ("[hyperparameters]\ngamma = 2", "gamma must be a number from 0 to 1"),
        ("[hyperparameters]\nbuffer_size = 9", "no ppo hyperparameter 'buffer_size'"),
        ("[hyperparameters]\nn_steps = 1_000_000", "n_steps times n_envs"),
        ("steps = ", "tiny.toml is not TOML"),
    ],
)
def test_a_wrong_config_is_named_before_anything_is_written(text, message, capsys):
    Path("tiny.toml").write_text(text)
    assert command("Golf", "--out", "run") == 1
    assert message in capsys.readouterr().err
    assert not Path("run").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--device", "abacus"], "device 'abacus'"), (["--resume"], "no run to resume")],
)
def test_a_wrong_argument_is_named(arguments, message, capsys):
    assert command("Golf", "--out", "run", *arguments) == 1
    assert message in capsys.readouterr().err
    assert not Path("run").exists()


def test_a_config_may_be_saved_on_windows():
    Path("a.toml").write_bytes(b'\xef\xbb\xbfgames = "golf"\r\nstall_limit = "None"\r\n')
    assert config_from(read_settings("a.toml")) == Config("golf", stall_limit=None)


@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: path.stem)
def test_the_configs_are_sound_and_reproduce(path):
    assert config_from(read_settings(path)).steps is not None
