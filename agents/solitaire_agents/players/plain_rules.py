"""Playing without pruning or a direct stock, by remembering what those would have shown.

The shipped networks were trained with both. So the agent keeps a game of its own that has them,
made only from its views. It decides there, and clicks through the real stock to make that move.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from solitaire_agents.players.agent import Agent
from solitaire_agents.policy.agent import PolicyAgent
from solitaire_gym import GameState, States, Tables, View
from solitaire_gym.constants import DEAL, REDEAL
from solitaire_gym.kernels import state_of

_HISTORY = ("last_move", "fresh", "steps", "stall", "best_score")
_Plan = list[tuple[int, int]]
"""For each step, the key of what is known then, and the action."""


def as_trained(tables: Tables) -> Tables | None:
    """The game with pruning and a direct stock, if it lacks either."""
    # Auto play can take a card as a click passes it, which no direct move does.
    stock = tables.settings.stock_moves if tables.settings.auto_play else "direct"
    eased = tables.but(prune=True, stock_moves=stock, step_limit=None)
    return None if tables.settings.prune and tables.direct == eased.direct else eased


def _key(game: GameState | View) -> int:
    return int(States.of([game]).keys()[0])


def _results(state: GameState) -> dict[int, int]:
    """The allowed actions, by the key of where each leads."""
    actions = state.allowed_actions()
    children = States.of([state])[np.zeros(len(actions), int)]
    children.step(actions)
    return dict(zip(children.keys().tolist(), actions.tolist(), strict=True))


class PlainRulesPlayer:
    """Lets `agent`, made for the `eased` tables, play the game of `tables`."""

    def __init__(self, agent: Agent, tables: Tables, eased: Tables) -> None:
        self.agent, self.tables, self._eased = agent, tables, eased
        self._second_choices = agent if isinstance(agent, PolicyAgent) else PolicyAgent(eased)
        clicks = np.isin(tables.action_table["kind"], (DEAL, REDEAL))
        self._clicks = np.flatnonzero(clicks & (tables.direct != eased.direct))
        self.reset()

    def reset(self) -> None:
        self._own: GameState | None = None
        self._plan: _Plan = []

    def act(self, view: View) -> int:
        if not view.tables.plays_like(self.tables):
            raise ValueError("This agent was made for an environment with other rules or keywords.")
        real = GameState(self.tables, view.records).copy()
        if real.end:
            raise ValueError("The game is over.")
        if state_of(real.records).fresh:
            self.reset()
        if (
            not self._plan
            or self._plan[0][0] != _key(real)
            or not view.action_mask()[self._plan[0][1]]
        ):
            self._plan = self._decide(real)
        return self._plan.pop(0)[1]

    def _click(self, real: GameState) -> int | None:
        allowed = self._clicks[real.action_mask()[self._clicks] != 0]
        return int(allowed[0]) if len(allowed) and not real.end else None

    def _decide(self, real: GameState) -> _Plan:
        click = self._click(real)
        if click is not None and state_of(real.records).hidden[self.tables.layout.stock]:
            return [(_key(real), click)]  # The first pass is for learning the stock.
        own = self._own = self._caught_up(real)
        if not own.end:
            leads_to = {action: key for key, action in _results(own).items()}
            plans = self._plans(real, set(leads_to.values()))
            for action in self._choices(View(own)):
                if plan := plans.get(leads_to.get(action, 0)):
                    own.step(action)
                    return plan
        self._own = None
        return [(_key(real), int(real.allowed_actions()[0]) if click is None else click)]

    def _choices(self, view: View) -> Iterator[int]:
        """With pruning, the real game may mask the way to the first choice."""
        yield self.agent.act(view)
        yield from self._second_choices.ranked(view).tolist()

    def _caught_up(self, real: GameState) -> GameState:
        """The agent's own game, with the same stand-ins for unseen cards as the view has."""
        if self._own and _key(self._own) == _key(real):
            return self._own.resampled(0)
        settings: dict[str, Any] = vars(self._eased.settings)
        own = real.restarted(**settings)
        if self._own and not self._own.end:
            for field in _HISTORY:
                own.records[field] = self._own.records[field]
        return own

    def _plans(self, real: GameState, wanted: set[int]) -> dict[int, _Plan]:
        """The fewest clicks and one move that lead to each of the wanted keys, where some do."""
        plans: dict[int, _Plan] = {}
        state, clicks = real.copy(), dict[int, int]()
        while (key := _key(state)) not in clicks and not state.end:
            for result, action in _results(state).items():
                plans.setdefault(result, [*clicks.items(), (key, action)])
            if (click := self._click(state)) is None or wanted <= plans.keys():
                break
            clicks[key] = click
            state.step(click)
        return plans
