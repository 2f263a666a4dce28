"""What a person knows, and the games that an agent can be asked about in its place.

Agents count on what the default keywords give them: no move back to an earlier position, and a
stock whose cards are played directly. A person has neither, and may not know all that a view holds.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from solitaire_agents.files.replays import Replay
from solitaire_gym import GameState, Position, Tables, View
from solitaire_gym import constants as c
from solitaire_gym.kernels import has, state_of

WORLDS = 24

Route = tuple[int, ...]
"""The person's actions for one of the agent's moves: any turns of the stock, and then the move."""


def _for_agents(tables: Tables) -> Tables:
    return tables.but(stock_moves="direct", prune=True, stall_limit="default", step_limit="default")


def _unmasked(tables: Tables) -> Tables:
    return tables.but(prune=False, stall_limit=None, step_limit=None)


def _worlds(tables: Tables, position: Position) -> list[View]:
    views = [View.from_position(_for_agents(tables), position, seed) for seed in range(WORLDS)]
    return views[:1] if views.count(views[0]) == WORLDS else views


def _effect(state: GameState, action: int) -> Hashable:
    """The same for a move under any keywords, however they number actions and turn the stock."""
    move, layout = state.move(action), state.tables.layout
    ends = (move.card, move.source), (move.other, move.target)
    return move.kind, frozenset((card, min(pile, layout.stock)) for card, pile in ends)


def _action_like(state: GameState, effect: Hashable) -> int | None:
    return next((a for a in state.allowed_actions().tolist() if _effect(state, a) == effect), None)


def _waste_size(state: GameState) -> int:
    return int(state_of(state.records).height[state.tables.layout.waste])


@dataclass(frozen=True)
class Situation:
    table: GameState
    """The person's game with every legal move allowed. Its unseen cards are made up."""
    worlds: list[View]
    """Equally likely views for an agent: several, if the person knows less than a view holds."""
    onward: GameState
    """The same as `table`, less any moves that lead back to an earlier position."""

    @classmethod
    def of_position(cls, tables: Tables, position: Position) -> "Situation":
        table = View.from_position(_unmasked(tables), position).sample(0)
        if tables.settings.thoughtful and "?" in str(position):
            raise ValueError("thoughtful=True shows every card, and the position has unknown ones.")
        if tables.direct and "?" in f"{position.get('stock')} {position.get('waste')}":
            raise ValueError("Unknown cards in the stock or waste need stock_moves='click'.")
        return cls(table, _worlds(tables, position), table)

    @classmethod
    def of_view(cls, view: View) -> "Situation":
        state, tables = view.sample(0), _for_agents(view.tables)
        if tables.direct == view.tables.direct:
            worlds = [View(state.continued_under(tables))]
        else:
            worlds = _worlds(tables, view.position())
        table = state.continued_under(_unmasked(view.tables))
        onward = state.continued_under(table.tables.but(prune=view.tables.settings.prune))
        return cls(table, worlds, onward)

    @classmethod
    def of_replay(cls, replay: Replay) -> "Situation":
        """With the history that pruning would have kept."""
        start = replace(replay, actions=()).env().state
        state = start.continued_under(_unmasked(start.tables).but(prune=True))
        for action in replay.actions:
            state.force(action)
        return cls.of_view(View(replay.env().state if state.end else state))

    @property
    def is_certain(self) -> bool:
        """Whether nothing is left to chance."""
        s, redeal = state_of(self.table.records), self.table.tables.game.redeal
        shuffles = redeal and redeal.how != "regroup" and s.redeals != 0
        return len(self.worlds) == 1 and not s.hidden.any() and not shuffles

    @property
    def clicks(self) -> bool:
        """Whether the person turns a stock that the agent plays directly."""
        return self.worlds[0].tables.direct and not self.table.tables.direct

    def route(self, world: GameState, action: int) -> Route | None:
        """None if it would go back. Toward a card that the person cannot place, it is one turn."""
        table, move, effect = self.table, world.move(action), _effect(world, action)
        if not (self.clicks and max(move.source, move.target) >= table.tables.layout.stock):
            own = _action_like(table, effect)
            return (own,) if own is not None and self.onward.action_mask()[own] else None
        after, table, turns = world.copy(), table.copy(), list[int]()
        after.step(action)
        for _ in range(2 * table.tables.layout.width):
            own = _action_like(table, effect)
            if own is not None and _waste_size(table) == _waste_size(after) + 1:
                return *turns, own
            turns += self.turns(table)
            if len(self.worlds) > 1 or table.end or not turns:
                break
            table.step(turns[-1])
        return tuple(turns[:1]) or None

    def turns(self, table: GameState) -> list[int]:
        """The action, if there is one, that only turns the stock on the way to a move."""
        allowed = table.allowed_actions().tolist() if self.clicks else []
        return [action for action in allowed if has(c.BUTTONS, table.move(action).kind)]

    def looks(self) -> list[Route]:
        """That turn, if it is a move in itself, since the stock or waste has unknown cards."""
        return [(turn,) for turn in self.turns(self.table) if len(self.worlds) > 1]
