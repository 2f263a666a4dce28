"""Cards that slide into the gaps of a grid."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

import numpy as np

from solitaire_gym import constants as c
from solitaire_gym import rules
from solitaire_gym.mechanics.base import Action, Mechanic, Sources, rank_counts
from solitaire_gym.model.card_sets import Cards, as_cards, members
from solitaire_gym.model.records import Rules
from solitaire_gym.model.words import a_card
from solitaire_gym.support.checks import require


class Sliding(Mechanic[rules.Sliding]):
    code = c.SLIDING
    owns_tableau = True

    def check(self) -> None:
        pack, deal = self.pack, self.tableau.deal
        self.require_numeric_goal()
        require(
            pack.copies == 1
            and not self.game.stock
            and (self.columns, len(deal), sum(deal)) == (pack.ranks, pack.size, pack.size),
            "Sliding needs one pack, dealt to a grid with a column for each rank",
        )

    def partners(self) -> Cards:
        return self.cards.same_suit & (self.cards.rank == self.cards.rank[:, None] + 1)

    def fill(self, r: Rules) -> None:
        r.scores_arrangement, r.loses_links = True, False

    def actions(self, r: Rules, sources: Sources, by_place: bool) -> Iterator[Action]:
        for host, card in np.argwhere(as_cards(r.partners)).tolist():
            if r.rank[host]:
                yield c.SLIDE, card, host
        for two, start in product(members(r.of_rank[1]), range(0, r.tableau, r.columns)):
            yield c.SLIDE, two, c.PLACE + start

    def most_moves(self, r: Rules, available: int) -> dict[int, int]:
        return {c.SLIDE: len(self.pack.suits) ** 2}

    def could_have_left(self, missing: Counter[int]) -> bool:
        return rank_counts(missing) == {rules.ACE: len(self.pack.suits)}

    def gist(self) -> str:
        return "move cards into gaps to put each suit in order"

    def play(self) -> list[str]:
        return [
            "A gap takes the card of the same suit as its left neighbour and one rank higher, "
            "from anywhere in the grid. A gap at the left end of a row takes any two. A gap "
            f"after {a_card(self.pack.ranks)} or another gap takes nothing.",
            "A card is in place if it belongs to an unbroken run two, three, four and so on "
            "of one suit from the left end of its row.",
        ]

    def goal(self, points: int, cards: str) -> str:
        return f"Get {cards} in place. Each card in place scores one point."
