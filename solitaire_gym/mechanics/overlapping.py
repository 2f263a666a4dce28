"""One-card piles in rows that overlap, so that two cards cover each one above them."""

from math import isqrt

from solitaire_gym import rules
from solitaire_gym.cards import card_text
from solitaire_gym.mechanics.base import Faults, Shape, Word
from solitaire_gym.model.parsed import ParsedPosition
from solitaire_gym.model.records import Rules
from solitaire_gym.support.checks import require


class Overlapping(Shape[Word]):
    def spots(self) -> list[tuple[int, int]]:
        """Each pile's row from the top, and its distance from the left in half cards."""
        raise NotImplementedError

    def covers(self) -> list[list[int]]:
        """For each pile, those that overlap it."""
        piles = {spot: pile for pile, spot in enumerate(self.spots())}
        return [
            [piles[below] for below in ((row + 1, x - 1), (row + 1, x + 1)) if below in piles]
            for row, x in piles
        ]

    def check(self) -> None:
        super().check()
        require(
            min(self.tableau.deal) == 1 and self.tableau.spaces == "none",
            f"{self.gist()} is dealt whole, and its spaces stay empty",
        )

    def fill(self, r: Rules) -> None:
        r.blockers[: r.tableau] = [sum(1 << pile for pile in piles) for piles in self.covers()]

    def most_available(self) -> int:
        return self.covers().count([])

    def faults(self, position: ParsedPosition) -> Faults:
        """A hole would free more cards at once than `max_moves` allows for."""
        for place, covers in enumerate(self.covers()):
            for cover in covers:
                if position.piles[cover] and not position.piles[place]:
                    card = card_text(position.piles[cover][-1].face)
                    yield f"{self.layout.pile_name(place)} is empty, though {card} still covers it"


class Pyramid(Overlapping[rules.Pyramid]):
    def spots(self) -> list[tuple[int, int]]:
        rows = isqrt(2 * len(self.tableau.deal))
        return [(row, rows - 1 - row + 2 * i) for row in range(rows) for i in range(row + 1)]

    def check(self) -> None:
        super().check()
        require(
            len(self.spots()) == len(self.tableau.deal), "a pyramid has 1, 3, 6, 10, ... places"
        )

    def gist(self) -> str:
        return "a pyramid"

    def dealt(self, faces: str) -> str:
        cards = len(self.tableau.deal)
        return f"a pyramid of {cards} cards, in rows of 1, 2, 3 and so on, {faces}"

    def available(self) -> str:
        return "a pyramid card once the two cards that overlap it are gone"
