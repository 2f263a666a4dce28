"""A policy's mean score beside those of random and greedy play, game by game.

python scripts/dev/compare_policy.py [--policy PATH] [--deals N] [--first-deal K] [GAME ...]

It plays many deals at once, so it is several times faster than `solitaire-gym benchmark`.
"""

import argparse
from collections import Counter

import numpy as np

import solitaire_agents
import solitaire_gym
from solitaire_agents.benchmarking.statistics import mean_interval
from solitaire_agents.policy.scoring import ScoringAgent


class Uniform(ScoringAgent):
    """Every move ties, and ties are broken at random."""

    def scores(self, packed):
        return np.zeros(len(packed["actions"]), np.float32)


def verdict(differences):
    """By the 95% interval of the mean difference in score on the same deals."""
    low, high = mean_interval(differences.tolist())
    return "better" if low > 0 else "worse" if high < 0 else "level"


parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("games", nargs="*", metavar="GAME", help="default: all")
parser.add_argument("--policy", default="policy", help="a path; default: the shipped policies")
parser.add_argument("--deals", type=int, default=200)
parser.add_argument("--first-deal", type=int, default=0)
args = parser.parse_args()
if args.deals < 2:
    parser.error("an interval needs at least 2 deals")

deals = range(args.first_deal, args.first_deal + args.deals)
tallies = {"random": Counter(), "greedy": Counter()}
print(f"{'game':22} {'random':>7} {'greedy':>7} {'policy':>7} {'won':>6}  against random, greedy")
for game in args.games or solitaire_gym.all_games():
    env = solitaire_gym.SolitaireEnv(game)
    agents = [solitaire_agents.make(agent, env) for agent in (Uniform, "greedy", args.policy)]
    *others, policy = outcomes = [agent.play_deals(deals) for agent in agents]
    verdicts = [verdict(policy.scores - other.scores) for other in others]
    for tally, word in zip(tallies.values(), verdicts, strict=True):
        tally[word] += 1
    means = " ".join(f"{outcome.scores.mean():7.1f}" for outcome in outcomes)
    print(f"{env.game.name:22} {means} {policy.won.mean():6.1%}  {', '.join(verdicts)}", flush=True)
for name, tally in tallies.items():
    print(f"Against {name}: " + ", ".join(f"{word} in {n}" for word, n in tally.most_common()))
