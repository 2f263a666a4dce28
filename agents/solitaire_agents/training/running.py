"""Starting a training run, and resuming one."""

import os
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from stable_baselines3.common.logger import Logger

from solitaire_agents.policy.file import Policy
from solitaire_agents.policy.shipped import shipped_names, shipped_policy
from solitaire_agents.training.algorithms import ALGORITHMS, MoveAlgorithm
from solitaire_agents.training.config import Config
from solitaire_agents.training.environment import TrainingEnv
from solitaire_agents.training.event_file import EventFile
from solitaire_agents.training.run_folder import (
    CHECKPOINT,
    LOGS,
    Run,
    claim,
    load_run,
    require_unused,
)
from solitaire_agents.training.supervisor import Supervisor
from solitaire_agents.training.teaching import TaughtEnv, TaughtPolicy

_ENDLESS = 2**62


def train(
    config: Config, folder: str | os.PathLike[str], device: str = "cpu", progress: bool = True
) -> Run:
    """Train into a folder that is new or empty. `Run.policy` is also saved there."""
    run = Run(Path(folder), config)
    require_unused(run.folder)
    if config.start_from is not None:
        run.weights = dict(_first_policy(config.start_from, config).tensors)
    model = _model(run, device)
    run.weights = model.policy.weights()
    run.folder.mkdir(parents=True, exist_ok=True)
    with claim(run.folder):
        require_unused(run.folder)
        run.save()
        return _learn(run, model, progress)


def resume(
    folder: str | os.PathLike[str],
    seconds: float | None = None,
    steps: int | None = None,
    device: str = "cpu",
    progress: bool = True,
) -> Run:
    """Go on from the last checkpoint, on new deals, until the run's budget is spent; or until
    `seconds` or `steps`, which count from the run's first start. DQN refills its replay buffer."""
    load_run(folder)  # A folder that holds no run gets no lock.
    with claim(Path(folder)):
        run = load_run(folder)
        if seconds is not None or steps is not None:
            run.config = replace(run.config, seconds=seconds, steps=steps)
        return run if run.share_done >= 1 else _learn(run, _model(run, device), progress)


def _named_policy(setting: str, source: str) -> Policy:
    if source in shipped_names():
        return shipped_policy(source)
    if not Path(source).is_file():
        raise ValueError(
            f"{setting} must be the path of a policy or one of {', '.join(shipped_names())}, "
            f"not {source!r}"
        )
    return Policy.load(source)


def _first_policy(source: str, config: Config) -> Policy:
    policy = _named_policy("start_from", source)
    for name in ("observation", "width"):
        if (theirs := getattr(policy, name)) != (ours := getattr(config, name)):
            raise ValueError(f"To start from {source}, {name} must be {theirs}, not {ours}.")
    return policy


def _checked_device(name: str) -> torch.device:
    try:
        device = (
            torch.device(name) if name != "auto" else torch.accelerator.current_accelerator(True)
        )
        return torch.ones(1, device=device).cpu().to(device).device
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).splitlines()[0]
        raise ValueError(f"Cannot train on the device {name!r}: {reason}") from None


def _model(run: Run, device: str) -> MoveAlgorithm:
    config = run.config
    # SB3 gives environment i the seed plus i, so nearby seeds would share nearly all their deals.
    seed = int(np.random.SeedSequence([config.seed, run.steps]).generate_state(1)[0])
    games = config.training_tables(), config.n_envs, config.deals, config.shaping
    teacher = None if config.teacher is None else _named_policy("teacher", config.teacher)
    env = TaughtEnv(teacher, *games) if teacher else TrainingEnv(*games)
    network = {"width": config.width, "mixed_precision": config.mixed_precision}
    model = ALGORITHMS[config.algo](
        TaughtPolicy if teacher else "MovePolicy",
        env,
        policy_kwargs=network | ({} if config.observation == "moves" else {"roster": env.roster}),
        stats_window_size=1000,
        seed=seed,
        device=_checked_device(device),
        **config.all_hyperparameters(),
    )
    model.num_timesteps = run.steps
    model.remaining = lambda: 1 - run.share_done
    if hasattr(model, "learning_starts"):
        model.learning_starts += run.steps
    if run.weights:
        model.policy.load_weights(run.weights)
    _load_optimizer(run, model.policy.optimizer)
    return model


def _load_optimizer(run: Run, optimizer: torch.optim.Optimizer) -> None:
    weights = optimizer.param_groups[0]["params"]
    shapes = {
        f"{number}/{name}": () if name == "step" else weight.shape
        for number, weight in enumerate(weights)
        for name in ("step", "mean", "square")
    }
    state: dict[int, dict[str, torch.Tensor]] = defaultdict(dict)
    for key, array in run.optimizer.items():
        if shapes.get(key) != array.shape:
            raise ValueError(f"{run.folder / CHECKPOINT} is damaged: its optimiser does not fit.")
        number, name = key.split("/")
        state[int(number)][name] = torch.tensor(array)
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})


def _learn(run: Run, model: MoveAlgorithm, progress: bool) -> Run:
    supervisor = Supervisor(run, progress)
    supervisor.compile()
    model.set_logger(Logger(None, [EventFile(run.folder / LOGS)]))
    steps = _ENDLESS if run.config.steps is None else run.config.steps - run.steps
    supervisor.init_callback(model)
    try:
        model.learn(steps, supervisor, log_interval=None, reset_num_timesteps=False)  # type: ignore[arg-type]
    except KeyboardInterrupt:
        supervisor.save()
        raise
    finally:
        supervisor.close()
        model.logger.close()
    return run
