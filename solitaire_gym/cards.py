"""Cards as numbers and as text.

A *face* is 1 to 52: 13 * suit + rank, with suits in the order clubs, diamonds, hearts, spades.
"""

from functools import cache

RANKS = "A23456789TJQK"
SUITS = "CDHS"
RED_SUITS = "DH"
UNKNOWN = 0
"""In place of a face: a card that the player has not seen, written `??`."""

_SPELLINGS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")


def face(rank: int, suit: str) -> int:
    return 13 * SUITS.index(suit) + rank


def rank_of(card: int) -> int:
    return (card - 1) % 13 + 1


def suit_of(card: int) -> str:
    return SUITS[(card - 1) // 13]


@cache
def card_text(card: int) -> str:
    return "??" if card == UNKNOWN else RANKS[rank_of(card) - 1] + suit_of(card)


_FACES = {card_text(card): card for card in range(1, 53)}


def _tidy(text: str) -> str:
    return text.strip().upper().replace("10", "T").translate(_SPELLINGS)


def parse_card(text: str) -> int:
    """The face written as `TH`, `10h` or `10♥`."""
    card = _FACES.get(text) or _FACES.get(_tidy(text))
    if card is None:
        raise ValueError(
            f"{text[:20]!r} is not a card: write a rank of {RANKS} or 10, then a suit of {SUITS}"
        )
    return card


def parse_rank(text: str) -> int:
    rank = _tidy(text)
    if len(rank) != 1 or rank not in RANKS:
        raise ValueError(f"{text[:20]!r} is not a rank: write one of {RANKS}, or 10")
    return RANKS.index(rank) + 1
