"""Which shortcuts are sound for a game, from its mechanics alone."""

from dataclasses import asdict
from enum import Enum, auto
from functools import lru_cache
from math import gcd

import numpy as np

from solitaire_agents.solver.guides import Guide
from solitaire_agents.solver.kernel.workspace import PLAN, Plan
from solitaire_gym import Array, Tables, make_tables, rules
from solitaire_gym import constants as c
from solitaire_gym.kernels import STATE, Fields, rules_of, table_span
from solitaire_gym.rules import Game


class Mode(Enum):
    FAST = auto()
    UNMERGED = auto()
    """Without merging runs, which proves nothing once a run has wrapped right round."""
    IN_EPISODE = auto()
    """On the user's own game, with its history and limits. It can only find wins."""


@lru_cache(maxsize=256)
def open_tables(game: Game) -> Tables:
    """The game as the solver plays it: every card known, direct stock moves and safe plays."""
    return make_tables(game, thoughtful=True, auto_play=True)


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


def _allow_shortcuts(plan: Plan, tables: Tables, mode: Mode) -> None:
    game, r = tables.game, rules_of(tables.rules)
    plan.merges_runs = mode is Mode.FAST and _hosts_are_interchangeable(game)
    plan.loop_length = _loop_length(game)
    if plan.merges_runs and r.auto_play == c.WHEN_SAFE and not (r.twins or r.fills_from):
        plan.waiting_piles = (r.foundation_piles if r.worry_back else 0) | (
            r.talon_piles if r.direct and r.draw == 1 else 0
        )
    # An early discard must not change what is dealt where, nor take away a host.
    timing_matters = r.fills_from or r.builds_from or r.strict_deal or game.redeal or game.cells
    if r.mechanic == c.PAIRS and not timing_matters and tables.layout.onto not in ("grid", "row"):
        plan.discards_from = r.tableau_piles | r.reserve_piles | r.talon_piles * (r.draw == 1)
    plan.ordered_piles = r.foundation_piles if _foundation_order_matters(game) else 0
    # Where any card may enter a space, one space frees every card, and the test finds little.
    plan.tests_dead_ends = (
        _only_builds(game)
        and game.goal == "every card"
        and tables.layout.tableau.spaces in ("none", "kings")
        and tables.layout.onto in (None, "waste", "tableau")
        and not (r.twins or r.fills_from or tables.layout.tableau.shape or r.in_order)
        and r.base_from != c.CHOSEN_BASE
    )


@lru_cache(maxsize=256)
def make_plan(tables: Tables, guide: Guide, auto_play: bool, mode: Mode) -> Array:
    """One `Plan` record for a search on `tables`. `auto_play` is the user's setting."""
    records = np.zeros(1, PLAN)
    plan, r = Fields(records), rules_of(tables.rules)
    for name, value in asdict(guide).items():
        setattr(plan, name, value)
    plan.in_episode, plan.engine_plays_safe = mode is Mode.IN_EPISODE, auto_play
    plan.scanned_piles = r.tableau_piles | r.reserve_piles
    if tables.game.has_waste and tables.game.redeals == 0:
        plan.scanned_piles |= 1 << r.waste
    if mode is Mode.IN_EPISODE:
        plan.state_start, plan.state_size = 0, STATE.itemsize
    else:
        plan.state_start, plan.state_size = table_span(r).start, len(table_span(r))
        _allow_shortcuts(plan, tables, mode)
    return records
