"""Piles that are finished when they are full of one rank."""

from solitaire_gym.engine.jit import routine
from solitaire_gym.engine.piles import code_at, height, rank_of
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
def cards_in_full_sets(s: State, r: Rules) -> int:
    cards = 0
    for pile in range(r.tableau):
        cards += height(s, pile) * (s.top[pile] == 0)  # A full set has no available card.
    return cards
