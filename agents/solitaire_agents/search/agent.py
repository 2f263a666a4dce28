"""The "search" agent."""

from dataclasses import asdict, dataclass
from typing import Final

import numpy as np

from solitaire_agents.policy.agent import Source, policy_for
from solitaire_agents.policy.network import compile_network, new_workspace
from solitaire_agents.search.graph import search
from solitaire_agents.search.graph_records import CACHED_OUTPUT, EDGE, NODE, WORK
from solitaire_agents.search.recall import recall_action
from solitaire_agents.solver import solve
from solitaire_gym import GameState, Tables, View
from solitaire_gym.constants import SHUFFLES
from solitaire_gym.kernels import STATE, has, move_action, rules_of, state_of
from solitaire_gym.rules import Memory
from solitaire_gym.support.checks import whole_number

DEFAULT_NODES: Final = 400
MAX_NODES: Final = 100_000
_SOLVER_NODES_PER_NODE: Final = 50
_EDGES_PER_NODE: Final = 48
_CACHED_EVALUATIONS: Final = 2**16


@dataclass(frozen=True)
class Tuning:
    exploration: float = 0.5
    """The weight of the policy's preference against a move's value."""
    temperature: float = 2.0
    """Flattens the policy, which training has made too sure of itself."""
    first_play: float = 0.05
    """An untried move is taken to be this much worse than its position."""
    widening: float = 2.5
    """After n visits, a move that turns cards up has been given this times sqrt(n) outcomes."""
    doubt: float = 1.0
    """How many outcomes the position's own estimate counts for in such a move's value."""


class SearchAgent:
    """Searches up to `nodes` positions a move, guided by the shipped policy or that at `path`.

    Once no card is unseen and no shuffle remains, it plays the solver's win if there is one.
    """

    def __init__(
        self,
        tables: Tables,
        seed: int = 0,
        nodes: int = DEFAULT_NODES,
        path: Source = None,
        transfer: bool = False,
        tuning: Tuning | None = None,
    ) -> None:
        self.tables, self.nodes = tables, whole_number("nodes", nodes, 1, MAX_NODES)
        self._work = np.zeros(1, WORK)
        for name, value in asdict(tuning or Tuning()).items():
            self._work[name] = value
        self._work["seed"], self._work["budget"] = np.random.PCG64(seed).random_raw(), self.nodes
        network = compile_network(policy_for(tables, path, transfer), tables)
        rows = self.nodes + 2
        self._arrays = (
            np.empty(rows, STATE),
            np.empty(rows, NODE),
            np.empty(rows * min(tables.max_moves, _EDGES_PER_NODE) + tables.max_moves, EDGE),
            np.empty(2 << rows.bit_length(), np.int32),
            np.empty((rows, 2), np.int64),
            np.zeros(_CACHED_EVALUATIONS, CACHED_OUTPUT),
            network,
            new_workspace(network, tables.max_moves),
        )
        self.reset()

    def reset(self) -> None:
        self._winning_line: dict[bytes, int] = {}

    def _evident_action(self, view: View) -> int | None:
        """The move, if it needs no search."""
        if not view.tables.plays_like(self.tables):
            raise ValueError("This agent was made for an environment with other rules or keywords.")
        allowed = view.allowed_actions()
        if len(allowed) == 0 or view.records["end"][0]:
            raise ValueError("The game is over.")
        if len(allowed) == 1:
            return int(allowed[0])
        if isinstance(view.game.mechanic, Memory):
            return recall_action(view, view.game.mechanic)
        return None

    def act(self, view: View) -> int:
        action = self._evident_action(view)
        if action is None and _is_certain(view):
            action = self._winning_action(view)
        if action is None:
            return search(view.records, self.tables.rules, self._work, *self._arrays)
        return action

    def preferences(self, view: View) -> dict[int, float]:
        """Each action's share of the search's visits, best first. The solver is not asked."""
        if (action := self._evident_action(view)) is not None:
            return {action: 1.0}
        search(view.records, self.tables.rules, self._work, *self._arrays)
        _, nodes, edges, *_ = self._arrays
        root = np.sort(edges[: nodes[0]["edges"]], order=["visits", "prior"])[::-1]
        shares = root["visits"] / root["visits"].sum()
        return dict(zip(map(move_action, root["move"].tolist()), shares.tolist(), strict=True))

    def _winning_action(self, view: View) -> int | None:
        """A line is followed to its end, since solving anew at each move could wander for ever."""
        known = view.records.tobytes()
        if known not in self._winning_line:
            state: GameState = view.sample(0)
            self._winning_line = {}
            for action in (
                solve(state, seconds=None, nodes=self.nodes * _SOLVER_NODES_PER_NODE).actions or ()
            ):
                self._winning_line[View(state).records.tobytes()] = action
                state.step(action)
        return self._winning_line.get(known)


def _is_certain(view: View) -> bool:
    s, r = state_of(view.records), rules_of(view.tables.rules)
    shuffle_remains = has(SHUFFLES, r.redeal) and s.redeals != 0
    return not s.hidden.any() and not shuffle_remains
