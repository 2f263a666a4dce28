"""Reading a "piles" or "cards" observation into one form, in compiled code.

Observations may come from anywhere, so any bytes at all give a table that is safe to index.
"""

from collections.abc import Callable
from typing import Annotated, Final, Protocol

import numpy as np

from solitaire_agents.piles.layout import MOST_NEIGHBOURS, PEERS
from solitaire_gym import Array, Roster
from solitaire_gym.constants import DOWN, MAX_ACTIONS, MAX_CARDS, NAME_BITS, NAMES, ZONES
from solitaire_gym.kernels import dtype_of, fill_bytes, inline, routine, scratch, wide

TABLEAU, FOUNDATIONS, CELLS, RESERVE, STOCK, WASTE = range(len(ZONES))
NONE: Final = 255  # no card, or no pile
UNSEEN: Final = 254

_PerPile = Annotated[Array, np.uint8, (64,)]
_PerCard = Annotated[Array, np.uint8, (MAX_CARDS,)]


class GameData(Protocol):
    """What the network is told of a game. Cards are rows of "cards", and piles the game's own."""

    cards: int
    piles: int
    card_rows: int  # of a padded "cards" observation
    zone: _PerPile
    number: _PerPile  # within its zone
    row: _PerPile  # of a padded "piles" observation
    pile_in_row: Annotated[Array, np.uint8, (256,)]
    card_of: Annotated[Array, np.uint8, (NAMES,)]  # by code
    rank: _PerCard
    suit: _PerCard
    builds_on: Annotated[Array, np.uint8, (MAX_CARDS, MAX_CARDS)]
    degree: Annotated[Array, np.uint8, (MAX_CARDS, PEERS + 1)]
    neighbour: Annotated[Array, np.uint8, (MAX_CARDS, PEERS + 1, MOST_NEIGHBOURS)]
    # Kind, source card and pile, target card and pile, and whether other piles share that target.
    action: Annotated[Array, np.uint8, (MAX_ACTIONS, 6)]


class Seen(Protocol):
    """A table as the player sees it. The stock's cards are added to the waste's in `slot`."""

    height: _PerPile
    unseen: _PerPile
    length: _PerPile  # in `slot`
    slot: Annotated[Array, np.uint8, (64, 2 * MAX_CARDS)]  # a card, or UNSEEN
    pile: _PerCard  # NONE if it is unseen or out of play
    line: _PerCard  # its row of `slot`
    place: _PerCard  # its column of `slot`
    down: _PerCard
    out: _PerCard
    flags: Annotated[Array, np.uint8, (MAX_CARDS, 3)]


new_seen: Callable[[], Seen] = scratch(dtype_of(Seen))


def game_data(roster: Roster) -> Array:
    """A `GameData` for each game, from its layout, `action_table` and `relations`."""
    records = np.zeros(len(roster.tables), dtype_of(GameData))
    for name in ("pile_in_row", "card_of"):
        records[name] = NONE
    for game, (tables, data) in enumerate(zip(roster.tables, records, strict=True)):
        places, rows, codes = tables.layout.places, roster.pile_rows(game), tables.card_codes
        data["cards"], data["piles"], data["card_rows"] = len(codes), len(places), roster.cards
        data["zone"][: len(places)] = [ZONES.index(zone) for zone, _ in places]
        data["number"][: len(places)] = [number for _, number in places]
        data["row"][: len(places)], data["pile_in_row"][rows] = rows, range(len(places))
        data["card_of"][codes] = range(len(codes))
        data["suit"][: len(codes)], data["rank"][: len(codes)] = divmod(
            tables.face_of(codes) - 1, 13
        )

        builds, follows, pairs = tables.relations
        data["builds_on"][: len(codes), : len(codes)] = builds
        peers = (pairs | builds @ builds.T) & ~np.eye(len(codes), dtype=bool)
        related = np.stack([builds, builds.T, follows, follows.T, peers], 1)
        related &= related.sum(2, keepdims=True) <= MOST_NEIGHBOURS
        data["degree"][: len(codes)] = related.sum(2)
        first = np.argsort(~related, axis=2, kind="stable")[:, :, :MOST_NEIGHBOURS]
        data["neighbour"][: len(codes), :, : first.shape[2]] = first

        table = tables.action_table
        shared = np.array([len(tables.alike(pile)) > 1 for pile in range(len(places))] + [False])
        columns = [*(table[name] for name in table.dtype.names or ()), shared[table["target_pile"]]]
        data["action"][: len(table)] = np.stack(columns, 1).astype(np.uint8)  # -1 becomes NONE
    return records


@inline
def _read_piles(table: Array, game: GameData, seen: Seen) -> None:
    for pile in range(game.piles):
        row, depth = table[game.row[pile]], 0
        while depth < min(len(row), MAX_CARDS) and row[depth]:
            card = game.card_of[row[depth] & NAME_BITS]
            seen.slot[pile, depth] = UNSEEN if card == NONE else card
            if card != NONE:
                seen.down[card] = row[depth] >= DOWN
            depth += 1
        seen.height[pile] = depth


@inline
def _read_cards(table: Array, game: GameData, seen: Seen) -> None:
    for pile in range(game.piles):
        at = wide(game.row[pile])
        seen.height[pile] = min(wide(table[game.card_rows + (at >> 4), at & 15]), MAX_CARDS)
        fill_bytes(seen.slot[pile], 0, wide(seen.height[pile]), UNSEEN)
    for card in range(game.cards):
        row = table[card]
        pile = game.pile_in_row[row[11]]
        if pile != NONE and row[game.zone[pile]] and row[12] < seen.height[pile]:
            seen.slot[pile, row[12]], seen.down[card] = card, row[7] != 0
        for flag in range(3):
            seen.flags[card, flag] = row[8 + flag] != 0
        seen.out[card] = row[6] != 0


@routine
def read_table(table: Array, as_cards: bool, game: GameData, seen: Seen) -> None:
    """`table` must have the shape that the game's roster gives it."""
    fill_bytes(seen.pile, 0, MAX_CARDS, NONE)
    fill_bytes(seen.out, 0, MAX_CARDS, 0)
    fill_bytes(seen.flags, 0, 3 * MAX_CARDS, 0)
    if as_cards:
        _read_cards(table, game, seen)
    else:
        _read_piles(table, game, seen)
    for pile in range(game.piles - 1, -1, -1):
        size, line, start = wide(seen.height[pile]), pile, 0
        joined = game.zone[pile] == STOCK and pile + 1 < game.piles
        seen.length[pile], seen.unseen[pile] = size * (not joined), 0
        if joined:
            line, start = pile + 1, wide(seen.height[pile + 1])
            seen.length[line] += size
        for depth in range(size):
            card, place = seen.slot[pile, depth], start + size - 1 - depth if joined else depth
            if card != UNSEEN and seen.pile[card] == NONE:
                seen.pile[card], seen.line[card], seen.place[card] = pile, line, place
            else:
                card = UNSEEN
                seen.unseen[pile] += 1
            seen.slot[line, place] = card
