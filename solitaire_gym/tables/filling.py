"""Filling a `Rules` record from a checked declaration and the environment's keywords."""

import numpy as np

from solitaire_gym import constants as c
from solitaire_gym.mechanics import mechanic_of, parts_of
from solitaire_gym.model.card_sets import as_faces, as_words, members, named_pack
from solitaire_gym.model.records import OFFSETS, RULES, Array, Rules, rules_of
from solitaire_gym.model.zones import Layout
from solitaire_gym.tables.move_bound import most_moves
from solitaire_gym.tables.numbering import number_actions
from solitaire_gym.tables.safe_play import fill_auto_play
from solitaire_gym.tables.settings import Settings

_GROUPS = {
    "single": c.SINGLE,
    "run": c.RUN,
    "suit_run": c.SUIT_RUN,
    "any": c.ANY_GROUP,
    "cells": c.BY_CELLS,
    "supermove": c.SUPERMOVE,
    "one_or_all": c.ONE_OR_ALL,
}
_ADJUSTMENTS = {
    None: c.AS_DEALT,
    "kings sink": c.KINGS_SINK,
    "distinct ranks": c.DISTINCT_RANKS,
    "aces out": c.ACES_OUT,
}
_BASES = {
    None: c.FIXED_BASE,
    "dealt": c.DEALT_BASE,
    "chosen": c.CHOSEN_BASE,
    "random": c.RANDOM_BASE,
}
_REDEALS = {
    "shuffle": c.SHUFFLE,
    "shuffle into stock": c.SHUFFLE_INTO_STOCK,
    "shuffle unplaced": c.SHUFFLE_UNPLACED,
    "regroup": c.REGROUP,
}
_ROW_ZONES = {"tableau": "tableau", "reserve": "reserve", "foundation": "foundations"}
_DEALS = {
    "waste": c.ONTO_WASTE,
    "row": c.ONTO_ROW,
    "grid": c.ONTO_GRID,
    **dict.fromkeys(_ROW_ZONES, c.ONTO_PILES),
}
_SALTS, _CODE_KEYS = np.split(np.random.PCG64(52).random_raw(128 + 2 * c.NAMES), [64])


def _fill_layout(r: Rules, layout: Layout) -> None:
    game, zones = layout.game, layout.zones
    r.piles, r.width, r.stock, r.waste = layout.piles, layout.width, layout.stock, layout.waste
    r.tableau, r.foundations = len(zones["tableau"]), len(zones["foundations"])
    r.capacity = layout.capacity or c.MAX_CARDS
    r.tableau_piles, r.foundation_piles = layout.pile_set("tableau"), layout.pile_set("foundations")
    r.cell_piles, r.reserve_piles = layout.pile_set("cells"), layout.pile_set("reserve")
    r.talon_piles = layout.pile_set("stock", "waste")
    r.turns_up = r.reserve_piles | (
        layout.pile_set("stock") if game.stock and game.stock.open else 0
    )
    if layout.tableau.hidden and layout.tableau.hidden.showing:
        r.turns_up |= r.tableau_piles
    r.zone[: r.piles] = [c.ZONES.index(zone) for zone, _ in layout.places]
    r.secret_start[1 : r.piles + 1] = np.cumsum(
        [layout.most_hidden[zone] for zone, _ in layout.places]
    )
    r.alike[: r.piles] = 1 << np.arange(r.piles)
    if game.cells and game.cells.locked_by_reserve:
        r.blockers[zones["cells"]] = 1 << np.array(zones["reserve"])
    else:
        r.alike[zones["cells"]] = r.cell_piles


def _fill_pack_and_deal(r: Rules, layout: Layout) -> None:
    pack = layout.game.pack
    named = named_pack(pack)
    r.pack_size, r.ranks, r.apart = pack.size, pack.ranks, pack.apart
    r.twins, r.words = pack.copies > 1, min(pack.copies, 2)
    r.pack[: pack.size], r.names[: pack.size] = named.faces, named.names
    r.face, r.rank, r.suit, r.next_twin = named.face, named.rank, named.suit, named.next_twin
    r.of_rank[:] = [as_faces(named.of_rank(rank)) for rank in range(13)]
    r.adjust = _ADJUSTMENTS[layout.tableau.adjust]
    r.dealt, r.dealt_to_tableau = len(layout.deal_order), sum(layout.tableau.deal)
    for i, (pile, down) in enumerate(layout.deal_order):
        r.deal_to[i], r.deal_down[i] = pile, down


def _fill_foundations(r: Rules, layout: Layout) -> None:
    rule = layout.game.foundations
    if rule is None:
        return
    named = named_pack(layout.game.pack)
    r.prefilled, r.base_from = rule.prefilled, _BASES[rule.base]
    r.worry_back, r.in_order = rule.worry_back, rule.in_order
    r.echo, r.one_direction = rule.echo, rule.one_direction
    piles = list(zip(layout.zones["foundations"], rule.piles, strict=True))
    for number, (pile, foundation) in enumerate(piles):
        r.starts[number] = [as_faces(named.starts(foundation, base)) for base in (*range(13), None)]
        r.follows[number] = as_faces(named.follows(foundation, rule))[:64]
        r.length[number] = layout.length(foundation)
        r.alike[pile] = sum(1 << p for p, other in piles if not rule.choice or other == foundation)


def _fill_stock(r: Rules, layout: Layout, settings: Settings) -> None:
    game = layout.game
    r.redeals, r.mercis = -1 if game.redeals is None else game.redeals, game.mercis
    if game.redeal and game.redeals != 0:
        r.redeal, r.fan_size = _REDEALS[game.redeal.how], layout.tableau.deal[0]
        r.strict_redeal = game.redeal.strict
    if not (stock := game.stock):
        return
    r.draw, r.strict_deal, r.last_to_reserve = stock.draw, stock.strict, stock.last_to_reserve
    r.direct = (
        settings.stock_moves == "direct"
        and stock.redeals is None
        and not stock.open
        and settings.auto_play != "all"
        and layout.tableau.auto_fill not in ("stock", "waste")
    )
    if not r.direct:
        r.deal_onto = _DEALS.get(stock.onto, c.NO_DEAL)
        if stock.redeals != 0:
            r.redeal = c.TURN_WASTE
    if stock.onto in _ROW_ZONES:
        r.row_piles, r.row_deals = layout.pile_set(_ROW_ZONES[stock.onto]), stock.onto == "tableau"


def _fill_building(r: Rules, layout: Layout) -> None:
    tableau, named = layout.tableau, named_pack(layout.game.pack)
    r.groups, r.waiving = (
        _GROUPS[tableau.groups],
        bool(layout.game.cells and layout.game.cells.waiving),
    )
    if r.groups != c.SINGLE:
        r.group_piles = r.tableau_piles | (r.cell_piles if r.waiving else 0)
    if r.groups == c.SUPERMOVE and tableau.spaces != "any":
        r.groups = c.BY_CELLS
    corner = named.of_rank(0) & named.of_rank(r.ranks - 1)[:, None]
    barred = (corner | corner.T) & (not tableau.king_meets_ace)
    for base in range(c.NO_BASE + 1 if r.base_from != c.FIXED_BASE else 1):
        first = base % c.NO_BASE
        if tableau.build:
            r.takes[base] = as_words(named.builds(tableau.build, tableau.wrap, first) & ~barred)
        if tableau.spaces != "none":
            last_rank = named.of_rank((first - 1) % r.ranks)
            r.space_takes[base] = as_words(last_rank if tableau.spaces == "kings" else named.exists)


def _fill_routes(r: Rules, layout: Layout) -> None:
    game, tableau, piles = layout.game, layout.tableau, layout.pile_set
    talon = piles("waste") | (piles("stock") if r.direct or r.turns_up & piles("stock") else 0)
    movers = piles("tableau", "cells") | talon | (r.foundation_piles if r.worry_back else 0)
    if game.foundations and not game.foundations.after_stock:
        r.foundations_from = movers | r.reserve_piles
    if game.reserve and game.reserve.to_tableau:
        movers |= r.reserve_piles
    if game.stock and not game.stock.to_tableau:
        movers &= ~talon
    if game.cells and not game.has_hand:
        r.cells_from = r.tableau_piles if r.waiving else movers & ~r.cell_piles
    if layout.onto == "by hand":
        movers = talon
    r.builds_from = movers if tableau.build else 0
    r.spaces_from = {"none": 0, "waste": talon if r.direct else piles("waste")}.get(
        tableau.spaces, movers
    )
    supplies = {
        "none": 0,
        "reserve": r.reserve_piles,
        "waste": r.talon_piles,
        "stock": piles("stock"),
    }
    r.fills_from = supplies[tableau.auto_fill]
    r.fill_supply = r.fills_from | (
        r.talon_piles if tableau.auto_fill == "stock" and game.redeals != 0 else 0
    )
    r.one_way_from = r.talon_piles | r.reserve_piles
    r.one_way_to = 0 if r.worry_back else r.foundation_piles
    r.loses_links = not (r.redeal == c.REGROUP and r.redeals < 0)


def _fill_symmetry(r: Rules, layout: Layout) -> None:
    """Which piles are interchangeable, and which must be refreshed together."""
    game, zones = layout.game, layout.zones
    r.symmetric = not (layout.tableau.shape or r.redeal == c.REGROUP or game.has_hand)
    like = [members(r.alike[pile])[0] for pile in range(r.piles)]
    for pile, foundation in zip(zones["foundations"], layout.foundations, strict=True):
        like[pile] = (
            pile if r.in_order or r.echo else r.tableau + layout.foundations.index(foundation)
        )
    r.code_key = _CODE_KEYS[[*r.face, *(c.DOWN | r.face), *range(2 * c.NAMES, len(_CODE_KEYS))]]
    r.code_key[0] = 0
    r.salt[:, : r.piles] = _SALTS[like]
    if r.symmetric:
        r.salt[0, : r.tableau] = _SALTS[0]
    for pile in range(r.piles):
        r.touches[pile] |= 1 << pile
        r.touches[members(r.blockers[pile])] |= 1 << pile
    if r.in_order or r.echo or r.one_direction or r.base_from == c.CHOSEN_BASE:
        r.touches[zones["foundations"]] |= r.foundation_piles
    if r.row_deals:
        r.touches[r.stock] |= r.tableau_piles


def _fill_goal_and_mechanic(r: Rules, layout: Layout) -> None:
    game, mechanic = layout.game, mechanic_of(layout.game)
    r.clears_tableau = game.goal == "clear tableau"
    goals = {"every card": game.pack.size, "clear tableau": r.dealt_to_tableau}
    r.win_score = r.top_score = game.goal if isinstance(game.goal, int) else goals[game.goal]
    r.mechanic = mechanic.code
    r.partners = as_words(mechanic.cards.among(mechanic.partners()) & ~np.eye(c.NAMES, dtype=bool))
    for part in parts_of(game):
        part.fill(r)


def _fill_limits(r: Rules, layout: Layout, settings: Settings) -> None:
    game = layout.game
    clicks = layout.stock_size // r.draw + 2 if game.has_waste and not r.direct else 0  # a pass
    # With unlimited passes, each card of the stock may take a pass to reach.
    passes = layout.stock_size if r.redeals < 0 else r.redeals + 1
    defaults = {
        "stall_limit": game.stall_limit + 2 * clicks * (r.redeals < 0) if settings.prune else None,
        "step_limit": game.step_limit + clicks * passes + 2 * r.misses,
    }
    for name, default in defaults.items():
        limit = getattr(settings, name)
        setattr(r, name, (default if limit == "default" else limit) or 0)
    r.prune, r.thoughtful = settings.prune, settings.thoughtful
    r.score_weight = 1 / max(r.top_score, 1) if settings.reward == "score" else 0


def _fill_hot_lines(r: Rules) -> None:
    """The parts of a state that a batch fetches while it steps the game before."""
    names = int(r.names.max()) + 1
    used = dict.fromkeys(("height", "top", "hidden"), r.piles) | {
        "legal": (r.actions + 7) // 8,
        "deal": OFFSETS["seen_index"] - OFFSETS["deal"],
        "seen_index": 256,
        "shuffle_seed": OFFSETS["height"] - OFFSETS["shuffle_seed"],
        "where": names,
        "depth": names,
        "accepts": 8 * r.foundations,
        "pile_key": 8 * r.piles,
        "under": 8 * names,
        "cards": min(r.piles * r.width, 512),
        "seen": 64,
    }
    lines = sorted({(OFFSETS[name] + byte) & -64 for name in used for byte in range(used[name])})
    r.hot_count, r.hot_lines[: len(lines)] = len(lines), lines


def fill_rules(layout: Layout, settings: Settings) -> Array:
    """One `Rules` record, which nothing can make writable."""
    records = np.zeros(1, RULES)
    r = rules_of(records)
    _fill_layout(r, layout)
    _fill_pack_and_deal(r, layout)
    _fill_foundations(r, layout)
    _fill_stock(r, layout, settings)
    _fill_building(r, layout)
    _fill_routes(r, layout)
    _fill_goal_and_mechanic(r, layout)
    _fill_symmetry(r, layout)
    _fill_limits(r, layout, settings)
    _fill_hot_lines(r)
    fill_auto_play(r, layout, settings.auto_play)
    number_actions(r, layout)
    r.max_moves = most_moves(r, layout)
    return np.frombuffer(records.tobytes(), RULES)
