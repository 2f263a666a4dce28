"""Where a game's piles are, and how deep they can grow."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from types import MappingProxyType
from typing import Any

from solitaire_gym.constants import FACTS, NO_PILE, SINGLE_PILES, ZONES
from solitaire_gym.rules import ANY_CARD, SAME_SUIT, Foundation, Game, Row, Tableau

_NO_TABLEAU = Tableau(())


def pile_set(piles: range) -> int:
    return (1 << piles.stop) - (1 << piles.start)


@dataclass(frozen=True)
class Layout:
    """The piles of a game, numbered through the zones in order, as rows of "piles" are."""

    game: Game

    def __reduce__(self) -> tuple[Any, ...]:
        return Layout, (self.game,)

    @property
    def tableau(self) -> Tableau:
        return self.game.tableau or _NO_TABLEAU

    @property
    def foundations(self) -> tuple[Foundation, ...]:
        return self.game.foundations.piles if self.game.foundations else ()

    @cached_property
    def zones(self) -> Mapping[str, range]:
        """The pile numbers of each zone; a zone that the game lacks has none."""
        game = self.game
        counts = (
            game.pack.size if isinstance(self.tableau.shape, Row) else len(self.tableau.deal),
            len(self.foundations),
            game.cells.count if game.cells else 0,
            len(game.reserve.deal) if game.reserve else 0,
            int(game.stock is not None),
            int(game.has_waste),
        )
        ends = pairwise(accumulate(counts, initial=0))
        return MappingProxyType(
            {zone: range(*span) for zone, span in zip(ZONES, ends, strict=True)}
        )

    @cached_property
    def places(self) -> tuple[tuple[str, int], ...]:
        """The zone of each pile, and its number there."""
        return tuple((zone, i) for zone, piles in self.zones.items() for i in range(len(piles)))

    @property
    def piles(self) -> int:
        return len(self.places)

    @property
    def stock(self) -> int:
        return next(iter(self.zones["stock"]), NO_PILE)

    @property
    def waste(self) -> int:
        return next(iter(self.zones["waste"]), NO_PILE)

    def pile_name(self, pile: int) -> str:
        """As a position's errors name it: "tableau[3]" or "stock"."""
        zone, number = self.places[pile]
        return zone if zone in SINGLE_PILES else f"{zone}[{number}]"

    def pile_set(self, *zones: str) -> int:
        return sum(pile_set(self.zones[zone]) for zone in zones)

    @property
    def onto(self) -> str | None:
        return self.game.stock.onto if self.game.stock else None

    @property
    def starters(self) -> int:
        """The cards that begin on the foundations."""
        rule = self.game.foundations
        return rule.prefilled + (rule.base == "dealt") if rule else 0

    @cached_property
    def deal_order(self) -> tuple[tuple[int, bool], ...]:
        """The pile that each dealt card goes to, and whether it lies face down."""
        order = self._rows("tableau")
        if self.tableau.adjust == "distinct ranks":
            order.sort()
        if cells := self.game.cells:
            first = (cells.count - cells.dealt) // 2 if cells.centered else 0
            order += [(pile, False) for pile in self.zones["cells"][first : first + cells.dealt]]
        return (*order, *self._rows("reserve"))

    def _rows(self, zone: str) -> list[tuple[int, bool]]:
        rule = getattr(self.game, zone)
        return [
            (self.zones[zone][i], bool(rule.hidden) and depth in rule.hidden.depths(i, size))
            for depth in range(max(rule.deal, default=0) if rule else 0)
            for i, size in enumerate(rule.deal)
            if depth < size
        ]

    @property
    def stock_size(self) -> int:
        return self.game.pack.size - self.starters - len(self.deal_order)

    @property
    def restocks(self) -> bool:
        return self.game.redeal is not None and self.game.redeal.how == "shuffle into stock"

    @cached_property
    def most_hidden(self) -> Mapping[str, int]:
        """The most unseen cards that a pile of each zone can hold."""
        hidden = [pile for pile, down in self.deal_order if down]
        most = {
            zone: max(map(hidden.count, piles), default=0) for zone, piles in self.zones.items()
        }
        return MappingProxyType({**most, "stock": self.width})

    def length(self, foundation: Foundation) -> int:
        return min(foundation.length or self.game.pack.ranks, self.game.pack.size)

    @property
    def capacity(self) -> int | None:
        return 1 if self.tableau.shape else self.tableau.capacity

    @cached_property
    def longest_run(self) -> int:
        """The most cards that moves can heap on a card, counting that card."""
        pack, build = self.game.pack, self.tableau.build
        if build is None:
            return 1
        if self.tableau.groups == "any" or build == ANY_CARD:
            return pack.size
        if not self.tableau.wrap and (max(build.steps) < 0 or min(build.steps) > 0):
            return -(-pack.ranks // min(map(abs, build.steps)))
        return pack.ranks * pack.copies if build.suits == SAME_SUIT else pack.size

    def rounds(self, zone: str, stock_size: int) -> int:
        """How many row deals a stock of that size makes onto a zone."""
        if self.onto == zone:
            return -(-stock_size // len(self.zones[zone]))
        return int(zone == "reserve" and stock_size > 0 and self.onto == "tableau")

    def growth(self, stock_size: int, mercis: int) -> int:
        """How far a tableau pile can rise from the first card of its last run."""
        if self.game.has_hand:
            return 2
        return self.longest_run * (1 + mercis + self.rounds("tableau", stock_size))

    @cached_property
    def width(self) -> int:
        """The most cards that any pile can hold, and at least the room that the facts need."""
        game, stock = self.game, self.stock_size
        if self.restocks:
            return max(game.pack.size, len(FACTS))
        # A redeal heaps cards that came back from the foundations on the last pile.
        dealt = max((1, *self.tableau.deal)) + (self.starters if game.redeal else 0)
        tableau = self.capacity or dealt - 1 + self.growth(stock, game.mercis)
        reserve = max(game.reserve.deal) + self.rounds("reserve", stock) if game.reserve else 0
        deepest = max(tableau, reserve, stock, *map(self.length, self.foundations))
        return max(min(deepest, game.pack.size), len(FACTS))
