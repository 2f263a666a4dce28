"""The cards, drawn from shapes and Pillow's own font.

Each sprite is drawn once, several times too large, and scaled down to smooth its edges.
Coordinates are in pixels of the finished card.
"""

import math
from collections.abc import Iterable
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont
from PIL.ImageColor import getrgb

from solitaire_gym.cards import RED_SUITS
from solitaire_gym.rendering.placement import CARD_HEIGHT, CARD_WIDTH
from solitaire_gym.rendering.sprite import Sprite

FELT = "#17694a"
DARK_FELT = "#0e4531"
PALE_FELT = "#b5dcc8"
GOLD = "#f2b632"
WHITE = "#fdfcf7"

_HOLLOW = "#135a3f"
_HINT = "#4f9a7b"
_EDGE = "#59605c"
_RED = "#c8202f"
_BLACK = "#1c1d22"
_BLUE = "#27498c"
_PALE_BLUE = "#6f8fcb"
_KNOWN = "#a9bce3"
_PARCHMENT = "#fbf1d3"
_SKIN = "#f6d3b0"
_HAIR = {"J": "#8a5a2b", "Q": "#b9741f", "K": "#8f949c"}

_SCALE = 4
_CENTER = CARD_WIDTH / 2, CARD_HEIGHT / 2
_RADIUS = 6

Point = tuple[float, float]

# For each rank, the heights of the pips in the two side columns and in the middle one, from -1 at
# the top to 1 at the bottom.
_PIPS = {
    "2": ((), (-1, 1)),
    "3": ((), (-1, 0, 1)),
    "4": ((-1, 1), ()),
    "5": ((-1, 1), (0,)),
    "6": ((-1, 0, 1), ()),
    "7": ((-1, 0, 1), (-0.5,)),
    "8": ((-1, 0, 1), (-0.5, 0.5)),
    "9": ((-1, -1 / 3, 1 / 3, 1), (0,)),
    "T": ((-1, -1 / 3, 1 / 3, 1), (-2 / 3, 2 / 3)),
}


@cache
def _font(size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def _scaled(points: Iterable[Point]) -> list[Point]:
    return [(x * _SCALE, y * _SCALE) for x, y in points]


class _Sketch:
    """A card-sized transparent sheet."""

    def __init__(self) -> None:
        self.image = Image.new("RGBA", (CARD_WIDTH * _SCALE, CARD_HEIGHT * _SCALE))
        self.draw = ImageDraw.Draw(self.image)

    def panel(
        self, across: float, down: float, radius: float, fill: str | None, edge: str | None = None
    ) -> None:
        """A rounded rectangle, set in from the card's edges."""
        left, top = across * _SCALE, down * _SCALE
        box = left, top, self.image.width - 1 - left, self.image.height - 1 - top
        self.draw.rounded_rectangle(box, radius * _SCALE, fill, edge, _SCALE)

    def polygon(self, points: Iterable[Point], color: str) -> None:
        self.draw.polygon(_scaled(points), color)

    def oval(self, x: float, y: float, across: float, down: float, color: str) -> None:
        self.draw.ellipse(_scaled([(x - across, y - down), (x + across, y + down)]), color)

    def line(self, points: Iterable[Point], color: str, width: float = 1) -> None:
        self.draw.line(_scaled(points), color, round(width * _SCALE), joint="curve")

    def rank(self, rank: str, x: float, y: float, size: float, color: str) -> None:
        """A bold rank, centred on x and standing on y. A ten's digits are pushed together."""
        digits = (("1", -0.25), ("0", 0.23)) if rank == "T" else ((rank, 0),)
        for digit, shift in digits:
            self.draw.text(
                ((x + shift * size) * _SCALE, y * _SCALE),
                digit,
                color,
                _font(size * _SCALE),
                "ms",
                stroke_width=round(size / 9),
            )

    def suit(self, suit: str, x: float, y: float, size: float, color: str, flip: int = 1) -> None:
        for shape in _suit_outlines(suit):
            self.polygon(((x + u * size / 2, y + flip * v * size / 2) for u, v in shape), color)

    def add_both_ways_up(self, other: "_Sketch") -> None:
        self.image.alpha_composite(other.image)
        self.image.alpha_composite(other.image.transpose(Image.Transpose.ROTATE_180))

    def sprite(self) -> Sprite:
        return Sprite(self.image.reduce(_SCALE))


@cache
def _suit_outlines(suit: str) -> list[list[Point]]:
    """Polygons within the square from (-1, -1) to (1, 1)."""
    turn = [(math.sin(step * math.pi / 24), math.cos(step * math.pi / 24)) for step in range(48)]
    lobe = [(0.47 + 0.47 * x, -0.48 - 0.47 * y) for x, y in turn[-10:] + turn[:18]]
    half = [*lobe, (0.36, 0.42), (0.0, 1.0)]
    heart = half + [(-x, y) for x, y in reversed(half)]
    stem = [(0.0, -0.1), (0.1, 0.6), (0.38, 1.0), (-0.38, 1.0), (-0.1, 0.6)]
    if suit == "H":
        return [heart]
    if suit == "S":
        return [[(0.95 * x, -0.17 - 0.85 * y) for x, y in heart], stem]
    if suit == "D":
        return [[(0.84 * x * abs(x) ** 1.3, 1.05 * y * abs(y) ** 1.3) for x, y in turn]]
    leaves = ((0, -0.56, 0.44), (-0.53, 0.2, 0.44), (0.53, 0.2, 0.44), (0, 0, 0.22))
    return [*([(x + r * u, y + r * v) for u, v in turn] for x, y, r in leaves), stem]


@cache
def face(card: str, face_down: bool = False) -> Sprite:
    """A card such as "TH". One that is face down, yet known, is tinted like a back."""
    rank, suit = card[0], card[1]
    color = _RED if suit in RED_SUITS else _BLACK
    x, y = _CENTER
    sketch = _Sketch()
    sketch.panel(0, 0, _RADIUS, *((_KNOWN, _BLUE) if face_down else (WHITE, _EDGE)))
    # The suit is both beside and under the rank, to show however the pile is spread.
    corner = _Sketch()
    corner.rank(rank, 10, 17, 17, color)
    corner.suit(suit, 9.5, 27, 11, color)
    sketch.add_both_ways_up(corner)
    sketch.suit(suit, CARD_WIDTH - 10, 11, 13, color)
    if rank == "A":
        sketch.suit(suit, x, y, 36, color)
    elif rank in _PIPS:
        sides, middle = _PIPS[rank]
        for shift, heights in ((-11.5, sides), (11.5, sides), (0, middle)):
            for height in heights:
                sketch.suit(suit, x + shift, y + 26 * height, 12.5, color, -1 if height > 0 else 1)
    else:
        sketch.panel(17, 19, 2, _KNOWN if face_down else _PARCHMENT, color)
        sketch.add_both_ways_up(_court_figure(rank, suit))
    return sketch.sprite()


def _court_figure(rank: str, suit: str) -> _Sketch:
    """The upper half of a jack, queen or king."""
    robe, trim = (_RED, _BLUE) if suit in RED_SUITS else (_BLUE, _RED)
    hair = _HAIR[rank]
    x, y = _CENTER
    figure = _Sketch()

    def mirrored(points: list[Point], color: str) -> None:
        shape = [*points, *((-u, v) for u, v in reversed(points))]
        figure.polygon(((x + u, v) for u, v in shape), color)

    mirrored([(6, 40), (13, 42), (17, 46), (18, y)], robe)
    figure.oval(x, 36 if rank == "Q" else 34, 8, 8.5 if rank == "Q" else 6, hair)
    mirrored([(8, 41), (3, y)], GOLD)
    mirrored([(5, 41), (0.5, y)], trim)
    figure.oval(x, 35, 5.4, 6.6, _SKIN)
    if rank == "K":
        mirrored([(0, 38), (5.4, 36.5), (4.5, 42), (0, 46)], hair)
        mirrored([(0, 21), (2.5, 26), (4.3, 22), (5.5, 26), (9, 22), (7, 30.5)], GOLD)
        mirrored([(7.3, 28.5), (7, 30)], trim)
    elif rank == "Q":
        mirrored([(0, 23), (2.5, 27), (6.5, 24.5), (5.5, 30)], GOLD)
        for shift, height in ((-6.5, 24), (0, 22.5), (6.5, 24)):
            figure.oval(x + shift, height, 1.2, 1.2, trim)
    else:
        figure.line([(x + 3, 27), (x + 8, 23), (x + 13, 22.5)], GOLD, 2)
        figure.oval(x - 1, 27.5, 8.5, 3.3, robe)
        mirrored([(6.5, 29), (6.5, 31)], trim)
    for side in (-1, 1):
        figure.oval(x + 2.3 * side, 34, 0.7, 0.8, _BLACK)
    figure.oval(x, 38.8, 1.5, 0.5, _RED)
    return figure


@cache
def back() -> Sprite:
    sketch = _Sketch()
    sketch.panel(0, 0, _RADIUS, WHITE, _EDGE)
    sketch.panel(3, 3, _RADIUS - 2, _BLUE)
    sketch.panel(6, 6, 2, None, _PALE_BLUE)
    for row in range(11):
        for column in range(7):
            if (row + column) % 2 == 0:
                sketch.suit("D", 12 + 8 * column, 13 + 7.4 * row, 9, _PALE_BLUE)
    return sketch.sprite()


@cache
def empty_place(rank: str = "", suit: str = "", redeal: bool = False) -> Sprite:
    """A hollow in the felt, showing the card that it awaits or that the waste can be turned."""
    x, y = _CENTER
    sketch = _Sketch()
    sketch.panel(0, 0, _RADIUS, _HOLLOW, _HINT)
    if rank:
        sketch.rank(rank, x, y - 5 if suit else y + 10, 28, _HINT)
    if suit:
        sketch.suit(suit, x, y + 15 if rank else y, 24, _HINT)
    if redeal:
        angles = (math.radians(degrees) for degrees in range(60, 361, 10))
        sketch.line(((x + 15 * math.sin(a), y - 15 * math.cos(a)) for a in angles), _HINT, 4)
        sketch.polygon([(x - 1, y - 22), (x + 9, y - 15), (x - 1, y - 8)], _HINT)
    return sketch.sprite()


@lru_cache(maxsize=64)
def outline(width: int, height: int) -> Sprite:
    """The gold line that marks a move."""
    image = Image.new("RGBA", (width, height))
    ImageDraw.Draw(image).rounded_rectangle((0, 0, width - 1, height - 1), 8, None, GOLD, 3)
    return Sprite(image)


@lru_cache(maxsize=1024)
def caption(text: str, size: int, color: str, backing: str | None = None) -> Sprite:
    """One line of text, `size + 3` pixels high, bare or on a rounded tag."""
    font = _font(size * _SCALE)
    margin = 4 if backing else 1
    width, height = math.ceil(font.getlength(text) / _SCALE) + 2 * margin, size + 3
    image = Image.new("RGBA", (width * _SCALE, height * _SCALE))
    draw = ImageDraw.Draw(image)
    if backing:
        draw.rounded_rectangle((0, 0, image.width - 1, image.height - 1), 4 * _SCALE, backing)
    draw.text((margin * _SCALE, (size - 1) * _SCALE), text, color, font, "ls", stroke_width=1)
    return Sprite(image.reduce(_SCALE))


@cache
def palette() -> Image.Image:
    """The colours of the art, and the blends along its edges, as an image to quantize with."""
    blends = [
        *((WHITE, ink) for ink in (_RED, _BLACK, _BLUE, GOLD)),
        *((_KNOWN, ink) for ink in (_RED, _BLACK)),
        *((felt, PALE_FELT) for felt in (FELT, DARK_FELT)),
        (_HOLLOW, _HINT),
        (_BLUE, _PALE_BLUE),
        (FELT, _EDGE),
        (_PARCHMENT, _RED),
        *((_SKIN, hair) for hair in _HAIR.values()),
    ]
    colors = dict.fromkeys(
        tuple(
            round(a + (b - a) * share / 5) for a, b in zip(getrgb(one), getrgb(other), strict=True)
        )
        for one, other in blends
        for share in range(6)
    )
    image = Image.new("P", (1, 1))
    image.putpalette([channel for color in colors for channel in color])
    return image
