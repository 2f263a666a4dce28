"""An agent's advice to a person who plays by the plain rules.

Agents count on what the default keywords give them: no move back to an earlier position, and a
stock whose cards are played directly. Both are rebuilt here from what the person has seen.
"""

from collections.abc import Callable
from dataclasses import replace

from solitaire_agents.files.replays import Replay
from solitaire_agents.players.agent import Agent
from solitaire_gym import GameState, Tables, View
from solitaire_gym import constants as c
from solitaire_gym.kernels import has


def hint(replay: Replay, agent_for: Callable[[Tables], Agent]) -> int:
    """An action for the position where the replay stops."""
    state = replay.env().state
    if state.end != c.RUNNING:
        raise ValueError("The game is over.")
    pruned = _with_history(replay)
    direct = pruned.tables.but(stock_moves="direct")
    if direct.direct and not state.tables.direct:
        action = _by_direct_moves(state, pruned, direct, agent_for(direct))
        if action is not None:
            return action
    return state.require_allowed(agent_for(pruned.tables).act(View(pruned)))


def _with_history(replay: Replay) -> GameState:
    """The game with moves back to earlier positions masked, unless there are no others."""
    start = replace(replay, actions=()).env().state
    pruned = GameState(start.tables.but(prune=True, stall_limit=None), start.records)
    for action in replay.actions:
        pruned.force(action)
    return pruned if pruned.end == c.RUNNING else replay.env().state


def _by_direct_moves(
    state: GameState, pruned: GameState, direct: Tables, agent: Agent
) -> int | None:
    """The agent's move, or a turn of the stock toward it; None if it would go back on a move."""
    # Direct moves show the stock, so cards that the person has not seen are made up.
    imagined = GameState(direct).start_position(View(state).sample(0).position())
    wanted = imagined.move(agent.act(View(imagined)))
    moves = {action: state.move(action) for action in state.allowed_actions().tolist()}
    for action, move in moves.items():
        if move == wanted:
            return action if pruned.action_mask()[action] else None
    return next((action for action, move in moves.items() if has(c.BUTTONS, move.kind)), None)
