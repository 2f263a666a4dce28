"""What the player knows of a position, gathered once for all of its moves.

A *card set* here is one word, in which twins share a bit.
"""

from collections.abc import Callable
from typing import Final, Protocol

from solitaire_gym.constants import FACE_BITS, NAMES, NO_BASE, UNSEEN
from solitaire_gym.engine.intrinsics import (
    bytes_within,
    count_bits,
    fill_bytes,
    lowest_bit,
    nonzero_bytes,
    scratch,
)
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.piles import height, rank_of
from solitaire_gym.model.records import PerName, Rules, State, dtype_of, wide

LONGEST_WAIT: Final = 13


class Knowledge(Protocol):
    base: int  # 0 until one is chosen
    unseen: int
    unseen_count: int
    talon: int  # known cards of the stock and waste
    talon_guests: int
    unseen_guests: int
    in_play: int  # known cards in the tableau, cells and reserve
    wait: PerName  # by bit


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


@inline
def order_of(r: Rules, known: Knowledge, card: int) -> int:
    """The rank, from 0 for the foundations' first. An unseen card, which can lie on a face-up one,
    comes after all others."""
    order = rank_of(r, card) - known.base
    return order + (r.ranks & order >> 63) if card else r.ranks


@inline
def names_in(s: State, word: int, first: int, piles: int) -> int:
    """One word of the set of the cards in so many piles from the `first`."""
    return bytes_within(s.where, 64 * word, first, piles) & (-1 if word else ~1)


@inline
def names_in_talon(s: State, r: Rules, word: int) -> int:
    return names_in(s, word, r.stock, 1) | names_in(s, word, r.waste, 1)


@inline
def _builders_of_any(s: State, r: Rules, cards: int) -> int:
    found = 0
    while cards:
        found |= builders(s, r, lowest_bit(cards))
        cards &= cards - 1
    return found


@routine
def gather(s: State, r: Rules, known: Knowledge) -> None:
    _find_waits(s, r, known)
    known.base = 0 if s.base == NO_BASE else s.base
    known.unseen = known.unseen_count = known.talon = known.in_play = 0
    for word in range(r.words):
        unseen = names_in(s, word, UNSEEN, 1) & nonzero_bytes(r.face, 64 * word)
        talon, founded = names_in_talon(s, r, word), names_in(s, word, r.tableau, r.foundations)
        known.unseen |= unseen
        known.unseen_count += count_bits(unseen)
        known.talon |= talon
        known.in_play |= names_in(s, word, 0, r.piles) & ~talon & ~founded
    known.unseen_guests = _builders_of_any(s, r, known.unseen)
    known.talon_guests = _builders_of_any(s, r, known.talon)
