"""Check the solver against another solver's verdicts.

    python scripts/dev/check_verdicts.py verdicts.jsonl

Each line of the file is a JSON object with `game`, `options`, `position` and `winnable`. The check
fails if any verdict differs, or if fewer than 98% are decided.
"""

import argparse
import json
import sys
from pathlib import Path

from solitaire_agents import solve
from solitaire_gym import SolitaireEnv

LEAST_DECIDED = 0.98


def check(path: Path, seconds: float) -> bool:
    results, wrong = [], 0
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        if not line.strip():
            continue
        try:
            case = json.loads(line)
            env = SolitaireEnv(case["game"], **case["options"])
            env.reset(options={"position": case["position"]})
            expected = {True: "won", False: "lost"}[case["winnable"]]
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{path}, line {number}: {error!r}") from None
        results.append(result := solve(env, seconds))
        if result.verdict != expected:
            wrong += result.verdict != "unknown"
            print(f"line {number}, {env.game.name}: {result.verdict}, but the file says {expected}")
    if not results:
        raise ValueError(f"{path} holds no verdicts")
    decided = sum(result.verdict != "unknown" for result in results)
    slowest = max(result.seconds for result in results)
    print(f"{decided} of {len(results)} decided, {wrong} differ; the slowest took {slowest:.3f} s")
    return not wrong and decided >= LEAST_DECIDED * len(results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--seconds", type=float, default=1.0, help="for each position")
    args = parser.parse_args()
    try:
        sys.exit(0 if check(args.file, args.seconds) else 1)
    except (OSError, ValueError) as error:
        sys.exit(str(error))
