"""Discards: pairs, cards that leave alone, and outranked cards."""

from solitaire_gym.constants import DISCARD, DOWN, OUTRANKED, PAIR
from solitaire_gym.engine.bits import has, holds
from solitaire_gym.engine.intrinsics import count_bits, lowest_bit
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.move_list import offer, pack_move, source_key
from solitaire_gym.engine.piles import discard, height, pile_of, top_code
from solitaire_gym.engine.stock import bring_to_top
from solitaire_gym.model.records import MoveList, Rules, State, wide


@inline
def _offer_discard(s: State, r: Rules, moves: MoveList, card: int, legal: bool) -> None:
    pile = pile_of(s, card)
    offer(r, moves, pack_move(DISCARD, card, pile, 1, pile), source_key(r, card, pile), 0, legal)


@routine
def _offer_pair(s: State, r: Rules, moves: MoveList, card: int, other: int) -> None:
    """The card with the lower key comes first, as in the action."""
    if source_key(r, card, pile_of(s, card)) > source_key(r, other, pile_of(s, other)):
        card, other = other, card
    pile, other_pile = pile_of(s, card), pile_of(s, other)
    move = pack_move(PAIR, card, pile, other, other_pile)
    source, target = source_key(r, card, pile), source_key(r, other, other_pile)
    offer(r, moves, move, source, target, has(r.neighbours[pile], other_pile))


@routine
def offer_discards(s: State, r: Rules, moves: MoveList) -> None:
    for word in range(r.words):
        cards = s.tops[word] | s.reach[word]
        while cards:
            card = 64 * word + lowest_bit(cards)
            cards &= cards - 1
            if r.mechanic == OUTRANKED:
                higher = r.partners[card, 0] & s.tops[0] | r.partners[card, 1] & s.tops[1]
                _offer_discard(s, r, moves, card, higher != 0)
                continue
            _offer_discard(s, r, moves, card, holds(r.lone, card))
            for other_word in range(word, r.words):
                later = cards if other_word == word else s.tops[1] | s.reach[1]
                others = r.partners[card, other_word] & later
                while others:
                    _offer_pair(s, r, moves, card, 64 * other_word + lowest_bit(others))
                    others &= others - 1
    if r.covered_pairs:
        for pile in range(r.tableau):
            covers = r.blockers[pile] & s.occupied
            if height(s, pile) and count_bits(covers) == 1:
                card, cover = top_code(s, r, pile), wide(s.top[lowest_bit(covers)])
                if card < DOWN and holds(r.partners[card], cover):
                    _offer_pair(s, r, moves, card, cover)


@routine
def discard_card(s: State, r: Rules, card: int) -> None:
    discard(s, r, bring_to_top(s, r, card))
