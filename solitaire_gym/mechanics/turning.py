"""Face-down cards that are turned up one at a time to find matches."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from solitaire_gym import constants as c
from solitaire_gym import rules
from solitaire_gym.cards import card_text, rank_of
from solitaire_gym.mechanics.base import Action, Faults, Mechanic, Range, Sources, rank_counts
from solitaire_gym.model.card_sets import Cards
from solitaire_gym.model.parsed import Card, ParsedPosition
from solitaire_gym.model.records import Rules
from solitaire_gym.model.words import counted
from solitaire_gym.model.zones import Layout
from solitaire_gym.support.checks import require


def _turned_pair_faults(grid: list[Card]) -> Faults:
    shown = [card.face for card in grid if not card.down]
    if len(shown) > 2:
        yield f"the tableau shows {len(shown)} cards at once"
    if len(shown) == 2 and rank_of(shown[0]) == rank_of(shown[1]):
        cards = " ".join(map(card_text, sorted(shown)))
        yield f"{cards} are turned up together, so they would have left play"


def _target_faults(grid: list[Card], targets: list[Card]) -> Faults:
    shown = [card.face for card in grid if not card.down]
    if len(shown) > 1:
        yield f"the tableau shows {len(shown)} cards at once"
    for face, count in Counter(card.face for card in grid).items():
        if count > 1:
            yield f"the tableau holds both of {card_text(face)}"
    if len(grid) != len(targets):
        yield "the tableau and the stock differ in size"
    if shown and shown[0] == targets[-1].face:
        yield f"{card_text(shown[0])} is turned up and is the target, so it would have left play"


def _turn(match: str) -> str:
    if match == "rank":
        return (
            "Turn up one card, then another. If their ranks are equal, both leave play. Otherwise "
            "it is a miss: both stay in view until your next move turns them down again."
        )
    return (
        "Turn up one card. If it has the rank and suit of the target, both leave play and the next "
        "target shows. Otherwise it is a miss: the card stays in view until your next move, which "
        "must choose another."
    )


class Memory(Mechanic[rules.Memory]):
    code = c.MEMORY
    options = ("misses",)
    owns_tableau = turns_cards = True

    def __init__(self, rule: rules.Memory, layout: Layout) -> None:
        super().__init__(rule, layout)
        self.misses, self._by_rank = rule.misses, rule.match == "rank"

    def ranges(self) -> list[Range]:
        return [("misses", self.misses, 0, c.MAX_MISSES)]

    def check(self) -> None:
        pack, stock = self.pack, self.game.stock
        if self._by_rank:
            require(
                self.columns and not stock and not pack.apart,
                "Memory by rank needs a grid, and no stock",
            )
            return
        require(
            self.columns
            and pack.apart
            and pack.copies == 2
            and self.layout.stock_size * 2 == pack.size,
            "Memory by target needs two packs kept apart, one dealt to a grid",
        )
        require(
            stock == rules.Stock("nothing", open=True),
            "Memory by target needs an open stock that deals nothing",
        )

    def partners(self) -> Cards:
        return self.cards.same_rank & (self.cards.same_suit | self._by_rank)

    def fill(self, r: Rules) -> None:
        r.misses = self.rule.misses

    def actions(self, r: Rules, sources: Sources, by_place: bool) -> Iterator[Action]:
        return ((c.TURN, c.PLACE + place, 0) for place in range(r.tableau))

    def could_have_left(self, missing: Counter[int]) -> bool:
        counts = rank_counts(missing) if self._by_rank else missing
        return all(count % 2 == 0 for count in counts.values())

    def departures(self, faces: list[int]) -> Iterator[tuple[int, ...]]:
        return (two for two in combinations(faces, 2) if self.could_have_left(Counter(two)))

    def faults(self, position: ParsedPosition) -> Faults:
        cards = [card for pile in self.tableau_of(position) for card in pile]
        if self._by_rank:
            return _turned_pair_faults(cards)
        return _target_faults(cards, position.piles[self.layout.stock])

    def gist(self) -> str:
        return f"find {'pairs' if self._by_rank else 'each target card'} from memory"

    def play(self) -> list[str]:
        limit = (
            f"You may miss {counted(self.misses, 'time')}" if self.misses else "You may not miss"
        )
        return [_turn(self.rule.match), f"{limit}; one more miss loses the game."]
