"""Available cards that leave play: in pairs, or when they are outranked."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from solitaire_gym import constants as c
from solitaire_gym import rules
from solitaire_gym.cards import rank_of
from solitaire_gym.mechanics.base import Action, Mechanic, Range, Sources, rank_counts
from solitaire_gym.model.card_sets import Cards, as_cards, as_words, members
from solitaire_gym.model.records import Rules
from solitaire_gym.model.words import a_card, listed, ranks_name
from solitaire_gym.rules import JACK
from solitaire_gym.support.checks import require


def _open_piles(r: Rules) -> int:
    """The pile set of all but a face-down stock."""
    return (1 << r.piles) - 1 & ~(0 if r.turns_up >> r.stock & 1 else 1 << r.stock)


def _touching(r: Rules, pile: int) -> int:
    row, column = divmod(pile, r.columns)
    return sum(
        1 << other
        for other in range(r.tableau if pile < r.tableau else 0)
        if max(abs(other // r.columns - row), abs(other % r.columns - column)) == 1
    )


class Pairs(Mechanic[rules.Pairs]):
    code = c.PAIRS
    options = ("covered_pairs", "reserve_pairs")
    discards = True

    def ranges(self) -> list[Range]:
        return [("the pairs' total", self.rule.total, 2, 26)]

    def check(self) -> None:
        pairs = self.rule
        require(
            not pairs.courts or (pairs.total or 0) <= rules.JACK,
            "where picture cards pair with each other, the total is at most 11",
        )
        require(self.columns or not pairs.touching, "touching pairs need a grid")
        require(
            self.tableau.shape == rules.Pyramid() or not pairs.covered,
            "covered pairs need a pyramid",
        )

    def partners(self) -> Cards:
        ranks = range(1, 14)
        return self.cards.by_rank([[self.rule.matches(a, b) for b in ranks] for a in ranks])

    def fill(self, r: Rules) -> None:
        r.covered_pairs = self.rule.covered
        r.lone = as_words(
            self.cards.exists & [self.rule.leaves_alone(rank + 1) for rank in self.cards.rank]
        )
        zones = (r.talon_piles * r.direct, r.reserve_piles * (not self.rule.within_reserve))
        for pile in range(r.piles):
            apart = sum(zone for zone in zones if zone >> pile & 1)
            r.neighbours[pile] = _touching(r, pile) if self.rule.touching else ~apart

    def actions(self, r: Rules, sources: Sources, by_place: bool) -> Iterator[Action]:
        piles = _open_piles(r)
        yield from ((c.DISCARD, source, 0) for source in sources(piles, as_cards(r.lone)))
        if by_place:
            for pile in members(piles):
                later = [other for other in members(r.neighbours[pile] & piles) if other > pile]
                yield from ((c.PAIR, c.PLACE + pile, c.PLACE + other) for other in later)
        else:
            pairs = np.argwhere(np.triu(as_cards(r.partners))).tolist()
            yield from ((c.PAIR, card, other) for card, other in pairs)

    def most_moves(self, r: Rules, available: int) -> dict[int, int]:
        each = min(available - 1, int(as_cards(r.partners).sum(1).max()))
        return {c.PAIR: available * each // 2 + r.tableau * r.covered_pairs, c.DISCARD: available}

    def could_have_left(self, missing: Counter[int]) -> bool:
        ranks, every = rank_counts(missing), range(1, 14)
        partner = {a: b for a in every for b in every if self.rule.matches(a, b)}
        return all(
            count % 2 == 0 if partner.get(rank) == rank else ranks[partner.get(rank, 0)] == count
            for rank, count in ranks.items()
            if not self.rule.leaves_alone(rank)
        )

    def departures(self, faces: list[int]) -> Iterator[tuple[int, ...]]:
        yield from ((face,) for face in faces if self.rule.leaves_alone(rank_of(face)))
        yield from (two for two in combinations(faces, 2) if self.rule.matches(*map(rank_of, two)))

    def gist(self) -> str:
        which = f"that add up to {self.rule.total}" if self.rule.total else "of equal rank"
        return f"discard {'touching ' * self.rule.touching}pairs {which}"

    def play(self) -> list[str]:
        pairs = self.rule
        ranks = range(1, self.pack.ranks + 1)
        which = f"whose ranks add up to {pairs.total}" if pairs.total else "of equal rank"
        touching = " that touch by a side or a corner" if pairs.touching else ""
        sentences = [f"Discard any two available cards {which}{touching}."]
        if pairs.total and pairs.courts:
            sentences.append("An ace counts 1. A jack, queen or king pairs only with its own rank.")
        elif pairs.total:
            courts = ", a jack 11, a queen 12 and a king 13" if self.pack.ranks >= JACK else ""
            sentences.append(f"An ace counts 1{courts}.")
        alone = [rank for rank in ranks if pairs.leaves_alone(rank)]
        sentences += (f"{a_card(rank).capitalize()} is discarded alone." for rank in alone)
        stuck = [
            ranks_name(rank)
            for rank in ranks
            if rank not in alone and not any(pairs.matches(rank, other) for other in ranks)
        ]
        if stuck:
            sentences.append(f"{listed(stuck).capitalize()} never leave.")
        if not pairs.within_reserve:
            sentences.append("Two reserve cards do not pair with each other.")
        if pairs.covered:
            sentences.append(
                "A pyramid card overlapped by just one card may pair with it, if that one is "
                "available."
            )
        return sentences


class Outranked(Mechanic[rules.Outranked]):
    code = c.OUTRANKED
    discards = True

    def check(self) -> None:
        self.require_numeric_goal()

    def partners(self) -> Cards:
        height = (self.cards.rank - 1) % 13
        return self.cards.same_suit & (height > height[:, None])

    def actions(self, r: Rules, sources: Sources, by_place: bool) -> Iterator[Action]:
        lower = np.logical_or.reduce(as_cards(r.partners), 1)
        return ((c.DISCARD, source, 0) for source in sources(_open_piles(r), lower))

    def most_moves(self, r: Rules, available: int) -> dict[int, int]:
        return {c.DISCARD: available}

    def could_have_left(self, missing: Counter[int]) -> bool:
        return not rank_counts(missing)[rules.ACE]

    def departures(self, faces: list[int]) -> Iterator[tuple[int, ...]]:
        return ((face,) for face in faces if rank_of(face) != rules.ACE)

    def gist(self) -> str:
        return "discard cards outranked in their suit"

    def play(self) -> list[str]:
        return ["Discard an available card when another of its suit is higher. Aces rank highest."]
