"""Writing a position in each form that the reader of boards takes."""

import io
import json

from solitaire_agents.files.loading import read_game
from solitaire_gym import Layout
from solitaire_gym.rendering.naming import grid_columns, overlapping_spots
from solitaire_gym.rules import Grid, Row

_COUNTERS = ("base_rank", "redeals_left", "mercis_left", "misses_left")


def read(text, game=None, unknown_cards=False, **keywords):
    data = text if isinstance(text, bytes) else text.encode()
    return read_game(io.BytesIO(data), "file", game, keywords, unknown_cards)


def position_in(text, game=None, **keywords):
    return read(text, game, **keywords).env().position()


def _next_first(pile):
    return " ".join(pile.split()[::-1])


def headings(game, position, tops=False, arrows=False):
    lines = [f"{key.replace('_', ' ')}: {position[key]}" for key in _COUNTERS if key in position]
    if piles := position.get("foundations"):
        tops = tops and not game.foundations.echo
        text = " ".join(pile[-2:] or "-" for pile in piles) if tops else " | ".join(piles)
        lines.append(f"Foundations: {text}")
    if "cells" in position:
        lines.append("Freecells: " + " ".join(cell or "-" for cell in position["cells"]))
    if "reserve" in position:
        lines.append("Reserve: " + " | ".join(position["reserve"]))
    if arrows:
        waste, stock = (_next_first(position.get(zone, "")) for zone in ("waste", "stock"))
        return [*lines, f"Talon: {waste} ==> {stock} <=="]
    lines += [f"Talon: {_next_first(position['stock'])}"] if "stock" in position else []
    return lines + [f"Waste: {position.get('waste')}"] * ("waste" in position)


def _text(*lines):
    return "".join(f"{line}\n" for line in lines)


def with_colons(game, position, **style):
    piles = position.get("tableau", ())
    return _text(*headings(game, position, **style), *(f": {pile}" for pile in piles))


def with_blank_lines(game, position):
    return _text(*headings(game, position), *position.get("tableau", ()))


def with_top_cards(game, position):
    return with_colons(game, position, tops=True)


def between_markers(game, position):
    return f"Solved!\n\n[START BOARD]\n{with_colons(game, position)}[END BOARD]\n\nMove a card\n"


def with_arrows(game, position):
    return with_colons(game, position, arrows=True) if game.stock else None


def in_rows(game, position, gap="--"):
    shape, places = Layout(game).tableau.shape, position.get("tableau")
    if shape == Row():
        return _text(*headings(game, position), " ".join(places))
    if isinstance(shape, Grid):
        spots = [divmod(place, grid_columns(game)) for place in range(len(places))]
        spots = [(row, 2 * column) for row, column in spots]
    elif not (spots := overlapping_spots(game)):
        return None
    rows = [""] * (spots[-1][0] + 1)
    for (row, x), card in zip(spots, places, strict=True):
        rows[row] = rows[row].ljust(3 * x) + (card or gap).center(4)
    return _text(*rows, *headings(game, position))


def as_solvitaire(game, position):
    def cards(pile):
        words = pile.replace("T", "10").split()
        return [word[1:-1].lower() if word[0] == "<" else word for word in words]

    if any(position.get(key, most) != most for key, most in _unused(game).items()):
        return None
    data = {zone: cards(position[zone]) for zone in ("stock", "waste") if zone in position}
    piles = {zone: [*map(cards, each)] for zone, each in position.items() if type(each) is list}
    if Layout(game).tableau.shape == Row():
        data["accordion"] = [card for (card,) in piles.pop("tableau")]
    elif "tableau" in piles:
        data["tableau piles"] = piles.pop("tableau")
    kinds = {(each.build.suits, each.build.steps) for each in Layout(game).foundations}
    if kinds == {("same suit", (1,))} and game.name != "GrandfathersClock":
        piles["foundations"] = [card for pile in piles["foundations"] for card in pile]
    if len(piles.get("reserve", ())) == 1:
        (piles["reserve"],) = piles["reserve"]
    return json.dumps(data | piles)


def _unused(game):
    """Solvitaire's deals have no counters."""
    misses = getattr(game.mechanic, "misses", 0)
    return {"redeals_left": game.redeals, "mercis_left": game.mercis, "misses_left": misses}


FORMS = (
    with_colons,
    with_blank_lines,
    with_top_cards,
    between_markers,
    with_arrows,
    in_rows,
    as_solvitaire,
)
