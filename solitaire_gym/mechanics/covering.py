"""A row in which one card covers another, and that then closes up."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, product

from solitaire_gym import constants as c
from solitaire_gym import rules
from solitaire_gym.mechanics.base import Action, Faults, Mechanic, Range, Shape, Sources
from solitaire_gym.model.card_sets import Cards
from solitaire_gym.model.parsed import ParsedPosition
from solitaire_gym.model.records import Rules
from solitaire_gym.model.words import counted, listed, number
from solitaire_gym.support.checks import require


def _jumps(jumps: tuple[int, ...]) -> str:
    sides = {
        "left": sorted(-jump for jump in jumps if jump < 0),
        "right": sorted(jump for jump in jumps if jump > 0),
    }
    return " or ".join(
        f"{listed(map(number, steps), 'or')} place{'s' * (steps != [1])} to its {side}"
        for side, steps in sides.items()
        if steps
    )


class Row(Shape[rules.Row]):
    def check(self) -> None:
        super().check()
        require(isinstance(self.game.mechanic, rules.Covering), "a row needs the Covering mechanic")

    def faults(self, position: ParsedPosition) -> Faults:
        if any(after and not before for before, after in pairwise(self.tableau_of(position))):
            yield "the tableau's row has a gap"

    def gist(self) -> str:
        return "one row"

    def dealt(self, faces: str) -> str:
        return f"a row of {counted(sum(self.tableau.deal), 'card')}, {faces}"


class Covering(Mechanic[rules.Covering]):
    code = c.COVERING
    owns_tableau = True

    def ranges(self) -> list[Range]:
        lengths: list[Range] = [
            ("the length of a jump", abs(jump), 1, 51) for jump in self.rule.jumps
        ]
        return [("the number of jumps", len(lengths), 1, 4), *lengths]

    def check(self) -> None:
        self.require_numeric_goal()
        require(
            self.tableau.shape == rules.Row() and min(self.tableau.deal) == 1,
            "Covering needs a row without gaps",
        )
        require(self.layout.onto in (None, "row"), "Covering deals to its row")
        require(len(set(self.rule.jumps)) == len(self.rule.jumps), "jumps must differ")

    def partners(self) -> Cards:
        return self.cards.same_suit | self.cards.same_rank

    def fill(self, r: Rules) -> None:
        r.jumps[: len(self.rule.jumps)] = self.rule.jumps

    def actions(self, r: Rules, sources: Sources, by_place: bool) -> Iterator[Action]:
        for place, jump in product(range(r.tableau), self.rule.jumps):
            if 0 <= place + jump < r.tableau:
                yield c.COVER, c.PLACE + place, c.PLACE + place + jump

    def could_have_left(self, missing: Counter[int]) -> bool:
        return missing.total() < self.pack.size

    def departures(self, faces: list[int]) -> Iterator[tuple[int, ...]]:
        return ((face,) for face in faces)

    def gist(self) -> str:
        return f"cover a card of the same suit or rank {_jumps(self.rule.jumps)}"

    def play(self) -> list[str]:
        jumps = _jumps(self.rule.jumps)
        return [
            f"A card may move onto the card {jumps} if the two share a suit or a rank.",
            "The covered card leaves play, and the row closes up.",
        ]

    def goal(self, points: int, cards: str) -> str:
        return (
            f"Use up the stock and reduce the row to {counted(self.pack.size - points, 'card')}. "
            "Each card removed scores one point."
        )
