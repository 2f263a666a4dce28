"""Compare settings of the search agent on the same training deals.

python scripts/dev/tune_search.py Klondike 500 nodes=200 nodes=200,exploration=0.25
"""

import sys
import time

import solitaire_gym
from solitaire_agents.search.agent import SearchAgent, Tuning

FIRST_DEAL = 2**40

game, deals, *trials = sys.argv[1:]
env = solitaire_gym.SolitaireEnv(game)
for trial in trials:
    settings = {name: float(value) for name, value in (p.split("=") for p in trial.split(","))}
    nodes = int(settings.pop("nodes"))
    agent = SearchAgent(env.tables, nodes=nodes, tuning=Tuning(**settings))
    wins, began = 0, time.process_time()
    for deal in range(FIRST_DEAL, FIRST_DEAL + int(deals)):
        _, info = env.reset(options={"deal": deal})
        while not info["end"]:
            info = env.step(agent.act(env.view()))[4]
        wins += info["is_success"]
    seconds = (time.process_time() - began) / int(deals)
    print(f"{trial}: {wins / int(deals):.1%} at {seconds:.3f} s a game", flush=True)
