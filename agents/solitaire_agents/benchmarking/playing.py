"""Playing deals. The calling process, local workers and Ray's workers all run this."""

import pickle
import traceback
from array import array
from collections.abc import Callable, MutableSequence, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import solitaire_agents
from solitaire_agents.benchmarking.clock import Clock, Overrun
from solitaire_agents.benchmarking.entrants import OUR_FOLDERS, Entrant
from solitaire_agents.benchmarking.outcomes import Outcome, Verdict, printable
from solitaire_agents.files.replays import MAX_MOVES
from solitaire_agents.players.agent import Agent
from solitaire_agents.players.making import check_options, make
from solitaire_gym import GameState, Tables, View
from solitaire_gym.constants import RUNNING, WON
from solitaire_gym.support.checks import whole_number

Contestant = Callable[[GameState, MutableSequence[int]], Verdict]
"""Plays a state to its end, and lists the actions as it goes."""

SOLVER_NODES = 1_000_000
_LONGEST_ERROR = 500


def play_out(agent: Agent, state: GameState, actions: MutableSequence[int]) -> Verdict:
    """Play to the end of the game, adding to `actions`."""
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
        return partial(_solve_out, options)
    try:
        return partial(play_out, make(entrant.agent, tables, entrant.seed, **entrant.options))
    except (ValueError, OSError, ModuleNotFoundError):
        raise
    except Exception as error:  # A user's constructor.
        raise ValueError(f"Cannot make {entrant.label}: {describe_error(error)}") from error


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


def play_deals(
    contestant: Callable[[], Contestant],
    tables: Tables,
    deals: Sequence[int],
    limit: float | None = None,
) -> list[Outcome]:
    """An outcome for each deal, whatever the entrant does, up to one that overruns `limit`.

    `contestant` fetches or builds it.
    """
    try:
        play = contestant()
    except Exception as error:
        return failed(deals, describe_error(error))
    outcomes, clock = [], Clock(limit)
    with clock.running():
        for deal in deals:
            state, actions = GameState(tables).start_deal(deal), array("H")
            started, fault, overran = clock.now(), "", False
            try:
                with clock.limiting():
                    verdict = play(state, actions)
            except (Exception, SystemExit, Overrun) as error:
                verdict, fault = "failed", f"move {len(actions) + 1}: {describe_error(error)}"
                overran = isinstance(error, Overrun)
            seconds = round(clock.now() - started, 7)
            outcomes.append(Outcome(deal, verdict, state.score, seconds, actions, fault))
            if overran:
                _unpack.cache_clear()  # It was stopped at any point, so it may be unsound.
                break
    return outcomes


@lru_cache(maxsize=8)
def _unpack(pickled_entrant: bytes, tables: Tables) -> Contestant:
    try:
        entrant = pickle.loads(pickled_entrant)
    except Exception as error:  # Unpickling runs the user's code.
        raise ValueError(f"A worker cannot load it ({error}); workers=1 needs none.") from None
    return prepare(entrant, tables)


def play_in_worker(
    pickled_entrant: bytes, tables: Tables, deals: Sequence[int], limit: float | None
) -> list[Outcome]:
    return play_deals(partial(_unpack, pickled_entrant, tables), tables, deals, limit)
