"""Refusing impossible positions. Whatever passes here must be safe for the kernels."""

from collections import Counter
from itertools import pairwise

from solitaire_gym.cards import UNKNOWN, card_text, rank_of
from solitaire_gym.constants import NO_BASE
from solitaire_gym.mechanics import mechanic_of, parts_of
from solitaire_gym.mechanics.base import Faults
from solitaire_gym.model.card_sets import named_pack
from solitaire_gym.model.parsed import Card, ParsedPosition
from solitaire_gym.model.zones import Layout
from solitaire_gym.tables.making import Tables


def _listed(faces: Counter[int]) -> str:
    return " ".join(card_text(face) for face in sorted(faces.elements()))


def missing_cards(layout: Layout, parsed: ParsedPosition) -> Counter[int]:
    present = Counter(card.face for pile in parsed.piles for card in pile)
    del present[UNKNOWN]
    pack = Counter(named_pack(layout.game.pack).faces)
    for face, count in (present - pack).items():
        piles = [
            i for i, pile in enumerate(parsed.piles) if any(card.face == face for card in pile)
        ]
        raise ValueError(
            f"the pack has {pack[face]} of {card_text(face)}, and the position has "
            f"{pack[face] + count}: see {', '.join(layout.pile_name(pile) for pile in piles)}"
        )
    if stayed := Counter(parsed.discards) - (pack - present):
        raise ValueError(f"discards has {_listed(stayed)} once more than the pack allows")
    return pack - present


def _foundation_fault(
    tables: Tables, parsed: ParsedPosition, number: int, pile: list[Card]
) -> str | None:
    """Why the cards cannot be on that foundation, if they cannot."""
    r = tables.rules[0]
    if not pile:
        return None
    if parsed.base == NO_BASE:
        return "has cards, but base_rank is missing"
    if not r["starts"][number, parsed.base] >> pile[0].face & 1:
        return f"cannot begin with {card_text(pile[0].face)}"
    if len(pile) > r["length"][number]:
        return f"has more than {r['length'][number]} cards"
    if tables.layout.onto != "foundation":
        follows = r["follows"][number].tolist()
        for below, card in pairwise(pile):
            if not follows[below.face] >> card.face & 1:
                return f"cannot have {card_text(card.face)} on {card_text(below.face)}"
    return None


def _arrange_foundations(tables: Tables, parsed: ParsedPosition) -> None:
    """Give each foundation pile a place where it can lie: its own, or the first that is free."""
    layout, rule = tables.layout, tables.game.foundations
    places = layout.zones["foundations"]
    given = parsed.piles[places.start : places.stop]
    faults = [_foundation_fault(tables, parsed, *numbered) for numbered in enumerate(given)]
    arranged = [[] if fault else pile for pile, fault in zip(given, faults, strict=True)]
    for place, pile, fault in zip(places, given, faults, strict=True):
        if not fault:
            continue
        free = [
            number
            for number in range(len(given))
            if not arranged[number] and not _foundation_fault(tables, parsed, number, pile)
        ]
        if not free or (rule and rule.in_order):
            raise ValueError(f"{layout.pile_name(place)} {fault}")
        arranged[free[0]] = pile
    parsed.piles[places.start : places.stop] = arranged


def _linked_foundation_faults(layout: Layout, parsed: ParsedPosition) -> Faults:
    rule = layout.game.foundations
    if rule is None:
        return
    places = layout.zones["foundations"]
    ranks = [[rank_of(card.face) for card in parsed.piles[place]] for place in places]
    for place, (before, pile) in zip(places[1:], pairwise(ranks), strict=True):
        if rule.in_order and not rule.worry_back and pile and not before:
            yield f"{layout.pile_name(place)} is begun before the foundation to its left"
        if rule.echo and not set(pile) <= set(before):
            yield f"{layout.pile_name(place)} has a rank that the foundation before it lacks"
    steps = {(b - a) % layout.game.pack.ranks for pile in ranks for a, b in pairwise(pile)}
    if rule.one_direction and len(steps) > 1:
        yield "the foundations do not all go in one direction"


def facing_faults(layout: Layout, parsed: ParsedPosition) -> Faults:
    for place, pile in enumerate(parsed.piles):
        zone = layout.places[place][0]
        down = [depth for depth, card in enumerate(pile) if card.down]
        if zone == "stock" or not down:
            continue
        name, highest = layout.pile_name(place), card_text(pile[down[-1]].face)
        if len(down) > layout.most_hidden[zone]:
            room = layout.most_hidden[zone]
            yield f"{name} can hide {room} cards, and has {len(down)} face down, up to {highest}"
        hidden = getattr(layout.game, zone).hidden
        if hidden.showing and pile[-1].down:
            yield f"{name} has {highest} face down on top"
        if hidden.showing and not hidden.alternate and down[-1] >= len(down):
            yield f"{name} has {highest} face down on a face-up card"


def _tableau_reach(tables: Tables, parsed: ParsedPosition, pile: list[Card]) -> int:
    """The most cards that this tableau pile could come to hold."""
    layout, takes = tables.layout, tables.rules[0]["takes"][parsed.base, :, 0]
    start = max(len(pile) - 1, 0)
    while (
        start and not pile[start - 1].down and takes[pile[start - 1].face] >> pile[start].face & 1
    ):
        start -= 1
    stock = sum(len(parsed.piles[place]) for place in layout.zones["stock"])
    return min(start + layout.growth(stock, parsed.mercis), layout.game.pack.size)


def _size_faults(tables: Tables, parsed: ParsedPosition) -> Faults:
    layout, game = tables.layout, tables.game
    sizes = {zone: sum(len(parsed.piles[p]) for p in piles) for zone, piles in layout.zones.items()}
    talon = sizes["stock"] + sizes["waste"]
    if talon > layout.width:
        yield f"stock and waste hold {talon} cards, and {game.name} deals them {layout.stock_size}"
    if game.goal == "clear tableau" and sizes["tableau"] > sum(layout.tableau.deal):
        yield f"the tableau holds more than the {sum(layout.tableau.deal)} cards dealt to it"
    for place, pile in enumerate(parsed.piles):
        zone, reach, room = layout.places[place][0], len(pile), layout.width
        if zone == "tableau" and layout.capacity:
            room = layout.capacity
        elif zone == "tableau":
            reach = max(reach, _tableau_reach(tables, parsed, pile))
        elif zone == "reserve":
            reach += layout.rounds(zone, sizes["stock"])
        elif zone == "cells" and not (game.cells and game.cells.waiving):
            room = 1
        if reach > room:
            name = layout.pile_name(place)
            yield f"{name} has {len(pile)} cards, more than it can have at this stage"
    if game.cells and game.cells.waiving:
        for place in layout.zones["cells"]:
            pile = parsed.piles[place]
            if pile and sizes["stock"] and not game.cells.dealt:
                yield f"{layout.pile_name(place)} is in use before the stock is empty"


def check_position(tables: Tables, parsed: ParsedPosition) -> Counter[int]:
    """Raise `ValueError` if the position is impossible; else return the faces that left play.

    Foundations that were listed in another order are put in their places.
    """
    layout = tables.layout
    missing = missing_cards(layout, parsed)
    if not mechanic_of(layout.game).could_have_left(missing):
        raise ValueError(
            f"these cards are missing, and cannot all have left play: {_listed(missing) or 'none'}"
        )
    _arrange_foundations(tables, parsed)
    for faults in (
        _linked_foundation_faults(layout, parsed),
        facing_faults(layout, parsed),
        _size_faults(tables, parsed),
        *(part.faults(parsed) for part in parts_of(layout.game)),
    ):
        for fault in faults:
            raise ValueError(fault)
    return missing
