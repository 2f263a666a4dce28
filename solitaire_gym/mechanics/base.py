"""What the rest of the package asks of a mechanic, and of a tableau's shape."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import ClassVar, Generic, TypeAlias, TypeVar

import numpy as np

from solitaire_gym import constants as c
from solitaire_gym import rules
from solitaire_gym.cards import rank_of
from solitaire_gym.model.card_sets import Cards, NamedPack, named_pack
from solitaire_gym.model.parsed import Card, ParsedPosition
from solitaire_gym.model.records import Rules
from solitaire_gym.model.zones import Layout
from solitaire_gym.support.checks import require

Range: TypeAlias = tuple[str, int | str | None, int, int]
"""A field's name, its value, and the least and the most that a number there may be."""
Action: TypeAlias = tuple[int, int, int]
"""Kind, source and target: each of the two a card's name, or `PLACE` plus a pile's number."""
Sources: TypeAlias = Callable[[int, Cards], list[int]]
"""From a pile set and some cards, the sources by which the game's actions name them."""
Faults: TypeAlias = Iterator[str]

Word = TypeVar("Word")


class Part(Generic[Word]):
    """What a word of `rules` means in one game. Each method may rely on the checks above it."""

    def __init__(self, rule: Word, layout: Layout) -> None:
        self.rule, self.layout = rule, layout
        self.game, self.tableau, self.pack = layout.game, layout.tableau, layout.game.pack

    def ranges(self) -> list[Range]:
        return []

    def check(self) -> None:
        """Raise `ValueError` if the rest of the declaration does not suit it."""

    def fill(self, r: Rules) -> None:
        """Set its own fields of the record, whose general ones are set already."""

    def faults(self, position: ParsedPosition) -> Faults:
        """Why play could never reach the position. What passes must be safe for the kernels."""
        yield from ()

    def gist(self) -> str:
        """A few words for a list of games."""
        return ""

    def tableau_of(self, position: ParsedPosition) -> list[list[Card]]:
        return position.piles[: len(self.layout.zones["tableau"])]


class Mechanic(Part[Word]):
    """How cards leave play or score. By itself, this is a game of foundations."""

    code: ClassVar[int] = c.BUILDING
    """`Rules.mechanic`, by which `engine.mechanics` chooses the kernel."""
    options: ClassVar[tuple[str, ...]] = ()
    """The rule options that only it gives a meaning."""
    discards: ClassVar[bool] = False
    """The player takes available cards out of play."""
    owns_tableau: ClassVar[bool] = False
    """Only its own moves change the tableau."""
    turns_cards: ClassVar[bool] = False
    """Every tableau card is dealt face down, and only its moves turn one up."""
    misses: int | None = None
    """The misses allowed, if it counts them."""

    @property
    def name(self) -> str:
        return type(self.rule).__name__

    @property
    def cards(self) -> NamedPack:
        return named_pack(self.pack)

    @property
    def columns(self) -> int:
        """Of the grid; 0 if there is none."""
        return self.tableau.shape.columns if isinstance(self.tableau.shape, rules.Grid) else 0

    def require_numeric_goal(self) -> None:
        reason = f"{self.name} cannot score every card, so the goal must be a number"
        require(self.game.goal != "every card", reason)

    def partners(self) -> Cards:
        """[card, other]: see `Rules.partners`."""
        return np.zeros_like(self.cards.same_rank)

    def actions(self, r: Rules, sources: Sources, by_place: bool) -> Iterator[Action]:
        """Every action of its own that some position allows."""
        yield from ()

    def most_moves(self, r: Rules, available: int) -> dict[int, int]:
        """By kind, the most that are legal at once, if that is less than all of its actions."""
        return {}

    def could_have_left(self, missing: Counter[int]) -> bool:
        """Whether play can take away just these faces."""
        return not missing

    def departures(self, faces: list[int]) -> Iterator[tuple[int, ...]]:
        """Each choice among these cards that one move could take out of play."""
        yield from ()

    def play(self) -> list[str]:
        """Its rules, as sentences."""
        return []

    def goal(self, points: int, cards: str) -> str:
        """How to win. `cards` is the winning score in words, such as "all 52 cards"."""
        if self.rule is None:
            return f"Get {cards} onto the foundations. Each card there scores one point."
        return f"Remove {cards}. Each scores one point."


class Shape(Part[Word]):
    """How a tableau of one-card piles is laid out."""

    def check(self) -> None:
        tableau = self.tableau
        require(max(tableau.deal) <= 1, "the piles of a pyramid, grid or row hold one card")
        require(
            not tableau.build and tableau.auto_fill == "none",
            "a pyramid, grid or row has no building or auto-fill",
        )
        require(
            tableau.spaces == "none" or self.layout.onto == "by hand",
            "spaces in a shape are filled only by hand",
        )
        require(not self.game.mercis, "a shape has no covered card for a merci")

    def may_hide(self) -> bool:
        """Whether the shape itself turns up the cards that the declaration hides."""
        return False

    def most_available(self) -> int:
        """The most of its cards that can be available at once."""
        return len(self.layout.zones["tableau"])

    def dealt(self, faces: str) -> str:
        """What follows "The tableau is". `faces` says which cards are face up."""
        raise NotImplementedError

    def available(self) -> str:
        return "every tableau card"


def rank_counts(faces: Counter[int]) -> Counter[int]:
    return Counter(rank_of(face) for face in faces.elements())
