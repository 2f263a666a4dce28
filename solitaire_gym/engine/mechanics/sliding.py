"""Cards that slide into the gaps of a grid."""

from solitaire_gym.constants import PLACE, SLIDE
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.intrinsics import lowest_bit
from solitaire_gym.engine.jit import routine
from solitaire_gym.engine.move_list import offer, pack_move
from solitaire_gym.engine.piles import code_at, empty_piles, pile_of
from solitaire_gym.model.records import MoveList, Rules, State, wide


@routine
def offer_slides(s: State, r: Rules, moves: MoveList) -> None:
    gaps = empty_piles(s, r.tableau_piles)
    while gaps:
        gap = lowest_bit(gaps)
        gaps &= gaps - 1
        if gap % r.columns == 0:
            cards, target_key = r.of_rank[1], PLACE + gap
        else:
            target_key = wide(s.top[gap - 1])
            cards = r.partners[target_key, 0]
        while cards:
            card = lowest_bit(cards)
            cards &= cards - 1
            move = pack_move(SLIDE, card, pile_of(s, card), 1, gap)
            offer(r, moves, move, card, target_key, True)


@routine
def placed_cards(s: State, r: Rules) -> int:
    """The pile set of the cards in runs that start with a two at the left end of a row."""
    placed = 0
    for start in range(0, r.tableau, r.columns):
        wanted = r.of_rank[1]
        for pile in range(start, start + r.columns):
            card = code_at(s, r, pile, 0)
            if not has(wanted, card):
                break
            placed |= 1 << pile
            wanted = r.partners[card, 0]
    return placed


@routine
def places_to_refill(r: Rules, placed: int) -> int:
    """Every place without a placed card, but for one gap after each row's run."""
    places = r.tableau_piles & ~placed
    for start in range(0, r.tableau, r.columns):
        places ^= 1 << (start + lowest_bit(places >> start))
    return places
