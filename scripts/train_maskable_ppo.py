"""Stock MaskablePPO with a flat network, for comparison with `train_ppo.py`.

python scripts/train_maskable_ppo.py [GAME] [STEPS]
"""

import sys

from sb3_contrib import MaskablePPO

import solitaire_agents
from solitaire_gym.sb3 import make_vec_env

game = sys.argv[1] if len(sys.argv) > 1 else "Klondike"
steps = int(sys.argv[2]) if len(sys.argv) > 2 else 500_000

env = make_vec_env(game, n_envs=256, observation="cards")
model = MaskablePPO(
    "MlpPolicy", env, n_steps=32, batch_size=1024, n_epochs=2, seed=0, verbose=1, device="cpu"
)
model.learn(steps, log_interval=10)
print(solitaire_agents.benchmark(game, {"flat": model, "greedy": "greedy"}, 200))
