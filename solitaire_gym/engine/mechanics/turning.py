"""Face-down cards that are turned up one at a time to find matches."""

from solitaire_gym.constants import IRREVERSIBLE, NO_PILE, PLACE, TURN
from solitaire_gym.engine.bits import holds
from solitaire_gym.engine.intrinsics import count_bits, lowest_bit
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.move_list import offer, pack_move
from solitaire_gym.engine.piles import discard, pile_of, top_code, turn_down, turn_up
from solitaire_gym.model.records import MoveList, Rules, State


@inline
def _shown(s: State, r: Rules) -> int:
    """The pile set of the grid's face-up cards."""
    piles = 0
    for word in range(r.words):
        cards = s.tops[word]
        while cards:
            piles |= 1 << pile_of(s, 64 * word + lowest_bit(cards))
            cards &= cards - 1
    return piles & r.tableau_piles


@routine
def offer_turns(s: State, r: Rules, moves: MoveList) -> None:
    shown = _shown(s, r)
    places = s.occupied & r.tableau_piles if s.misses >= 0 else 0
    if count_bits(shown) == 1:
        places &= ~shown
    while places:
        pile = lowest_bit(places)
        places &= places - 1
        offer(r, moves, pack_move(TURN, 0, pile, 1, pile), PLACE + pile, 0, True)


@routine
def turn(s: State, r: Rules, pile: int) -> None:
    shown = _shown(s, r)
    if r.stock == NO_PILE and count_bits(shown) == 1:
        other = lowest_bit(shown)
    else:
        other = r.stock
        while shown:
            turn_down(s, r, lowest_bit(shown))
            shown &= shown - 1
    turn_up(s, r, pile)
    s.remembered &= ~(1 << pile)
    s.news |= IRREVERSIBLE
    if other == NO_PILE:
        return
    if holds(r.partners[top_code(s, r, pile)], top_code(s, r, other)):
        discard(s, r, pile)
        discard(s, r, other)
    else:
        s.misses -= 1
