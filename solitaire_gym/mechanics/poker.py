"""Poker hands in the rows and columns of a five by five grid."""

from solitaire_gym import constants as c
from solitaire_gym import rules
from solitaire_gym.mechanics.base import Mechanic, Range
from solitaire_gym.model.records import Rules
from solitaire_gym.support.checks import require

_BEST_SQUARE = 230  # five straight flushes across, and so four of a kind five times down
_POINTS = (
    "straight flush 30, four of a kind 16, straight 12, full house 10, flush 8, "
    "three of a kind 6, two pairs 3, one pair 1"
)


class PokerLines(Mechanic[rules.PokerLines]):
    code = c.POKER_LINES
    options = ("target",)
    owns_tableau = True

    def ranges(self) -> list[Range]:
        return [("target", self.rule.target, 0, 300)]

    def check(self) -> None:
        grid = self.columns, len(self.tableau.deal), self.layout.onto
        require(
            self.pack == rules.ONE_DECK and grid == (5, 25, "by hand"),
            "PokerLines needs one deck, placed by hand on a grid of five by five",
        )

    def fill(self, r: Rules) -> None:
        r.scores_arrangement, r.win_score, r.top_score = True, self.rule.target, _BEST_SQUARE
        r.must_fill = r.tableau_piles

    def gist(self) -> str:
        return "rows and columns score as poker hands"

    def play(self) -> list[str]:
        return [
            "When a row or column is full, it scores its best poker hand, whatever the order "
            f"of its cards: {_POINTS}. In a straight an ace is high or low, not both."
        ]

    def goal(self, points: int, cards: str) -> str:
        return (
            "The game ends when the grid is full. The score is the total of its lines, and "
            f"{self.rule.target} points or more win."
        )
