"""The arguments that `evaluate` and `benchmark` share."""

import argparse
from typing import Any

from solitaire_agents.cli import common


def add_run_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--deals", type=int, metavar="N", help="how many deals (default: 1000, or all of a suite's)"
    )
    add("--first-deal", type=int, default=0, metavar="K", help="the first's number (default: 0)")
    common.add_seed_argument(parser)
    add("--out", metavar="FILE", help="keep every game in FILE, and resume from it if it exists")
    add("--workers", type=int, metavar="N", help="processes to play in (default: every core)")
    add("--ray", metavar="ADDRESS", help="run on a Ray cluster; `local` starts one here")
    add(
        "--deal-seconds",
        type=float,
        metavar="S",
        help="the time after which a deal fails (default: 600, for your own agents)",
    )
    add("--batch-size", type=int, metavar="N", help="rows for act_batch (default: 256 or 1024)")
    common.add_json_argument(parser)


def run_keywords(args: argparse.Namespace) -> dict[str, Any]:
    names = ("deals", "first_deal", "seed", "out", "workers", "ray", "deal_seconds", "batch_size")
    return {name: getattr(args, name) for name in names}
