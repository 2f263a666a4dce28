"""Train the network that reads the piles with MaskablePPO, and play it against greedy.

python scripts/train_maskable_ppo.py [GAME] [STEPS]
"""

import sys

from sb3_contrib import MaskablePPO
from stable_baselines3.common.utils import LinearSchedule

import solitaire_agents
from solitaire_agents.training import PilePolicy
from solitaire_gym.sb3 import make_vec_env

game = sys.argv[1] if len(sys.argv) > 1 else "Klondike"
steps = int(sys.argv[2]) if len(sys.argv) > 2 else 1_000_000

env = make_vec_env(game, n_envs=256, floats=False, stall_limit=30)
model = MaskablePPO(
    PilePolicy,
    env,
    policy_kwargs={"roster": env.roster},
    learning_rate=LinearSchedule(3e-3, 0, 1),
    n_steps=16,
    batch_size=512,
    n_epochs=1,
    gamma=0.999,
    gae_lambda=0.8,
    ent_coef=0.005,
    seed=0,
    verbose=1,
    device="cpu",
)
model.learn(steps, log_interval=25)

# `policy.save(path)` writes the file that `solitaire-gym evaluate --agent PATH` plays.
policy = model.policy.to_policy()
print(
    solitaire_agents.benchmark(
        game, {"piles": ("policy", {"path": policy}), "greedy": "greedy"}, 200
    )
)
