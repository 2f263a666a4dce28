"""Playing a piece of a match. The calling process, local workers and Ray's workers all run this."""

import pickle
from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from solitaire_agents.benchmarking.batch_play import BatchPlay
from solitaire_agents.benchmarking.clock import Clock, Overrun
from solitaire_agents.benchmarking.outcomes import Outcome
from solitaire_agents.benchmarking.playing import Contestant, describe_error, failed, prepare
from solitaire_agents.benchmarking.slots import Slots
from solitaire_agents.players.adapters import shown_to
from solitaire_gym import GameState, Tables

Played = tuple[list[Outcome], list[int]]
"""The outcomes, and the deals of which any may have made a call of `act_batch` fail."""


def play_piece(
    contestant: Callable[[], Contestant],
    report: Callable[[list[Outcome]], None],
    deals: Sequence[int],
    rows: int,
    limit: float | None = None,
) -> list[int]:
    """Report an outcome for each deal, whatever the entrant does, until it overruns `limit`.

    `contestant` fetches or builds it, and `rows` is the size of its batch, if it takes one. A call
    that fails for a whole batch also ends the piece, and the deals under way are returned.
    """
    try:
        player = contestant()
    except Exception as error:
        report(failed(deals, describe_error(error)))
        return []
    clock = Clock(limit)
    with clock.running():
        if player.batched is None:
            report(_one_by_one(player, deals, clock))
            suspects = []
        else:
            slots = Slots(shown_to(player.batched, player.tables), rows)
            suspects = BatchPlay(slots, deals, clock, report).run(player.batched)
    if clock.rang:
        _unpack.cache_clear()  # It was stopped at any point, so it may be unsound.
    return suspects


def _one_by_one(player: Contestant, deals: Sequence[int], clock: Clock) -> list[Outcome]:
    outcomes = []
    for deal in deals:
        state, actions = GameState(player.tables).start_deal(deal), array("H")
        started, fault = clock.now(), ""
        try:
            with clock.limiting():
                verdict = player(state, actions)
        except (Exception, SystemExit, Overrun) as error:
            verdict, fault = "failed", f"move {len(actions) + 1}: {describe_error(error)}"
        seconds = round(clock.now() - started, 7)
        outcomes.append(Outcome(deal, verdict, state.score, seconds, actions, fault))
        if clock.rang:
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
    pickled_entrant: bytes, tables: Tables, deals: Sequence[int], rows: int, limit: float | None
) -> Played:
    outcomes: list[Outcome] = []
    contestant = partial(_unpack, pickled_entrant, tables)
    return outcomes, play_piece(contestant, outcomes.extend, deals, rows, limit)
