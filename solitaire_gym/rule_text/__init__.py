"""A game's rules in English, written from its declaration alone."""

import textwrap

from solitaire_gym.mechanics import mechanic_of, shape_of
from solitaire_gym.model.words import build_phrase, counted, listed, number
from solitaire_gym.rule_text import building, dealing
from solitaire_gym.rules import Game
from solitaire_gym.tables.options import OPTIONS
from solitaire_gym.tables.sources import source_versions

__all__ = ["rule_sections", "rule_text", "source_differences", "summary"]


def rule_sections(game: Game) -> dict[str, str]:
    """The rules as paragraphs, by heading."""
    sections = {
        "Deal": dealing.deal(game),
        "Play": [*building.available_cards(game), *mechanic_of(game).play()],
        "Foundations": building.foundations(game),
        "Tableau": building.tableau(game),
        "Cells": building.cells(game),
        "Stock": dealing.stock(game),
        "Redeal": dealing.redeal(game),
        "Goal": _goal(game),
    }
    return {heading: " ".join(sentences) for heading, sentences in sections.items() if sentences}


def rule_text(game: Game) -> str:
    """The rules, complete enough to play from, wrapped for a terminal."""
    title = game.name + (f" (also called {listed(game.aliases, 'or')})" if game.aliases else "")
    paragraphs = [textwrap.fill(title, 79)]
    for heading, text in rule_sections(game).items():
        paragraphs.append(f"{heading}\n" + textwrap.indent(textwrap.fill(text, 77), "  "))
    return "\n\n".join(paragraphs)


def source_differences(game: Game) -> dict[str, str]:
    """For each value of the keyword `source` that the game takes, what it changes."""
    return {
        source: "; ".join(
            f"`{name}={value!r}`, where the default is `{OPTIONS[name].read(game)!r}` "
            f"({OPTIONS[name].meaning.partition(' (')[0]})"
            for name, value in options.items()
        ).replace("'", '"')
        or "nothing"
        for source, options in source_versions(game).items()
    }


def summary(game: Game) -> str:
    """The game in one line, for lists and tables."""
    parts = [_layout(game), mechanic_of(game).gist() or _foundations(game), _extras(game)]
    if game.pack.size > 52 and len(game.pack.suits) == 4:
        parts.insert(0, f"{number(game.pack.copies)} decks")
    line = "; ".join(part for part in parts if part)
    return line[0].upper() + line[1:] + "."


def _goal(game: Game) -> list[str]:
    points = game.goal if isinstance(game.goal, int) else game.pack.size
    cards = f"all {number(points)} cards" if points == game.pack.size else counted(points, "card")
    win = mechanic_of(game).goal(points, cards)
    if game.goal == "clear tableau" and game.tableau:
        stock = ", whatever is left in the stock" if game.stock else ""
        cleared = sum(game.tableau.deal)
        win = f"Clear the tableau{stock}. Each of its {cleared} cards scores one point."
    fills_up = building.placed_by_hand(game) and mechanic_of(game).owns_tableau
    return [win] if fills_up else [win, "The game is lost when no move is left."]


def _layout(game: Game) -> str:
    tableau = game.tableau
    if tableau is None:
        return ""
    if shape := shape_of(game):
        return shape.gist()
    piles = counted(len(tableau.deal), "place" if tableau.capacity == 1 else "pile")
    if tableau.build is None or building.placed_by_hand(game):
        return piles
    loose = ", moving any group" if tableau.groups == "any" else ""
    return f"{piles} built {build_phrase(tableau.build)}{loose}"


def _foundations(game: Game) -> str:
    """What is unusual about the foundations, or what they are if nothing else is built."""
    foundations = game.foundations
    if foundations is None:
        return ""
    if foundations.echo:
        return "each foundation takes only ranks that the one before it holds"
    builds = list(dict.fromkeys(build_phrase(pile.build) for pile in foundations.piles))
    built_on = game.tableau and game.tableau.build and not building.placed_by_hand(game)
    if builds == ["up in suit"] and built_on:
        return "a base rank" if foundations.base else ""
    name = "one foundation" if len(foundations.piles) == 1 else "foundations"
    return f"{name} built {listed(builds) if len(builds) < 3 else 'by different steps'}"


def _extras(game: Game) -> str:
    extras = []
    if game.cells and game.cells.count and not game.has_hand:
        extras.append(counted(game.cells.count, "cell"))
    if game.reserve and sum(game.reserve.deal):
        extras.append(f"a reserve of {sum(game.reserve.deal)}")
    if game.stock and game.has_waste:
        extras.append(f"draw {game.stock.draw}" + " from an open stock" * game.stock.open)
    elif game.stock and game.stock.onto in ("tableau", "reserve"):
        extras.append("row deals")
    elif building.placed_by_hand(game):
        extras.append("cards placed by hand")
    if game.redeals != 0:
        extras.append(counted(game.redeals, "redeal") if game.redeals else "unlimited redeals")
    if game.tableau and game.tableau.auto_fill != "none":
        extras.append(f"spaces filled from the {game.tableau.auto_fill}")
    if game.mercis:
        extras.append(counted(game.mercis, "merci"))
    return ", ".join(extras)
