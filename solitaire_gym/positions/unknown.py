"""Positions with unknown cards, and the cards that stand in for them."""

from collections import Counter

import numpy as np

from solitaire_gym.cards import UNKNOWN, card_text
from solitaire_gym.mechanics import mechanic_of
from solitaire_gym.model.parsed import ParsedPosition
from solitaire_gym.model.zones import Layout
from solitaire_gym.positions.checking import facing_faults, missing_cards

_TRIES = 100

Slot = tuple[int, int]
"""A pile, and a depth in it."""


def unknown_slots(parsed: ParsedPosition) -> list[Slot]:
    return [
        (place, depth)
        for place, pile in enumerate(parsed.piles)
        for depth, card in enumerate(pile)
        if card.face == UNKNOWN
    ]


def check_unknown_cards(layout: Layout, parsed: ParsedPosition) -> None:
    """Refuse an unknown card that the player would see. It must come before any card is made up,
    so that no message names one."""
    stock = layout.game.stock
    for place, depth in unknown_slots(parsed):
        zone, on_top = layout.places[place][0], depth == len(parsed.piles[place]) - 1
        if zone == "stock":
            shows = on_top and bool(stock and stock.open)
        elif zone == "waste" or (zone == "foundations" and layout.onto == "foundation"):
            shows = on_top
        else:
            shows = not layout.most_hidden[zone]
        if shows:
            raise ValueError(f"{layout.pile_name(place)} has ?? for a card that lies face up")
    for fault in facing_faults(layout, parsed):
        raise ValueError(fault)


def _departed(
    layout: Layout, pool: Counter[int], count: int, rng: np.random.Generator
) -> Counter[int] | None:
    """So many of the pool that could have left play."""
    groups = list(mechanic_of(layout.game).departures(sorted(pool.elements())))
    for _ in range(_TRIES if groups else 1):
        departed: Counter[int] = Counter()
        for number in rng.permutation(len(groups)):
            if departed.total() == count:
                break
            more = departed + Counter(groups[number])
            if more.total() <= count and more <= pool:
                departed = more
        if departed.total() == count:
            return departed
    return None


def fill_unknown_cards(layout: Layout, parsed: ParsedPosition, rng: np.random.Generator) -> None:
    """Make up the unknown cards from those that are missing. The others have left play."""
    slots, pool = unknown_slots(parsed), missing_cards(layout, parsed) - Counter(parsed.discards)
    departed = _departed(layout, pool, pool.total() - len(slots), rng)
    if departed is None:
        raise ValueError(
            f"{len(slots)} cards are written as ??, and {pool.total()} are missing: "
            + (" ".join(map(card_text, sorted(pool.elements()))) or "none")
        )
    faces = rng.permutation(sorted((pool - departed).elements())).tolist()
    if layout.game.pack.apart:  # The stock holds one of each face, and its slots come last.
        known = {card.face for card in parsed.piles[layout.stock]}
        for_stock = [face for face in dict.fromkeys(faces) if face not in known]
        faces = [*(Counter(faces) - Counter(for_stock)).elements(), *for_stock]
    for (place, depth), face in zip(slots, faces, strict=True):
        parsed.piles[place][depth] = parsed.piles[place][depth]._replace(face=face)
