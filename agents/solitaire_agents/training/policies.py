"""The move-scoring network as Stable-Baselines3 policies. Neither can choose a masked action."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor

from solitaire_agents.policy.file import MAX_WIDTH
from solitaire_agents.training.muon import Muon
from solitaire_agents.training.network import MoveNetwork, Positions
from solitaire_agents.training.pile_network import PileNetwork
from solitaire_gym import Array, Roster
from solitaire_gym.support.checks import whole_number

_MASKED = -1e9  # Finite, since DQN's target multiplies it by zero at an ending.


class _ReadsMoves(BasePolicy):
    network: MoveNetwork | PileNetwork

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Discrete,
        width: int = 64,
        mixed_precision: bool = True,
        optimizer_class: type[torch.optim.Optimizer] = Muon,
        optimizer_kwargs: dict[str, Any] | None = None,
        roster: Roster | None = None,
    ) -> None:
        if not (roster or "moves" in getattr(observation_space, "spaces", ())):
            raise ValueError(
                f'{type(self).__name__} needs an environment made with observation="moves", '
                "and without mask_in_observation: the moves are the mask."
            )
        super().__init__(
            observation_space,
            action_space,
            optimizer_class=optimizer_class,
            optimizer_kwargs=optimizer_kwargs,
        )
        self.width = whole_number("width", width, 1, MAX_WIDTH)
        self.mixed_precision, self.roster = mixed_precision, roster

    def _new_network(self) -> MoveNetwork | PileNetwork:
        """With a roster, it reads the packed tables of those games."""
        if self.roster:
            return PileNetwork(self.roster, self.width, self.mixed_precision)
        return MoveNetwork(self.width, self.mixed_precision)

    def _build_optimizer(self, lr_schedule: Schedule) -> None:
        options = {"lr": lr_schedule(1), **self.optimizer_kwargs}
        self.optimizer = self.optimizer_class(self.network.parameters(), **options)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return {
            "observation_space": self.observation_space,
            "action_space": self.action_space,
            "lr_schedule": self._dummy_schedule,
            "width": self.width,
            "mixed_precision": self.mixed_precision,
            "roster": self.roster,
        }

    def obs_to_tensor(self, observation: Any) -> tuple[dict[str, Tensor], bool]:
        batched = "counts" in observation or observation["summary"].ndim == 2
        return {
            key: torch.as_tensor(array if batched else np.asarray(array)[None], device=self.device)
            for key, array in observation.items()
        }, batched

    def compile_kernels(self, observations: Any) -> None:
        """Go through the motions of an update, and leave all as it was."""
        positions = Positions(self.obs_to_tensor(observations)[0])
        with torch.enable_grad():
            logits, values = self.network(positions)
            actions, _ = positions.choose(logits.detach(), deterministic=True)
            total = positions.assess(logits, actions)[0].sum() + values.sum()
            torch.autograd.grad(total, list(self.network.parameters()), allow_unused=True)
        matrix = values.new_zeros((2, 2))
        matrix.grad = torch.ones_like(matrix)
        Muon([matrix], lr=0).step()

    def weights(self) -> dict[str, Array]:
        """The tensors of a `policy.file.Policy`."""
        return {name: w.cpu().numpy().copy() for name, w in self.network.state_dict().items()}

    def load_weights(self, weights: Any) -> None:
        self.network.load_state_dict({name: torch.tensor(w) for name, w in weights.items()})


class MovePolicy(_ReadsMoves):
    """An actor-critic for SB3's PPO and A2C, with a softmax over the allowed moves alone."""

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Discrete,
        lr_schedule: Schedule,
        use_sde: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(observation_space, action_space, **options)
        self.network = self._new_network()
        self._build_optimizer(lr_schedule)

    def forward(self, obs: Any, deterministic: bool = False) -> tuple[Tensor, Tensor, Tensor]:
        positions = Positions(obs)
        logits, values = self.network(positions)
        actions, log_probs = positions.choose(logits, deterministic)
        return actions, values[:, None], log_probs

    def evaluate_actions(self, obs: Any, actions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        positions = Positions(obs)
        logits, values = self.network(positions)
        return values[:, None], *positions.assess(logits, actions)

    def predict_values(self, obs: Any) -> Tensor:
        return self.network(Positions(obs))[1][:, None]

    def _predict(self, observation: Any, deterministic: bool = False) -> Tensor:
        return self(observation, deterministic)[0]


class _QValues(torch.nn.Module):
    """A duelling head: the position's value, plus a move's logit less the mean logit."""

    def __init__(self, network: MoveNetwork | PileNetwork, actions: int) -> None:
        super().__init__()
        self.network, self.actions = network, actions

    def forward(self, obs: Any) -> Tensor:
        positions = Positions(obs)
        logits, values = self.network(positions)
        q = logits + positions.spread(
            values - positions.sum(logits) / positions.counts.clamp(min=1)
        )
        dense = q.new_full((positions.size, self.actions), _MASKED)
        return dense.index_put((positions.owners, positions.actions), q)


class MoveQPolicy(_ReadsMoves):
    """Q-values for SB3's DQN. Masked actions get one so low that no maximum picks it."""

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Discrete,
        lr_schedule: Schedule,
        **options: Any,
    ) -> None:
        super().__init__(observation_space, action_space, **options)
        self.network = self._new_network()
        self.q_net = _QValues(self.network, int(action_space.n))
        self.q_net_target = _QValues(self._new_network(), int(action_space.n))
        self.q_net_target.load_state_dict(self.q_net.state_dict())
        self._build_optimizer(lr_schedule)

    def load_weights(self, weights: Any) -> None:
        super().load_weights(weights)
        self.q_net_target.load_state_dict(self.q_net.state_dict())

    def forward(self, obs: Any, deterministic: bool = True) -> Tensor:
        return self._predict(obs)

    def _predict(self, observation: Any, deterministic: bool = True) -> Tensor:
        return self.q_net(observation).argmax(1)
