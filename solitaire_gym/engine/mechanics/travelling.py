"""The card in hand goes under the pile of its rank, which gives the next."""

from solitaire_gym.constants import DOWN, IRREVERSIBLE
from solitaire_gym.engine.intrinsics import lowest_bit
from solitaire_gym.engine.jit import routine
from solitaire_gym.engine.piles import (
    deal_card,
    height,
    put,
    rank_of,
    sink,
    take,
    top_code,
)
from solitaire_gym.model.records import Rules, State


@routine
def take_into_hand(s: State, r: Rules, pile: int) -> None:
    if top_code(s, r, pile) >= DOWN:
        deal_card(s, r, pile, lowest_bit(r.cell_piles))


@routine
def travel(s: State, r: Rules) -> None:
    card = take(s, r, lowest_bit(r.cell_piles))
    pile = rank_of(r, card)
    put(s, r, pile, card)
    sink(s, r, pile, height(s, pile) - 1, 0)
    take_into_hand(s, r, pile)
    s.news |= IRREVERSIBLE


@routine
def cards_placed(s: State, r: Rules) -> int:
    placed = 0
    for slot in range(r.tableau * r.width):
        placed += (s.cards[slot] != 0) & (s.cards[slot] < DOWN)
    return placed
