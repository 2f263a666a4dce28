"""The score, and the win."""

from solitaire_gym.constants import FINISHED_RUNS, POKER_LINES, SLIDING, TOWER, TRAVELLING
from solitaire_gym.engine.intrinsics import count_bits
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.mechanics.finished_runs import cards_in_finished_runs, run_length
from solitaire_gym.engine.mechanics.poker import poker_points
from solitaire_gym.engine.mechanics.sliding import placed_cards
from solitaire_gym.engine.mechanics.travelling import cards_placed
from solitaire_gym.engine.piles import code_at, empty_piles, height, rank_of
from solitaire_gym.engine.stock import cards_in_tableau
from solitaire_gym.model.records import Rules, State


@routine
def is_full_set(s: State, r: Rules, pile: int) -> bool:
    if height(s, pile) != r.capacity:
        return False
    same = True
    for depth in range(1, r.capacity):
        same &= rank_of(r, code_at(s, r, pile, depth)) == rank_of(r, code_at(s, r, pile, 0))
    return same


@routine
def _arrangement_score(s: State, r: Rules) -> int:
    if r.mechanic == FINISHED_RUNS:
        return cards_in_finished_runs(s, r)
    if r.mechanic == SLIDING:
        return count_bits(placed_cards(s, r))
    if r.mechanic == TRAVELLING:
        return cards_placed(s, r)
    if r.mechanic == POKER_LINES:
        return poker_points(s, r)
    score = 0
    for pile in range(r.tableau):
        if r.mechanic == TOWER:
            score = max(score, run_length(s, r, pile, 0))
        elif s.top[pile] == 0:  # Empty, or locked as a full set.
            score += height(s, pile)
    return score


@inline
def score_of(s: State, r: Rules) -> int:
    if r.scores_arrangement:
        return _arrangement_score(s, r)
    if r.clears_tableau:
        return r.dealt_to_tableau - cards_in_tableau(s, r)
    return s.founded + s.removed


@inline
def is_won(s: State, r: Rules) -> bool:
    """Whether the goal has been reached."""
    unfinished = r.mechanic == POKER_LINES and empty_piles(s, r.tableau_piles) != 0
    return s.score >= r.win_score and not unfinished
