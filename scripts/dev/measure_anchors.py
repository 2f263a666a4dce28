"""Measure the scores that count as 0 and 1 in the suites, and write them to anchors.json.

python scripts/dev/measure_anchors.py --out anchors.jsonl     # plays, and can be resumed
python scripts/dev/measure_anchors.py --read results.jsonl    # uses games already played

0 is the mean score of `random` on the suites' deals. 1 is that of the best player in each game.
New anchors change every published figure, so after a release they need a new version of the suites.
"""

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from solitaire_agents import Evaluation, benchmark, load_results, suite
from solitaire_agents.benchmarking.reports import failure_text
from solitaire_agents.benchmarking.suites import ANCHORS
from solitaire_gym import make_tables

LEAST_SPAN = 1.0
"""Where no player beats `random` by this many points, 1 is the game's highest score instead."""


def estimate(record: Evaluation, guide: Evaluation, guide_mean: float) -> float:
    """A player's mean score on all the deals, from those that it played.

    This is the regression estimator: `guide` played more of them, and shows how lucky these were.
    """
    deals = sorted(record.outcomes.keys() & guide.outcomes.keys())
    own, guiding = (np.array([each.outcomes[d].score for d in deals]) for each in (record, guide))
    slope = np.polyfit(guiding, own, 1)[0] if guiding.std() else 0.0
    return float(own.mean() + slope * (guide_mean - guiding.mean()))


def anchors_of(game: str, records: Sequence[Evaluation]) -> dict[str, Any]:
    floor = next((record for record in records if record.agent == "random"), None)
    if floor is None or floor.deals != len(suite("core").deals):
        raise ValueError(f"`random` has not played all the suites' deals of {game}.")
    if failures := failure_text(records):
        print(failures, file=sys.stderr)
    top, means, guide = make_tables(game).top_score, {floor: floor.mean_score}, floor
    for record in sorted(records, key=lambda record: -record.deals):
        if record is not floor:
            means[record], guide = min(top, estimate(record, guide, means[guide])), record
    best = max(means, key=means.__getitem__)
    if means[best] < floor.mean_score + LEAST_SPAN:
        return {"zero": round(floor.mean_score, 3), "one": top, "player": None, "deals": None}
    figures = {"zero": round(floor.mean_score, 3), "one": round(means[best], 3)}
    return figures | {"player": best.agent, "deals": best.deals}


def play(games: Sequence[str], args: argparse.Namespace) -> None:
    named = {*suite("core").games, *suite("transfer").games}
    search = ("search", {"nodes": args.nodes})
    for game in games:
        share = 1 if game in named else args.family_share
        plan = [("random", 1000), ("policy", 1000 * share), (search, args.search_deals * share)]
        for agent, deals in plan:
            benchmark(game, [agent], round(deals), out=args.out, workers=args.workers)


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    add, source = parser.add_argument, parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--out", metavar="FILE", help="play, and keep the games here")
    source.add_argument("--read", nargs="+", metavar="FILE", help="use every player in these")
    add("--nodes", type=int, default=100, help="for `search`")
    add("--search-deals", type=int, default=100, help="for `search`; the others play 1,000")
    add("--family-share", type=float, default=0.2, help="of those, outside core and transfer")
    add("--workers", type=int)
    args = parser.parse_args()
    games, by_game = list(json.loads(ANCHORS.read_text("utf-8"))), defaultdict(list)
    try:
        if args.out:
            play(games, args)
        deals = suite("core").deals
        for record in load_results(*(args.read or [args.out])).players:
            record.outcomes = {deal: end for deal, end in record.outcomes.items() if deal in deals}
            if record.outcomes:
                by_game[record.game].append(record)
        lines = [f'  "{game}": {json.dumps(anchors_of(game, by_game[game]))}' for game in games]
    except (ValueError, OSError) as error:
        parser.exit(1, f"{error}\n")
    ANCHORS.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main()
