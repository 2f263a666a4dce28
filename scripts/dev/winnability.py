"""Measure each game's winnable share, compare it with published figures, and write the page.

    python scripts/dev/winnability.py winnability.jsonl --minutes 60 --page docs/winnability.md

Every game gets its first deals. Then, cheapest first, each gets more until its interval is within
3 points either way. Each verdict is added to the file as it comes, so a stopped run resumes.
Undecided deals are tried again if `--seconds` is higher than before. It fails if a published figure
disagrees.
"""

import argparse
import json
import math
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, TextIO

from solitaire_agents import solve
from solitaire_agents.benchmarking.statistics import wilson
from solitaire_gym import SolitaireEnv, all_games, find_game

VERSION = 2
WIDTH = 0.06
BATCH, MOST_DEALS = 50, 5000

# From Blake and Gent (arXiv 1906.12314): the percentage, and its margin at 95%.
PUBLISHED = {
    "Klondike": (81.945, 0.084),
    "Klondike, `draw=1`": (90.480, 0.116),
    "EastHaven": (82.844, 0.100),
    "KingAlbert": (68.542, 0.092),
    "Canfield, `wrap=False`": (71.245, 0.031),
    "FreeCell": (99.9989, 0.0002),
    "FreeCell, `cells=2`": (79.544, 0),
    "BakersGame": (75.053, 0.028),
    "EightOff": (99.8805, 0.0022),
    "SeahavenTowers": (89.332, 0.020),
    "BeleagueredCastle": (68.170, 0.099),
    "StreetsAndAlleys": (51.187, 0.186),
    "SpanishPatience, `worry_back=True`": (99.863, 0.003),
    "Fan, two fans of two": (48.776, 0.099),
    "Carpet": (95.186, 0.014),
    "Golf": (45.109, 0.032),
    "BlackHole": (86.944, 0.022),
    "Accordion": (99.9995, 0.0005),
}


class Outcome(NamedTuple):
    verdict: str
    seconds: float
    budget: float


@dataclass
class Study:
    game: str
    options: dict[str, Any] = field(default_factory=dict)
    deal: tuple[int, ...] | None = None
    outcomes: dict[int, Outcome] = field(default_factory=dict)

    @property
    def name(self) -> str:
        options = [f"`{name}={value!r}`" for name, value in self.options.items()]
        return ", ".join([self.game, *options, *(["two fans of two"] if self.deal else [])])

    def make_env(self) -> SolitaireEnv:
        game = find_game(self.game)
        if self.deal and game.tableau:
            game = game.but(tableau=game.tableau.but(deal=self.deal))
        return SolitaireEnv(game, **self.options)

    def count(self, verdict: str) -> int:
        return sum(outcome.verdict == verdict for outcome in self.outcomes.values())

    def interval(self, scale: float = 1) -> tuple[float, float]:
        """An undecided deal widens it both ways. `scale` foresees so many times the deals."""
        won, lost, deals = (
            round(scale * n) for n in (*map(self.count, ("won", "lost")), len(self))
        )
        return wilson(won, deals)[0], wilson(deals - lost, deals)[1]

    def is_narrow(self, scale: float = 1) -> bool:
        low, high = self.interval(scale)
        return high - low <= WIDTH

    def seconds_to_finish(self) -> float:
        """A guess; infinite if too many deals stay undecided."""
        for deals in range(len(self) + BATCH, MOST_DEALS + 1, 5 * BATCH):
            if self.is_narrow(deals / len(self)):
                return (deals - len(self)) * fmean(each.seconds for each in self.outcomes.values())
        return math.inf

    def __len__(self) -> int:
        return len(self.outcomes)


def make_studies() -> list[Study]:
    return [
        *(Study(game.name) for game in all_games()),
        Study("Klondike", {"draw": 1}),
        Study("Canfield", {"wrap": False}),
        Study("FreeCell", {"cells": 2}),
        Study("SpanishPatience", {"worry_back": True}),
        Study("Fan", deal=(3,) * 16 + (2, 2)),
    ]


def read(path: Path, studies: list[Study]) -> None:
    by_name = {study.name: study for study in studies}
    text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            if row["version"] != VERSION:
                raise ValueError(f"version {row['version']}")
            outcome = Outcome(*(row[name] for name in Outcome._fields))
            by_name[row["study"]].outcomes[row["deal"]] = outcome
        except (ValueError, KeyError, TypeError) as error:
            sys.exit(f"{path}, line {number}, is not a result of this script: {error!r}")


def extend(study: Study, deals: int, seconds: float, stop: float, file: TextIO) -> None:
    """Try each of the first `deals` that is not decided, unless it has had this budget."""
    env = study.make_env()
    for deal in range(deals):
        before = study.outcomes.get(deal, Outcome("unknown", 0, 0))
        if before.verdict == "unknown" and before.budget < seconds and time.process_time() < stop:
            env.reset(options={"deal": deal})
            result = solve(env, seconds)
            study.outcomes[deal] = Outcome(result.verdict, round(result.seconds, 5), seconds)
            row = {"version": VERSION, "study": study.name, "deal": deal}
            print(json.dumps(row | study.outcomes[deal]._asdict()), file=file, flush=True)


def measure(studies: list[Study], least: int, seconds: float, minutes: float, path: Path) -> None:
    stop = time.process_time() + 60 * minutes
    with path.open("a", encoding="utf-8") as file:
        for study in studies:
            if len(study) < least or not study.is_narrow():
                extend(study, max(least, len(study)), seconds, stop, file)
        costs = {s.name: s.seconds_to_finish() for s in studies if len(s) and not s.is_narrow()}
        while min(costs.values(), default=math.inf) < math.inf and time.process_time() < stop:
            name = min(costs, key=costs.__getitem__)
            study = next(study for study in studies if study.name == name)
            extend(study, len(study) + BATCH, seconds, stop, file)
            costs[name] = math.inf if study.is_narrow() else study.seconds_to_finish()


def agrees(study: Study) -> bool:
    (percent, margin), (low, high) = PUBLISHED[study.name], study.interval()
    return 100 * low <= percent + margin and percent - margin <= 100 * high


def decided_in_a_second(study: Study) -> float:
    return fmean(
        each.verdict != "unknown" and each.seconds <= 1 for each in study.outcomes.values()
    )


def table_row(study: Study) -> str:
    low, high = study.interval()
    share = f"{100 * low:.1f} to {100 * high:.1f}"
    redeal = find_game(study.game).redeal
    published = f"{PUBLISHED[study.name][0]:g}" if study.name in PUBLISHED else ""
    cells = (
        study.name + " †" * bool(redeal and redeal.how != "regroup"),
        f"**{share}**" if study.is_narrow() else share,
        *(f"{study.count(verdict):,}" for verdict in ("won", "lost", "unknown")),
        f"{100 * decided_in_a_second(study):.1f}",
        f"{1000 * fmean(min(each.seconds, 1) for each in study.outcomes.values()):.1f}",
        published + " (disagrees)" * bool(published and not agrees(study)),
    )
    return f"| {' | '.join(cells)} |"


PAGE = """\
# Winnable shares

This is the share of each game's deals that can be won with every card in view, under its default
rules. It is a ceiling for a player, and often far above what one can reach. [solver.md](solver.md)
explains the verdicts.

The solver decides **{decided:.1%}** of deals within one CPU-second, as a mean over {games} games.
The share is known to within 3 points either way in **{narrow}** of them, shown in bold. Each other
game needs more deals or, where over 6% are undecided, a longer search or a better solver.

- The deals are the test deals from 0 on, which no guide was tuned on. Each had up to {budget:g} s
  of CPU time on one core of a busy AMD EPYC (Zen 5). The mean time counts at most a second a deal.
- The interval is Wilson's, at 95%. It counts undecided deals as lost at its low end and as won at
  its high end. A game gets deals in batches until its interval is narrow enough, which makes the
  95% approximate.
- † marks the games that shuffle again during play. The solver knows those shuffles and can choose
  among them, so the figure is no guide for a player.
- The published figures are from Blake and Gent, *The Winnability of Klondike Solitaire and Many
  Other Patience Games* (arXiv 1906.12314). The last rows give the rules that they measured, where
  those are not our defaults. Their figures for the Spider family are
  [probably for an easier game](solver.md#published-figures).

This command writes the page. It resumes where it stopped, and a higher `--seconds` tries the
undecided deals again.

```sh
python scripts/dev/winnability.py winnability.jsonl --minutes 60 --page docs/winnability.md
```

| Game | Winnable, % | Won | Lost | Undecided | Decided in 1 s, % | Mean ms | Published |
| --- | --: | --: | --: | --: | --: | --: | --: |
{rows}
"""


def page(studies: list[Study]) -> str:
    games = [s for s in studies if s.name == s.game and not find_game(s.game).extra]
    return PAGE.format(
        decided=fmean(map(decided_in_a_second, games)) if games else 0,
        games=len(games),
        narrow=sum(study.is_narrow() for study in games),
        budget=max(each.budget for study in studies for each in study.outcomes.values()),
        rows="\n".join(map(table_row, studies)),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add = parser.add_argument
    add("file", type=Path)
    add("--minutes", type=float, default=60, help="CPU time for this run")
    add("--seconds", type=float, default=1, help="CPU time for each deal, from 1")
    add("--deals", type=int, default=BATCH, help="the least for each game")
    add("--only", nargs="+", metavar="GAME", choices=[game.name for game in all_games()])
    add("--page", type=Path, help="write the page here, and not to standard output")
    args = parser.parse_args()
    if args.deals < 1 or not 1 <= args.seconds < math.inf or not args.minutes >= 0:
        parser.error("--deals and --seconds must be 1 or more, and --minutes 0 or more")

    everything = make_studies()
    read(args.file, everything)
    chosen = [study for study in everything if not args.only or study.game in args.only]
    measure(chosen, args.deals, args.seconds, args.minutes, args.file)
    begun = [study for study in everything if len(study)]
    if not begun:
        sys.exit("No deal has been solved yet: raise --minutes.")
    if args.page:
        args.page.write_text(page(begun), encoding="utf-8")
    else:
        print(page(begun))
    differing = [study.name for study in begun if study.name in PUBLISHED and not agrees(study)]
    sys.exit(f"These disagree with the published figures: {differing}" if differing else 0)
