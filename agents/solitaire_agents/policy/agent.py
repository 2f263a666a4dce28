"""The "policy" agent: a trained network's first choice, with no search."""

import os
from dataclasses import dataclass

from solitaire_agents.piles.network import PileReader
from solitaire_agents.policy.file import Policy
from solitaire_agents.policy.network import compile_network, logits_and_values
from solitaire_agents.policy.scoring import ScoringAgent
from solitaire_agents.policy.shipped import shipped_name, shipped_policy, trained_tables
from solitaire_gym import Array, States, Tables
from solitaire_gym.support.checks import flag

Source = str | os.PathLike[str] | Policy | None


def policy_for(tables: Tables, path: Source = None, transfer: bool = False) -> Policy:
    """The shipped policy for a game, or the given one, which must have been trained for it."""
    if path is None:
        return shipped_policy(shipped_name(tables))
    policy = path if isinstance(path, Policy) else Policy.load(path)
    if flag("transfer", transfer) or len(policy.games) != 1:
        return policy
    trained = trained_tables(policy, tables)
    if trained is None or trained.game != tables.game:
        keywords = ", ".join(f"{name}={value!r}" for name, value in policy.keywords.items())
        raise ValueError(
            f"{path} was trained on {policy.games[0]} with {keywords or 'the default keywords'}, "
            f"not on {'these rules' if trained else tables.game.name}. "
            "To let it try all the same, give the agent the option transfer=True."
        )
    return policy


@dataclass(frozen=True)
class _ReadsMoves:
    network: Array

    def observe(self, states: States) -> dict[str, Array]:
        return states.packed_moves()

    def logits_and_values(self, packed: dict[str, Array]) -> tuple[Array, Array]:
        return logits_and_values(self.network, packed)


class PolicyAgent(ScoringAgent):
    """Plays the policy at `path`, or else the shipped one for the game.

    A policy that was trained on one game is refused for other rules, unless `transfer` is set.
    """

    def __init__(
        self, tables: Tables, seed: int = 0, path: Source = None, transfer: bool = False
    ) -> None:
        super().__init__(tables, seed)
        self.policy = policy_for(tables, path, transfer)
        self._reads: _ReadsMoves | PileReader
        if self.policy.observation == "moves":
            self._reads = _ReadsMoves(compile_network(self.policy, tables))
        else:
            self._reads = PileReader(self.policy.tensors, self.policy.observation, tables)

    def observe(self, states: States) -> dict[str, Array]:
        return self._reads.observe(states)

    def scores(self, packed: dict[str, Array]) -> Array:
        return self._reads.logits_and_values(packed)[0]


class PilesAgent(PolicyAgent):
    """Plays the shipped policy that reads the piles."""

    def __init__(self, tables: Tables, seed: int = 0) -> None:
        super().__init__(tables, seed, shipped_policy(shipped_name(tables, piles=True)))
