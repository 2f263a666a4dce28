"""Sets as bits: of piles, faces or constants in one word, and of cards in two."""

from solitaire_gym.constants import FACE_BITS
from solitaire_gym.engine.jit import inline
from solitaire_gym.model.records import Array


@inline
def has(bits: int, number: int) -> bool:
    """Whether a one-word set holds this number, from 0 to 63."""
    return (bits >> number) & 1 != 0


@inline
def holds(cards: Array, card: int) -> bool:
    """Whether a two-word set holds the card."""
    return has(cards[card >> 6], card & FACE_BITS)
