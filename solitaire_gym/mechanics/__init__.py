"""Each mechanic and each shape of tableau: its checks, tables, position faults and sentences.

A mechanic's kernel is in `engine.mechanics`.
"""

from typing import Any, Final

from solitaire_gym import rules
from solitaire_gym.mechanics import (
    covering,
    finished_runs,
    full_sets,
    grid,
    overlapping,
    pairing,
    peaks,
    poker,
    sliding,
    travelling,
    turning,
)
from solitaire_gym.mechanics.base import Mechanic, Part, Shape
from solitaire_gym.model.zones import Layout
from solitaire_gym.rules import Game

MEANINGS: Final[dict[type, type[Any]]] = {
    type(None): Mechanic,
    rules.Covering: covering.Covering,
    rules.FinishedRuns: finished_runs.FinishedRuns,
    rules.FullSets: full_sets.FullSets,
    rules.Grid: grid.Grid,
    rules.Memory: turning.Memory,
    rules.Outranked: pairing.Outranked,
    rules.Pairs: pairing.Pairs,
    rules.Peaks: peaks.Peaks,
    rules.PokerLines: poker.PokerLines,
    rules.Pyramid: overlapping.Pyramid,
    rules.Row: covering.Row,
    rules.Sliding: sliding.Sliding,
    rules.Tower: finished_runs.Tower,
    rules.Travelling: travelling.Travelling,
}


def mechanic_of(game: Game) -> Mechanic[Any]:
    return MEANINGS[type(game.mechanic)](game.mechanic, Layout(game))


def shape_of(game: Game) -> Shape[Any] | None:
    shape = game.tableau.shape if game.tableau else None
    return MEANINGS[type(shape)](shape, Layout(game)) if shape else None


def parts_of(game: Game) -> list[Part[Any]]:
    return [part for part in (shape_of(game), mechanic_of(game)) if part]
