"""A run's folder: what has been done so far, and the checkpoint from which to go on."""

import json
import os
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from solitaire_agents.policy.file import (
    VERSION,
    Policy,
    is_sound,
    read_tensors,
    write_tensors,
)
from solitaire_agents.training.config import DEFAULT_SECONDS, Config, config_from
from solitaire_gym import Array
from solitaire_gym.support.storage import exclusively, lock_of, write_atomically

POLICY = "policy.safetensors"
CHECKPOINT = "checkpoint.safetensors"
SUMMARY = "run.json"
CURVE = "learning_curve.png"
LOGS = "tensorboard"


class CurvePoint(NamedTuple):
    steps: int
    seconds: float
    deals: int
    wins: int
    mean_score: float
    """As a share of the top score."""


@dataclass
class Run:
    """Times count training alone: not compiling, evaluating or saving."""

    folder: Path
    config: Config
    steps: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    evaluations: list[CurvePoint] = field(default_factory=list)
    weights: dict[str, Array] = field(default_factory=dict, repr=False)
    optimizer: dict[str, Array] = field(default_factory=dict, repr=False)

    @property
    def share_done(self) -> float:
        if self.config.steps is not None:
            return self.steps / self.config.steps
        return self.seconds / (self.config.seconds or DEFAULT_SECONDS)

    @property
    def policy(self) -> Policy:
        config = self.config
        training = {
            "algo": config.algo,
            "seed": config.seed,
            "shaping": config.shaping and config.observation == "moves",
            "start_from": config.start_from,
            "steps": self.steps,
            "cpu_seconds": round(self.cpu_seconds, 1),
        }
        if config.teacher is not None:
            training["teacher"] = config.teacher
        return Policy(self.weights, tuple(config.game_names()), config.keywords, training)

    def take_weights(self, weights: dict[str, Array]) -> None:
        if not all(map(is_sound, weights.values())):
            raise ValueError(
                f"Training has diverged, so {self.folder} keeps the last sound weights. "
                "Try a lower learning_rate."
            )
        self.weights = weights

    def save(self) -> None:
        """Each file is replaced whole, and the checkpoint alone is enough to resume."""
        config = replace(self.config, deals=None)
        facts: dict[str, Any] = {
            "config": asdict(config),
            "steps": self.steps,
            "seconds": self.seconds,
            "cpu_seconds": self.cpu_seconds,
            "evaluations": [each._asdict() for each in self.evaluations],
        }
        tensors = {f"weights/{name}": array for name, array in self.weights.items()}
        tensors |= {f"optimizer/{name}": array for name, array in self.optimizer.items()}
        if self.config.deals is not None:
            tensors["deals"] = np.asarray(self.config.deals, np.int64)
        write_tensors(self.folder / CHECKPOINT, "checkpoint", tensors, facts, config.observation)
        self.policy.save(self.folder / POLICY)
        summary = (
            json.dumps({"version": VERSION, **facts}, indent=2, default=np.generic.item) + "\n"
        )
        write_atomically(self.folder / SUMMARY, summary.encode())


def load_run(folder: str | os.PathLike[str]) -> Run:
    path = Path(folder) / CHECKPOINT
    if not path.exists():
        raise ValueError(f"There is no run to resume in {folder}: it has no {CHECKPOINT}.")
    tensors, facts = read_tensors(path, "checkpoint")

    def part(prefix: str) -> dict[str, Array]:
        return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}

    try:
        deals = tensors["deals"].tolist() if "deals" in tensors else None
        run = Run(
            path.parent,
            config_from(facts["config"] | {"deals": deals}),
            int(facts["steps"]),
            float(facts["seconds"]),
            float(facts["cpu_seconds"]),
            [CurvePoint(**each) for each in facts["evaluations"]],
            part("weights/"),
            part("optimizer/"),
        )
        if run.policy.width != run.config.width:
            raise ValueError("its weights are not of its config's width")
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is damaged: {error}") from None
    return run


def require_unused(folder: Path) -> None:
    if folder.exists() and (
        not folder.is_dir() or set(os.listdir(folder)) - {lock_of(folder / CHECKPOINT).name}
    ):
        advice = "resume that run, or " if (folder / CHECKPOINT).exists() else ""
        raise ValueError(f"{folder} is in use: {advice}choose a folder that is new or empty.")


def claim(folder: Path) -> AbstractContextManager[None]:
    """Be the only one who trains in the folder."""
    return exclusively(folder / CHECKPOINT, f"{folder} is in use: another run is training there.")
