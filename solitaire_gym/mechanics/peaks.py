"""Pyramids side by side, whose covered cards may lie face down."""

from itertools import product

from solitaire_gym import rules
from solitaire_gym.mechanics.base import Faults, Range
from solitaire_gym.mechanics.overlapping import Overlapping
from solitaire_gym.model.parsed import ParsedPosition
from solitaire_gym.model.records import Rules
from solitaire_gym.model.words import counted
from solitaire_gym.support.checks import require


class Peaks(Overlapping[rules.Peaks]):
    def spots(self) -> list[tuple[int, int]]:
        last = self.rule.rows - 1
        spots = {
            (row, (2 * peak + 1) * last - row + 2 * i)
            for peak, row in product(range(self.rule.count), range(self.rule.rows))
            for i in range(row + 1)
        }
        return sorted(spots)

    def ranges(self) -> list[Range]:
        return [
            ("the number of peaks", self.rule.count, 1, 6),
            ("the rows of a peak", self.rule.rows, 2, 10),
        ]

    def check(self) -> None:
        super().check()
        places = len(self.spots())
        require(places == len(self.tableau.deal), f"these peaks have {places} places")
        covered = rules.Hidden(showing=0, piles=places - self.most_available())
        require(self.tableau.hidden in (None, covered), f"peaks hide nothing, or {covered}")

    def may_hide(self) -> bool:
        return True

    def fill(self, r: Rules) -> None:
        super().fill(r)
        r.turns_up |= r.tableau_piles

    def faults(self, position: ParsedPosition) -> Faults:
        yield from super().faults(position)
        for place, covers in enumerate(self.covers()):
            covered = any(position.piles[cover] for cover in covers)
            if not covered and any(card.down for card in position.piles[place]):
                yield f"{self.layout.pile_name(place)} is face down, though nothing covers it"

    def gist(self) -> str:
        return f"a range of {counted(self.rule.count, 'peak')}"

    def dealt(self, faces: str) -> str:
        faces = "with only the bottom row face up" if self.tableau.hidden else faces
        return (
            f"{self.gist()}: {len(self.tableau.deal)} cards in {counted(self.rule.rows, 'row')}, "
            f"{faces}. Each peak is a pyramid that shares a bottom card with the next"
        )

    def available(self) -> str:
        return "a card of a peak once the two cards that overlap it are gone"
