"""The "moves" observation of a batch of games: padded, as environments give it, or packed."""

import numpy as np
from gymnasium import spaces

from solitaire_gym.engine.episode import allowed_moves
from solitaire_gym.engine.intrinsics import prefetch
from solitaire_gym.engine.jit import entry, inline
from solitaire_gym.engine.move_list import move_action
from solitaire_gym.engine.workspace import new_move_list
from solitaire_gym.features.layout import LARGEST, ROW_SIZE, SUMMARY_SIZE
from solitaire_gym.features.rows import write_features
from solitaire_gym.model.records import Array, Rules, State, wide
from solitaire_gym.support.threads import run_in_shares
from solitaire_gym.tables.roster import Roster


@inline
def _fetch(s: State, r: Rules) -> None:
    """Start bringing in a game while the one before it is observed."""
    for line in range(r.hot_count):
        prefetch(s, wide(r.hot_lines[line]))
    for at in range(512, r.piles * r.width, 64):  # Those lines end here.
        prefetch(s.cards, at)


@entry
def _observe(
    states: Array,
    rules: Array,
    starts: Array,
    rows: Array,
    actions: Array,
    summaries: Array,
    start: int,
    stop: int,
) -> None:
    """Games `start` to `stop`. Game `i` gets the rows and actions from `starts[i]` on."""
    moves = new_move_list()
    for i in range(start, stop):
        r = rules[states[i].game]
        _fetch(states[min(i + 1, stop - 1)], r)
        allowed_moves(states[i], r, moves)
        write_features(states[i], r, moves, rows[starts[i] :], summaries[i])
        for number in range(moves.count):
            actions[starts[i] + number] = move_action(moves.items[number])


def moves_space(actions: int, max_moves: int) -> spaces.Dict:
    return spaces.Dict(
        actions=spaces.Box(-1, actions - 1, (max_moves,), np.int16),
        moves=spaces.Box(0, LARGEST, (max_moves, ROW_SIZE), np.uint8),
        summary=spaces.Box(0, LARGEST, (SUMMARY_SIZE,), np.uint8),
    )


def observe_moves(roster: Roster, records: Array, threads: int = 1) -> dict[str, Array]:
    """Padded with rows of zeros, whose action is -1."""
    games, most = len(records), roster.max_moves
    actions = np.full((games, most), -1, np.int16)
    rows = np.zeros((games, most, ROW_SIZE), np.uint8)
    summaries = np.empty((games, SUMMARY_SIZE), np.uint8)
    starts = np.arange(0, games * most, most)
    outputs = rows.reshape(-1, ROW_SIZE), actions.ravel(), summaries
    run_in_shares(_observe, (records, roster.rules, starts, *outputs), games, threads)
    return {"actions": actions, "moves": rows, "summary": summaries}


def observe_packed(roster: Roster, records: Array, threads: int = 1) -> dict[str, Array]:
    """With no padding: the games' rows follow one another, and "counts" says how many each has."""
    legal = records["legal"][:, : (roster.actions + 63) // 64].view(np.uint64)
    counts = np.bitwise_count(legal).sum(1, dtype=np.int64)
    ends = counts.cumsum()
    total = counts.sum()
    actions, rows = np.empty(total, np.int16), np.empty((total, ROW_SIZE), np.uint8)
    summaries = np.empty((len(records), SUMMARY_SIZE), np.uint8)
    arguments = records, roster.rules, ends - counts, rows, actions, summaries
    run_in_shares(_observe, arguments, len(records), threads)
    return {"actions": actions, "counts": counts, "moves": rows, "summary": summaries}
