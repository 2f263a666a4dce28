"""The ranges of a declaration's numbers, and the room that the engine's records have."""

from solitaire_gym import constants as limits
from solitaire_gym.mechanics import parts_of
from solitaire_gym.mechanics.base import Range
from solitaire_gym.model.zones import Layout
from solitaire_gym.rules import Game
from solitaire_gym.support.checks import require, whole_number
from solitaire_gym.tables.options import MAX_REDEALS
from solitaire_gym.tables.settings import MAX_STALL_LIMIT, MAX_STEP_LIMIT


def check_numbers(game: Game) -> None:
    most = limits.MAX_CARDS
    ranges: list[Range] = [
        ("pack.copies", game.pack.copies, 1, 8),
        ("pack.ranks", game.pack.ranks, 2, 13),
        ("version", game.version, 0, 999),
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
    ranges += [each for part in parts_of(game) for each in part.ranges()]
    for name, value, low, high in ranges:
        if isinstance(value, int):
            whole_number(name, value, low, high)


def check_size(game: Game, layout: Layout) -> None:
    piles, width = layout.piles, layout.width
    require(
        0 < piles <= limits.MAX_PILES, f"it has {piles} piles, and the limit is {limits.MAX_PILES}"
    )
    require(
        piles * width <= limits.MAX_SLOTS,
        f"its {piles} piles can grow to {width} cards, and the limit is {limits.MAX_SLOTS} in all",
    )
    secrets = sum(layout.most_hidden[zone] for zone, _ in layout.places)
    require(
        secrets <= limits.MAX_SECRETS,
        f"it needs room for {secrets} hidden cards, and the limit is {limits.MAX_SECRETS}",
    )
