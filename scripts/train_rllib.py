"""Train RLlib's PPO on a solitaire game, with the action mask. Needs the `ray` and `train` extras.

python scripts/train_rllib.py Golf --iterations 20
"""

import argparse
import os
from typing import Any

os.environ["RAY_USAGE_STATS_ENABLED"] = "0"

import ray
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.tune.registry import register_env
from torch import nn

import solitaire_agents
from solitaire_gym import SolitaireEnv, View

KEYWORDS: dict[str, Any] = {
    "observation": "cards",
    "mask_in_observation": True,
    "illegal_action": "raise",  # So that a lost mask cannot go unnoticed.
}
WIDTH = 128


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    """A small network whose logits rule out the masked actions."""

    def setup(self) -> None:
        rows, columns = self.observation_space["observation"].shape
        self.body = nn.Sequential(nn.Flatten(), nn.Linear(rows * columns, WIDTH), nn.ReLU())
        self.logits = nn.Linear(WIDTH, self.action_space.n)
        self.value = nn.Linear(WIDTH, 1)

    def _embed(self, batch: dict[str, Any]) -> torch.Tensor:
        return self.body(batch[Columns.OBS]["observation"].float().log1p() / 2)

    def _forward(self, batch: dict[str, Any], **_: Any) -> dict[str, Any]:
        masked = batch[Columns.OBS]["action_mask"] == 0
        logits = self.logits(self._embed(batch)).masked_fill(masked, -1e9)
        return {Columns.ACTION_DIST_INPUTS: logits}

    def compute_values(self, batch: dict[str, Any], embeddings: Any = None) -> torch.Tensor:
        return self.value(self._embed(batch)).squeeze(-1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="Golf")
    parser.add_argument("--iterations", type=int, default=20)
    parser.add_argument("--runners", type=int, default=1, help="Ray workers that play")
    args = parser.parse_args()

    ray.init(include_dashboard=False)
    register_env("solitaire", lambda _: SolitaireEnv(args.game, **KEYWORDS))
    algorithm = (
        PPOConfig()
        .environment("solitaire", disable_env_checking=True)  # The check ignores the mask.
        .env_runners(num_env_runners=args.runners, num_envs_per_env_runner=16)
        .rl_module(rl_module_spec=RLModuleSpec(module_class=MaskedModule))
        .training(train_batch_size_per_learner=4096, minibatch_size=512, num_epochs=4, lr=1e-3)
        .debugging(seed=0)
        .build_algo()
    )
    for iteration in range(1, args.iterations + 1):
        mean_return = algorithm.train()["env_runners"]["episode_return_mean"]
        print(f"iteration {iteration}: mean return {mean_return:.3f}")
    module = algorithm.get_module()

    def rllib_ppo(view: View) -> int:
        observation = {
            key: torch.from_numpy(part)[None] for key, part in view.observation().items()
        }
        output = module.forward_inference({Columns.OBS: observation})
        return int(output[Columns.ACTION_DIST_INPUTS].argmax())

    print(solitaire_agents.benchmark(args.game, ["random", rllib_ppo], 200, workers=1, **KEYWORDS))
    algorithm.stop()
    ray.shutdown()


if __name__ == "__main__":
    main()
