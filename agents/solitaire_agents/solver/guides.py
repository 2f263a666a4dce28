"""Choosing a guide. `guides.toml` has those of some games; any other borrows from the most like."""

import tomllib
from functools import cache, lru_cache
from importlib.resources import files

from solitaire_agents.solver.kernel.guide import Guide
from solitaire_gym import find_game, rules
from solitaire_gym.rules import Game


def kind_of(game: Game) -> str:
    """Games of one kind call for the same features."""
    tableau, onto = game.tableau, game.stock.onto if game.stock else None
    match game.mechanic:
        case rules.Memory():
            return "memory"
        case rules.PokerLines():
            return "poker"
        case rules.Tower():
            return "tower"
        case None | rules.FinishedRuns() if tableau and tableau.groups == "any":
            return "any group"
        case rules.FinishedRuns():
            return "runs"
        case None if tableau and tableau.build:
            if onto == "waste":
                return "one pass" if game.redeals == 0 else "passes"
            if onto:
                return "by hand" if onto == "by hand" else "row deals"
            if game.cells:
                return "cells"
            return "spaces" if tableau.spaces == "any" else "fans"
        case None if game.foundations and len(game.foundations.piles) == 1:
            return "one foundation"
        case None:
            return "no building"
        case rules.Pairs() | rules.Outranked():
            return "discards"
    return "other"


def _traits(game: Game) -> tuple[object, ...]:
    tableau = game.tableau or rules.Tableau(())
    return (
        type(game.mechanic),
        game.mechanic,
        game.pack.size,
        game.foundations,
        game.foundations and {pile.build for pile in game.foundations.piles},
        game.stock,
        game.stock and game.stock.onto,
        game.redeals,
        game.redeal,
        game.cells,
        game.reserve,
        game.mercis,
        *vars(tableau).values(),
    )


@cache
def tuned_guides() -> dict[str, Guide]:
    """By the names of the games that `guides.toml` lists."""
    text = files(__package__).joinpath("guides.toml").read_text(encoding="utf-8")
    tables = tomllib.loads(text)
    borrowed = tables.pop("borrowed")
    guides = {name: Guide(**fields) for name, fields in tables.items()}
    return guides | {name: guides[lender] for name, lender in borrowed.items()}


@lru_cache(maxsize=256)
def guide_for(game: Game) -> Guide:
    """The guide of the tuned game whose mechanics are most like this one's."""

    def likeness(name: str) -> tuple[bool, int]:
        other = find_game(name)
        shared = sum(a == b for a, b in zip(_traits(game), _traits(other), strict=True))
        return kind_of(other) == kind_of(game), shared

    return tuned_guides()[max(tuned_guides(), key=likeness)]
