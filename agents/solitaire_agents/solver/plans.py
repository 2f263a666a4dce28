"""Which shortcuts are sound for a game, from its mechanics alone. docs/solver.md says why."""

from dataclasses import astuple
from enum import Enum, auto
from functools import lru_cache
from math import gcd
from typing import Final, NamedTuple

import numpy as np

from solitaire_agents.solver.kernel import workspace as w
from solitaire_agents.solver.kernel.guide import Guide
from solitaire_agents.solver.likeness import blind_rules, like_cards
from solitaire_gym import Array, Settings, Tables, make_tables, rules
from solitaire_gym import constants as c
from solitaire_gym.kernels import STATE, Fields, rules_of, table_span
from solitaire_gym.rules import Game

_MOST_REDEALS_AS_SLACK: Final = 7


class Mode(Enum):
    FAST = auto()
    UNMERGED = auto()
    """Without merging runs, which proves nothing once a run has wrapped right round."""
    IN_EPISODE = auto()
    """On the user's own game, with its history and limits. It can only find wins."""
    SHORT = auto()
    """For a win in fewer of the user's actions. It too can only find wins."""


class Records(NamedTuple):
    """What the kernel reads, each an array of one record."""

    rules: Array
    plan: Array
    guide: Array


def _only_builds(game: Game) -> bool:
    """Whether cards leave the tableau only for other piles of it, or for the foundations."""
    return not (game.mechanic or game.cells or game.mercis) and game.foundations is not None


def _hosts_are_interchangeable(game: Game) -> bool:
    """Whether any part of a top run can move to any free card that is like its host."""
    tableau, foundations = game.tableau, game.foundations
    if not (_only_builds(game) and tableau and tableau.build and foundations):
        return False
    return (
        tableau.groups == "run"
        and tableau.build.suits != rules.OTHER_SUIT
        and len(tableau.build.steps) == 1
        and tableau.build.steps != (0,)
        and not (tableau.capacity or tableau.shape or game.redeal)
        and not (foundations.choice or foundations.after_stock or foundations.base == "chosen")
        and not (game.stock and game.stock.onto == "by hand")
    )


def _loop_length(game: Game) -> int:
    if not (game.tableau and game.tableau.build and game.tableau.wrap):
        return 0
    build, ranks = game.tableau.build, game.pack.ranks
    length = ranks // gcd(ranks, build.steps[0])
    return 2 * length if build.suits == rules.ALTERNATE_COLORS and length % 2 else length


def _foundation_order_matters(game: Game) -> bool:
    """Whether two like foundations may take the same card and yet differ. The first gets it."""
    rule = game.foundations
    return rule is not None and any(
        rule.piles.count(pile) > 1
        and not (rule.in_order or rule.echo)
        and (
            len(pile.build.steps) > 1
            or pile.start == rules.ANY_RANK
            or (pile.length or 0) > game.pack.ranks
            or (rule.worry_back and pile.build.suits != rules.SAME_SUIT)
        )
        for pile in rule.piles
    )


def _cards_stay_put(tables: Tables) -> bool:
    """Whether a card changes piles only by a deal, or to leave play."""
    game, r = tables.game, rules_of(tables.rules)
    return not (r.builds_from or r.spaces_from or r.fills_from or game.cells or game.mercis)


def _clears_onto_one_foundation(tables: Tables) -> bool:
    game, r = tables.game, rules_of(tables.rules)
    return (
        _only_builds(game)
        and _cards_stay_put(tables)
        and game.goal == "clear tableau"
        and tables.layout.onto == "foundation"
        and r.foundations == 1
        and r.length[0] >= r.pack_size
        and r.base_from != c.CHOSEN_BASE
        and not (game.reserve or game.redeal or r.worry_back or r.one_direction or r.auto_play)
        and not (r.strict_deal or r.turns_up >> r.stock & 1)
    )


def _allow_move_shortcuts(plan: w.Plan, tables: Tables, mode: Mode) -> None:
    game, r, onto = tables.game, rules_of(tables.rules), tables.layout.onto
    plan.merges_runs = mode is not Mode.UNMERGED and _hosts_are_interchangeable(game)
    plan.loop_length = _loop_length(game)
    plain = not (r.twins or r.fills_from)
    if plan.merges_runs and r.auto_play == c.WHEN_SAFE and plain:
        plan.waiting_piles = (r.foundation_piles if r.worry_back else 0) | (
            r.talon_piles if r.direct and r.draw == 1 else 0
        )
    if _only_builds(game) and plain and game.goal == "every card" and not plan.merges_runs:
        plan.patient_piles = 0 if game.redeal or tables.layout.tableau.shape else r.reserve_piles
    # An early discard must not change what is dealt where, nor take away a host.
    timing_matters = r.fills_from or r.builds_from or r.strict_deal or game.redeal or game.cells
    if r.mechanic == c.PAIRS and not timing_matters and onto not in ("grid", "row"):
        plan.discards_from = r.tableau_piles | r.reserve_piles | r.talon_piles * (r.draw == 1)
    plan.ordered_piles = r.foundation_piles if _foundation_order_matters(game) else 0
    has_room = onto == "row" and r.tableau >= r.pack_size and not (r.strict_deal or game.redeal)
    plan.deals_at_once = r.mechanic == c.COVERING and has_room and _cards_stay_put(tables)
    plan.deals_on_demand = _clears_onto_one_foundation(tables)
    plan.arranges = r.mechanic == c.POKER_LINES


def _allow_slack(plan: w.Plan, tables: Tables, mode: Mode) -> None:
    r, most = rules_of(tables.rules), 0
    if mode is Mode.SHORT:
        plan.slack, most = w.MOVES_SAVED, w.MAX_LINE - 1
    elif plan.deals_on_demand:
        plan.slack, most = w.STOCK_LEFT, r.pack_size
    elif r.redeal == c.TURN_WASTE and 0 < r.redeals <= _MOST_REDEALS_AS_SLACK:
        plan.slack, most = w.REDEALS_LEFT, _MOST_REDEALS_AS_SLACK
    plan.slack_mask = (1 << most.bit_length()) - 1


def _mark_piles_apart(plan: w.Plan, tables: Tables) -> None:
    """A card cannot pair with one of its own pile, nor with one that must leave before it."""
    r = rules_of(tables.rules)
    covers = r.blockers[: r.piles, None] >> np.arange(r.piles) & 1 == 1
    before = covers.copy()
    for pile in range(r.piles):
        before |= before[:, pile, None] & before[pile]
    if r.covered_pairs:
        before &= ~covers
    apart = before | before.T | np.eye(r.piles, dtype=bool)
    if r.stock != c.NO_PILE:
        apart[r.stock, r.stock] = False  # Its cards are dealt to other piles.
    plan.apart[: r.piles] = apart @ (1 << np.arange(r.piles))


def _allow_dead_ends(plan: w.Plan, tables: Tables) -> None:
    game, r, onto = tables.game, rules_of(tables.rules), tables.layout.onto
    tableau = tables.layout.tableau
    gathers_suits = r.mechanic == c.FINISHED_RUNS and tableau.groups == "any"
    gathers_suits &= tableau.build == rules.down(rules.SAME_SUIT)
    whole_deck = game.goal == "every card" and not r.twins
    # Where any card may enter a space, one space frees every card, and the test finds little.
    if (
        (_only_builds(game) or (gathers_suits and not (game.cells or game.mercis)))
        and whole_deck
        and tableau.spaces in ("none", "kings")
        and onto in (None, "waste", "tableau", "reserve")
        and not (r.fills_from or tableau.shape or r.in_order or r.last_to_reserve)
        and r.base_from != c.CHOSEN_BASE
    ):
        plan.dead_ends = w.BLOCKED_CARD
    elif r.mechanic == c.PAIRS and whole_deck and _cards_stay_put(tables):
        if onto in (None, "waste") and not game.redeal:
            plan.dead_ends = w.UNMATCHED_CARD
            _mark_piles_apart(plan, tables)
    elif plan.deals_on_demand and game.foundations:
        by_neighbours = set(game.foundations.piles[0].build.steps) <= {-1, 1}
        plan.dead_ends = w.SHORTAGE if by_neighbours and not game.foundations.wrap else w.NO_TEST
    plan.last_deal_may_lock = (
        r.mechanic in (c.PAIRS, c.OUTRANKED)
        and onto == "tableau"
        and not r.clears_tableau
        and bool(game.reserve) == r.last_to_reserve
        and not (r.builds_from or r.fills_from or r.strict_deal or tableau.shape)
        and not (game.cells or game.mercis or game.redeal or tableau.capacity)
        and not r.turns_up >> r.stock & 1
    )


def _bound_moves_left(plan: w.Plan, tables: Tables) -> None:
    r = rules_of(tables.rules)
    by_itself = r.auto_play == c.AFTER_STOCK or (plan.engine_plays_safe and r.auto_play)
    dealt_up = tables.layout.onto == "foundation" and not r.clears_tableau
    if not (by_itself or dealt_up or r.scores_arrangement or r.removes_runs):
        plan.points_per_move = 2 if r.mechanic in (c.PAIRS, c.MEMORY) else 1
    plan.needs_every_deal = (
        bool(plan.points_per_move)
        and r.deal_onto == c.ONTO_WASTE
        and tables.game.goal == "every card"
        and not (r.fills_from or r.turns_up >> r.stock & 1)
    )


def _serve_guide(plan: w.Plan, tables: Tables, guide: Guide) -> None:
    r, weights = rules_of(tables.rules), vars(guide)
    names = list(weights)

    def weighs(first: str, last: str) -> bool:
        return any(weights[name] for name in names[names.index(first) : names.index(last) + 1])

    if weighs("above_lower", "high_base"):
        plan.scanned_piles = r.tableau_piles | r.reserve_piles
    if tables.game.has_waste and not r.direct and weighs("waste_above_lower", "waste_link"):
        plan.scanned_piles |= 1 << r.waste
    plan.ace_is_high = r.mechanic == c.OUTRANKED
    plan.rehearses = r.thoughtful and r.foundations > 0 and weighs("dig", "misfit")
    plan.parks = tables.layout.onto == "by hand"
    plan.reads_kinship = weighs("kinship", "last_kinship")
    plan.like[:] = like_cards(tables)
    plan.stage_cards = guide.stage_size * max(r.row_piles.bit_count(), r.draw, 1)


@lru_cache(maxsize=256)
def _open_tables(game: Game, stock_moves: str) -> tuple[Tables, Array]:
    """The game as the solver plays it, with every card known and safe plays; and its rules."""
    tables = make_tables(game, thoughtful=True, auto_play=True, stock_moves=stock_moves)
    return tables, blind_rules(tables)


@lru_cache(maxsize=256)
def make_records(users: Tables, guide: Guide, mode: Mode) -> Records:
    """For a search of the user's game."""
    records = np.zeros(1, w.PLAN)
    plan, settings = Fields(records), users.settings
    plan.in_episode, plan.engine_plays_safe = mode is Mode.IN_EPISODE, settings.auto_play
    if mode is Mode.IN_EPISODE:
        tables, rule_records = users, users.rules
        plan.state_start, plan.state_size = 0, STATE.itemsize
    else:
        stock_moves = (settings if mode is Mode.SHORT else Settings).stock_moves
        tables, rule_records = _open_tables(users.game, stock_moves)
        span = table_span(rules_of(rule_records))
        plan.state_start, plan.state_size = span.start, len(span)
        _allow_move_shortcuts(plan, tables, mode)
        _allow_slack(plan, tables, mode)
        _allow_dead_ends(plan, tables)
        _bound_moves_left(plan, tables)
    _serve_guide(plan, tables, guide)
    return Records(rule_records, records, np.array([astuple(guide)], w.GUIDE))
