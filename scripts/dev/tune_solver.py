"""Tune the solver's guide for some games that share one, and print the result.

    python scripts/dev/tune_solver.py BeleagueredCastle StreetsAndAlleys --seconds 60

Each step solves one training deal with two opposite changes of the weights, and moves towards the
change that needed fewer nodes (SPSA). Weights that are 0 stay 0.
"""

import argparse
import itertools
import time
from dataclasses import replace

import numpy as np

from solitaire_agents.solver import Guide, guide_for, solve
from solitaire_gym import FIRST_TRAINING_DEAL, SolitaireEnv

SCHEDULE = ("stage_size", "greedy_turn", "beam_turn", "widening")
SPREAD, RATE, UNDECIDED = 0.4, 0.03, 4


def tune(envs: list[SolitaireEnv], guide: Guide, seconds: float, nodes: int) -> Guide:
    names = [name for name, value in vars(guide).items() if value and name not in SCHEDULE]

    def with_weights(logs: np.ndarray) -> Guide:
        weights = np.clip(np.rint(np.exp(logs) - 1), 0, 200).astype(int).tolist()
        return replace(guide, **dict(zip(names, weights, strict=True)))

    rng, stop = np.random.default_rng(0), time.process_time() + seconds
    path = [np.log([getattr(guide, name) + 1 for name in names])]
    for deal, env in enumerate(itertools.cycle(envs), FIRST_TRAINING_DEAL + 10**6):
        if time.process_time() > stop:
            break
        env.reset(options={"deal": deal})
        signs, losses = rng.choice((-1, 1), len(names)), []
        for side in (SPREAD, -SPREAD):
            result = solve(env, nodes=nodes, guide=with_weights(path[-1] + side * signs))
            if result.verdict == "lost":  # A proof takes as long in any order.
                break
            # The added part keeps deals that are easy anyway from counting for much.
            cost = result.nodes if result.verdict == "won" else UNDECIDED * nodes
            losses.append(np.log(cost + nodes / 10))
        else:
            path.append(np.maximum(path[-1] - RATE * (losses[0] - losses[1]) * signs, 0))
    return with_weights(np.mean(path[2 * len(path) // 3 :], axis=0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("games", nargs="+")
    parser.add_argument("--seconds", type=float, default=60, help="CPU time in all")
    parser.add_argument("--nodes", type=int, default=30_000, help="for each solve")
    args = parser.parse_args()
    games = [SolitaireEnv(name) for name in args.games]
    print(tune(games, guide_for(games[0].game), args.seconds, args.nodes))
