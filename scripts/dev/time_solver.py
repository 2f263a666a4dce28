"""Time the solver on consecutive deals of a game.

python scripts/dev/time_solver.py Klondike --deals 2000
python scripts/dev/time_solver.py FreeCell --deals 32000 --microsoft
python scripts/dev/time_solver.py Klondike -o draw=1 -o stock_moves=click --shorten --deals 50
"""

import argparse
import time
from collections import defaultdict

import numpy as np
from tqdm import tqdm

from solitaire_agents import solve
from solitaire_gym import SolitaireEnv

LISTED = 10

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("game")
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--microsoft", action="store_true", help="use Microsoft's deals, from 1")
    parser.add_argument("--seconds", type=float, default=1.0, help="for each deal")
    parser.add_argument("--shorten", action="store_true")
    parser.add_argument("-o", action="append", default=[], metavar="NAME=VALUE", help="a keyword")
    args = parser.parse_args()

    pairs = (each.partition("=") for each in args.o)
    env = SolitaireEnv(args.game, **{name: int(x) if x.isdigit() else x for name, _, x in pairs})
    env.reset(seed=0)
    solve(env, nodes=1, shorten=args.shorten)  # Compiles.
    option, first = ("microsoft_deal", 1) if args.microsoft else ("deal", 0)
    deals, seconds, lengths, nodes = defaultdict(list), [], [], 0
    for deal in tqdm(range(first, first + args.deals), disable=None):
        env.reset(options={option: deal})
        start = time.process_time()
        result = solve(env, args.seconds, shorten=args.shorten)
        seconds.append(time.process_time() - start)
        deals[result.verdict].append(deal)
        nodes += result.nodes
        lengths += [len(result.actions)] * (result.verdict == "won")

    for verdict, numbers in deals.items():
        share, listed = len(numbers) / args.deals, numbers if len(numbers) <= LISTED else ""
        print(f"{verdict}: {len(numbers)} ({share:.2%}) {listed}")
    mean, median, most = (1000 * measure(seconds) for measure in (np.mean, np.median, np.max))
    print(f"CPU ms a deal: mean {mean:.2f}, median {median:.2f}, most {most:.0f}")
    print(f"{nodes / sum(seconds):,.0f} nodes a second")
    if lengths:
        print(f"actions in a win: mean {np.mean(lengths):.1f}, most {max(lengths)}")
