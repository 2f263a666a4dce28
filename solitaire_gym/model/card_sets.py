"""The names of a pack's cards, and the relations between cards as Boolean arrays over names."""

from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solitaire_gym import rules
from solitaire_gym.cards import RED_SUITS, SUITS, face
from solitaire_gym.constants import NAMES
from solitaire_gym.rules import Build, Foundation, Foundations, Pack

Cards = NDArray[np.bool_]  # The last axis is over names.


def as_words(cards: Cards) -> NDArray[np.int64]:
    """Two words for each set."""
    return np.packbits(np.ascontiguousarray(cards), axis=-1, bitorder="little").view("<i8")


def as_faces(cards: Cards) -> NDArray[np.int64]:
    """One word for each set, in a pack of one or two decks."""
    return as_words(cards)[..., 0]


class NamedPack:
    """A pack whose cards have names.

    A third and later copy borrows the name of a card of equal rank from a suit that the pack
    lacks, of the same colour if it can.
    """

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.face = np.zeros(NAMES, np.int64)
        self.next_twin = np.zeros(NAMES, np.int64)
        spare = [suit for suit in SUITS if suit not in pack.suits]
        for suit in pack.suits:
            spare.sort(key=lambda other: (other in RED_SUITS) != (suit in RED_SUITS))
            lenders = [suit] + [spare.pop(0) for _ in range((pack.copies - 1) // 2)]
            for rank in range(1, pack.ranks + 1):
                names = [face(rank, each) + deck for each in lenders for deck in (0, 64)]
                self.face[names[: pack.copies]] = names[0]
                for name, twin in pairwise(names[: pack.copies]):
                    self.next_twin[name] = twin
        self.exists: Cards = self.face > 0
        self.names = np.flatnonzero(self.exists)
        self.rank = np.maximum(self.face - 1, 0) % 13  # from 0 for the ace
        self.suit = np.maximum(self.face - 1, 0) // 13
        self.same_rank: Cards = self.rank == self.rank[:, None]
        self.same_suit: Cards = self.suit == self.suit[:, None]
        self.faces: list[int] = sorted(set(self.face[self.names].tolist())) * pack.copies

    def among(self, relation: Cards) -> Cards:
        return relation & self.exists & self.exists[:, None]

    def of_rank(self, rank: int) -> Cards:
        return self.exists & (self.rank == rank)

    def suits_agree(self, relation: rules.SuitRelation) -> Cards:
        same_suit = self.same_suit
        red = np.isin(self.suit, [SUITS.index(suit) for suit in RED_SUITS])
        same_color = red == red[:, None]
        return {
            rules.ANY_SUIT: np.ones_like(same_suit),
            rules.SAME_SUIT: same_suit,
            rules.OTHER_SUIT: ~same_suit,
            rules.SAME_COLOR: same_color,
            rules.ALTERNATE_COLORS: ~same_color,
        }[relation]

    def by_rank(self, table: Iterable[Iterable[bool]]) -> Cards:
        """A relation between cards from one between ranks."""
        return self.among(np.array(table)[self.rank][:, self.rank])

    def builds(self, build: Build, wrap: bool, base: int = 0) -> Cards:
        """[lower card, upper card], with the ranks ordered from `base`."""
        ranks = self.pack.ranks
        place = (np.arange(13) - base) % ranks
        step, steps = place - place[:, None], np.array(build.steps)
        if wrap:
            step, steps = step % ranks, steps % ranks
        return self.by_rank((step[..., None] == steps).any(-1)) & self.suits_agree(build.suits)

    def starts(self, foundation: Foundation, base: int | None) -> Cards:
        """The cards that begin a foundation; a `base` of None is not yet chosen."""
        start = foundation.start
        rank = base if start == rules.BASE_RANK else start - 1 if isinstance(start, int) else None
        cards = self.exists if rank is None else self.of_rank(rank)
        return cards & (self.suit == SUITS.index(foundation.suit)) if foundation.suit else cards

    def follows(self, foundation: Foundation, rule: Foundations) -> Cards:
        cards = self.builds(foundation.build, rule.wrap)
        if rule.dead_king:
            cards[self.of_rank(self.pack.ranks - 1)] = False
        return cards


@cache
def named_pack(pack: Pack) -> NamedPack:
    return NamedPack(pack)


def members(bits: int) -> list[int]:
    """The numbers in a one-word set."""
    return [i for i in range(64) if int(bits) >> i & 1]


def as_cards(words: Any) -> Cards:
    """The inverse of `as_words`."""
    as_bytes = np.ascontiguousarray(words, "<i8").view(np.uint8)
    return np.unpackbits(as_bytes, axis=-1, bitorder="little").astype(bool)
