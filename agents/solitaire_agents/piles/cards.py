"""Each known card's row of `piles.layout.CARD`, in compiled code."""

from collections.abc import Callable
from typing import Annotated, Final, Protocol

import numpy as np

from solitaire_agents.piles.layout import (
    CARD,
    FOLLOWERS,
    LARGEST_STATE,
    OWN,
    PEERS,
    STATE,
    SUMMARY,
)
from solitaire_agents.piles.reading import (
    CELLS,
    FOUNDATIONS,
    NONE,
    STOCK,
    TABLEAU,
    UNSEEN,
    WASTE,
    GameData,
    Seen,
)
from solitaire_gym import Array
from solitaire_gym.constants import MAX_CARDS, ZONES
from solitaire_gym.kernels import copy_bytes, dtype_of, fill_bytes, inline, routine, scratch, wide

CARD_SIZE: Final = len(CARD)
_STATE_SIZE, _SELF_SIZE, _SUMMARY_SIZE = len(STATE), len(STATE) + len(OWN), len(SUMMARY)
_FACTS = 4 * len(ZONES)
_CARDS, _UNSEEN, _EMPTY = 1, 2, 3  # among a zone's four numbers in the summary


def _at(names: str) -> list[int]:
    return [list(CARD).index(name) for name in names.split()]


_GONE, _TALON, _IS_UNSEEN, _TOP, _ABOVE = _at("gone talon unseen top above")
_UNSEEN_BELOW, _ON_UNSEEN, _BOTTOM, _LINKED = _at("unseen_below on_unseen bottom linked")
_HEADS_RUN, _THIRD_IN_PASS, _THIRD_IN_STOCK = _at("heads_run third_in_pass third_in_stock")
_DISTANCE, _RANK, _SUIT, _NEAR, _PILE_BIT = _at("distance rank_A suit_C distance_0 pile_bit_0")
_PASS_PHASE, _STOCK_PHASE, _PILE, _BELOW = _at("pass_phase_0 stock_phase_0 pile below")
_WASTE, _FACE_DOWN, _NEXT_ON_TOP, _BREAKS = _at("waste face_down next_on_top breaks_above")
_RUN_BELOW, _RUN_ACROSS, _SPACE_BEFORE = _at("run_below run_across space_before")
_SPACE_AFTER, _FLAGS, _SHARED = _at("space_after available spaces")


class Cards(Protocol):
    """A state is two words, so that 16 bytes are summed by two additions."""

    state: Annotated[Array, np.uint64, (256, 2)]  # also for UNSEEN and NONE
    token: Annotated[Array, np.int32, (256,)]  # the card's row of features, or -1
    distance: Annotated[Array, np.uint8, (MAX_CARDS,)]
    queue: Annotated[Array, np.uint8, (MAX_CARDS + 1,)]
    sums: Annotated[Array, np.uint64, (PEERS + 3, 2)]


new_cards: Callable[[], Cards] = scratch(dtype_of(Cards))


@routine
def write_summary(facts: Array, game: GameData, seen: Seen, summary: Array) -> None:
    fill_bytes(summary, 0, _SUMMARY_SIZE, 0)
    for pile in range(game.piles):
        at = 4 * wide(game.zone[pile])
        summary[at] += 1
        summary[at + _CARDS] += seen.height[pile]
        summary[at + _UNSEEN] += seen.unseen[pile]
        summary[at + _EMPTY] += seen.height[pile] == 0
    copy_bytes(summary, _FACTS, facts, 0, _SUMMARY_SIZE - _FACTS)


@inline
def _founded(game: GameData, seen: Seen, card: int) -> bool:
    return seen.pile[card] != NONE and game.zone[seen.pile[card]] == FOUNDATIONS


@routine
def _find_distances(game: GameData, seen: Seen, summary: Array, cards: Cards) -> None:
    """Breadth first along "follows". While a foundation is empty, the base rank is at 0."""
    fill_bytes(cards.distance, 0, MAX_CARDS, NONE)
    base = wide(summary[_FACTS + 1]) - 1 if summary[4 * FOUNDATIONS + _EMPTY] else -1
    found = done = 0
    for card in range(game.cards):
        if _founded(game, seen, card):
            cards.distance[card] = 0
            cards.queue[found] = card
            found += seen.place[card] + 1 == seen.height[seen.pile[card]]
    tops = found
    for card in range(game.cards):
        if game.rank[card] == base and cards.distance[card] == NONE:
            cards.distance[card], cards.queue[found] = 0, card
            found += 1
    while done < found:
        leader = cards.queue[done]
        for i in range(game.degree[leader, FOLLOWERS]):
            follower = game.neighbour[leader, FOLLOWERS, i]
            if cards.distance[follower] == NONE:
                cards.distance[follower] = wide(cards.distance[leader]) + (done >= tops)
                cards.queue[found] = follower
                found += 1
        done += 1


@inline
def _links(game: GameData, upper: int, lower: int) -> bool:
    return upper < UNSEEN and lower < UNSEEN and game.builds_on[upper, lower] != 0


@inline
def top_card(seen: Seen, pile: int) -> int:
    """A card, UNSEEN or NONE."""
    return wide(seen.slot[pile, wide(seen.height[pile]) - 1]) if seen.height[pile] else NONE


@inline
def _write_in_talon(seen: Seen, line: int, place: int, row: Array) -> None:
    turned, last = wide(seen.height[line]), wide(seen.length[line]) - 1
    row[_TALON], row[_WASTE], row[_TOP] = 1, place < turned, place == turned - 1
    row[_THIRD_IN_PASS] = place % 3 == 2 or place == last
    if place % 3 < 2:
        row[_PASS_PHASE + place % 3] = 1
    if place >= turned:
        phase = (place - turned) % 3
        row[_THIRD_IN_STOCK if phase == 2 else _STOCK_PHASE + phase] = 1


@routine
def _write_line(
    game: GameData, seen: Seen, line: int, across: int, cards: Cards, rows: Array, count: int
) -> int:
    """Write what the cards of one pile know of themselves, from row `count` on."""
    zone, size, number = wide(game.zone[line]), wide(seen.length[line]), wide(game.number[line])
    breaks = unseen = run = 0
    for place in range(1, size if zone < STOCK and zone != FOUNDATIONS else 0):
        breaks += not _links(game, wide(seen.slot[line, place]), wide(seen.slot[line, place - 1]))
    lower = NONE
    for place in range(max(size - 1, 0) if zone == FOUNDATIONS else 0, size):
        card = wide(seen.slot[line, place])
        linked = zone < STOCK and _links(game, card, lower)
        breaks -= breaks > 0 and place > 0 and not linked
        run = run + 1 if linked else 0
        if card != UNSEEN:
            row, cards.token[card] = rows[count], count
            count += 1
            fill_bytes(row, 0, _SELF_SIZE, 0)
            if zone == WASTE:
                _write_in_talon(seen, line, place, row)
            else:
                above = size - 1 - place
                row[zone], row[_TOP], row[_NEXT_ON_TOP] = 1, above == 0, above == 1
                row[_ABOVE], row[_BREAKS] = min(above, LARGEST_STATE), breaks
                row[_HEADS_RUN], row[_LINKED], row[_RUN_BELOW] = breaks == 0, linked, run
                row[_UNSEEN_BELOW] = min(unseen, LARGEST_STATE)
                row[_ON_UNSEEN], row[_BOTTOM] = lower == UNSEEN, place == 0
                row[_PILE], row[_RUN_ACROSS] = number, across
                row[_SPACE_BEFORE] = number > 0 and seen.height[line - 1] == 0
                follows = line + 1 < game.piles and game.zone[line + 1] == zone
                row[_SPACE_AFTER] = follows and seen.height[line + 1] == 0
                for bit in range(6):
                    row[_PILE_BIT + bit] = number >> bit & 1
            distance = wide(cards.distance[card])
            row[_DISTANCE] = min(distance, LARGEST_STATE)
            if distance < 4:
                row[_NEAR + distance] = 1
            row[_RANK + game.rank[card]] = row[_SUIT + game.suit[card]] = 1
            row[_BELOW], row[_FACE_DOWN] = place, seen.down[card]
            copy_bytes(row, _FLAGS, seen.flags, 3 * card, 3)
            copy_bytes(cards.state, _STATE_SIZE * card, row, 0, _STATE_SIZE)
        unseen += card == UNSEEN
        lower = card
    return count


@inline
def _write_neighbours(game: GameData, seen: Seen, card: int, cards: Cards, row: Array) -> None:
    for kind in range(PEERS + 1):
        low = high = np.uint64(0)
        for i in range(game.degree[card, kind]):
            other = game.neighbour[card, kind, i]
            low, high = low + cards.state[other, 0], high + cards.state[other, 1]
        cards.sums[kind, 0], cards.sums[kind, 1] = low, high
    line, place = seen.line[card], wide(seen.place[card])
    below = wide(seen.slot[line, place - 1]) if place else NONE
    above = wide(seen.slot[line, place + 1]) if place + 1 < seen.length[line] else NONE
    copy_bytes(cards.sums, _STATE_SIZE * (PEERS + 1), cards.state, _STATE_SIZE * below, _STATE_SIZE)
    copy_bytes(cards.sums, _STATE_SIZE * (PEERS + 2), cards.state, _STATE_SIZE * above, _STATE_SIZE)
    copy_bytes(row, _SELF_SIZE, cards.sums, 0, CARD_SIZE - _SELF_SIZE)


@inline
def _set_absent(cards: Cards, card: int, feature: int, distance: int) -> None:
    cards.state[card, 0] = 1 << 8 * feature
    cards.state[card, 1] = min(distance, LARGEST_STATE) << 8 * (_DISTANCE - 8)


@routine
def write_cards(
    game: GameData, seen: Seen, summary: Array, cards: Cards, rows: Array, count: int
) -> int:
    """Write a row for each known card that no foundation has buried. Returns the new count."""
    _find_distances(game, seen, summary, cards)
    fill_bytes(cards.token, 0, 4 * len(cards.token), NONE)
    for card in range(game.cards):
        gone = seen.pile[card] != NONE or seen.out[card]
        _set_absent(cards, card, _GONE if gone else _IS_UNSEEN, wide(cards.distance[card]))
    _set_absent(cards, UNSEEN, _IS_UNSEEN, 0)
    cards.state[NONE, 0] = cards.state[NONE, 1] = 0
    across = unseen = 0
    for line in range(game.piles):
        in_row = game.zone[line] == TABLEAU and line > 0
        linked = in_row and _links(game, top_card(seen, line), top_card(seen, line - 1))
        across = across + 1 if linked else 0
        unseen += wide(seen.unseen[line])
        count = _write_line(game, seen, line, across, cards, rows, count)
    for card in range(game.cards):
        if cards.token[card] >= 0:
            row = rows[cards.token[card]]
            row[_SHARED], row[_SHARED + 1] = summary[_EMPTY], summary[4 * CELLS + _EMPTY]
            row[_SHARED + 2] = unseen
            row[_SHARED + 3] = summary[4 * STOCK + _CARDS] + summary[4 * WASTE + _CARDS]
            _write_neighbours(game, seen, card, cards, row)
    return count
