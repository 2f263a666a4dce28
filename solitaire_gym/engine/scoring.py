"""The score, and the win."""

from solitaire_gym.engine.jit import inline
from solitaire_gym.engine.mechanics import arrangement_score
from solitaire_gym.engine.piles import empty_piles
from solitaire_gym.engine.stock import cards_in_tableau
from solitaire_gym.model.records import Rules, State


@inline
def score_of(s: State, r: Rules) -> int:
    """The score of the cards as they lie, which `settle` stores in `s.score`."""
    if r.scores_arrangement:
        return arrangement_score(s, r)
    if r.clears_tableau:
        return r.dealt_to_tableau - cards_in_tableau(s, r)
    return s.founded + s.removed


@inline
def is_won(s: State, r: Rules) -> bool:
    """Whether the goal has been reached."""
    return s.score >= r.win_score and empty_piles(s, r.must_fill) == 0
