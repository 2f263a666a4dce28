"""Ranking a person's moves, and putting them into words."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby

from solitaire_agents.hints.chances import chances_from, playout_odds
from solitaire_agents.hints.situations import Route, Situation
from solitaire_agents.players.agent import Agent
from solitaire_agents.search.agent import SearchAgent
from solitaire_agents.solver import solve
from solitaire_gym import GameState, States, Tables, View
from solitaire_gym.constants import PASS

SOLVER_NODES = 400_000
_CLEAR_LEAD = 0.1
"""By so much must the playouts prefer another move, to put it before the search's choice."""


@dataclass(frozen=True)
class Hint:
    """A move to consider, with its chance of winning."""

    move: str
    """In a player's words."""
    actions: tuple[int, ...]
    """The move as actions: more than one if the stock must first be turned."""
    chance: float
    """Of winning, if the move is followed by good play."""
    proved: bool = False
    """The solver has shown the chance to be exactly 1 or 0."""

    @property
    def outlook(self) -> str:
        """The chance in a word or a few characters, such as "54%"."""
        if self.proved:
            return "wins" if self.chance else "loses"
        return (
            "<1%" if self.chance < 0.015 else ">99%" if self.chance > 0.99 else f"{self.chance:.0%}"
        )


def _after(table: GameState, route: Route) -> GameState:
    state = table.copy()
    for action in route:
        state.step(action)
    return state


def _in_words(table: GameState, route: Route) -> str:
    state, steps = table.copy(), []
    for action in route:
        steps.append(state.describe(action))
        state.step(action)
    repeats = [(step, len(list(same))) for step, same in groupby(steps)]
    *turns, move = (step + f" {times} times" * (times > 1) for step, times in repeats)
    return f"{', '.join(turns)}, then {move}" if turns else move


def _key(table: GameState) -> int:
    return int(States.of([table]).keys()[0])


class Adviser:
    """Gives the hints of one game. `agent_for` makes the player whose preferences they follow."""

    def __init__(self, agent_for: Callable[[Tables], Agent], seed: int = 0) -> None:
        self._agent_for, self._seed = cache(agent_for), seed
        # Advice that has been given is kept to, or it could go round the stock or the table for
        # ever: by position, the rest of the actions, and the hint that they belong to.
        self._plans: dict[int, tuple[Route, Hint]] = {}

    def _preferences(self, world: View) -> dict[int, float]:
        """A share for each allowed action, best first."""
        agent = self._agent_for(world.tables)
        if isinstance(agent, SearchAgent):
            return agent.preferences(world)
        chosen = world.sample(0).require_allowed(agent.act(world))
        return {chosen: 1.0} | {a: 0.0 for a in world.allowed_actions().tolist() if a != chosen}

    def _ranked_moves(self, situation: Situation) -> dict[Route, list[int]]:
        """The person's moves, best first, each with what the agent would play in each world."""
        looks = situation.looks()
        votes: dict[Route, float] = defaultdict(float, dict.fromkeys(looks, 0.0))
        choices: dict[Route, dict[int, int]] = defaultdict(dict)
        favourites = []
        for number, world in enumerate(situation.worlds):
            state, shares = world.sample(0), self._preferences(world)
            favourites.append(next(iter(shares)))
            for action, share in shares.items():
                if route := situation.route(state, action):
                    votes[route] += share
                    if route not in looks:  # After a look at the stock, any move may follow.
                        choices[route].setdefault(number, action)
        return {
            route: [choices[route].get(*each) for each in enumerate(favourites)]
            for route in sorted(votes, key=lambda route: -votes[route])
        }

    def _judged(self, situation: Situation, moves: dict[Route, list[int]]) -> list[Hint]:
        table, chances = situation.table, dict[Route, float]()
        for route in moves if situation.is_certain else ():
            verdict = solve(_after(table, route), nodes=SOLVER_NODES).verdict
            chances |= {} if verdict == "unknown" else {route: float(verdict == "won")}
        proved = set(chances)
        if others := [route for route in moves if route not in proved]:
            odds = playout_odds(situation.worlds, [moves[route] for route in others], self._seed)
            estimates = chances_from(odds, situation.worlds[0].tables).tolist()
            chances |= zip(others, estimates, strict=True)
        return [Hint(_in_words(table, r), r, chances[r], r in proved) for r in moves]

    def _keep_to(self, table: GameState, line: Route, hint: Hint) -> None:
        state = table.copy()
        for done, action in enumerate(line):
            self._plans[_key(state)] = line[done:], hint
            state.step(action)

    def _planned(self, situation: Situation) -> list[Hint]:
        """The next move of a win that the solver finds, or of the advice that is being followed."""
        table = situation.table
        if _key(table) not in self._plans and situation.is_certain:
            line = solve(situation.onward, nodes=SOLVER_NODES).actions
            self._keep_to(table, line, Hint("", (), 1.0, proved=True))
        if _key(table) not in self._plans:
            return []
        line, hint = self._plans[_key(table)]
        route = line[:1]
        while route != line and route[-1] in situation.turns(_after(table, route[:-1])):
            route = line[: len(route) + 1]
        return [replace(hint, move=_in_words(table, route), actions=route)]

    def hints(self, situation: Situation, count: int) -> list[Hint]:
        """Up to `count` moves, best first."""
        table = situation.table
        if table.end or table.move(table.allowed_actions()[0]).kind == PASS:
            raise ValueError("The game is over: there is no move to make.")
        searches = isinstance(self._agent_for(situation.worlds[0].tables), SearchAgent)
        planned = self._planned(situation) if searches else []
        ranked = self._ranked_moves(situation)
        ranked = ranked or self._ranked_moves(replace(situation, onward=table))  # a corner
        routes = [route for route in ranked if route not in [hint.actions for hint in planned]]
        moves = {route: ranked[route] for route in routes[: count - len(planned)]}
        found = planned + self._judged(situation, moves)
        if not found:
            raise ValueError("The game is lost: no turn of the stock brings a move.")
        best = max(found, key=lambda hint: hint.chance)
        if planned or not (best.proved or best.chance > found[0].chance + _CLEAR_LEAD):
            best = found[0]
        if not planned and len(best.actions) > 1:
            self._keep_to(table, best.actions, best)
        rest = sorted((hint for hint in found if hint is not best), key=lambda hint: -hint.chance)
        # A move that the search ranks lower is not said to be better for a lead within the noise.
        return [
            best,
            *(h if h.proved else replace(h, chance=min(h.chance, best.chance)) for h in rest),
        ]
