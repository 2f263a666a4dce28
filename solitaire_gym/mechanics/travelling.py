"""The card in hand goes under the pile of its rank, which gives the next."""

from collections.abc import Iterator

from solitaire_gym import constants as c
from solitaire_gym import rules
from solitaire_gym.cards import rank_of
from solitaire_gym.mechanics.base import Action, Faults, Mechanic, Sources
from solitaire_gym.model.parsed import ParsedPosition
from solitaire_gym.model.records import Rules
from solitaire_gym.model.words import rank_name
from solitaire_gym.support.checks import require


class Travelling(Mechanic[rules.Travelling]):
    code = c.TRAVELLING
    owns_tableau = turns_cards = True

    def check(self) -> None:
        pack = self.pack
        require(
            self.game.cells == rules.Cells(1) and not self.game.stock,
            "Travelling has one cell for the hand, and no stock",
        )
        require(
            self.tableau
            == rules.Tableau((pack.size // pack.ranks,) * pack.ranks, rules.EVERY_CARD),
            "Travelling needs a plain face-down pile for each rank",
        )

    def fill(self, r: Rules) -> None:
        r.scores_arrangement = True

    def actions(self, r: Rules, sources: Sources, by_place: bool) -> Iterator[Action]:
        yield c.DEAL, 0, 0

    def faults(self, position: ParsedPosition) -> Faults:
        tableau = self.tableau_of(position)
        in_hand = len(position.piles[self.layout.zones["cells"][0]])
        for place, pile in enumerate(tableau):
            name, placed = self.layout.pile_name(place), [card for card in pile if not card.down]
            if pile[: len(placed)] != placed or any(
                rank_of(card.face) != place + 1 for card in placed
            ):
                yield f"{name} may show only its own rank, at the bottom"
            if len(pile) != self.tableau.deal[0] - (in_hand if pile is tableau[-1] else 0):
                yield f"{name} cannot have {len(pile)} cards"

    def gist(self) -> str:
        return "each card goes to the pile of its rank, with no choices"

    def play(self) -> list[str]:
        ranks = self.pack.ranks
        return [
            f"Each pile belongs to a rank, from ace (t1) to {rank_name(ranks)} (t{ranks}). Put "
            "the card in hand face up under the pile of its rank, and take that pile's top "
            "face-down card into the hand. If there is none, the game ends."
        ]

    def goal(self, points: int, cards: str) -> str:
        return f"Place {cards}. Each scores one point."
