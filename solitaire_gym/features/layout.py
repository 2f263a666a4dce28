"""The features, by name. Each class is both a scratch record and a stretch of the output.

A field's type gives its typical size and its typical change in one move, by which networks divide.
A *guest* of a card is one that may be built on it, pair with it or follow it, and the card is then
its *host*. A card's *wait* is how many cards must reach a foundation before it can.
"""

from collections.abc import Callable
from typing import Annotated, Any, Final, Protocol, TypeAlias, get_type_hints

import numpy as np

from solitaire_gym.engine.intrinsics import scratch
from solitaire_gym.model.records import Array

VERSION: Final = 1
"""Raised whenever a feature changes its place or meaning, which makes saved policies useless."""

LARGEST: Final = 127
NO_CHANGE: Final = 64
"""A change is stored as this plus the difference."""

Flag: TypeAlias = Annotated[int, 1, 1]
Few: TypeAlias = Annotated[int, 3, 1.5]
Count: TypeAlias = Annotated[int, 8, 1.5]
Total: TypeAlias = Annotated[int, 24, 4]


class Features(Protocol):
    values: Array  # all the other fields, as one array


class Move(Features, Protocol):
    """What a move does. The two piles are described as they are after it."""

    from_tableau: Flag
    from_foundation: Flag
    from_cell: Flag
    from_reserve: Flag
    from_talon: Flag  # the stock or the waste
    onto_card: Flag
    to_space: Flag
    to_foundation: Flag
    to_cell: Flag
    discards: Flag
    deals: Flag
    redeals: Flag
    blind: Flag  # its result depends on unseen cards, so nothing was looked ahead
    irreversible: Flag
    extra_cards: Few  # that move with the first
    turns_up: Flag
    empties: Flag
    leaves_host: Flag
    leaves_suit: Flag
    joins_suit: Flag
    finishes_run: Flag
    safe: Flag  # the tableau can no longer need the card
    lead: Few  # of its foundation over the shortest
    source_down: Few
    source_up: Count
    source_breaks: Few
    source_wait: Count  # the least of any card in the pile
    source_dig: Few  # cards to set aside to reach that one
    source_clearing: Few  # the same, to clear all face-up cards
    source_place: Count  # in 16ths of the tableau, where piles are not interchangeable
    target_down: Few
    target_up: Count
    target_breaks: Few
    target_wait: Count
    target_dig: Few
    target_clearing: Few
    target_place: Count
    talon_before: Count  # cards before this one in a pass through the stock
    talon_after: Count
    ends_draw: Flag  # every pass shows it
    starts_draw: Flag
    tops_waste: Flag
    needs_redeal: Flag
    same_card: Flag  # as in the last move
    same_source: Flag
    from_last_target: Flag
    to_last_source: Flag
    dead_end: Flag  # no move follows it, unless a card turns up
    new_moves_left: Few  # at most 6
    room_left: Few  # spaces and free cells
    turn_up_follows: Flag
    turn_up_in_sight: Flag


class Card(Features, Protocol):
    """One of the moved, uncovered and covered cards; all 0 if there is none, or it is face down."""

    order: Count  # its rank, from 1 for the foundations' first
    highest: Flag
    wait: Count  # plus 1
    wanted: Flag
    guests_unseen: Flag  # each of these six counts to at most 3
    guests_in_reach: Flag
    guests_in_talon: Flag  # and out of reach
    guests_on_face_down: Flag
    guests_loose: Flag  # in a cell or reserve, or on a card that is not their host
    guests_elsewhere: Flag
    next_unseen: Flag  # the card that follows it on a foundation
    next_available: Flag
    next_in_talon: Flag
    next_on_face_down: Flag
    host_on_top: Flag  # after the move
    host_near_top: Flag
    host_in_talon: Flag
    host_unseen: Flag


class Survey(Features, Protocol):
    """Measures of a position. The summary holds them, and each row how its move changes them."""

    score: Annotated[int, 24, 1.5]
    spaces: Annotated[int, 2, 1]
    free_cells: Annotated[int, 2, 1]
    available: Count
    # How the cards lie.
    breaks: Annotated[int, 16, 1]  # face-up cards on a card that is not their host
    suit_links: Count
    run_weight: Total  # pairs of cards that share a run in suit, or a line of one suit
    line_pairs: Count  # cards of equal rank that share a line of a poker square
    over_lower: Annotated[int, 16, 1.5]  # cards above a card of lower rank
    over_own_suit: Count  # of lower rank and the same suit
    over_sooner: Annotated[int, 16, 1.5]  # with a shorter wait
    on_face_down: Count
    tidy_piles: Annotated[int, 3, 1]  # with no break and no face-down card
    anchored: Count  # cards in tidy piles that start from the highest rank
    burial: Total  # cards above each card, weighted by how soon it is wanted
    over_wanted: Annotated[int, 12, 2]
    over_next: Annotated[int, 12, 2]
    foundation_spread: Few
    cell_wait: Annotated[int, 16, 4]
    # What setting cards aside, in the free cells and spaces, would reach.
    dig_to_wanted: Few
    dig_to_clear: Few
    wanted_in_range: Few
    next_in_range: Few
    clearable_piles: Few
    cells_with_host: Few
    loose_with_host: Few
    # The legal moves.
    moves: Annotated[int, 8, 3]
    new_moves: Annotated[int, 8, 3]  # to positions not seen before
    scoring_moves: Few
    mending_moves: Few  # of a loose card onto a host
    freeing_moves: Few  # out of a cell or reserve
    emptying_moves: Few
    talon_moves: Few
    turning_moves: Annotated[int, 2, 1]
    # The stock, with direct moves. A card is needed if it hosts one that lies on a face-down card.
    needed_in_reach: Annotated[int, 2, 1]
    needed_out_of_reach: Annotated[int, 2, 1]
    soon_in_reach: Annotated[int, 2, 1]  # wanted by a foundation now or next
    playable_out_of_reach: Few
    shiftable: Annotated[int, 12, 6]  # cards after the first that can be played
    # Chances for a card that turns up.
    unseen_playable: Few
    # What rounds of moves could reach if none got in another's way; see `outlook`.
    turn_ups_in_two: Annotated[int, 2, 1]
    turn_ups_in_three: Annotated[int, 2, 1]
    turn_ups_in_sight: Annotated[int, 2, 1]
    scored_in_two: Few
    scored_in_sight: Annotated[int, 8, 3]
    talon_in_two: Few
    talon_in_sight: Annotated[int, 8, 3]
    moved_in_sight: Annotated[int, 12, 4]
    emptied_in_sight: Few
    freed_in_sight: Few
    unseen_in_sight: Annotated[int, 6, 2]


class Situation(Features, Protocol):
    """The rest of the summary: counters, and the kind of game."""

    progress: Count  # the score, in 16ths of the top score
    face_down: Count  # in the tableau
    face_down_piles: Few
    deepest_face_down: Few
    unseen: Total
    unseen_low: Few  # of the three lowest ranks
    unseen_highest: Few
    stock: Total
    waste: Total
    talon_remainder: Flag  # its size, modulo the draw
    waste_remainder: Flag
    reserve: Count
    redeals_left: Few  # 4 if unlimited
    mercis_left: Flag
    stall: Annotated[int, 16, 1]  # at most 32
    piles: Count
    cells: Few
    foundations: Count
    two_packs: Flag
    guests_each: Few
    moves_groups: Flag
    moves_any_group: Flag
    moves_suit_runs: Flag
    spaces_take_any: Flag
    spaces_take_some: Flag
    spaces_refill: Flag
    worry_back: Flag
    direct: Flag
    draws_several: Flag
    deals_to_waste: Flag
    deals_to_piles: Flag
    reshuffles: Flag
    plain_foundations: Flag  # each card has one successor
    clears_tableau: Flag
    builds_runs: Flag
    pairs: Flag
    covers: Flag
    arranges: Flag
    grid: Flag


def _sizes(record: type) -> dict[str, tuple[float, float]]:
    hints = get_type_hints(record, include_extras=True)
    return {name: hint.__metadata__ for name, hint in hints.items() if name != "values"}


def _scratch(record: type) -> Callable[[], Any]:
    names = list(_sizes(record))
    return scratch(
        np.dtype(
            {
                "names": [*names, "values"],
                "formats": [*[np.int16] * len(names), (np.int16, (len(names),))],
                "offsets": [*range(0, 2 * len(names), 2), 0],
            }
        )
    )


def _columns(record: type, prefix: str = "", changes: bool = False) -> dict[str, float]:
    return {prefix + name: sizes[changes] for name, sizes in _sizes(record).items()}


new_move: Callable[[], Move] = _scratch(Move)
new_card: Callable[[], Card] = _scratch(Card)
new_survey: Callable[[], Survey] = _scratch(Survey)
new_situation: Callable[[], Situation] = _scratch(Situation)

MOVE_FEATURES: Final = (
    _columns(Move)
    | _columns(Card, "moved.")
    | _columns(Card, "uncovered.")
    | _columns(Card, "covered.")
    | _columns(Survey, "change.", changes=True)
)
"""The columns of a move's row, each with its typical size."""
SUMMARY_FEATURES: Final = _columns(Survey) | _columns(Situation)
"""The entries of the summary, each with its typical size."""

ROW_SIZE: Final = len(MOVE_FEATURES)
SUMMARY_SIZE: Final = len(SUMMARY_FEATURES)
CARDS_AT: Final = len(_sizes(Move))
CARD_SIZE: Final = len(_sizes(Card))
CHANGES_AT: Final = CARDS_AT + 3 * CARD_SIZE
SURVEY_SIZE: Final = len(_sizes(Survey))
