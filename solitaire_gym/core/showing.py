"""A game as text or a picture. Only what the player sees reaches the drawing code."""

from functools import lru_cache
from typing import TYPE_CHECKING

from solitaire_gym import constants as c
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.move_list import move_count, move_kind, move_source, move_target
from solitaire_gym.model.records import Array, state_of
from solitaire_gym.positions.reading import Position
from solitaire_gym.positions.writing import write_position
from solitaire_gym.rules import Game
from solitaire_gym.tables.making import Tables

if TYPE_CHECKING:
    from solitaire_gym.rendering.picture import Painter


def _on_show(tables: Tables, records: Array) -> Position:
    return {**write_position(tables, records, "showing"), "score": state_of(records).score}


def _last_move_marks(tables: Tables, records: Array) -> list[tuple[str, int, int]]:
    s, layout = state_of(records), tables.layout
    move = s.last_move
    kind = move_kind(move)
    if s.fresh or kind == c.PASS:
        return []
    if tables.game.has_hand:
        return [("cells", 0, 0)]
    if has(c.BUTTONS, kind):
        marks = {layout.stock: 0, layout.waste: 1 if kind == c.DEAL else 0}
    else:
        arrived = move_count(move) if kind not in (c.PAIR, c.DISCARD) else 0
        # A row closes up over the place that the card left.
        target = move_target(move) - (kind == c.COVER and move_target(move) > move_source(move))
        marks = {target: arrived} if kind == c.COVER else {move_source(move): 0, target: arrived}
    return [
        (*layout.places[pile], min(count, int(s.height[pile])))
        for pile, count in marks.items()
        if pile != c.NO_PILE
    ]


@lru_cache(maxsize=16)
def _painter(game: Game) -> "Painter":
    from solitaire_gym.rendering.picture import Painter

    return Painter(game)


def text_of(tables: Tables, records: Array) -> str:
    from solitaire_gym.rendering.text import render_text

    return render_text(tables.game, _on_show(tables, records))


def picture_of(tables: Tables, records: Array) -> Array:
    return _painter(tables.game).paint(_on_show(tables, records), _last_move_marks(tables, records))
