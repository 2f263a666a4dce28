"""One-card piles in rows and columns."""

from solitaire_gym import constants as c
from solitaire_gym import rules
from solitaire_gym.mechanics.base import Range, Shape
from solitaire_gym.model.records import Rules
from solitaire_gym.model.words import counted, number
from solitaire_gym.support.checks import require


class Grid(Shape[rules.Grid]):
    @property
    def rows(self) -> int:
        return len(self.tableau.deal) // self.rule.columns

    def ranges(self) -> list[Range]:
        return [("the grid's columns", self.rule.columns, 1, c.MAX_PILES)]

    def check(self) -> None:
        super().check()
        require(len(self.tableau.deal) % self.rule.columns == 0, "a grid has whole rows")

    def fill(self, r: Rules) -> None:
        r.columns = self.rule.columns

    def gist(self) -> str:
        return f"a {self.rows} by {self.rule.columns} grid"

    def dealt(self, faces: str) -> str:
        size = f"{counted(self.rows, 'row')} of {number(self.rule.columns)}"
        return (
            f"a grid of cards in {size}, {faces}"
            if any(self.tableau.deal)
            else f"an empty grid, {size}"
        )
