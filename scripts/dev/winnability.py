"""Measure how many deals can be won, under the rules of published figures, and compare.

    python scripts/dev/winnability.py winnability.jsonl [--deals 2000] [--only Fan Golf]

Each verdict is added to the file as it comes, so a stopped run resumes. Undecided deals are tried
again if `--effort` is higher than before. The published figures are from Blake and Gent, "The
Winnability of Klondike Solitaire and Many Other Patience Games" (arXiv 1906.12314).
"""

import argparse
import json
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tqdm import tqdm

from solitaire_agents import solve
from solitaire_agents.benchmarking.statistics import wilson
from solitaire_gym import SolitaireEnv, find_game

VERSION = 1


@dataclass(frozen=True)
class Study:
    game: str
    percent: float
    margin: float
    nodes: int
    """The budget for each deal."""
    options: dict[str, Any] = field(default_factory=dict)
    deal: tuple[int, ...] | None = None

    @property
    def name(self) -> str:
        options = [f"`{name}={value!r}`" for name, value in self.options.items()]
        return ", ".join([self.game, *options, *(["two fans of two"] if self.deal else [])])

    def make_env(self) -> SolitaireEnv:
        game = find_game(self.game)
        if self.deal and game.tableau:
            game = game.but(tableau=game.tableau.but(deal=self.deal))
        return SolitaireEnv(game, prune=False, step_limit=None, **self.options)


STUDIES = (
    Study("Klondike", 81.945, 0.084, 300_000),
    Study("Klondike", 90.480, 0.116, 200_000, {"draw": 1}),
    Study("Canfield", 71.245, 0.031, 500_000, {"wrap": False}),
    Study("EastHaven", 82.844, 0.100, 300_000),
    Study("KingAlbert", 68.542, 0.092, 1_000_000),
    Study("FreeCell", 99.998881, 0.000207, 1_000_000),
    Study("FreeCell", 79.544, 0, 300_000, {"cells": 2}),
    Study("BakersGame", 75.053, 0.028, 1_000_000),
    Study("EightOff", 99.8805, 0.0022, 1_000_000),
    Study("SeahavenTowers", 89.332, 0.020, 1_000_000),
    Study("BeleagueredCastle", 68.170, 0.099, 1_500_000),
    Study("StreetsAndAlleys", 51.187, 0.186, 1_000_000),
    Study("SpanishPatience", 99.863, 0.003, 200_000, {"worry_back": True}),
    Study("Fan", 48.776, 0.099, 1_000_000, deal=(3,) * 16 + (2, 2)),
    Study("Spiderette", 99.620, 0.018, 500_000, {"strict_deal": False}),
    Study("WillOTheWisp", 99.9240, 0.0027, 500_000, {"depth": 3, "strict_deal": False}),
    Study("SimpleSimon", 97.450, 0.034, 300_000),
    Study("BlackHole", 86.944, 0.022, 1_000_000),
    Study("Carpet", 95.186, 0.014, 500_000),
)

Known = dict[tuple[str, int], tuple[str, int]]
"""By study and deal: the verdict, and the budget that it had."""


def read(path: Path) -> Known:
    known: Known = {}
    text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            if row["version"] != VERSION:
                raise ValueError(f"version {row['version']}")
            known[row["study"], row["deal"]] = row["verdict"], row["budget"]
        except (ValueError, KeyError, TypeError) as error:
            sys.exit(f"{path}, line {number}, is not a result of this script: {error!r}")
    return known


def measure(study: Study, deals: int, nodes: int, known: Known, path: Path) -> Counter[str]:
    env, counts = study.make_env(), Counter[str]()
    with path.open("a", encoding="utf-8", buffering=1) as file:
        for deal in tqdm(range(deals), desc=study.game, leave=False, disable=None):
            verdict, budget = known.get((study.name, deal), ("unknown", 0))
            if verdict == "unknown" and budget < nodes:
                env.reset(options={"deal": deal})
                verdict = solve(env, nodes=nodes).verdict
                row = {"study": study.name, "deal": deal, "verdict": verdict, "budget": nodes}
                print(json.dumps({"version": VERSION, **row}), file=file)
            counts[verdict] += 1
    return counts


def report(study: Study, counts: Counter[str]) -> bool:
    """Print a row of the table. An undecided deal widens the interval both ways."""
    won, unknown, deals = counts["won"], counts["unknown"], counts.total()
    low, high = 100 * wilson(won, deals)[0], 100 * wilson(won + unknown, deals)[1]
    agrees = low <= study.percent + study.margin and study.percent - study.margin <= high
    cells = (
        f"{study.name} | {won} | {counts['lost']} | {unknown} ({unknown / deals:.1%}) | "
        f"{low:.1f} to {high:.1f} | {study.percent:g} | {'yes' if agrees else 'NO'}"
    )
    print(f"| {cells} |", flush=True)
    return agrees


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--deals", type=int, default=2000)
    parser.add_argument("--effort", type=float, default=1, help="multiplies each game's budget")
    parser.add_argument("--only", nargs="+", choices=sorted({study.game for study in STUDIES}))
    args = parser.parse_args()
    if args.deals < 1 or not 0.001 <= args.effort <= 10**6:
        parser.error("--deals must be 1 or more, and --effort from 0.001 to a million")

    so_far = read(args.file)
    print("| Game | Won | Lost | Undecided | Winnable % | Published | Agrees |")
    print("|---|--:|--:|--:|--:|--:|---|")
    agreed = [
        report(study, measure(study, args.deals, int(study.nodes * args.effort), so_far, args.file))
        for study in STUDIES
        if not args.only or study.game in args.only
    ]
    sys.exit(0 if all(agreed) else 1)
