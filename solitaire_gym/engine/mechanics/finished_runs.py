"""Finished runs: one suit, from the highest rank down to the ace."""

from solitaire_gym.constants import DOWN, NAME_BITS
from solitaire_gym.engine.jit import routine
from solitaire_gym.engine.piles import code_at, discard, height, rank_of, top_code, turn_up
from solitaire_gym.model.records import Rules, State


@routine
def run_length(s: State, r: Rules, pile: int, start: int) -> int:
    """The length of the face-up run in suit that descends from the highest rank at `start`."""
    first = code_at(s, r, pile, start) & NAME_BITS
    length = 0
    for depth in range(start, min(start + r.ranks, height(s, pile))):
        card = code_at(s, r, pile, depth)
        if card >= DOWN or r.suit[card] != r.suit[first] or r.rank[card] != r.ranks - 1 - length:
            break
        length += 1
    return length


@routine
def remove_finished_runs(s: State, r: Rules, pile: int) -> None:
    turn_up(s, r, pile)
    while height(s, pile) >= r.ranks and rank_of(r, top_code(s, r, pile)) == 0:
        if run_length(s, r, pile, height(s, pile) - r.ranks) < r.ranks:
            break
        for _ in range(r.ranks):
            discard(s, r, pile)
        turn_up(s, r, pile)


@routine
def cards_in_finished_runs(s: State, r: Rules) -> int:
    total = 0
    for pile in range(r.tableau):
        for start in range(height(s, pile) - r.ranks + 1):
            total += r.ranks * (run_length(s, r, pile, start) == r.ranks)
    return total


@routine
def tower_height(s: State, r: Rules) -> int:
    highest = 0
    for pile in range(r.tableau):
        highest = max(highest, run_length(s, r, pile, 0))
    return highest
