"""A batch of observations as the pile network reads it: rows of bytes, and bags of cards."""

from collections.abc import Mapping
from typing import Final, NamedTuple

import numpy as np

from solitaire_agents.piles.cards import (
    CARD_SIZE,
    Cards,
    new_cards,
    top_card,
    write_cards,
    write_summary,
)
from solitaire_agents.piles.layout import (
    ACTION,
    ACTION_BAGS,
    FOLLOWERS,
    GUESTS,
    HOSTS,
    MOST_NEIGHBOURS,
    PEERS,
    POOLS,
    SUMMARY,
)
from solitaire_agents.piles.reading import (
    NONE,
    STOCK,
    UNSEEN,
    GameData,
    Seen,
    game_data,
    new_seen,
    read_table,
)
from solitaire_gym import Array, Roster, States
from solitaire_gym.constants import DEAL, MOVE_KINDS, ZONES
from solitaire_gym.kernels import entry, fill_bytes, inline, routine, wide

_ACTION_SIZE: Final = len(ACTION)
_FROM, _TO = len(MOVE_KINDS), len(MOVE_KINDS) + len(ZONES)
_SOURCE, _TARGET = (list(ACTION).index(f"{end}_pile") for end in ("source", "target"))
_BAGS, _POOLS = len(ACTION_BAGS), len(POOLS)
_POOL_OF_ZONE = np.array([0, 1, 2, 2, 3, 3])


class Bags(NamedTuple):
    """Sets of rows: set `i` is `members[starts[i] : starts[i + 1]]`."""

    members: Array
    starts: Array


class CardGraph(NamedTuple):
    cards: Array
    """(known cards, `piles.layout.CARD`)"""
    actions: Array
    """(allowed actions, `piles.layout.ACTION`)"""
    summaries: Array
    """(positions, `piles.layout.SUMMARY`)"""
    action_bags: Bags
    """Of cards: the `ACTION_BAGS` of each action in turn."""
    pools: Bags
    """Of cards: the `POOLS` of each position in turn."""
    owners: Bags
    """Of positions: each action's own."""


@inline
def _add(members: Array, count: int, cards: Cards, card: int) -> int:
    members[count] = cards.token[card]
    return count + (cards.token[card] >= 0)


@inline
def _add_span(
    members: Array, count: int, cards: Cards, line: Array, start: int, stop: int, step: int
) -> int:
    for place in range(max(start, 0), stop, step):
        count = _add(members, count, cards, wide(line[place]))
    return count


@inline
def _lie(seen: Seen, card: int) -> tuple[int, int, int]:
    """The card's line, its place there, and the line's length; all 0 for NONE."""
    if card == NONE:
        return 0, 0, 0
    line = wide(seen.line[card])
    return line, wide(seen.place[card]), wide(seen.length[line])


@inline
def _add_related(
    members: Array, count: int, cards: Cards, game: GameData, card: int, kind: int
) -> int:
    for i in range(game.degree[card, kind] if card < UNSEEN else 0):
        count = _add(members, count, cards, wide(game.neighbour[card, kind, i]))
    return count


@inline
def _end(game: GameData, seen: Seen, card: int, pile: int, row: Array, zones: int, at: int) -> int:
    """Describe the pile at one end of an action, and return the card there, or NONE."""
    if card != NONE:
        pile = wide(seen.pile[card])
    if pile == NONE:
        return NONE
    row[zones + game.zone[pile]] = 1
    row[at], row[at + 1], row[at + 2] = game.number[pile], seen.height[pile], seen.unseen[pile]
    row[at + 3], row[at + 4] = seen.height[pile] == 0, seen.height[pile] == 1
    card = top_card(seen, pile) if card == NONE else card
    return card if card < UNSEEN else NONE


@routine
def _write_action(
    game: GameData,
    seen: Seen,
    cards: Cards,
    parts: Array,
    row: Array,
    members: Array,
    starts: Array,
) -> None:
    """`starts[0]` is where this action's bags begin, and it gets the start of each later one."""
    fill_bytes(row, 0, _ACTION_SIZE, 0)
    row[parts[0]] = 1
    source, target = _end(game, seen, wide(parts[1]), wide(parts[2]), row, _FROM, _SOURCE), NONE
    if parts[5]:  # It is not said which of the like piles the card goes to.
        row[_TO + game.zone[parts[4]]] = row[_TARGET + 3] = 1
    else:
        target = _end(game, seen, wide(parts[3]), wide(parts[4]), row, _TO, _TARGET)
    if parts[0] == DEAL and game.piles > 1 and game.zone[game.piles - 2] == STOCK:
        source = _end(game, seen, NONE, game.piles - 1, row, _FROM, _SOURCE)  # It gets covered.

    count, bag = wide(starts[0]), 0
    for card in (source, target):
        line, place, size = _lie(seen, card)
        for start, stop in ((place, min(place + 1, size)), (place - 1, place), (0, place - 1)):
            count = _add_span(members, count, cards, seen.slot[line], start, stop, 1)
            bag += 1
            starts[bag] = count
    line, place, size = _lie(seen, source)
    for start in range(place + 1, place + 4):
        count = _add_span(members, count, cards, seen.slot[line], start, size, 3)
        bag += 1
        starts[bag] = count
    uncovered = wide(seen.slot[line, place - 1]) if place else NONE
    related = (source, GUESTS), (source, FOLLOWERS), (target, GUESTS), (uncovered, GUESTS)
    for card, kind in (*related, (uncovered, HOSTS)):
        # A card that builds with none has peers only if it pairs with them.
        pairs = kind == GUESTS and card < UNSEEN and not game.degree[card, HOSTS]
        count = _add_related(members, count, cards, game, card, kind)
        count = _add_related(members, count, cards, game, card if pairs else NONE, PEERS)
        bag += 1
        starts[bag] = count


@entry
def _write_graph(
    data: Array,
    as_cards: bool,
    tables: Array,
    games: Array,
    counts: Array,
    actions: Array,
    card_rows: Array,
    action_rows: Array,
    summaries: Array,
    members: Array,
    starts: Array,
    pool_starts: Array,
) -> int:
    """Returns the number of known cards. Each pool's cards have consecutive rows."""
    seen, cards, known, done = new_seen(), new_cards(), 0, 0
    for i in range(len(tables)):
        game, table = data[games[i]], tables[i]
        read_table(table, as_cards, game, seen)
        write_summary(table[len(table) - 1], game, seen, summaries[i])
        pool_starts[_POOLS * i + 1 : _POOLS * (i + 1) + 1] = known
        known = write_cards(game, seen, summaries[i], cards, card_rows, known)
        for card in range(game.cards):
            if cards.token[card] >= 0:
                for pool in range(_POOL_OF_ZONE[game.zone[seen.pile[card]]], _POOLS):
                    pool_starts[_POOLS * i + 1 + pool] += 1
        for _ in range(counts[i]):
            parts, row = game.action[actions[done]], action_rows[done]
            _write_action(game, seen, cards, parts, row, members, starts[_BAGS * done :])
            done += 1
    return known


def _rounded(size: int) -> int:
    """Up to one of few sizes, since torch builds a bfloat16 kernel for each."""
    return size + -size % (1 << max(size.bit_length() - 5, 3))


def allowed_actions(masks: Array) -> dict[str, Array]:
    """The "actions" of a batch of masks, one position after another, and their "counts"."""
    rows, actions = np.divmod(np.flatnonzero(masks != 0), masks.shape[1])
    return {"actions": actions.astype(np.int16), "counts": np.bincount(rows, minlength=len(masks))}


def packed_table(states: States, kind: str) -> dict[str, Array]:
    """All that the pile network gets: each "table" and its "game", and the allowed actions."""
    table = states.observe(kind="cards" if kind == "cards" else "piles")
    return {"table": table, "game": states.games, **allowed_actions(states.masks())}


class GraphReader:
    """Makes graphs from the "piles" or "cards" observations of a roster's games."""

    def __init__(self, roster: Roster, kind: str) -> None:
        self.roster, self.kind, self._data = roster, kind, game_data(roster)
        self._actions = np.array([tables.actions for tables in roster.tables])

    def __reduce__(self) -> tuple[object, ...]:
        return GraphReader, (self.roster, self.kind)

    def _checked(self, packed: Mapping[str, Array]) -> tuple[Array, ...]:
        tables = np.ascontiguousarray(packed["table"], np.uint8)
        games, counts, actions = (
            packed[key].astype(np.int64) for key in ("game", "counts", "actions")
        )
        if tables.shape[1:] != (shape := self.roster.shapes[self.kind]):
            raise ValueError(f'"{self.kind}" has shape {shape} here, not {tables.shape[1:]}.')
        if not (
            games.shape == counts.shape == tables.shape[:1]
            and ((games >= 0) & (games < len(self._data)) & (counts >= 0)).all()
            and actions.shape == (counts.sum(),)
            and ((actions >= 0) & (actions < self._actions[games].repeat(counts))).all()
        ):
            raise ValueError(f"These games and actions are not those of {self.roster}.")
        return tables, games, counts, actions

    def graph(self, packed: Mapping[str, Array]) -> CardGraph:
        """From what `packed_table` gives. Cards and actions are followed by some rows of zeros."""
        tables, games, counts, actions = self._checked(packed)
        size, used, rows = len(tables), len(actions), _rounded(len(actions))
        cards = np.empty((_rounded(size * self.roster.cards), CARD_SIZE), np.uint8)
        action_rows = np.zeros((rows, _ACTION_SIZE), np.uint8)
        summaries = np.empty((size, len(SUMMARY)), np.uint8)
        members = np.empty(used * (2 * self.roster.cards + 8 * MOST_NEIGHBOURS) + 1, np.int32)
        starts, pools = np.zeros(_BAGS * rows + 1, np.int32), np.zeros(_POOLS * size + 1, np.int32)
        outputs = (cards, action_rows, summaries, members, starts, pools)
        known = _write_graph(
            self._data, self.kind == "cards", tables, games, counts, actions, *outputs
        )
        cards[known : _rounded(known)] = 0
        starts[_BAGS * used :] = starts[_BAGS * used]
        owners = np.arange(size, dtype=np.int32).repeat(counts)
        return CardGraph(
            cards[: _rounded(known)],
            action_rows,
            summaries,
            Bags(members[: starts[-1]], starts),
            Bags(np.arange(known, dtype=np.int32), pools),
            Bags(owners, np.arange(rows + 1, dtype=np.int32).clip(max=used)),
        )
