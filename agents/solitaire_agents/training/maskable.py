"""The network that reads the piles, as a policy for sb3-contrib's `MaskablePPO`."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.distributions import MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor

from solitaire_agents.piles.graph import allowed_actions
from solitaire_agents.policy.file import Policy
from solitaire_agents.training.network import Positions
from solitaire_agents.training.policies import MovePolicy
from solitaire_gym import Roster


class PilePolicy(MaskableActorCriticPolicy):
    """For an environment that observes "piles" or "cards", of one game or several.

    Give it the games as `policy_kwargs={"roster": env.roster}`. It also takes `width`,
    `mixed_precision`, `optimizer_class` and `optimizer_kwargs`.
    """

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Discrete,
        lr_schedule: Schedule,
        roster: Roster | None = None,
        **options: Any,
    ) -> None:
        if not isinstance(roster, Roster):
            raise ValueError('PilePolicy needs the games: policy_kwargs={"roster": env.roster}.')
        parts: Any = getattr(observation_space, "spaces", {})
        table = parts.get(roster.settings.observation_key, observation_space)
        shape = roster.shapes.get(roster.settings.observation)
        if shape is None or (table.shape, int(action_space.n)) != (shape, roster.actions):
            raise ValueError(
                'PilePolicy needs an environment that observes "piles" or "cards", and its roster.'
            )
        self.roster, self._options = roster, options
        super().__init__(observation_space, action_space, lr_schedule)

    def _build(self, lr_schedule: Schedule) -> None:
        actions = spaces.Discrete(self.roster.actions)
        self.scorer = MovePolicy(
            self.observation_space, actions, lr_schedule, roster=self.roster, **self._options
        )
        self.optimizer = self.scorer.optimizer

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return self.scorer._get_constructor_parameters()

    def _packed(self, obs: Any, masks: Any) -> dict[str, Tensor]:
        given = obs[self.roster.settings.observation_key] if isinstance(obs, dict) else obs
        table = given.to(torch.uint8)
        if not torch.equal(table[:1].to(given.dtype), given[:1]):
            raise ValueError("This network reads card codes: give VecNormalize norm_obs=False.")
        if masks is None:
            raise ValueError("PilePolicy scores only allowed actions, so it needs action_masks.")
        masks = torch.as_tensor(masks).cpu().numpy().reshape(len(table), -1)
        games = obs["game"].ravel() if self.roster.several else np.zeros(len(table), np.int64)
        packed = {"table": table, "game": games, **allowed_actions(masks)}
        return {key: torch.as_tensor(part, device=self.device) for key, part in packed.items()}

    def forward(
        self, obs: Any, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        return self.scorer.forward(self._packed(obs, action_masks), deterministic)

    def _predict(
        self, observation: Any, deterministic: bool = False, action_masks: Any = None
    ) -> Tensor:
        return self.forward(observation, deterministic, action_masks)[0]

    def evaluate_actions(
        self, obs: Any, actions: Tensor, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        return self.scorer.evaluate_actions(self._packed(obs, action_masks), actions)

    def predict_values(self, obs: Any) -> Tensor:
        """SB3 gives no masks here, and the value does not read them."""
        size = len(next(iter(obs.values())) if isinstance(obs, dict) else obs)
        return self.scorer.predict_values(self._packed(obs, np.zeros((size, 1), bool)))

    def get_distribution(self, obs: Any, action_masks: Any = None) -> MaskableDistribution:
        positions = Positions(self._packed(obs, action_masks))
        logits, _ = self.scorer.network(positions)
        dense = logits.new_zeros(positions.size, self.roster.actions)
        distribution = self.action_dist.proba_distribution(
            dense.index_put((positions.owners, positions.actions), logits)
        )
        distribution.apply_masking(action_masks)
        return distribution

    def to_policy(self, **keywords: Any) -> Policy:
        """The network as agents play it and files hold it. Give the games' rule options, if any."""
        games = tuple(tables.game.name for tables in self.roster.tables)
        keywords |= {"observation": self.roster.settings.observation}
        return Policy(self.scorer.weights(), games, keywords, {"algo": "ppo"})
