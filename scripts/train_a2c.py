"""Train the move-scoring network with A2C, and play it against the greedy agent.

python scripts/train_a2c.py [GAME] [STEPS]
"""

import sys

import solitaire_agents
from solitaire_agents.training import MoveA2C
from solitaire_gym.sb3 import make_vec_env

game = sys.argv[1] if len(sys.argv) > 1 else "Golf"
steps = int(sys.argv[2]) if len(sys.argv) > 2 else 1_000_000

env = make_vec_env(game, n_envs=512, observation="moves", floats=False, stall_limit=30)
model = MoveA2C("MovePolicy", env, seed=0, verbose=1, device="cpu")
model.learn(steps, log_interval=40)

# `policy.save(path)` writes the file that `solitaire-gym evaluate --agent PATH` plays.
policy = model.to_policy(game)
print(
    solitaire_agents.benchmark(game, {"a2c": ("policy", {"path": policy}), "greedy": "greedy"}, 200)
)
