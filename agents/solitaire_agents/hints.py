"""An agent's advice to a person who plays by the plain rules.

Agents count on what the default keywords give them: no move back to an earlier position, and a
stock whose cards are played directly. Both are rebuilt here from what the person has seen.
"""

from collections.abc import Callable
from dataclasses import replace

from solitaire_agents.agent import Agent
from solitaire_agents.files.replays import Replay
from solitaire_gym import GameState, View
from solitaire_gym.engine import constants as c
from solitaire_gym.engine import kernels
from solitaire_gym.engine.move_list import move_kind
from solitaire_gym.tables.build import Tables, build_tables


def hint(replay: Replay, agent_for: Callable[[Tables], Agent]) -> int:
    """An action for the position where the replay stops."""
    state = replay.env().state
    if state.end != c.RUNNING:
        raise ValueError("The game is over.")
    pruned = _with_history(replay)
    direct = build_tables(state.tables.game, replace(pruned.tables.settings, stock_moves="direct"))
    if direct.direct and not state.tables.direct:
        action = _by_direct_moves(state, pruned, direct, agent_for(direct))
        if action is not None:
            return action
    return state.require_allowed(agent_for(pruned.tables).act(View(pruned)))


def _with_history(replay: Replay) -> GameState:
    """The game with moves back to earlier positions masked, unless there are no others."""
    plain = replace(replay, actions=()).env().state
    settings = replace(plain.tables.settings, prune=True, stall_limit=None)
    # One record, under two sets of rules.
    pruned = GameState(build_tables(plain.tables.game, settings), plain.records)
    pruned.run(c.LOADED)
    for action in replay.actions:
        plain.run(c.SKIP)  # Allows every legal move,
        pruned.run(action)  # and remembers where this one led.
    if pruned.end != c.RUNNING:
        plain.run(c.SKIP)
    return pruned


def _by_direct_moves(
    state: GameState, pruned: GameState, direct: Tables, agent: Agent
) -> int | None:
    """The agent's move, or a turn of the stock toward it; None if it would go back on a move."""
    # Direct moves show the stock, so cards that the person has not seen are made up.
    imagined = GameState(direct).start_position(View(state).sample(0).position())
    wanted = imagined.describe(agent.act(View(imagined)))
    actions = state.allowed_actions().tolist()
    for action in actions:
        if state.describe(action) == wanted:
            return action if pruned.action_mask()[action] else None
    for action in actions:
        if move_kind(kernels.decode(state.records, state.tables.rules, action)) >= c.DEAL:
            return action
    return None
