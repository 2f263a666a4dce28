"""The table as a picture."""

from collections.abc import Collection, Sequence
from itertools import accumulate

import numpy as np
from PIL.ImageColor import getrgb

from solitaire_gym.cards import RANKS
from solitaire_gym.rendering import art
from solitaire_gym.rendering.naming import (
    HIDDEN,
    Position,
    cards_at,
    counters,
    first_card,
    is_face_down,
    label,
)
from solitaire_gym.rendering.placement import (
    CARD_HEIGHT,
    CARD_WIDTH,
    LABEL_HEIGHT,
    STEP_DOWN,
    STEP_HIDDEN,
    STEP_RIGHT,
    Place,
    lay_out,
)
from solitaire_gym.rendering.sprite import Frame, Sprite
from solitaire_gym.rules import Game, Row

Mark = tuple[str, int, int]
"""A zone, a pile's index in it, and how many of its top cards; 0 cards marks the place itself."""

_MARGIN = 18
_BAR_HEIGHT = 32
_LEAST_WIDTH = 520
_BLOCK = 16
"""Frames are whole blocks of so many pixels, or video encoders would rescale them."""
_CLOSEST = {"down": 0.55, "right": 0.8}
"""The share of the usual step between cards at which a rank can still be read."""


class Painter:
    """Paints positions of one game, always `width` by `height` pixels."""

    def __init__(self, game: Game) -> None:
        self._game = game
        table = lay_out(game)
        self._places = table.places
        self._closes_up = game.tableau is not None and game.tableau.shape == Row()
        self.width = _whole_blocks(max(table.width + 2 * _MARGIN, _LEAST_WIDTH))
        self.height = _whole_blocks(_BAR_HEIGHT + table.height + _MARGIN + 6)
        self._origin = (self.width - table.width) // 2, _BAR_HEIGHT + 6
        self._felt = np.full((self.height, self.width, 3), getrgb(art.FELT), np.uint8)
        self._felt[:_BAR_HEIGHT] = getrgb(art.DARK_FELT)
        art.caption(game.name, 16, art.WHITE).stamp(self._felt, _MARGIN, 7)

    def paint(self, position: Position, marked: Collection[Mark] = ()) -> Frame:
        """A new array of shape (height, width, 3), with a gold line around the marked cards."""
        frame = self._felt.copy()
        self._paint_counters(frame, position)
        marks = {(zone, index): count for zone, index, count in marked}
        for place in self._places:
            self._paint_pile(frame, position, place, marks.get((place.zone, place.index)))
        return frame

    def _paint_counters(self, frame: Frame, position: Position) -> None:
        x = self.width
        for counter in reversed(counters(position)):
            sprite = art.caption(counter, 13, art.PALE_FELT, art.DARK_FELT)
            x -= sprite.width + 12
            sprite.stamp(frame, max(x, 0), 9)

    def _paint_pile(self, frame: Frame, position: Position, place: Place, mark: int | None) -> None:
        x, y = self._origin[0] + place.x, self._origin[1] + place.y
        cards = cards_at(position, place.zone, place.index)
        offsets = _offsets(place, cards)
        if place.from_end:
            x += place.room - max(offsets, default=0)
        # A pyramid and a row that closes up have no places to refill.
        vanished = not cards and (place.overlaps or (place.zone == "tableau" and self._closes_up))
        spots = [
            (x, y + shift) if place.direction == "down" else (x + shift, y) for shift in offsets
        ]
        # Cards that share the bottom spot are out of sight, all but the uppermost.
        buried = max(offsets.count(0) - 1, 0)
        for card, spot in zip(cards[buried:], spots[buried:], strict=True):
            _sprite(card, place.zone).stamp(frame, *spot)
        if not cards and not vanished:
            self._empty_place(position, place).stamp(frame, x, y)

        if mark is not None:
            outlined = spots[-max(mark, 1) :] or [(x, y)]
            (left, top), (right, bottom) = outlined[0], outlined[-1]
            size = right - left + CARD_WIDTH + 4, bottom - top + CARD_HEIGHT + 4
            art.outline(*size).stamp(frame, left - 2, top - 2)

        if vanished:
            return
        name = self._label(place)
        if place.zone in ("stock", "waste") or (buried and place.zone != "foundations"):
            name += f" ({len(cards)})"
        if not place.overlaps:
            art.caption(name, 12, art.PALE_FELT).stamp(frame, x + 2, y - LABEL_HEIGHT + 1)
        else:
            tag = art.caption(name, 10, art.PALE_FELT, art.DARK_FELT)
            tag.stamp(frame, x + (CARD_WIDTH - tag.width) // 2 + 1, y + 2)

    def _label(self, place: Place) -> str:
        """The pile's name, with what sets it apart from its neighbours."""
        game = self._game
        name = label(game, place.zone, place.index)
        if place.zone == "tableau" and game.has_hand and place.index < len(RANKS):
            return f"{name}: {RANKS[place.index].replace('T', '10')}"
        if place.zone == "foundations" and game.foundations:
            steps = [pile.build.steps for pile in game.foundations.piles]
            if len(set(steps)) > 1 and len(steps[place.index]) == 1:
                return f"{name}  {steps[place.index][0]:+}"
        return name

    def _empty_place(self, position: Position, place: Place) -> Sprite:
        if place.zone == "foundations":
            return art.empty_place(*first_card(self._game, position, place.index))
        redeal = self._game.redeals != 0 and position.get("redeals_left") != 0
        return art.empty_place(redeal=place.zone == "stock" and redeal)


def _whole_blocks(pixels: int) -> int:
    return -(-pixels // _BLOCK) * _BLOCK


def _sprite(card: str, zone: str) -> Sprite:
    # A face on the stock would look playable, so the stock shows one only when it is.
    if card == HIDDEN or (zone == "stock" and is_face_down(card)):
        return art.back()
    return art.face(card.strip("<>"), is_face_down(card))


def _offsets(place: Place, cards: Sequence[str]) -> list[int]:
    """How far each card lies from the place.

    A pile too long for its room is drawn closer; if that is not enough, its lowest cards are
    squared up, so that the top ones stay readable.
    """
    if place.room == 0 or len(cards) < 2:
        return [0] * len(cards)
    step = STEP_DOWN if place.direction == "down" else STEP_RIGHT
    steps = (STEP_HIDDEN if card == HIDDEN else step for card in cards[:-1])
    offsets = list(accumulate(steps, initial=0))
    closest = _CLOSEST[place.direction] if place.zone not in ("waste", "foundations") else 1
    scale = min(1, max(place.room / offsets[-1], closest))
    excess = max(0, offsets[-1] * scale - place.room)
    return [max(0, round(offset * scale - excess)) for offset in offsets]
