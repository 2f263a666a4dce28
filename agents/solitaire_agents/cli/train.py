"""`solitaire-gym train`"""

import argparse
import itertools
import os
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from solitaire_agents.cli.common import add_option_argument, parse_keywords

if TYPE_CHECKING:
    from solitaire_agents.training.config import Config
    from solitaire_agents.training.run_folder import Run

_RUNS = Path("runs")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "games",
        metavar="GAME",
        nargs="*",
        help='one game, several to train on at once, a suite or "all"; or name them in a config',
    )
    add_option_argument(parser)
    parser.add_argument(
        "--algo", type=str.lower, choices=("ppo", "a2c", "dqn"), help="default: ppo"
    )
    budget = parser.add_mutually_exclusive_group()
    budget.add_argument("--seconds", type=float, metavar="S", help="training time; default: 120")
    budget.add_argument("--steps", type=int, metavar="N", help="steps, for a run that reproduces")
    parser.add_argument("--config", metavar="FILE", help="TOML settings, which arguments override")
    parser.add_argument("--seed", type=int, metavar="N", help="default: 0")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="a new or empty folder; default: one under runs/"
    )
    parser.add_argument(
        "--resume",
        action="store_true",
        help="go on with the run in DIR; --seconds or --steps then sets a new total",
    )
    parser.add_argument("--device", default="cpu", help="cpu (the default), cuda, mps or auto")


def _settings(args: argparse.Namespace) -> dict[str, Any]:
    from solitaire_agents.training.config import read_settings

    settings = read_settings(args.config) if args.config is not None else {}
    if args.seconds is not None or args.steps is not None:
        settings |= {"seconds": args.seconds, "steps": args.steps}
    given = {"games": args.games or None, "algo": args.algo, "seed": args.seed}
    settings |= {name: value for name, value in given.items() if value is not None}
    if args.options and isinstance(keywords := settings.get("keywords", {}), dict):
        settings["keywords"] = keywords | parse_keywords(args.options)
    return settings


def _default_folder(config: "Config", existing: bool) -> Path:
    """The first numbered folder that is free, or the last that is taken."""
    names = config.game_names()
    stem = f"{names[0] if len(names) == 1 else f'{len(names)}-games'}-{config.algo}"
    free = next(n for n in itertools.count(1) if not (_RUNS / f"{stem}-{n}").exists())
    return _RUNS / f"{stem}-{max(free - existing, 1)}"


def _require_same(run: "Run", settings: dict[str, Any]) -> "Config":
    """The run's config with these settings, of which only the budget may be new."""
    from solitaire_agents.training.config import config_from

    budget = {"seconds": None, "steps": None} if {"seconds", "steps"} & settings.keys() else {}
    asked = config_from(asdict(run.config) | budget | settings)
    old, new = (
        asdict(config) | {"games": config.game_names(), "leave_out": None}
        for config in (run.config, asked)
    )
    for name in old:
        if name not in budget and old[name] != new[name]:
            raise ValueError(
                f"Cannot resume {run.folder} with {name} = {new[name]!r:.200}: "
                f"it was started with {old[name]!r:.200}."
            )
    return asked


def run(args: argparse.Namespace) -> None:
    from solitaire_agents import training
    from solitaire_agents.training.config import config_from
    from solitaire_agents.training.run_folder import CURVE, POLICY, load_run, require_unused

    # The network is too small to gain from threads, which stall when the cores are busy.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    settings = _settings(args)
    folder = args.out or _default_folder(config_from(settings), args.resume)
    if args.resume:
        earlier = load_run(folder)
        config = _require_same(earlier, settings)
        done = training.resume(folder, config.seconds, config.steps, args.device)
        if done.steps == earlier.steps:
            print("The run had finished. To train further, give more --seconds or --steps in all.")
    else:
        config = config_from(settings)
        require_unused(folder)
        print(f"Training into {folder}. After Ctrl-C, add --resume to go on.", flush=True)
        done = training.train(config, folder, args.device)
    speed = done.steps / max(done.cpu_seconds, 1e-9)
    print(f"{done.steps:,} steps in {done.seconds:.0f} s, {speed:,.0f} a CPU-second")
    print(f"Policy: {folder / POLICY}\nLearning curve: {folder / CURVE}")
