"""Refusing impossible positions. Whatever passes here must be safe for the kernels."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from solitaire_gym import rules
from solitaire_gym.cards import card_text, rank_of, suit_of
from solitaire_gym.constants import NO_BASE
from solitaire_gym.model.card_sets import named_pack
from solitaire_gym.model.zones import Layout
from solitaire_gym.positions.reading import Card, Table, pile_name
from solitaire_gym.tables.making import Tables
from solitaire_gym.tables.numbering import members

Faults = Iterator[str]


def _listed(faces: Counter[int]) -> str:
    return " ".join(card_text(face) for face in sorted(faces.elements()))


def missing_cards(layout: Layout, table: Table) -> Counter[int]:
    present = Counter(card.face for pile in table.piles for card in pile)
    pack = Counter(named_pack(layout.game.pack).faces)
    for face, count in (present - pack).items():
        piles = [i for i, pile in enumerate(table.piles) if any(card.face == face for card in pile)]
        raise ValueError(
            f"the pack has {pack[face]} of {card_text(face)}, and the position has "
            f"{pack[face] + count}: see {', '.join(pile_name(layout, pile) for pile in piles)}"
        )
    return pack - present


def _could_have_left(game: rules.Game, missing: Counter[int]) -> bool:
    ranks = Counter(rank_of(face) for face in missing.elements())
    match game.mechanic:
        case rules.FinishedRuns(remove=True):
            aces = Counter(suit_of(face) for face in missing.elements() if rank_of(face) == 1)
            pack = named_pack(game.pack).faces
            return all(missing[face] == aces[suit_of(face)] for face in pack)
        case rules.Pairs() as pairs:
            partner = {a: b for a in range(1, 14) for b in range(1, 14) if pairs.matches(a, b)}
            return all(
                pairs.leaves_alone(rank)
                or (
                    count % 2 == 0
                    if partner.get(rank) == rank
                    else ranks[partner.get(rank, 0)] == count
                )
                for rank, count in ranks.items()
            )
        case rules.Memory(match=match):
            return all(count % 2 == 0 for count in (ranks if match == "rank" else missing).values())
        case rules.Outranked():
            return not ranks[rules.ACE]
        case rules.Covering():
            return missing.total() < game.pack.size
        case rules.Sliding():
            return ranks == {rules.ACE: len(game.pack.suits)}
    return not missing


def _foundation_fault(tables: Tables, table: Table, number: int, pile: list[Card]) -> str | None:
    """Why the cards cannot be on that foundation, if they cannot."""
    r = tables.rules[0]
    if not pile:
        return None
    if table.base == NO_BASE:
        return "has cards, but base_rank is missing"
    if not r["starts"][number, table.base] >> pile[0].face & 1:
        return f"cannot begin with {card_text(pile[0].face)}"
    if len(pile) > r["length"][number]:
        return f"has more than {r['length'][number]} cards"
    if tables.layout.onto != "foundation":
        follows = r["follows"][number].tolist()
        for below, card in pairwise(pile):
            if not follows[below.face] >> card.face & 1:
                return f"cannot have {card_text(card.face)} on {card_text(below.face)}"
    return None


def _arrange_foundations(tables: Tables, table: Table) -> None:
    """Give each foundation pile a place where it can lie: its own, or the first that is free."""
    layout, rule = tables.layout, tables.game.foundations
    places = layout.zones["foundations"]
    given = table.piles[places.start : places.stop]
    faults = [_foundation_fault(tables, table, *numbered) for numbered in enumerate(given)]
    arranged = [[] if fault else pile for pile, fault in zip(given, faults, strict=True)]
    for place, pile, fault in zip(places, given, faults, strict=True):
        if not fault:
            continue
        free = [
            number
            for number in range(len(given))
            if not arranged[number] and not _foundation_fault(tables, table, number, pile)
        ]
        if not free or (rule and rule.in_order):
            raise ValueError(f"{pile_name(layout, place)} {fault}")
        arranged[free[0]] = pile
    table.piles[places.start : places.stop] = arranged


def _linked_foundation_faults(layout: Layout, table: Table) -> Faults:
    rule = layout.game.foundations
    if rule is None:
        return
    places = layout.zones["foundations"]
    ranks = [[rank_of(card.face) for card in table.piles[place]] for place in places]
    for place, (before, pile) in zip(places[1:], pairwise(ranks), strict=True):
        if rule.in_order and not rule.worry_back and pile and not before:
            yield f"{pile_name(layout, place)} is begun before the foundation to its left"
        if rule.echo and not set(pile) <= set(before):
            yield f"{pile_name(layout, place)} has a rank that the foundation before it lacks"
    steps = {(b - a) % layout.game.pack.ranks for pile in ranks for a, b in pairwise(pile)}
    if rule.one_direction and len(steps) > 1:
        yield "the foundations do not all go in one direction"


def _facing_faults(layout: Layout, table: Table) -> Faults:
    for place, pile in enumerate(table.piles):
        zone = layout.places[place][0]
        down = [depth for depth, card in enumerate(pile) if card.down]
        if zone == "stock" or not down:
            continue
        name, highest = pile_name(layout, place), card_text(pile[down[-1]].face)
        if len(down) > layout.most_hidden[zone]:
            room = layout.most_hidden[zone]
            yield f"{name} can hide {room} cards, and has {len(down)} face down, up to {highest}"
        hidden = getattr(layout.game, zone).hidden
        if hidden.showing and pile[-1].down:
            yield f"{name} has {highest} face down on top"
        if hidden.showing and not hidden.alternate and down[-1] >= len(down):
            yield f"{name} has {highest} face down on a face-up card"


def _tableau_reach(tables: Tables, table: Table, pile: list[Card]) -> int:
    """The most cards that this tableau pile could come to hold."""
    layout, takes = tables.layout, tables.rules[0]["takes"][table.base, :, 0]
    start = max(len(pile) - 1, 0)
    while (
        start and not pile[start - 1].down and takes[pile[start - 1].face] >> pile[start].face & 1
    ):
        start -= 1
    stock = sum(len(table.piles[place]) for place in layout.zones["stock"])
    return min(start + layout.growth(stock, table.mercis), layout.game.pack.size)


def _size_faults(tables: Tables, table: Table) -> Faults:
    layout, game = tables.layout, tables.game
    sizes = {zone: sum(len(table.piles[p]) for p in piles) for zone, piles in layout.zones.items()}
    talon = sizes["stock"] + sizes["waste"]
    if talon > layout.width:
        yield f"stock and waste hold {talon} cards, and {game.name} deals them {layout.stock_size}"
    if game.goal == "clear tableau" and sizes["tableau"] > sum(layout.tableau.deal):
        yield f"the tableau holds more than the {sum(layout.tableau.deal)} cards dealt to it"
    for place, pile in enumerate(table.piles):
        zone, reach, room = layout.places[place][0], len(pile), layout.width
        if zone == "tableau" and layout.capacity:
            room = layout.capacity
        elif zone == "tableau":
            reach = max(reach, _tableau_reach(tables, table, pile))
        elif zone == "reserve":
            reach += layout.rounds(zone, sizes["stock"])
        elif zone == "cells" and not (game.cells and game.cells.waiving):
            room = 1
        if reach > room:
            name = pile_name(layout, place)
            yield f"{name} has {len(pile)} cards, more than it can have at this stage"
    if game.cells and game.cells.waiving:
        for place in layout.zones["cells"]:
            pile = table.piles[place]
            if pile and sizes["stock"] and not game.cells.dealt:
                yield f"{pile_name(layout, place)} is in use before the stock is empty"


def _cover_faults(tables: Tables, table: Table) -> Faults:
    """A hole in a pyramid would free more cards at once than `max_moves` allows for."""
    layout = tables.layout
    if layout.tableau.shape != rules.Pyramid():
        return
    for place in layout.zones["tableau"]:
        for cover in members(tables.rules[0]["blockers"][place]):
            if table.piles[cover] and not table.piles[place]:
                card = card_text(table.piles[cover][-1].face)
                yield f"{pile_name(layout, place)} is empty, though {card} still covers it"


def _turned_pair_faults(grid: list[Card]) -> Faults:
    shown = [card.face for card in grid if not card.down]
    if len(shown) > 2:
        yield f"the tableau shows {len(shown)} cards at once"
    if len(shown) == 2 and rank_of(shown[0]) == rank_of(shown[1]):
        yield f"{_listed(Counter(shown))} are turned up together, so they would have left play"


def _target_faults(grid: list[Card], targets: list[Card]) -> Faults:
    shown = [card.face for card in grid if not card.down]
    if len(shown) > 1:
        yield f"the tableau shows {len(shown)} cards at once"
    for face, count in Counter(card.face for card in grid).items():
        if count > 1:
            yield f"the tableau holds both of {card_text(face)}"
    if len(grid) != len(targets):
        yield "the tableau and the stock differ in size"
    if shown and shown[0] == targets[-1].face:
        yield f"{card_text(shown[0])} is turned up and is the target, so it would have left play"


def _mechanic_faults(layout: Layout, table: Table) -> Faults:
    tableau = table.piles[: len(layout.zones["tableau"])]
    match layout.game.mechanic:
        case rules.Covering():
            if any(after and not before for before, after in pairwise(tableau)):
                yield "the tableau's row has a gap"
        case rules.Memory(match=match):
            cards = [card for pile in tableau for card in pile]
            if match == "rank":
                yield from _turned_pair_faults(cards)
            else:
                yield from _target_faults(cards, table.piles[layout.stock])
        case rules.Travelling():
            in_hand = len(table.piles[layout.zones["cells"][0]])
            for place, pile in enumerate(tableau):
                placed = [card for card in pile if not card.down]
                if pile[: len(placed)] != placed or any(
                    rank_of(card.face) != place + 1 for card in placed
                ):
                    yield f"{pile_name(layout, place)} may show only its own rank, at the bottom"
                if len(pile) != layout.tableau.deal[0] - (in_hand if pile is tableau[-1] else 0):
                    yield f"{pile_name(layout, place)} cannot have {len(pile)} cards"


def check_position(tables: Tables, table: Table) -> Counter[int]:
    """Raise `ValueError` if the position is impossible; else return the faces that left play.

    Foundations that were listed in another order are put in their places.
    """
    layout = tables.layout
    missing = missing_cards(layout, table)
    if not _could_have_left(layout.game, missing):
        raise ValueError(
            f"these cards are missing, and cannot all have left play: {_listed(missing) or 'none'}"
        )
    _arrange_foundations(tables, table)
    for faults in (
        _linked_foundation_faults(layout, table),
        _facing_faults(layout, table),
        _size_faults(tables, table),
        _cover_faults(tables, table),
        _mechanic_faults(layout, table),
    ):
        for fault in faults:
            raise ValueError(fault)
    return missing
