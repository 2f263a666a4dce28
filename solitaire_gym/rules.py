"""The vocabulary in which games are declared: typed, frozen data and nothing else.

Unless a declaration says otherwise, the top card of each tableau pile, reserve pile and waste, and
the card in each cell, may go to a foundation, onto the tableau or into an empty cell.
"""

from dataclasses import dataclass, replace
from typing import Any, Final, Literal, Self

ACE: Final = 1
JACK: Final = 11
QUEEN: Final = 12
KING: Final = 13
BASE_RANK: Final = "base"
ANY_RANK: Final = "any"
UNLIMITED: Final = None

SuitRelation = Literal["any suit", "same suit", "alternate colors", "same color", "other suit"]
ANY_SUIT: Final = "any suit"
SAME_SUIT: Final = "same suit"
ALTERNATE_COLORS: Final = "alternate colors"
SAME_COLOR: Final = "same color"
OTHER_SUIT: Final = "other suit"

Groups = Literal["single", "run", "suit_run", "any", "cells", "supermove", "one_or_all"]
Spaces = Literal["any", "kings", "none", "waste"]
AutoFill = Literal["none", "reserve", "waste", "stock"]
Start = int | Literal["base", "any"]


class Rule:
    """A part of a declaration."""

    def but(self, **changes: Any) -> Self:
        """The same rule with some fields changed."""
        return replace(self, **changes)  # type: ignore[type-var]


@dataclass(frozen=True)
class Pack(Rule):
    """`copies` of each card from the ace up to rank `ranks`, in each of `suits`."""

    copies: int = 1
    suits: str = "CDHS"
    ranks: int = 13
    apart: bool = False
    """Two decks are shuffled separately: one is laid out, the other is the stock."""

    @property
    def size(self) -> int:
        return self.copies * len(self.suits) * self.ranks


ONE_DECK: Final = Pack()
TWO_DECKS: Final = Pack(copies=2)


@dataclass(frozen=True)
class Build(Rule):
    """Which card may lie on which."""

    steps: tuple[int, ...]
    """The allowed values of the upper card's rank minus the lower card's."""
    suits: SuitRelation = ANY_SUIT


def down(suits: SuitRelation, by: int = 1) -> Build:
    return Build((-by,), suits)


def up(suits: SuitRelation, by: int = 1) -> Build:
    return Build((by,), suits)


def up_or_down(suits: SuitRelation) -> Build:
    return Build((-1, 1), suits)


EQUAL_RANK: Final = Build((0,))
ANY_LOWER: Final = Build(tuple(range(-12, 0)))
ANY_CARD: Final = Build(tuple(range(-12, 13)))


@dataclass(frozen=True)
class Hidden(Rule):
    """Which cards of a pile are dealt face down."""

    showing: int = 1
    """So many cards at the top are face up."""
    alternate: bool = False
    """Only the second, fourth, ... card from the bottom is face down."""
    most: int | None = None
    """At most so many are face down in a pile: the lowest."""
    piles: int | None = None
    """Only so many piles, from the left, hide cards."""

    def depths(self, pile: int, size: int) -> range:
        """The face-down places in a pile dealt with `size` cards, counted from 0 at the bottom."""
        if self.piles is not None and pile >= self.piles:
            return range(0)
        covered = range(size - self.showing)
        return (covered[1::2] if self.alternate else covered)[: self.most]


ALL_BUT_TOP: Final = Hidden()
EVERY_CARD: Final = Hidden(showing=0)


@dataclass(frozen=True)
class Pyramid(Rule):
    """One-card piles in rows of 1, 2, 3, ...; each is covered by the two below it."""


@dataclass(frozen=True)
class Peaks(Rule):
    """`count` pyramids of `rows` rows side by side, each sharing a bottom card with the next.

    A face-down card turns up once nothing covers it.
    """

    count: int
    rows: int


@dataclass(frozen=True)
class Grid(Rule):
    """One-card piles in reading order, `columns` to a row."""

    columns: int


@dataclass(frozen=True)
class Row(Rule):
    """One-card piles in a line that closes up."""


@dataclass(frozen=True)
class Tableau(Rule):
    deal: tuple[int, ...]
    """The cards dealt to each pile."""
    hidden: Hidden | None = None
    build: Build | None = None
    wrap: bool = False
    """The two ends of the rank order are joined."""
    groups: Groups = "single"
    spaces: Spaces = "none"
    auto_fill: AutoFill = "none"
    capacity: int | None = None
    shape: Pyramid | Peaks | Grid | Row | None = None
    adjust: Literal["kings sink", "distinct ranks", "aces out"] | None = None
    """What is done to the deal: in each pile the kings go to the bottom, or no rank is dealt
    twice; or the aces are taken away, leaving spaces."""
    king_meets_ace: bool = True
    """If false, neither is built on the other, whatever `wrap` and the base rank say."""


def triangle(piles: int) -> tuple[int, ...]:
    """Piles of 1, 2, 3, ... cards."""
    return tuple(range(1, piles + 1))


def spread(cards: int, piles: int) -> tuple[int, ...]:
    """Cards shared out evenly, the longer piles first."""
    return tuple(cards // piles + (pile < cards % piles) for pile in range(piles))


@dataclass(frozen=True)
class Foundation(Rule):
    start: Start
    build: Build
    suit: str | None = None
    """The suit of the first card, if it is fixed."""
    length: int | None = None
    """The pile closes at so many cards; by default, the number of ranks in the pack."""


def in_suit(
    start: Start = ACE, *, copies: int = 1, by: int = 1, length: int | None = None
) -> tuple[Foundation, ...]:
    """A foundation for each suit and deck."""
    return tuple(
        Foundation(start, up(SAME_SUIT, by), suit, length) for suit in "CDHS" for _ in range(copies)
    )


@dataclass(frozen=True)
class Foundations(Rule):
    piles: tuple[Foundation, ...]
    worry_back: bool = False
    """A foundation's top card may move again."""
    prefill: bool = False
    """The first card of each foundation is laid out before the deal."""
    starters: int | None = None
    """Only so many foundations, from the left, are prefilled."""
    base: Literal["dealt", "chosen", "random"] | None = None
    """Where `BASE_RANK` comes from: the next card dealt, the first card that the player puts on a
    foundation, or a rank drawn before prefilling."""
    wrap: bool = True
    """King and ace are neighbours."""
    dead_king: bool = False
    """Nothing is played on a king."""
    choice: bool = False
    """The player chooses among unlike foundations that take a card; otherwise the first gets it."""
    in_order: bool = False
    """A foundation is begun only after the one before it."""
    echo: bool = False
    """A begun foundation takes only ranks that the one before it holds."""
    one_direction: bool = False
    """The first card built on any foundation fixes the direction of them all."""
    after_stock: bool = False
    """They stay shut until the stock is empty; then cards go to them by themselves."""

    @property
    def prefilled(self) -> int:
        return len(self.piles[: self.starters]) if self.prefill else 0


@dataclass(frozen=True)
class Cells(Rule):
    count: int
    dealt: int = 0
    """So many cells start with a card: the first ones, or the middle ones if `centered`."""
    centered: bool = False
    waiving: bool = False
    """A cell opens once the stock is empty, and holds a card or a group from the tableau."""
    locked_by_reserve: bool = False
    """A cell lets its card out only when the reserve pile of the same number is empty."""


@dataclass(frozen=True)
class Reserve(Rule):
    deal: tuple[int, ...]
    hidden: Hidden | None = None
    to_tableau: bool = True


@dataclass(frozen=True)
class Stock(Rule):
    onto: Literal[
        "waste", "tableau", "reserve", "foundation", "row", "grid", "by hand", "nothing"
    ] = "waste"
    """Where a deal sends cards: `draw` of them to the waste; one to each tableau or reserve pile;
    one to the foundation or the end of the row; or to the end of a grid that first closes up.
    "by hand": the player places the top card, and the tableau takes no other. "nothing": there is
    no deal."""
    draw: int = 1
    redeals: int | None = 0
    """How often the waste may be turned over."""
    open: bool = False
    """The top card is face up and available."""
    strict: bool = False
    """A space blocks the deal, unless the tableau has fewer cards than piles."""
    last_to_reserve: bool = False
    """The last cards go to the reserve places, with the deal that leaves only them."""
    to_tableau: bool = True
    """If false, cards of the waste and of an open stock only go out."""


@dataclass(frozen=True)
class Redeal(Rule):
    """A redeal of the tableau."""

    how: Literal["shuffle", "shuffle into stock", "shuffle unplaced", "regroup"]
    times: int | None
    strict: bool = False
    """It is allowed only when no other move is."""


@dataclass(frozen=True)
class FinishedRuns(Rule):
    """A run of one suit from the highest rank down to the ace is finished."""

    remove: bool = True
    """It leaves play by itself; otherwise it scores where it lies."""


@dataclass(frozen=True)
class Pairs(Rule):
    """Two available cards leave play if their ranks add to `total` (by default: are equal).

    A card whose rank is `total` leaves alone.
    """

    total: int | None = None
    courts: bool = False
    """Picture cards pair with their own rank instead, and no card leaves alone."""
    touching: bool = False
    """The two must be neighbours in the grid, by a side or a corner."""
    covered: bool = False
    """A pyramid card may pair with its only cover."""
    within_reserve: bool = True
    """Two reserve cards may pair with each other."""

    def matches(self, rank: int, other: int) -> bool:
        if self.total is None or (self.courts and rank >= JACK):
            return rank == other
        return rank + other == self.total

    def leaves_alone(self, rank: int) -> bool:
        return rank == self.total and not self.courts


@dataclass(frozen=True)
class Outranked(Rule):
    """A top card leaves play when another of its suit is higher; aces are high."""


@dataclass(frozen=True)
class Covering(Rule):
    """A card of the row replaces one of its suit or rank, `jumps` places to its right."""

    jumps: tuple[int, ...]


@dataclass(frozen=True)
class Sliding(Rule):
    """A gap takes the successor in suit of its left neighbour, or any two at the left end.

    A card scores when it belongs to a run 2, 3, 4, ... of one suit from the left end.
    """


@dataclass(frozen=True)
class FullSets(Rule):
    """A full pile of equal ranks scores, and no longer moves."""


@dataclass(frozen=True)
class Tower(Rule):
    """The score is the longest descending run from the highest rank at the bottom of a pile."""


@dataclass(frozen=True)
class Travelling(Rule):
    """The card in hand goes under the pile of its rank, whose top hidden card is taken next."""


@dataclass(frozen=True)
class PokerLines(Rule):
    """Each full row and column of the grid scores as a poker hand."""

    target: int


@dataclass(frozen=True)
class Memory(Rule):
    """Cards are turned up one at a time, and down again after a miss."""

    match: Literal["rank", "target"]
    """Two turned cards of equal rank leave play, or one with its twin on top of the stock."""
    misses: int


Mechanic = (
    FinishedRuns
    | Pairs
    | Outranked
    | Covering
    | Sliding
    | FullSets
    | Tower
    | Travelling
    | PokerLines
    | Memory
)


@dataclass(frozen=True)
class Difference(Rule):
    """A rule option by which a source's own game differs from the declared one."""

    source: str
    """A value of the keyword `source`."""
    option: str
    value: bool | int | str


@dataclass(frozen=True)
class Game(Rule):
    """A game's rules, as frozen data. docs/new-games.md explains the parts."""

    name: str
    """As in its id, such as "FreeCell"."""
    pack: Pack = ONE_DECK
    tableau: Tableau | None = None
    foundations: Foundations | None = None
    cells: Cells | None = None
    reserve: Reserve | None = None
    stock: Stock | None = None
    redeal: Redeal | None = None
    mechanic: Mechanic | None = None
    """How cards leave play or score, in a game without foundations."""
    mercis: int = 0
    """How often a covered card may be lifted to the top of its pile."""
    goal: int | Literal["every card", "clear tableau"] = "every card"
    """The score that wins: a number, one for every card, or one for every tableau card."""

    options: tuple[str, ...] = ()
    """Rule options beyond those that follow from the game's mechanics."""
    version: int = 0
    """The N of the id's `-vN`. Raise it when deals, actions, observations or rewards change."""
    microsoft_deals: bool = False
    """Whether `reset` takes a `microsoft_deal`."""
    stall_limit: int = 100
    """The moves without progress that end a game."""
    step_limit: int = 1000
    """Both limits are raised to allow for clicks through a stock."""

    layout: Literal["fans", "wings", "cross", "windmill", "clock"] | None = None
    """How pictures arrange the piles, where the rules cannot tell. It never affects play, and is
    ignored if the piles do not fit it."""
    family: str = "custom"
    """The group of related games that it belongs to."""
    aliases: tuple[str, ...] = ()
    """Other names that `find_game` accepts."""
    source: str = ""
    differences: tuple[Difference, ...] = ()
    notes: tuple[str, ...] = ()
    """How we read any rule that the source leaves unclear."""
    parent: str | None = None
    """The game of which it is a `variant`."""
    extra: bool = False
    """It is not one of the 90 games that means are taken over."""

    def variant(self, name: str, **changes: Any) -> Self:
        """A game that differs from this one only as stated. Aliases, the source with its
        differences, notes and the version are not inherited."""
        fresh = {"aliases": (), "source": "", "differences": (), "notes": (), "version": 0}
        return self.but(**{**fresh, "parent": self.name, **changes}, name=name)

    @property
    def has_waste(self) -> bool:
        return self.stock is not None and self.stock.onto == "waste"

    @property
    def has_hand(self) -> bool:
        """Whether its one cell is the player's hand."""
        return isinstance(self.mechanic, Travelling)

    @property
    def redeals(self) -> int | None:
        """The redeals allowed, of the game's own kind; `None` if unlimited."""
        if self.redeal:
            return self.redeal.times
        return self.stock.redeals if self.stock else 0
