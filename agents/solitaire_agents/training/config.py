"""What a training run is to do, from a TOML file, the command line or Python."""

import math
import os
import reprlib
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from solitaire_agents.benchmarking.suites import named_suite
from solitaire_agents.policy.file import MAX_WIDTH
from solitaire_gym import (
    FIRST_TRAINING_DEAL,
    Game,
    Tables,
    all_games,
    deal_set,
    find_game,
    make_tables,
)
from solitaire_gym.support.checks import flag, number, one_of, suggestion, whole_number

HYPERPARAMETERS: dict[str, dict[str, Any]] = {
    "ppo": {
        "learning_rate": 2e-3,
        "n_steps": 32,
        "batch_size": 1024,
        "n_epochs": 1,
        "gamma": 0.997,
        "gae_lambda": 0.9,
        "clip_range": 0.2,
        "ent_coef": 0.01,
        "vf_coef": 0.5,
        "max_grad_norm": 0.5,
    },
    "a2c": {
        "learning_rate": 2e-3,
        "n_steps": 4,
        "gamma": 0.997,
        "gae_lambda": 1.0,
        "ent_coef": 0.01,
        "vf_coef": 0.5,
        "max_grad_norm": 0.5,
    },
    "dqn": {
        "learning_rate": 1e-3,
        "buffer_size": 200_000,
        "learning_starts": 10_000,
        "batch_size": 512,
        "gamma": 0.99,
        "train_freq": 1,
        "gradient_steps": 1,
        "target_update_interval": 10_000,
        "exploration_fraction": 0.3,
        "exploration_final_eps": 0.02,
        "max_grad_norm": 10.0,
    },
}
"""The arguments of each SB3 algorithm that a config may set, with their defaults."""

FOR_PILES: dict[str, dict[str, Any]] = {
    "ppo": {
        "learning_rate": 3e-3,
        "n_steps": 16,
        "batch_size": 512,
        "gamma": 0.999,
        "gae_lambda": 0.8,
    }
}
"""The defaults that differ for the network that reads the piles."""

TEACHER_WEIGHT = 5.0
DEFAULT_SECONDS = 120.0
MAX_STORED_STEPS = 2**22
_AT_MOST_ONE = {
    "learning_rate",
    "gamma",
    "gae_lambda",
    "exploration_fraction",
    "exploration_final_eps",
}
_MAY_BE_ZERO = {"gamma", "gae_lambda", "ent_coef", "vf_coef", "exploration_final_eps"}
_LIMITS = ("redeals", "stall_limit", "step_limit")
_MAX_CONFIG_BYTES = 2**24


def _names(name: str, value: object) -> tuple[str, ...]:
    names = [value] if isinstance(value, str) else value
    if not (isinstance(names, Sequence) and all(isinstance(each, str) for each in names)):
        raise ValueError(
            f"{name} must be a game's name or a list of them, not {reprlib.repr(value)}"
        )
    return tuple(names)


def _refuse_unknown(what: str, given: object, known: Sequence[str]) -> None:
    if not isinstance(given, Mapping):
        raise ValueError(f"The {what}s must be a table, not {reprlib.repr(given)}")
    for name in given:
        if name not in known:
            raise ValueError(
                f"There is no {what} {name!r}.{suggestion(name, known)} "
                f"There are: {', '.join(known)}."
            )


@dataclass(frozen=True)
class Config:
    """Checked when made. docs/training.md explains each field."""

    games: str | Sequence[str]
    leave_out: Sequence[str] = ()
    algo: str = "ppo"
    seconds: float | None = None
    steps: int | None = None
    seed: int = 0
    width: int = 64
    n_envs: int = 512
    start_from: str | None = None
    deals: Sequence[int] | None = None
    stall_limit: int | None = 30
    shaping: bool = True
    mixed_precision: bool = True
    evaluations: int = 10
    evaluation_deals: int = 1000
    checkpoint_seconds: float = 20.0
    keywords: Mapping[str, Any] = field(default_factory=dict)
    hyperparameters: Mapping[str, Any] = field(default_factory=dict)
    teacher: str | None = None

    def __post_init__(self) -> None:
        one_of("algo", self.algo, HYPERPARAMETERS)
        if self.seconds is not None and self.steps is not None:
            raise ValueError("Give seconds or steps, not both.")
        if self.seconds is not None:
            number("seconds", self.seconds, 1e8)
        if self.steps is not None:
            whole_number("steps", self.steps, 1, 10**13)
        if self.stall_limit is not None:
            whole_number("stall_limit", self.stall_limit, 1, 60_000)
        whole_number("seed", self.seed, 0, 2**32 - 1)
        whole_number("width", self.width, 1, MAX_WIDTH)
        whole_number("n_envs", self.n_envs, 1, 2**16)
        whole_number("evaluations", self.evaluations, 1, 10_000)
        whole_number("evaluation_deals", self.evaluation_deals, 1, 10**6)
        number("checkpoint_seconds", self.checkpoint_seconds, 1e8)
        flag("shaping", self.shaping)
        flag("mixed_precision", self.mixed_precision)
        for name in ("start_from", "teacher"):
            if not isinstance(source := getattr(self, name), str | None):
                raise ValueError(f"{name} must be a name or a path, not {source!r}")
        if self.teacher is not None and self.algo == "dqn":
            raise ValueError("A teacher needs the algo ppo or a2c.")
        if self.deals is not None and (deal := deal_set(self.deals).min()) < FIRST_TRAINING_DEAL:
            raise ValueError(
                f"deals holds {deal}, which is a test deal. "
                f"Training deals start at {FIRST_TRAINING_DEAL}."
            )
        if not isinstance(self.keywords, Mapping):
            raise ValueError(f"keywords must be a table, not {reprlib.repr(self.keywords)}")
        self._check_hyperparameters()
        if "mask_in_observation" in self.keywords:
            raise ValueError("Training passes the mask itself: leave out mask_in_observation.")
        self.tables()

    @property
    def observation(self) -> str:
        """What the network reads."""
        return self.keywords.get("observation", "moves")

    def all_hyperparameters(self) -> dict[str, Any]:
        changes = {} if self.observation == "moves" else FOR_PILES.get(self.algo, {})
        if self.teacher is not None:
            changes = changes | {"ent_coef": TEACHER_WEIGHT}
        return HYPERPARAMETERS[self.algo] | changes | dict(self.hyperparameters)

    def _check_hyperparameters(self) -> None:
        defaults = HYPERPARAMETERS[self.algo]
        _refuse_unknown(f"{self.algo} hyperparameter", self.hyperparameters, list(defaults))
        chosen = self.all_hyperparameters()
        for name, value in chosen.items():
            if isinstance(defaults[name], int):
                least = {"batch_size": 2, "learning_starts": 0}.get(name, 1)
                whole_number(name, value, least, MAX_STORED_STEPS)
            else:
                number(name, value, 1 if name in _AT_MOST_ONE else 1000, name in _MAY_BE_ZERO)
        if not 2 <= chosen.get("n_steps", 2) * self.n_envs <= MAX_STORED_STEPS:
            raise ValueError(f"n_steps times n_envs must be from 2 to {MAX_STORED_STEPS}.")

    def game_names(self) -> list[str]:
        names = _names("games", self.games)
        games: Sequence[Game | str] = names
        if [name.lower() for name in names] == ["all"]:
            games = all_games()
        elif len(names) == 1 and (suite := named_suite(names[0])):
            games = suite.training_games
        left_out = {find_game(name).name for name in _names("leave_out", self.leave_out)}
        chosen = list(
            dict.fromkeys(game.name for game in map(find_game, games) if game.name not in left_out)
        )
        if not chosen:
            raise ValueError("There is no game to train on.")
        return chosen

    def tables(self) -> list[Tables]:
        """The games as the periodic evaluation plays them."""
        return [self._tables(name, self.keywords) for name in self.game_names()]

    def training_tables(self) -> list[Tables]:
        """The same with the shorter stall limit, which saves the steps that lost games waste."""
        if self.stall_limit is None or "stall_limit" in self.keywords:
            return self.tables()
        games = []
        for tables in self.tables():
            # Games that need more than the usual 100 moves without progress keep their proportion.
            limit = math.ceil(self.stall_limit * (tables.stall_limit or 100) / 100)
            keywords = {**self.keywords, "stall_limit": min(limit, 60_000)}
            games.append(self._tables(tables.game.name, keywords))
        return games

    def _tables(self, name: str, keywords: Mapping[str, Any]) -> Tables:
        return make_tables(name, **{**keywords, "observation": self.observation})


def config_from(values: Mapping[str, Any]) -> Config:
    _refuse_unknown("setting", values, [each.name for each in fields(Config)])
    if "games" not in values:
        raise ValueError("Name a game to train on.")
    return Config(**values)


def _with_nones(table: dict[str, Any]) -> dict[str, Any]:
    """TOML has no None, so a file lifts a limit with "none"."""
    for name, value in table.items():
        if isinstance(value, dict):
            _with_nones(value)
        elif name in _LIMITS and str(value).lower() == "none":
            table[name] = None
    return table


def read_settings(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The settings in a TOML file, not yet checked."""
    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            text = file.read(_MAX_CONFIG_BYTES + 1)
        if len(text) > _MAX_CONFIG_BYTES:
            raise ValueError("it is over 16 MB")
        return _with_nones(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not TOML in UTF-8: {error}") from None
