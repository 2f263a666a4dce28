"""Learning from a teacher as well as from rewards, as in kickstarting (Schmitt and others, 2018).

The teacher's logits travel with each packed observation, and only the loss reads them.
"""

from typing import Any

from torch import Tensor

from solitaire_agents.policy.file import Policy
from solitaire_agents.policy.network import compile_network, logits_and_values
from solitaire_agents.training.environment import TrainingEnv
from solitaire_agents.training.network import Positions
from solitaire_agents.training.packing import Packed
from solitaire_agents.training.policies import MovePolicy
from solitaire_gym import States

_TEMPERATURE = 2.0  # A trained policy is so sure of its first choice that it hides its second.


class TaughtEnv(TrainingEnv):
    def __init__(self, teacher: Policy, *args: Any) -> None:
        super().__init__(*args)
        self._teacher = compile_network(teacher, self.tables[0])

    def observe(self, states: States) -> Packed:
        packed = super().observe(states)
        moves = packed if "moves" in packed else states.packed_moves()
        return packed | {"teacher": logits_and_values(self._teacher, moves)[0] / _TEMPERATURE}


class TaughtPolicy(MovePolicy):
    """Agreement with the teacher takes the place of the entropy, so `ent_coef` is its weight."""

    def evaluate_actions(self, obs: Any, actions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        positions = Positions(obs)
        logits, values = self.network(positions)
        wanted = positions.log_softmax(obs["teacher"]).exp()
        agreement = positions.sum(wanted * positions.log_softmax(logits))
        return values[:, None], positions.assess(logits, actions)[0], agreement
