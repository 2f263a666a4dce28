"""What the pack, foundations, tableau, stock and redeal of a declaration need of each other."""

import re
from collections import Counter

from solitaire_gym import rules
from solitaire_gym.cards import SUITS
from solitaire_gym.mechanics import MEANINGS, mechanic_of, shape_of
from solitaire_gym.model.zones import Layout
from solitaire_gym.rules import Game
from solitaire_gym.support.checks import require
from solitaire_gym.tables.options import OPTIONS

_NEEDS_PART = {
    "prefill": "foundations",
    "dead_king": "foundations",
    "piles": "tableau",
    "depth": "tableau",
    "deal_all": "tableau",
    "cells": "cells",
    "strict_deal": "stock",
    "waste_to_tableau": "stock",
    "strict_redeal": "redeal",
    "king_meets_ace": "tableau",
}

_OF_MECHANICS = {name for each in MEANINGS.values() for name in getattr(each, "options", ())}


def check_pack_and_names(game: Game, layout: Layout) -> None:
    pack = game.pack
    require(
        re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,63}", game.name),
        "a name is up to 64 letters, digits or underscores",
    )
    require(pack.suits and Counter(pack.suits) <= Counter(SUITS), f"pack.suits are some of {SUITS}")
    require(
        len(pack.suits) * ((pack.copies + 1) // 2) <= 4,
        "a pack holds at most two decks' worth of each rank",
    )
    require(
        not pack.apart or isinstance(game.mechanic, rules.Memory), "only Memory keeps packs apart"
    )
    for name in game.options:
        require(
            name in OPTIONS and not OPTIONS[name].applies, f"{name!r} is not an option to be listed"
        )
        require(
            getattr(game, _NEEDS_PART.get(name, "pack")),
            f"the option {name!r} has nothing to change",
        )
        require(
            name not in _OF_MECHANICS or name in mechanic_of(game).options,
            f"the option {name!r} needs another mechanic",
        )
    require(
        layout.stock_size >= 0,
        f"the deal needs {pack.size - layout.stock_size} cards, and the pack has {pack.size}",
    )
    require(
        game.stock or not layout.stock_size,
        f"{layout.stock_size} cards are left over, and there is no stock",
    )
    require(
        (game.foundations is None) != (game.mechanic is None),
        "a game has foundations or a mechanic, and not both",
    )
    require(
        not game.microsoft_deals
        or (
            pack == rules.ONE_DECK
            and sum(layout.tableau.deal) == 52
            and not layout.tableau.hidden
            and not layout.tableau.adjust
        ),
        "Microsoft's deals need one deck, all face up in the tableau",
    )


def check_foundations(game: Game, layout: Layout) -> None:
    rule, pack = game.foundations, game.pack
    require(
        game.goal != "clear tableau" or (rule and game.tableau),
        "clearing the tableau needs a tableau and foundations",
    )
    if rule is None:
        return
    require(pack.copies <= 2, "foundations need a pack of one or two copies")
    require(
        all(pile.suit in (None, *pack.suits) for pile in rule.piles),
        "a foundation's suit must be in the pack",
    )
    based = [pile.start == rules.BASE_RANK for pile in rule.piles]
    require(
        all(based) if rule.base else not any(based),
        "foundations start at BASE_RANK exactly when there is a base",
    )
    require(
        not (rule.prefill and rule.base in ("dealt", "chosen")),
        "only a random base can be prefilled",
    )
    if rule.base == "dealt":
        suits = {pile.suit for pile in rule.piles[: 1 if rule.in_order else None]}
        require(
            None in suits or suits == set(pack.suits),
            "the base card needs a foundation, whatever its suit",
        )
    if rule.base in ("chosen", "random") and layout.tableau.build:
        require(layout.tableau.wrap, f"with a {rule.base} base rank, wrap is always on")
    starters = rule.piles[: rule.prefilled]
    for start, count in Counter(pile.start for pile in starters).items():
        suits_needed = Counter(pile.suit for pile in starters if pile.start == start)
        require(
            start != rules.ANY_RANK or len(starters) == 1,
            "a foundation of any rank is prefilled alone",
        )
        require(
            None not in suits_needed or len(suits_needed) == 1,
            "prefilled foundations of one rank all name a suit, or none does",
        )
        require(count <= pack.copies * len(pack.suits), "the pack has too few cards to prefill")
        require(
            all(n <= pack.copies for suit, n in suits_needed.items() if suit),
            "the pack has too few cards to prefill",
        )
    require(
        not (rule.worry_back and (rule.echo or game.goal == "clear tableau")),
        "these foundations cannot give cards back",
    )
    require(
        not rule.echo or (rule.in_order and rule.base == "dealt"),
        "foundations that echo are begun in order, from a dealt base card",
    )
    require(
        not rule.one_direction
        or (
            layout.onto != "foundation" and all(pile.build.steps == (-1, 1) for pile in rule.piles)
        ),
        "one_direction needs foundations that build up or down, and no deal onto them",
    )
    if game.goal == "clear tableau":
        tableau = layout.tableau
        takes_cards = tableau.build or tableau.spaces != "none" or tableau.auto_fill != "none"
        require(
            not (takes_cards and (game.stock or game.reserve or game.cells))
            and layout.onto not in ("tableau", "grid")
            and sum(tableau.deal) > 0,
            "a tableau that is to be cleared is dealt some cards, and takes none from elsewhere",
        )
    if game.goal == "every card":
        room = sum(map(layout.length, rule.piles))
        require(
            room >= pack.size, f"the foundations hold {room} cards, and the pack has {pack.size}"
        )


def check_tableau(game: Game, layout: Layout) -> None:
    tableau, shape = layout.tableau, shape_of(game)
    supply = {"reserve": game.reserve, "waste": game.has_waste, "stock": game.stock, "none": True}
    require(
        supply[tableau.auto_fill], f"auto_fill={tableau.auto_fill!r} needs a {tableau.auto_fill}"
    )
    require(tableau.spaces != "waste" or game.has_waste, "spaces='waste' needs a waste")
    require(tableau.build or tableau.groups == "single", "groups need a rule for building")
    if shape:
        shape.check()
    if mechanic_of(game).turns_cards:
        require(tableau.hidden == rules.EVERY_CARD, "Memory and Travelling hide every card")
    elif tableau.hidden and not (shape and shape.may_hide()):
        require(tableau.hidden.showing, "only Memory and Travelling hide every card")
        require(not shape, "the cards of this shape are face up")
    require(
        not (tableau.hidden and (tableau.adjust or game.redeal or game.mercis)),
        "adjustments, redeals and mercis need a face-up tableau",
    )
    require(
        (tableau.adjust == "aces out") == isinstance(game.mechanic, rules.Sliding),
        "Sliding, and only Sliding, takes the aces out",
    )
    if tableau.adjust == "distinct ranks":
        require(
            len(set(tableau.deal)) == 1
            and tableau.deal[0] <= game.pack.ranks
            and not layout.starters,
            "distinct ranks need equal piles, no longer than a suit, and no starting foundations",
        )
    if game.reserve and game.reserve.hidden:
        require(game.reserve.hidden.showing, "the top of a reserve is face up")
    if game.cells and game.cells.locked_by_reserve:
        require(
            len(layout.zones["reserve"]) == game.cells.count,
            "each locked cell needs its reserve pile",
        )
    if game.cells and game.cells.waiving:
        require(game.tableau, "a waiving cell needs a tableau")


def check_stock_and_redeal(game: Game, layout: Layout) -> None:
    tableau = layout.tableau
    if stock := game.stock:
        targets = {
            "tableau": game.tableau and not layout.capacity,
            "reserve": game.reserve,
            "foundation": len(layout.foundations) == 1
            and layout.length(layout.foundations[0]) == game.pack.size,
            "row": isinstance(tableau.shape, rules.Row),
            "grid": isinstance(tableau.shape, rules.Grid) and not mechanic_of(game).owns_tableau,
        }
        require(
            targets.get(stock.onto, True),
            f"the stock deals onto a {stock.onto} that is missing or has no room",
        )
        require(
            game.has_waste or (stock.draw, stock.redeals) == (1, 0),
            "a draw and redeals of the stock need a waste",
        )
        require(not stock.open or stock.draw == 1, "open_stock needs draw=1")
        require(stock.open or stock.onto != "by hand", "a stock that is placed by hand is open")
        require(
            stock.onto == "tableau" or not (stock.strict or stock.last_to_reserve),
            "strict and last_to_reserve are for row deals",
        )
        require(
            stock.to_tableau or (game.has_waste and tableau.spaces != "waste"),
            "only a waste that fills no spaces can be kept from the tableau",
        )
        require(game.reserve or not stock.last_to_reserve, "last_to_reserve needs a reserve")
    if redeal := game.redeal:
        require(
            (redeal.how == "shuffle unplaced") == isinstance(game.mechanic, rules.Sliding),
            "Sliding, and only Sliding, shuffles the unplaced cards",
        )
        require(
            game.tableau and not (game.cells or game.reserve),
            "a redeal needs a tableau, and no cells or reserve",
        )
        require(
            layout.onto == ("tableau" if layout.restocks else None),
            "only a redeal into the stock goes with a stock, of row deals",
        )
        if redeal.how in ("shuffle", "regroup"):
            require(
                not layout.capacity and tableau.deal[0] == max(tableau.deal),
                "redealt fans have no capacity, and the first, whose size they get, is the longest",
            )


def check_mechanic(game: Game, layout: Layout) -> None:
    mechanic = mechanic_of(game)
    require(game.tableau or not game.mechanic, f"{mechanic.name} needs a tableau")
    if mechanic.owns_tableau:
        require(
            not (game.reserve or game.mercis or layout.tableau.build),
            f"{mechanic.name} has no reserve, mercis or building",
        )
        require(game.has_hand or not game.cells, f"{mechanic.name} has no cells")
        require(
            not game.redeal or game.redeal.how == "shuffle unplaced",
            f"{mechanic.name} has no redeal",
        )
    mechanic.check()
