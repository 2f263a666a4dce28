"""What the player knows of a position, gathered once for all of its moves.

A *card set* here is one word, in which twins share a bit.
"""

from collections.abc import Callable
from typing import Final, Protocol

from solitaire_gym.constants import FACE_BITS, NAMES, NO_BASE, UNSEEN
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.intrinsics import count_bits, fill_bytes, lowest_bit, scratch
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.piles import height, pile_of, rank_of
from solitaire_gym.model.records import PerName, Rules, State, dtype_of, wide

LONGEST_WAIT: Final = 13


class Knowledge(Protocol):
    unseen: int
    unseen_count: int
    talon: int  # known cards of the stock and waste
    talon_guests: int
    unseen_guests: int
    in_play: int  # known cards in the tableau, cells and reserve
    wait: PerName  # by bit
    order: PerName  # by bit: the rank, from 0 for the foundations' first


new_knowledge: Callable[[], Knowledge] = scratch(dtype_of(Knowledge))


@inline
def bit(card: int) -> int:
    return 1 << (card & FACE_BITS)


@inline
def builders(s: State, r: Rules, card: int) -> int:
    """The cards that may be built on this one."""
    return r.takes[s.base, card, 0]


@inline
def guests(s: State, r: Rules, card: int) -> int:
    followers = r.follows[0, card & FACE_BITS] if r.foundations == 1 else 0
    return builders(s, r, card) | r.partners[card, 0] | followers


@inline
def successors(r: Rules, foundation: int, cards: int) -> int:
    following = 0
    while cards:
        following |= r.follows[foundation, lowest_bit(cards)]
        cards &= cards - 1
    return following


@inline
def spaces_take_any(s: State, r: Rules) -> bool:
    return count_bits(r.space_takes[s.base, 0]) >= r.ranks


@inline
def _find_waits(s: State, r: Rules, known: Knowledge) -> None:
    fill_bytes(known.wait, 0, NAMES, LONGEST_WAIT)
    for foundation in range(r.foundations):
        cards = reached = s.accepts[foundation]
        room = wide(r.length[foundation]) - height(s, r.tableau + foundation)
        for wait in range(min(room, LONGEST_WAIT)):
            following = 0
            while cards:
                card = lowest_bit(cards)
                cards &= cards - 1
                known.wait[card] = min(wide(known.wait[card]), wait)
                following |= r.follows[foundation, card]
            cards = following & ~reached
            reached |= following


@routine
def gather(s: State, r: Rules, known: Knowledge) -> None:
    _find_waits(s, r, known)
    base = 0 if s.base == NO_BASE else s.base
    known.order[0] = r.ranks  # An unseen card can lie on a face-up one.
    unseen = unseen_count = talon = in_play = talon_guests = unseen_guests = 0
    for number in range(r.pack_size):
        card = wide(r.names[number])
        pile, order = pile_of(s, card), rank_of(r, card) - base
        known.order[card & FACE_BITS] = order + r.ranks * (order < 0)
        # Each is all ones or all zeros: branches here would be mispredicted.
        hidden = -wide(pile == UNSEEN)
        in_talon = -wide((pile == r.stock) | (pile == r.waste))
        placed = -wide((pile < r.piles) & (not has(r.foundation_piles, pile & 63)))
        unseen |= bit(card) & hidden
        unseen_count -= hidden
        unseen_guests |= builders(s, r, card) & hidden
        talon |= bit(card) & in_talon
        talon_guests |= builders(s, r, card) & in_talon
        in_play |= bit(card) & placed & ~in_talon
    known.unseen, known.unseen_count, known.unseen_guests = unseen, unseen_count, unseen_guests
    known.talon, known.talon_guests, known.in_play = talon, talon_guests, in_play
