"""From a written position to the arguments of `entries.lay_out`."""

from collections import Counter

import numpy as np

from solitaire_gym.constants import DOWN, OUT
from solitaire_gym.model.parsed import ParsedPosition
from solitaire_gym.model.records import Array
from solitaire_gym.positions.abridged import fill_foundations
from solitaire_gym.positions.checking import check_position, missing_cards
from solitaire_gym.positions.reading import read_position
from solitaire_gym.positions.unknown import (
    Slot,
    check_unknown_cards,
    fill_unknown_cards,
    unknown_slots,
)
from solitaire_gym.rules import Memory
from solitaire_gym.tables.making import Tables

Layable = tuple[Array, Array]


def _completed(
    tables: Tables, position: object, rng: np.random.Generator
) -> tuple[ParsedPosition, Counter[int], list[Slot]]:
    """The checked position with every card, the faces that left play, and the slots made up."""
    layout = tables.layout
    try:
        parsed = read_position(layout, position)
        if unknown := unknown_slots(parsed):
            check_unknown_cards(layout, parsed)
        if parsed.abridged:
            pool = sorted(missing_cards(layout, parsed).elements())
            pool = rng.permutation(pool).tolist() if unknown else pool
            fill_foundations(tables, parsed, pool, len(unknown))
        if unknown := unknown_slots(parsed):
            fill_unknown_cards(layout, parsed, rng)
        return parsed, check_position(tables, parsed), unknown
    except ValueError as error:
        raise ValueError(f"Impossible {tables.game.name} position: {error}") from None


def _layable(
    tables: Tables, parsed: ParsedPosition, missing: Counter[int], known: set[Slot]
) -> Layable:
    cards = [
        (place, card.face | DOWN, False) if (place, depth) in known else (place, *card)
        for place, pile in enumerate(parsed.piles)
        for depth, card in enumerate(pile)
    ]
    cards += [(OUT, face, False) for face in missing.elements()]
    removed = 0 if tables.layout.tableau.adjust == "aces out" else missing.total()
    counters = (parsed.base, parsed.redeals, parsed.mercis, parsed.misses, removed)
    return np.array(cards, np.int64), np.array(counters, np.int64)


def prepare_position(tables: Tables, position: object) -> Layable:
    """Read and check a position that names every card. The player has seen none that is down."""
    parsed, missing, unknown = _completed(tables, position, np.random.default_rng(0))
    if unknown:
        raise ValueError(
            f"This needs every card, and the position has {len(unknown)} unknown. "
            "A hint can do without them: see `solitaire-gym hint`."
        )
    return _layable(tables, parsed, missing, set())


def prepare_view(tables: Tables, position: object, seed: int) -> tuple[Layable, int]:
    """The same for a position of which the player knows just the cards that it names.

    It also gives `State.remembered`, since a game of memory keeps those that are down to itself.
    """
    parsed, missing, unknown = _completed(tables, position, np.random.default_rng(seed))
    known = {
        (place, depth)
        for place, pile in enumerate(parsed.piles)
        for depth, card in enumerate(pile)
        if card.down
    }.difference(unknown)
    forgets = isinstance(tables.game.mechanic, Memory) and not tables.settings.thoughtful
    remembered = {slot for slot in known if forgets and slot[0] != tables.layout.stock}
    piles = sum(1 << place for place, _ in remembered)
    return _layable(tables, parsed, missing, known - remembered), piles
