"""Where each pile lies in a picture. The size depends on the declaration alone.

A layout is put together from blocks, each a rectangle of places, set beside or above one another.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from solitaire_gym.rendering.naming import arrangement, grid_columns, overlapping_spots, pile_count
from solitaire_gym.rules import Game

CARD_WIDTH = 72
CARD_HEIGHT = 100
LABEL_HEIGHT = 18
STEP_DOWN = 24
"""Of a covered card, so much shows in a column: its rank and suit."""
STEP_RIGHT = 19
STEP_HIDDEN = 9

_GAP = 12
_ROW_GAP = 6
_WIDE_GAP = 40
_PITCH = CARD_WIDTH + _GAP
_ROW_PITCH = LABEL_HEIGHT + CARD_HEIGHT + _ROW_GAP
_LONGEST_COLUMN = 16 * STEP_DOWN

Direction = Literal["down", "right"]


@dataclass(frozen=True)
class Place:
    """A pile's bottom card has its top left corner at (x, y), with its label above."""

    zone: str
    index: int
    x: int = 0
    y: int = LABEL_HEIGHT
    direction: Direction = "right"
    room: int = 0
    """How far from the bottom card the top card may lie."""
    overlaps: bool = False
    """It lies on other places, so its label goes on its card."""
    from_end: bool = False
    """The top card stays at the far end of the room, and the pile grows backwards."""


@dataclass(frozen=True)
class Block:
    places: tuple[Place, ...] = ()
    width: int = 0
    height: int = 0


def lay_out(game: Game) -> Block:
    """Every pile of the game, in the order in which to paint them."""
    talon = _beside(_talon(game))
    foundations = _foundations(game)
    spares = [*_cells(game), *_reserve(game)]
    if game.foundations and game.foundations.echo and not game.tableau:
        return _above([_beside([talon, *_cells(game)]), _echo_rows(game)], left=True)
    match arrangement(game):
        case "overlapping":
            return _above([_overlapping(game), _wrapped([talon, *foundations, *spares], 7)])
        case "grid":
            grid = _table(_tableau(game), grid_columns(game))
            sides = [_above(_talon(game), left=True), grid, _stacked(foundations)]
            return _above([_wrapped(spares, 7), _beside(sides, _WIDE_GAP)])
        case "cross":
            return _with_sidebar(game, _cross(game), spares)
        case "windmill":
            return _with_sidebar(game, _windmill(game), spares)
        case "clock":
            piles = _tableau(game, "right", 2 * STEP_RIGHT + 4)
            return _with_sidebar(game, _dial(piles[:12], piles[12]), [*spares, *foundations])
        case "wings":
            return _above([_wrapped([talon, *spares], 8), _wings(game)])
        case "fans" if len(foundations) == 1 and pile_count(game, "tableau") > 12:
            return _above([_wrapped([talon, *spares], 8), _ring(_fans(game), foundations[0])])
        case "fans":
            fans = _fans(game)
            across = min(math.ceil(len(fans) / 3), max(5, math.ceil(len(fans) / 7)))
            return _under_band(game, _wrapped(fans, across, 2 * _GAP), spares)
    return _columns(game)


def _columns(game: Game) -> Block:
    room = _column_room(game)
    body = _beside(_tableau(game, "down", room))
    spares = _cells(game)
    if game.tableau and game.reserve and len(game.reserve.deal) == 1:
        body = _beside([_pile("reserve", 0, "down", max(room, 4 * STEP_DOWN)), body], _WIDE_GAP)
    else:
        spares += _reserve(game)
    if game.layout == "clock" and pile_count(game, "foundations") == 12:
        body = _above([_wrapped([*_talon(game), *spares], 8), body])
        return _beside([_dial(_foundations(game), Block()), body], _WIDE_GAP)
    return _under_band(game, body, spares)


def _under_band(game: Game, body: Block, spares: list[Block]) -> Block:
    """The usual table: stock and cells at the top left, foundations at the top right."""
    talon, foundations = _talon(game), _foundations(game)
    if game.stock and game.stock.onto == "foundation":
        return _above([_beside([*talon, *foundations]), _wrapped(spares, 8), body])
    across = max(8, (body.width + _GAP) // _PITCH)
    right = _wrapped(foundations, across)
    widest = max(body.width + 2 * _PITCH, 11 * _PITCH if body.places else 0)
    for left, rest in ((_beside(talon + spares), []), (_beside(talon), spares)):
        if left.width + right.width <= widest:
            # The band spans the tableau if it can, so that its piles line up with the columns.
            slack = body.width - left.width - right.width
            band = _beside([left, right], slack if slack >= _GAP else _WIDE_GAP)
            if talon:
                band = replace(band, width=max(band.width, body.width))
            return _above([band, _wrapped(rest, across), body])
    return _above([right, _wrapped(talon + spares, across), body])


def _with_sidebar(game: Game, body: Block, others: list[Block]) -> Block:
    return _beside([_stacked(_talon(game) + others), body], _WIDE_GAP)


def _overlapping(game: Game) -> Block:
    return _placed(
        (_pile("tableau", index, overlaps=True), _PITCH * x // 2, row * (CARD_HEIGHT // 2 + 4))
        for index, (row, x) in enumerate(overlapping_spots(game))
    )


def _cross(game: Game) -> Block:
    room = 3 * STEP_RIGHT
    arms = zip(_tableau(game, "right", room), ((1, 0), (0, 1), (1, 1), (2, 1), (1, 2)), strict=True)
    corners = zip(_foundations(game), ((0, 0), (2, 0), (0, 2), (2, 2)), strict=True)
    return _placed(
        (pile, x * (_PITCH + room), y * _ROW_PITCH) for pile, (x, y) in (*arms, *corners)
    )


def _windmill(game: Game) -> Block:
    sails = ((2, 0), (2, 1), (0, 2), (1, 2), (3, 2), (4, 2), (2, 3), (2, 4))
    hub_and_corners = ((2, 2), (0.7, 0.8), (3.3, 0.8), (0.7, 3.2), (3.3, 3.2))
    piles = zip(_tableau(game) + _foundations(game), (*sails, *hub_and_corners), strict=True)
    return _placed((pile, round(x * _PITCH), round(y * _ROW_PITCH)) for pile, (x, y) in piles)


def _dial(hours: Sequence[Block], center: Block) -> Block:
    # Neighbours are closest across at one and two o'clock, and closest down at two and three.
    across = (hours[0].width + _GAP) / (math.sin(math.pi / 3) - 0.5)
    down = 2 * _ROW_PITCH
    angles = (hour * math.pi / 6 for hour in range(1, 13))
    spots = [(round(across * (1 + math.sin(a))), round(down * (1 - math.cos(a)))) for a in angles]
    ring = [(pile, x, y) for pile, (x, y) in zip(hours, spots, strict=True)]
    return _placed([*ring, (center, round(across), down)])


def _wings(game: Game) -> Block:
    piles = _tableau(game, "right", min(_longest_pile(game) - 1, 11) * STEP_RIGHT)
    half = math.ceil(len(piles) / 2)
    left = _above(piles[:half])
    left = replace(left, places=tuple(replace(place, from_end=True) for place in left.places))
    parts = [left, _stacked(_foundations(game)), _above(piles[half:])]
    return _beside(parts, _WIDE_GAP, middle=True)


def _fans(game: Game) -> list[Block]:
    assert game.tableau
    longest = min(_longest_pile(game), max(game.tableau.deal) + 3, 12)
    return _tableau(game, "right", max(longest - 1, 2) * STEP_RIGHT)


def _ring(piles: list[Block], center: Block) -> Block:
    """Piles around one foundation: two rows of two at each side, and the rest above and below."""
    top = math.ceil((len(piles) - 8) / 2)
    sides, gap = piles[top : top + 8], 2 * _GAP
    left, right = _table(sides[0:2] + sides[4:6], 2, gap), _table(sides[2:4] + sides[6:8], 2, gap)
    middle = _beside([left, center, right], gap + (piles[0].width - center.width) // 2, middle=True)
    return _above([_table(piles[:top], 6, gap), middle, _table(piles[top + 8 :], 6, gap)])


def _echo_rows(game: Game) -> Block:
    """Foundations spread out one under another, since each depends on the ranks in the last."""
    room = (game.pack.ranks - 1) * (STEP_RIGHT + 6)
    rows = _above(_zone(game, "foundations", "right", room))
    return _beside([_stacked(_reserve(game)), rows], _WIDE_GAP)


def _longest_pile(game: Game) -> int:
    """As long as a tableau pile commonly gets; a longer one is drawn closer."""
    assert game.tableau
    tableau = game.tableau
    longest = max(tableau.deal)
    if game.stock and game.stock.onto in ("tableau", "by hand"):
        longest += (game.pack.size - sum(tableau.deal)) // len(tableau.deal)
    if tableau.build:
        longest += game.pack.ranks - 1
    return max(1, min(longest, tableau.capacity or longest, game.pack.size))


def _column_room(game: Game) -> int:
    if game.tableau is None:
        return 0
    room = (_longest_pile(game) - 1) * STEP_DOWN
    return min(room, _LONGEST_COLUMN if game.tableau.groups != "any" else _LONGEST_COLUMN * 5 // 4)


def _tableau(game: Game, direction: Direction = "right", room: int = 0) -> list[Block]:
    return _zone(game, "tableau", direction, room)


def _talon(game: Game) -> list[Block]:
    return _zone(game, "stock") + _zone(game, "waste", "right", 2 * STEP_RIGHT)


def _foundations(game: Game) -> list[Block]:
    takes_stock = game.stock is not None and game.stock.onto == "foundation"
    return _zone(game, "foundations", "right", 6 * STEP_RIGHT if takes_stock else 0)


def _cells(game: Game) -> list[Block]:
    return _zone(game, "cells", "right", 4 * STEP_RIGHT if game.cells and game.cells.waiving else 0)


def _reserve(game: Game) -> list[Block]:
    if game.reserve is None:
        return []
    dealt_onto = game.stock is not None and game.stock.onto == "reserve"
    covered = max(game.reserve.deal) - 1 + 2 * dealt_onto
    return _zone(game, "reserve", "right", min(max(covered, 0), 12) * STEP_RIGHT)


def _zone(game: Game, zone: str, direction: Direction = "right", room: int = 0) -> list[Block]:
    return [_pile(zone, index, direction, room) for index in range(pile_count(game, zone))]


def _pile(
    zone: str, index: int, direction: Direction = "right", room: int = 0, overlaps: bool = False
) -> Block:
    return Block(
        (Place(zone, index, direction=direction, room=room, overlaps=overlaps),),
        CARD_WIDTH + room * (direction == "right"),
        LABEL_HEIGHT + CARD_HEIGHT + room * (direction == "down"),
    )


def _placed(blocks: Iterable[tuple[Block, int, int]]) -> Block:
    """Blocks with their top left corners at the given points."""
    places: list[Place] = []
    width = height = 0
    for block, x, y in blocks:
        places += (replace(place, x=place.x + x, y=place.y + y) for place in block.places)
        width, height = max(width, x + block.width), max(height, y + block.height)
    return Block(tuple(places), width, height)


def _beside(blocks: Sequence[Block], gap: int = _GAP, middle: bool = False) -> Block:
    height = max((block.height for block in blocks), default=0)
    spots, x = [], 0
    for block in blocks:
        if block.places:
            spots.append((block, x, (height - block.height) // 2 if middle else 0))
            x += block.width + gap
    return _placed(spots)


def _above(blocks: Sequence[Block], left: bool = False) -> Block:
    width = max((block.width for block in blocks), default=0)
    spots, y = [], 0
    for block in blocks:
        if block.places:
            spots.append((block, 0 if left else (width - block.width) // 2, y))
            y += block.height + _ROW_GAP
    return _placed(spots)


def _table(blocks: Sequence[Block], across: int, gap: int = _GAP) -> Block:
    rows = [_beside(blocks[start : start + across], gap) for start in range(0, len(blocks), across)]
    return _above(rows, left=True)


def _wrapped(blocks: Sequence[Block], most_across: int, gap: int = _GAP) -> Block:
    """Rows of equal length, as few as hold the blocks."""
    rows = math.ceil(len(blocks) / most_across)
    return _table(blocks, math.ceil(len(blocks) / rows), gap) if rows else Block()


def _stacked(blocks: Sequence[Block], most_down: int = 4) -> Block:
    return _table(blocks, max(1, math.ceil(len(blocks) / most_down)))
