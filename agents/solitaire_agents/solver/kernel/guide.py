"""What the search tries first. A guide changes how soon a win is found, never a verdict."""

from dataclasses import dataclass
from typing import Final

from solitaire_gym.support.checks import whole_number

HEAVIEST: Final = 1000
SCHEDULE: Final = {
    "repeat": 0,
    "noise": 0,
    "stage_size": 0,
    "stage_depth": 1,
    "greedy_turn": 0,
    "beam_turn": 0,
    "widening": 1,
}
"""The fields that weigh no feature of a position, each with its least value."""


@dataclass(frozen=True)
class Guide:
    """The cost of each feature of a position, and how the two queues share the work.

    Ranks count from the base rank. A weight below 0 makes its feature welcome.
    """

    cards_left: int = 4
    """Each point of score still needed."""

    # Tableau and reserve piles.
    above_lower: int = 0
    """Each card that lies above one of lower rank."""
    above_lower_in_suit: int = 0
    burial: int = 0
    """For each card, the cards above it times the ranks above its own, over 32."""
    reserve_card: int = 0

    # Tableau piles.
    broken_link: int = 0
    """Each card on one that would not take it."""
    off_suit_link: int = 0
    suit_run: int = 0
    """Every four pairs of cards that share a run in suit."""
    rise: int = 0
    """Each card that lies directly on one of lower rank."""
    in_order: int = 0
    """Each card that lies directly on the one that follows it to a foundation."""
    high_card: int = 0
    """Every four ranks, summed over the cards."""
    perched_king: int = 0
    """Each card of the highest rank that lies on another card."""
    face_down: int = 0
    hidden_pile: int = 0
    """Each pile with a card face down."""
    tall_pile: int = 0
    """A quarter of the square of each pile's height."""
    full_pile: int = 0
    unsorted_pile: int = 0
    """Each pile with a broken link."""
    tangled_pile: int = 0
    """A quarter of the square of each pile's broken links."""
    high_top: int = 0
    """Every four ranks, summed over the top cards."""
    high_base: int = 0
    """Every four ranks, summed over the bottom cards of the piles with no broken link."""

    # The waste.
    waste_card: int = 0
    waste_above_lower: int = 0
    waste_above_lower_in_suit: int = 0
    waste_burial: int = 0
    waste_high_card: int = 0
    waste_in_order: int = 0
    waste_against_order: int = 0
    waste_link: int = 0
    """Each card that could be built on the one above it."""

    # The whole table.
    full_cell: int = 0
    no_room: int = 0
    """No cell or pile is empty."""
    little_room: int = 0
    """At most one cell or pile is empty."""
    stock_card: int = 0
    above_wanted: int = 0
    """Each card above one that a foundation takes."""
    wanted_face: int = 0
    """Each different card that a foundation takes."""
    hosted_face: int = 0
    """Every four different cards that some tableau pile takes."""
    uneven_foundations: int = 0
    uneven_ranks: int = 0
    """Each pair of tableau cards of equal rank."""
    chance_used: int = 0
    """Each redeal, merci or miss."""
    mobility: int = 0
    """Taken off for each legal move."""

    # A rehearsal of the way to the foundations; see `rehearsal`.
    dig: int = 0
    """Each card that must be lifted off the tableau or reserve."""
    waste_dig: int = 0
    swap: int = 0
    """Each card that goes up only if a like card from the hand waits."""
    held: int = 0
    """Every sixteen cards in hand, summed over the turns of the stock."""
    crowd: int = 0
    """The most cards in hand after a dig."""
    stuck: int = 0
    """Each card that is left at the first dig."""
    misfit: int = 0
    """Each card of a stock placed by hand for which there is no pile."""

    # Partners, in games that pair, outrank or cover; see `kinship`.
    kinship: int = 0
    """Every four partners that the table's cards have there."""
    late_kinship: int = 0
    """The same, with more weight towards the end of the tableau."""
    lonely: int = 0
    """Each card, divided by the number of its partners."""
    orphan: int = 0
    """Each card with no partner in the stock."""
    stranger: int = 0
    """Each card with no partner among the three on either side."""
    partner_at_1: int = 0
    """Each card with a partner one place away."""
    partner_at_2: int = 0
    partner_at_3: int = 0
    partner_at_4: int = 0
    first_kinship: int = 0
    """Each partner of the first card."""
    last_kinship: int = 0

    step: int = 4
    """Every four moves made, in the greedy queue."""

    repeat: int = 0
    """Each doubling of the positions made that differ from this one only by their top runs."""
    noise: int = 0
    stage_size: int = 0
    """The deals from the stock that make a stage of the greedy queue; with 0 it has one row."""
    stage_depth: int = 1
    """The most rows in a stage before the last: one for each move made since it began."""
    greedy_turn: int = 1
    beam_turn: int = 1
    widening: int = 8
    """A sweep through a queue's rows adds about one part in so many to the search."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            whole_number(name, value, SCHEDULE.get(name, -HEAVIEST), HEAVIEST)
        if not self.greedy_turn + self.beam_turn:
            raise ValueError("greedy_turn and beam_turn cannot both be 0")
