"""Train the move-scoring network with DQN, and play it against the greedy agent.

python scripts/train_dqn.py [GAME] [STEPS]
"""

import sys

import solitaire_agents
from solitaire_agents.training import MoveDQN
from solitaire_gym.sb3 import make_vec_env

game = sys.argv[1] if len(sys.argv) > 1 else "Golf"
steps = int(sys.argv[2]) if len(sys.argv) > 2 else 500_000

env = make_vec_env(game, n_envs=256, observation="moves", floats=False, stall_limit=30)
model = MoveDQN("MovePolicy", env, seed=0, verbose=1, device="cpu")
model.learn(steps, log_interval=1000)

# `policy.save(path)` writes the file that `solitaire-gym evaluate --agent PATH` plays.
policy = model.to_policy(game)
print(
    solitaire_agents.benchmark(game, {"dqn": ("policy", {"path": policy}), "greedy": "greedy"}, 200)
)
