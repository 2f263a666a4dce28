"""Text and pictures as functions of a declaration and the player's position."""

import itertools
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PIL.ImageColor import getrgb

from solitaire_gym import find_game
from solitaire_gym.games import BUILT_IN
from solitaire_gym.rendering import art
from solitaire_gym.rendering.animation import save_gif, save_png
from solitaire_gym.rendering.naming import arrangement, pile_count
from solitaire_gym.rendering.picture import Painter
from solitaire_gym.rendering.placement import CARD_HEIGHT, CARD_WIDTH, LABEL_HEIGHT, lay_out
from solitaire_gym.rendering.text import render_text
from solitaire_gym.rendering.window import Window
from solitaire_gym.rules import Cells, Reserve, Stock
from solitaire_gym.tables.options import with_options

KLONDIKE = find_game("Klondike")
ZONES = ("tableau", "foundations", "cells", "reserve", "stock", "waste")
DECK = [rank + suit for suit in "CDHS" for rank in "A23456789TJQK"]
POSITION = {
    "tableau": ["KS QH", "", "<??> <TD> 9C", "4D", "5D", "6D", "7D"],
    "foundations": ["AC 2C", "", "", ""],
    "stock": "<??> <??>",
    "waste": "3S 8H JC",
    "score": 2,
}


def crowded(name):
    """A game of that layout with every kind of pile, as a user might declare."""
    return find_game(name).variant(
        f"Crowded{name}", cells=Cells(6), reserve=Reserve((3, 3, 3)), stock=Stock("waste")
    )


UNUSUAL = [
    with_options(find_game("FreeCell"), {"piles": 40, "cells": 20}),
    with_options(find_game("FreeCell"), {"piles": 1, "cells": 0}),
    with_options(find_game("Alternation"), {"piles": 14}),
    with_options(find_game("Accordion"), {"deal_all": True}),
    *map(crowded, ("Windmill", "Corners", "Fortress", "GrandfathersClock", "BlackHole")),
    *map(crowded, ("Pyramid", "Carpet", "Osmosis", "Clock", "Fan", "Golf", "Klondike")),
]


def gold(frame):
    """The rows and columns of the pixels that mark a move."""
    return np.nonzero((frame == getrgb(art.GOLD)).all(axis=2))


@pytest.mark.parametrize("game", [*BUILT_IN, *UNUSUAL], ids=lambda game: game.name)
def test_every_pile_has_a_place_of_its_own(game):
    table = lay_out(game)
    expected = [(zone, index) for zone in ZONES for index in range(pile_count(game, zone))]
    assert sorted((place.zone, place.index) for place in table.places) == sorted(expected)
    assert max(table.width, table.height) < 1700

    def box(place):
        right = place.x + CARD_WIDTH + place.room * (place.direction == "right")
        bottom = place.y + CARD_HEIGHT + place.room * (place.direction == "down")
        return place.x, place.y - LABEL_HEIGHT, right, bottom

    for one, other in itertools.combinations(table.places, 2):
        a, b = box(one), box(other)
        apart = a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
        assert apart or (one.overlaps and other.overlaps), (one, other)


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "Klondike": "columns",
        "Fan": "fans",
        "BlackHole": "fans",
        "Fortress": "wings",
        "FourSeasons": "cross",
        "Windmill": "windmill",
        "Clock": "clock",
        "Pyramid": "overlapping",
        "Carpet": "grid",
    }.items(),
)
def test_games_have_their_customary_layouts(name, expected):
    assert arrangement(find_game(name)) == expected


def test_an_inherited_layout_that_does_not_fit_is_ignored():
    cross = find_game("FourSeasons")
    assert arrangement(cross.variant("Six", tableau=cross.tableau.but(deal=(1,) * 6))) == "columns"


def test_text_of_klondike():
    assert render_text(KLONDIKE, POSITION).splitlines() == [
        "Klondike   Score 2",
        "",
        "stock (2)   ##",
        "waste (3)   JC   under it: 8H 3S",
        "foundations f1 2C   f2 --   f3 --   f4 --",
        "",
        " t1    t2    t3    t4    t5    t6    t7",
        " KS    --    ##    4D    5D    6D    7D",
        " QH         <TD>",
        "             9C",
    ]


def test_text_shows_the_order_of_a_known_stock():
    text = render_text(KLONDIKE, {**POSITION, "stock": "<??> <2H> <9S>"})
    assert "stock (3)   next first: <9S> <2H> ##" in text


def test_text_of_a_pyramid_keeps_its_shape():
    game = find_game("Pyramid")
    small = game.but(tableau=game.tableau.but(deal=(1,) * 6))
    position = {"tableau": ["AC", "2C", "3C", "4C", "", "6C"], "score": 0, "redeals_left": 2}
    lines = render_text(small, position).splitlines()
    assert lines[0] == "Pyramid   Score 0   Redeals left 2"
    assert lines[-6:] == [
        "       t1",
        "       AC",
        "    t2    t3",
        "    2C    3C",
        " t4          t6",
        " 4C          6C",
    ]


def test_text_and_rules_load_neither_pillow_nor_numba():
    code = (
        "import sys, solitaire_gym.rendering.text, solitaire_gym.rule_text;"
        "print(sorted({'PIL', 'numba', 'pygame'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_no_two_cards_look_alike_even_when_covered():
    sprites = [art.back(), *(art.face(card, down) for card in DECK for down in (False, True))]
    for strip in (np.s_[:20], np.s_[:, :16]):
        assert len({sprite.colors[strip].tobytes() for sprite in sprites}) == 105


def test_frames_are_fresh_writable_arrays():
    painter = Painter(KLONDIKE)
    first = painter.paint(POSITION)
    kept = first.copy()
    painter.paint({**POSITION, "waste": ""})[:] = 0
    assert first.dtype == np.uint8
    assert first.shape == (painter.height, painter.width, 3)
    assert np.array_equal(first, kept)
    assert np.array_equal(painter.paint(POSITION), kept)


def test_the_top_of_a_very_long_pile_stays_in_the_frame():
    painter = Painter(KLONDIKE)
    pile = " ".join(card for card in DECK * 2 if card[0] not in "JQK")
    position = {"tableau": [pile], "score": 0}
    rows, _ = gold(painter.paint(position, [("tableau", 0, 1)]))
    assert np.ptp(rows) == CARD_HEIGHT + 3
    assert rows.max() < painter.height - 1


def test_a_mark_surrounds_the_cards_that_moved():
    painter = Painter(KLONDIKE)
    position = {"tableau": ["9S 8H 7C", ""], "score": 0}
    assert gold(painter.paint(position))[0].size == 0
    one, two, space = (
        gold(painter.paint(position, [("tableau", *mark)])) for mark in ((0, 1), (0, 2), (1, 0))
    )
    assert two[0].min() < one[0].min()
    assert two[0].max() == one[0].max()
    assert space[1].min() > one[1].max()


def test_a_known_stock_does_not_look_playable():
    painter = Painter(KLONDIKE)
    hidden, known, playable = (
        painter.paint({**POSITION, "stock": stock}) for stock in ("<??>", "<9S>", "9S")
    )
    assert np.array_equal(hidden, known)
    assert not np.array_equal(hidden, playable)


def test_a_gif_holds_every_frame_and_stays_small(tmp_path):
    painter = Painter(KLONDIKE)
    frames = [painter.paint({**POSITION, "waste": card}) for card in DECK[:20]]
    save_gif(iter(frames), tmp_path / "game.gif", fps=5)
    with Image.open(tmp_path / "game.gif") as gif:
        for frame, saved in zip(frames, ImageSequence.Iterator(gif), strict=True):
            assert np.abs(np.asarray(saved.convert("RGB"), int) - frame).mean() < 1
        gif.seek(0)
        assert gif.info["duration"] == 200
    save_png(frames[0], tmp_path / "frame.png")
    assert (tmp_path / "game.gif").stat().st_size < 6 * (tmp_path / "frame.png").stat().st_size


@pytest.mark.parametrize(
    ("frames", "fps", "message"),
    [
        ([], 4, "at least one frame"),
        ([None], 4, "rgb_array"),
        (["text"], 4, "rgb_array"),
        ([np.zeros((4, 4, 3))], 4, "float64"),
        ([np.zeros((4, 4, 3), np.uint8), np.zeros((6, 4, 3), np.uint8)], 4, "same size"),
        ([np.zeros((4, 4, 3), np.uint8)], 0, "fps"),
    ],
)
def test_a_bad_gif_is_refused_before_the_file_is_touched(tmp_path, frames, fps, message):
    path = tmp_path / "game.gif"
    path.write_text("earlier")
    with pytest.raises(ValueError, match=message):
        save_gif(frames, path, fps)
    assert path.read_text() == "earlier"


def test_the_window_shows_frames_until_the_user_closes_it():
    frame = Painter(KLONDIKE).paint(POSITION)
    window = Window("Klondike", fps=1000)
    window.show(frame)
    pygame = sys.modules["pygame"]
    shown = pygame.surfarray.array3d(pygame.display.get_surface())
    assert np.array_equal(shown.swapaxes(0, 1), frame)
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    window.show(frame)
    window.show(frame)
    assert not pygame.display.get_init()
    window.close()
