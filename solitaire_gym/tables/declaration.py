"""Refusing declarations that make no sense, or that the engine's records cannot hold.

Kernels trust their tables, so whatever passes here must be safe to run.
"""

import re
from collections import Counter
from collections.abc import Iterator
from math import isqrt

from solitaire_gym import rules
from solitaire_gym.cards import SUITS
from solitaire_gym.checks import whole_number
from solitaire_gym.engine import constants as limits
from solitaire_gym.options import MAX_MISSES, MAX_REDEALS, OPTIONS
from solitaire_gym.rules import Game
from solitaire_gym.settings import MAX_STALL_LIMIT, MAX_STEP_LIMIT
from solitaire_gym.tables.field_checks import check_field_types
from solitaire_gym.tables.layout import Layout

# Each check yields pairs of (what must hold, the rule in words), and may rely on the earlier ones.
Demands = Iterator[tuple[object, str]]

_ARRANGEMENTS = (rules.Covering, rules.Sliding, rules.PokerLines, rules.Memory, rules.Travelling)
_NEEDS_PART = {
    "prefill": "foundations",
    "dead_king": "foundations",
    "piles": "tableau",
    "depth": "tableau",
    "deal_all": "tableau",
    "cells": "cells",
    "strict_deal": "stock",
}
_NEEDS_MECHANIC = {
    "remove_runs": rules.FinishedRuns,
    "covered_pairs": rules.Pairs,
    "target": rules.PokerLines,
    "misses": rules.Memory,
}


def _check_numbers(game: Game) -> None:
    most = limits.MAX_CARDS
    ranges: list[tuple[str, int | str | None, int, int]] = [
        ("pack.copies", game.pack.copies, 1, 8),
        ("pack.ranks", game.pack.ranks, 2, 13),
        ("mercis", game.mercis, 0, 10),
        ("goal", game.goal, 1, game.pack.size),
        ("stall_limit", game.stall_limit, 1, MAX_STALL_LIMIT // 2),
        ("step_limit", game.step_limit, 1, MAX_STEP_LIMIT // 2),
        ("redeals", game.redeals, 0, MAX_REDEALS),
    ]
    builds = [game.tableau.build] if game.tableau and game.tableau.build else []
    for zone, rule in (("tableau", game.tableau), ("reserve", game.reserve)):
        if rule:
            ranges.append((f"the number of {zone} piles", len(rule.deal), 1, limits.MAX_PILES))
            ranges += [(f"each size in {zone}.deal", size, 0, most) for size in rule.deal]
        if rule and rule.hidden:
            for name in ("showing", "most", "piles"):
                ranges.append((f"{zone}.hidden.{name}", getattr(rule.hidden, name), 0, most))
    if game.tableau:
        ranges.append(
            ("tableau.capacity", game.tableau.capacity, max((1, *game.tableau.deal)), most)
        )
        if isinstance(game.tableau.shape, rules.Grid):
            ranges.append(("the grid's columns", game.tableau.shape.columns, 1, limits.MAX_PILES))
    if game.foundations:
        piles = game.foundations.piles
        builds += [pile.build for pile in piles]
        ranges.append(("the number of foundations", len(piles), 1, limits.MAX_FOUNDATIONS))
        ranges.append(("foundations.starters", game.foundations.starters, 0, len(piles)))
        ranges += [("a foundation's start", pile.start, 1, game.pack.ranks) for pile in piles]
        ranges += [("a foundation's length", pile.length, 1, most) for pile in piles]
    for build in builds:
        ranges.append(("the number of steps in a build", len(build.steps), 1, 25))
        ranges += [("a build's step", step, -12, 12) for step in build.steps]
    if game.cells:
        ranges.append(("cells.dealt", game.cells.dealt, 0, limits.MAX_PILES))
        ranges.append(("cells", game.cells.count, game.cells.dealt, limits.MAX_PILES))
    if game.stock:
        ranges.append(("stock.draw", game.stock.draw, 1, most))
    match game.mechanic:
        case rules.Pairs(total=total):
            ranges.append(("the pairs' total", total, 2, 26))
        case rules.Covering(jumps=jumps):
            ranges.append(("the number of jumps", len(jumps), 1, 4))
            ranges += [("the length of a jump", abs(jump), 1, 51) for jump in jumps]
        case rules.Memory(misses=misses):
            ranges.append(("misses", misses, 0, MAX_MISSES))
        case rules.PokerLines(target=target):
            ranges.append(("target", target, 0, 300))
    for name, value, low, high in ranges:
        if isinstance(value, int):
            whole_number(name, value, low, high)


def _pack_and_names(game: Game, layout: Layout) -> Demands:
    pack = game.pack
    yield (
        re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,63}", game.name),
        "a name is up to 64 letters, digits or underscores",
    )
    yield pack.suits and Counter(pack.suits) <= Counter(SUITS), f"pack.suits are some of {SUITS}"
    yield (
        len(pack.suits) * ((pack.copies + 1) // 2) <= 4,
        "a pack holds at most two decks' worth of each rank",
    )
    yield not pack.apart or isinstance(game.mechanic, rules.Memory), "only Memory keeps packs apart"
    for name in game.options:
        yield (
            name in OPTIONS and not OPTIONS[name].applies,
            f"{name!r} is not an option to be listed",
        )
        yield (
            getattr(game, _NEEDS_PART.get(name, "pack")),
            f"the option {name!r} has nothing to change",
        )
        yield (
            isinstance(game.mechanic, _NEEDS_MECHANIC.get(name, object)),
            f"the option {name!r} needs another mechanic",
        )
    yield (
        layout.stock_size >= 0,
        f"the deal needs {pack.size - layout.stock_size} cards, and the pack has {pack.size}",
    )
    yield (
        game.stock or not layout.stock_size,
        f"{layout.stock_size} cards are left over, and there is no stock",
    )
    yield (
        (game.foundations is None) != (game.mechanic is None),
        "a game has foundations or a mechanic, and not both",
    )
    yield (
        not game.microsoft_deals
        or (
            pack == rules.ONE_DECK
            and sum(layout.tableau.deal) == 52
            and not layout.tableau.hidden
            and not layout.tableau.adjust
        ),
        "Microsoft's deals need one deck, all face up in the tableau",
    )


def _foundations(game: Game, layout: Layout) -> Demands:
    rule, pack = game.foundations, game.pack
    yield (
        game.goal != "clear tableau" or (rule and game.tableau),
        "clearing the tableau needs a tableau and foundations",
    )
    if rule is None:
        return
    yield pack.copies <= 2, "foundations need a pack of one or two copies"
    yield (
        all(pile.suit in (None, *pack.suits) for pile in rule.piles),
        "a foundation's suit must be in the pack",
    )
    based = [pile.start == rules.BASE_RANK for pile in rule.piles]
    yield (
        all(based) if rule.base else not any(based),
        "foundations start at BASE_RANK exactly when there is a base",
    )
    yield (
        not (rule.prefill and rule.base in ("dealt", "chosen")),
        "only a random base can be prefilled",
    )
    if rule.base == "dealt":
        suits = {pile.suit for pile in rule.piles[: 1 if rule.in_order else None]}
        yield (
            None in suits or suits == set(pack.suits),
            "the base card needs a foundation, whatever its suit",
        )
    if rule.base in ("chosen", "random") and layout.tableau.build:
        yield layout.tableau.wrap, f"with a {rule.base} base rank, wrap is always on"
    starters = rule.piles[: rule.prefilled]
    for start, count in Counter(pile.start for pile in starters).items():
        suits_needed = Counter(pile.suit for pile in starters if pile.start == start)
        yield (
            start != rules.ANY_RANK or len(starters) == 1,
            "a foundation of any rank is prefilled alone",
        )
        yield (
            None not in suits_needed or len(suits_needed) == 1,
            "prefilled foundations of one rank all name a suit, or none does",
        )
        yield count <= pack.copies * len(pack.suits), "the pack has too few cards to prefill"
        yield (
            all(n <= pack.copies for suit, n in suits_needed.items() if suit),
            "the pack has too few cards to prefill",
        )
    yield (
        not (rule.worry_back and (rule.echo or game.goal == "clear tableau")),
        "these foundations cannot give cards back",
    )
    if game.goal == "every card":
        room = sum(map(layout.length, rule.piles))
        yield room >= pack.size, f"the foundations hold {room} cards, and the pack has {pack.size}"


def _tableau(game: Game, layout: Layout) -> Demands:
    tableau, piles = layout.tableau, len(layout.tableau.deal)
    supply = {"reserve": game.reserve, "waste": game.has_waste, "stock": game.stock, "none": True}
    yield supply[tableau.auto_fill], f"auto_fill={tableau.auto_fill!r} needs a {tableau.auto_fill}"
    yield tableau.spaces != "waste" or game.has_waste, "spaces='waste' needs a waste"
    yield tableau.build or tableau.groups == "single", "groups need a rule for building"
    if tableau.shape:
        yield max(tableau.deal) <= 1, "the piles of a pyramid, grid or row hold one card"
        yield (
            not tableau.build and tableau.auto_fill == "none",
            "a pyramid, grid or row has no building or auto-fill",
        )
        yield (
            tableau.spaces == "none" or layout.onto == "by hand",
            "spaces in a shape are filled only by hand",
        )
    match tableau.shape:
        case rules.Pyramid():
            yield (
                isqrt(8 * piles + 1) ** 2 == 8 * piles + 1,
                "a pyramid has 1, 3, 6, 10, ... places",
            )
        case rules.Grid(columns=columns):
            yield piles % columns == 0, "a grid has whole rows"
        case rules.Row():
            yield isinstance(game.mechanic, rules.Covering), "a row needs the Covering mechanic"
    turns_by_move = isinstance(game.mechanic, rules.Memory | rules.Travelling)
    yield (
        (tableau.hidden == rules.EVERY_CARD)
        if turns_by_move
        else not tableau.hidden or tableau.hidden.showing,
        "Memory and Travelling, and only they, hide every card",
    )
    yield (
        not (tableau.hidden and (tableau.adjust or game.redeal or game.mercis)),
        "adjustments, redeals and mercis need a face-up tableau",
    )
    yield (
        not (tableau.hidden and tableau.shape) or turns_by_move,
        "the cards of a shape are face up",
    )
    yield not (game.mercis and tableau.shape), "a shape has no covered card for a merci"
    yield (
        (tableau.adjust == "aces out") == isinstance(game.mechanic, rules.Sliding),
        "Sliding, and only Sliding, takes the aces out",
    )
    if tableau.adjust == "distinct ranks":
        yield (
            len(set(tableau.deal)) == 1
            and tableau.deal[0] <= game.pack.ranks
            and not layout.starters,
            "distinct ranks need equal piles, no longer than a suit, and no starting foundations",
        )
    if game.reserve and game.reserve.hidden:
        yield game.reserve.hidden.showing, "the top of a reserve is face up"
    if game.cells and game.cells.locked_by_reserve:
        yield (
            len(layout.zones["reserve"]) == game.cells.count,
            "each locked cell needs its reserve pile",
        )
    if game.cells and game.cells.waiving:
        yield game.tableau, "a waiving cell needs a tableau"


def _stock_and_redeal(game: Game, layout: Layout) -> Demands:
    tableau = layout.tableau
    if stock := game.stock:
        targets = {
            "tableau": game.tableau and not layout.capacity,
            "reserve": game.reserve,
            "foundation": len(layout.foundations) == 1
            and layout.length(layout.foundations[0]) == game.pack.size,
            "row": isinstance(tableau.shape, rules.Row),
            "grid": isinstance(tableau.shape, rules.Grid)
            and not isinstance(game.mechanic, _ARRANGEMENTS),
        }
        yield (
            targets.get(stock.onto, True),
            f"the stock deals onto a {stock.onto} that is missing or has no room",
        )
        yield (
            game.has_waste or (stock.draw, stock.redeals) == (1, 0),
            "a draw and redeals of the stock need a waste",
        )
        yield not stock.open or stock.draw == 1, "open_stock needs draw=1"
        yield stock.open or stock.onto != "by hand", "a stock that is placed by hand is open"
        yield (
            stock.onto == "tableau" or not (stock.strict or stock.last_to_reserve),
            "strict and last_to_reserve are for row deals",
        )
        yield game.reserve or not stock.last_to_reserve, "last_to_reserve needs a reserve"
    if redeal := game.redeal:
        yield (
            (redeal.how == "shuffle unplaced") == isinstance(game.mechanic, rules.Sliding),
            "Sliding, and only Sliding, shuffles the unplaced cards",
        )
        yield (
            game.tableau and not (game.cells or game.reserve),
            "a redeal needs a tableau, and no cells or reserve",
        )
        yield (
            layout.onto == ("tableau" if layout.restocks else None),
            "only a redeal into the stock goes with a stock, of row deals",
        )
        if redeal.how in ("shuffle", "regroup"):
            yield (
                not layout.capacity and tableau.deal[0] == max(tableau.deal),
                "fans are redealt at the size of the first, which is the longest, and have no capacity",
            )


def _mechanic(game: Game, layout: Layout) -> Demands:
    tableau, pack, mechanic = layout.tableau, game.pack, game.mechanic
    name, piles = type(mechanic).__name__, len(tableau.deal)
    grid = tableau.shape.columns if isinstance(tableau.shape, rules.Grid) else 0
    yield game.tableau or not mechanic, f"{name} needs a tableau"
    if isinstance(mechanic, _ARRANGEMENTS):
        yield (
            not (game.reserve or game.mercis or tableau.build),
            f"{name} has no reserve, mercis or building",
        )
        yield isinstance(mechanic, rules.Travelling) or not game.cells, f"{name} has no cells"
        yield isinstance(mechanic, rules.Sliding) or not game.redeal, f"{name} has no redeal"
    match mechanic:
        case rules.Pairs():
            yield grid or not mechanic.touching, "touching pairs need a grid"
            yield (
                tableau.shape == rules.Pyramid() or not mechanic.covered,
                "covered pairs need a pyramid",
            )
        case rules.Covering():
            yield (
                tableau.shape == rules.Row() and min(tableau.deal) == 1,
                "Covering needs a row without gaps",
            )
            yield layout.onto in (None, "row"), "Covering deals to its row"
            yield len(set(mechanic.jumps)) == len(mechanic.jumps), "jumps must differ"
        case rules.Sliding():
            yield (
                pack.copies == 1
                and not game.stock
                and (grid, piles, sum(tableau.deal)) == (pack.ranks, pack.size, pack.size),
                "Sliding needs one pack, dealt to a grid with a column for each rank",
            )
        case rules.FullSets():
            yield tableau.capacity, "FullSets needs a capacity"
            yield not tableau.hidden and not tableau.shape, "FullSets needs plain face-up piles"
        case rules.Travelling():
            yield (
                game.cells == rules.Cells(1) and not game.stock,
                "Travelling has one cell for the hand, and no stock",
            )
            yield (
                tableau == rules.Tableau((pack.size // pack.ranks,) * pack.ranks, rules.EVERY_CARD),
                "Travelling needs a plain face-down pile for each rank",
            )
        case rules.PokerLines():
            yield (
                pack == rules.ONE_DECK and (grid, piles, layout.onto) == (5, 25, "by hand"),
                "PokerLines needs one deck, placed by hand on a grid of five by five",
            )
        case rules.Memory(match="rank"):
            yield (
                grid and not game.stock and not pack.apart,
                "Memory by rank needs a grid, and no stock",
            )
        case rules.Memory():
            yield (
                grid and pack.apart and pack.copies == 2 and layout.stock_size * 2 == pack.size,
                "Memory by target needs two packs kept apart, one dealt to a grid",
            )
            yield (
                game.stock == rules.Stock("nothing", open=True),
                "Memory by target needs an open stock that deals nothing",
            )


def _size(game: Game, layout: Layout) -> Demands:
    piles, width = layout.piles, layout.width
    yield (
        0 < piles <= limits.MAX_PILES,
        f"it has {piles} piles, and the limit is {limits.MAX_PILES}",
    )
    yield (
        piles * width <= limits.MAX_SLOTS,
        f"its {piles} piles can grow to {width} cards, and the limit is {limits.MAX_SLOTS} in all",
    )
    secrets = sum(layout.most_hidden[zone] for zone, _ in layout.places)
    yield (
        secrets <= limits.MAX_SECRETS,
        f"it needs room for {secrets} hidden cards, and the limit is {limits.MAX_SECRETS}",
    )


def check_declaration(game: Game) -> None:
    """Raise `ValueError`, naming the first thing that is wrong with the game."""
    if not isinstance(game, Game):
        raise ValueError(f"a declaration must be a Game, not {type(game).__name__}")
    try:
        check_field_types(game, "Game")
        _check_numbers(game)
        layout = Layout(game)
        for check in (_pack_and_names, _foundations, _tableau, _stock_and_redeal, _mechanic, _size):
            for holds, rule in check(game, layout):
                if not holds:
                    raise ValueError(rule)
    except ValueError as error:
        raise ValueError(f"{str(game.name)[:64]} is impossible as declared: {error}") from None
