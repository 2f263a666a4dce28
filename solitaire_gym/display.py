"""Showing a game in a render mode. Only what the player sees reaches the drawing code."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from solitaire_gym.checks import one_of
from solitaire_gym.engine import constants as c
from solitaire_gym.engine.move_list import move_count, move_kind, move_source, move_target
from solitaire_gym.engine.records import Array, Fields
from solitaire_gym.positions.reading import Position
from solitaire_gym.positions.writing import write_position
from solitaire_gym.rules import Game, Travelling
from solitaire_gym.state import GameState

if TYPE_CHECKING:
    from solitaire_gym.rendering.picture import Painter

RENDER_MODES = ("ansi", "rgb_array", "human")
RENDER_FPS = 4
METADATA: dict[str, Any] = {"render_modes": list(RENDER_MODES), "render_fps": RENDER_FPS}


def checked_mode(render_mode: object) -> str | None:
    return None if render_mode is None else one_of("render_mode", render_mode, RENDER_MODES)


def _on_show(state: GameState) -> Position:
    return {**write_position(state.tables, state.records, "showing"), "score": state.score}


def _last_move_marks(state: GameState) -> list[tuple[str, int, int]]:
    s, layout = Fields(state.records), state.tables.layout
    move = s.last_move
    kind = move_kind(move)
    if s.fresh or kind == c.PASS:
        return []
    if state.tables.game.mechanic == Travelling():
        return [("cells", 0, 0)]
    if kind >= c.DEAL:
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


def text_of(state: GameState) -> str:
    from solitaire_gym.rendering.text import render_text

    return render_text(state.tables.game, _on_show(state))


def picture_of(state: GameState) -> Array:
    return _painter(state.tables.game).paint(_on_show(state), _last_move_marks(state))


class Display:
    """Renders, and owns the window of the "human" mode."""

    def __init__(self) -> None:
        self._window: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Display, ()

    def render(self, state: GameState, mode: str | None) -> str | Array | None:
        if mode == "ansi":
            return text_of(state)
        if mode == "rgb_array":
            return picture_of(state)
        if mode == "human":
            from solitaire_gym.rendering.window import Window

            self._window = self._window or Window(state.tables.game.name, RENDER_FPS)
            self._window.show(picture_of(state))
        return None

    def close(self) -> None:
        if self._window:
            self._window.close()
            self._window = None
