"""An entrant made ready for a game, and its play of one deal."""

import traceback
from collections.abc import Callable, MutableSequence, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import solitaire_agents
from solitaire_agents.benchmarking.entrants import OUR_FOLDERS, Entrant
from solitaire_agents.benchmarking.outcomes import Outcome, Verdict, printable
from solitaire_agents.files.replays import MAX_MOVES
from solitaire_agents.players.adapters import one_at_a_time
from solitaire_agents.players.agent import Agent, BatchAgent, begin_deal
from solitaire_agents.players.making import build, check_options
from solitaire_gym import GameState, Tables, View
from solitaire_gym.constants import RUNNING, WON
from solitaire_gym.support.checks import whole_number

SOLVER_NODES = 1_000_000
_LONGEST_ERROR = 500


@dataclass(frozen=True)
class Contestant:
    tables: Tables
    play: Callable[[GameState, MutableSequence[int]], Verdict]
    batched: BatchAgent | None = None
    """The agent, if it can also play many deals at once."""

    def __call__(self, state: GameState, actions: MutableSequence[int]) -> Verdict:
        """Play a state to its end, and list the actions on the way."""
        return self.play(state, actions)


def play_out(agent: Agent, state: GameState, actions: MutableSequence[int]) -> Verdict:
    """Play to the end of the game, adding to `actions`."""
    begin_deal(agent)
    while state.end == RUNNING:
        if len(actions) >= MAX_MOVES:
            raise ValueError(f"The game has not ended after {MAX_MOVES:,} moves.")
        action = agent.act(View(state))
        state.step(action)
        actions.append(int(action))
    return "won" if state.end == WON else "lost"


def _solve_out(options: Any, state: GameState, actions: MutableSequence[int]) -> Verdict:
    solution = solitaire_agents.solve(state, **options)
    if solution.verdict == "won":
        for action in solution.actions:
            state.step(action)
            actions.append(action)
        if state.end != WON:
            raise ValueError("The solver's line does not win.")
    return solution.verdict


def prepare(entrant: Entrant, tables: Tables) -> Contestant:
    """The entrant, ready for a game; `ValueError` says why it cannot play."""
    if entrant.is_solver:
        # Only a budget in nodes gives the same verdicts on every machine.
        budget = {} if "seconds" in entrant.options else {"nodes": SOLVER_NODES}
        options = {**budget, **entrant.options}
        state = GameState(tables).start_deal(0)
        check_options(partial(solitaire_agents.solve, state), "The solver", options)
        whole_number("nodes", options.get("nodes", 1), 1, 2**62)
        # The smallest search checks the other options, and sets up what later ones reuse.
        solitaire_agents.solve(state, **{**options, "nodes": 1})
        return Contestant(tables, partial(_solve_out, options))
    try:
        agent = build(entrant.agent, tables, entrant.seed, entrant.options)
    except (ValueError, OSError, ModuleNotFoundError):
        raise
    except Exception as error:  # A user's constructor.
        raise ValueError(f"Cannot make {entrant.label}: {describe_error(error)}") from error
    play = partial(play_out, one_at_a_time(agent, tables))
    return Contestant(tables, play, agent if isinstance(agent, BatchAgent) else None)


def describe_error(error: BaseException) -> str:
    text = f"{type(error).__name__}: {error}"
    # Code that was pickled by value has lost its file's name, but its globals keep it.
    frames = [
        (frame.f_globals.get("__file__") or frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    # An error in the user's code gets its place; one that this project raises explains itself.
    foreign = [frame for frame in frames if not frame[0].startswith(OUR_FOLDERS)]
    place = f" ({Path(foreign[-1][0]).name}, line {foreign[-1][1]})" if foreign else ""
    return printable(text)[:_LONGEST_ERROR] + printable(place)


def failed(deals: Sequence[int], error: str) -> list[Outcome]:
    return [Outcome(deal, "failed", 0, 0.0, (), error) for deal in deals]
