"""Piles that are finished when they are full of one rank."""

from solitaire_gym import constants as c
from solitaire_gym import rules
from solitaire_gym.mechanics.base import Mechanic
from solitaire_gym.model.records import Rules
from solitaire_gym.support.checks import require


class FullSets(Mechanic[rules.FullSets]):
    code = c.FULL_SETS

    def check(self) -> None:
        require(self.tableau.capacity, "FullSets needs a capacity")
        require(
            not (self.tableau.hidden or self.tableau.shape), "FullSets needs plain face-up piles"
        )

    def fill(self, r: Rules) -> None:
        r.scores_arrangement = True

    def gist(self) -> str:
        return "gather each rank in a pile of its own"

    def play(self) -> list[str]:
        return ["A full pile of equal ranks is finished, and its cards no longer move."]

    def goal(self, points: int, cards: str) -> str:
        return f"Get {cards} into finished piles. Each card in one scores one point."
