"""Train a specialist for every game, spending most on those that are still improving.

    python scripts/dev/train_specialists.py runs/specialists --minutes 120

A game is trained in rounds, each from its best policy so far and twice as long as the last. Stop
it at any time: the same command goes on, and several may share one folder.
"""

import argparse
import json
import math
import os
import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

os.environ.setdefault("OMP_NUM_THREADS", "1")

from filelock import FileLock, Timeout

from solitaire_agents.policy.agent import PolicyAgent, policy_for
from solitaire_agents.policy.file import Policy
from solitaire_agents.policy.shipped import shipped_name
from solitaire_agents.training import Config, resume, train
from solitaire_agents.training.run_folder import CHECKPOINT
from solitaire_gym import FIRST_TRAINING_DEAL, all_games, make_tables
from solitaire_gym.support.storage import write_atomically

FIRST_STEPS = 1_500_000
MOST_STEPS = 12_000_000
JUDGING_DEALS = range(FIRST_TRAINING_DEAL + 10**6, FIRST_TRAINING_DEAL + 10**6 + 1000)
SCORE_WEIGHT = 0.2  # Score decides only where wins are too rare to.
# No choice matters in the first three, and the others need a memory.
LEFT_OUT = ("Clock", "SimplePairs", "BlockTen", "Memo", "Findit")


class Round(NamedTuple):
    steps: int
    cpu_seconds: float
    won: float
    merit: float
    gain: float
    """In merit, over the best policy before. The round's policy is kept if this is above 0."""


def rounds_of(folder: Path) -> list[Round]:
    log = folder / "rounds.json"
    return [Round(**each) for each in json.loads(log.read_text())] if log.exists() else []


def promise(rounds: list[Round]) -> float:
    """The merit that another CPU-second may bring, going by the last round."""
    if not rounds:
        return math.inf
    return max(rounds[-1].gain, 0.001) / rounds[-1].cpu_seconds


def judged(game: str, policy: Policy) -> tuple[float, float]:
    """The share won, and the merit."""
    tables = make_tables(game)
    won, scores = PolicyAgent(tables, path=policy).play_deals(JUDGING_DEALS)
    return won.mean(), won.mean() + SCORE_WEIGHT * scores.mean() / tables.top_score


def train_round(game: str, folder: Path) -> Round:
    rounds, best, tables = rounds_of(folder), folder / "best.safetensors", make_tables(game)
    before = Policy.load(best) if best.exists() else policy_for(tables)
    config = Config(
        game,
        steps=min(FIRST_STEPS << len(rounds), MOST_STEPS),
        seed=len(rounds),
        width=before.width,
        start_from=str(best) if best.exists() else shipped_name(tables),
        evaluations=1,
        evaluation_deals=1,
        hyperparameters={"gamma": 0.999, "batch_size": 2048},
    )
    out = folder / f"round-{len(rounds)}"
    run = (
        resume(out, progress=False)
        if (out / CHECKPOINT).exists()
        else train(config, out, progress=False)
    )
    won, merit = judged(game, run.policy)
    rounds.append(Round(run.steps, run.cpu_seconds, won, merit, merit - judged(game, before)[1]))
    if rounds[-1].gain > 0:
        kept = [each for each in rounds if each.gain > 0]
        training = {
            "start_from": before.training["start_from"] if best.exists() else config.start_from,
            "rounds": [each.steps for each in kept],
            "steps": sum(each.steps for each in kept),
            "cpu_seconds": round(sum(each.cpu_seconds for each in kept), 1),
        }
        replace(run.policy, training={**run.policy.training, **training}).save(best)
    log = json.dumps([each._asdict() for each in rounds], indent=1)
    write_atomically(folder / "rounds.json", log.encode())
    return rounds[-1]


def train_most_promising(games: list[str], root: Path) -> None:
    for game in sorted(games, key=lambda game: -promise(rounds_of(root / game))):
        try:
            with FileLock(root / f"{game}.lock", timeout=0):
                done = train_round(game, root / game)
        except Timeout:
            continue
        print(
            f"{game}: {done.won:.1%} won, {100 * done.gain:+.1f} points of merit, "
            f"{done.steps:,} steps in {done.cpu_seconds:.0f} CPU-seconds",
            flush=True,
        )
        return
    raise SystemExit("Every one of these games is being trained already.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("games", nargs="*", help="default: all in which it can help")
    parser.add_argument("--minutes", type=float, default=60, help="start no round after this")
    args = parser.parse_args()
    games = args.games or [game.name for game in all_games() if game.name not in LEFT_OUT]
    args.folder.mkdir(parents=True, exist_ok=True)
    deadline = time.monotonic() + 60 * args.minutes
    while time.monotonic() < deadline:
        train_most_promising(games, args.folder)


if __name__ == "__main__":
    main()
