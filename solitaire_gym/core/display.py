"""The render modes of the environments."""

from typing import Any

from solitaire_gym.core.state import GameState
from solitaire_gym.model.records import Array
from solitaire_gym.support.checks import one_of

RENDER_MODES = ("ansi", "rgb_array", "human")
RENDER_FPS = 4
METADATA: dict[str, Any] = {"render_modes": list(RENDER_MODES), "render_fps": RENDER_FPS}


def checked_mode(render_mode: object) -> str | None:
    return None if render_mode is None else one_of("render_mode", render_mode, RENDER_MODES)


class Display:
    """Renders, and owns the window of the "human" mode."""

    def __init__(self) -> None:
        self._window: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Display, ()

    def render(self, state: GameState, mode: str | None) -> str | Array | None:
        if mode == "ansi":
            return state.text()
        if mode == "rgb_array":
            return state.picture()
        if mode == "human":
            from solitaire_gym.rendering.window import Window

            self._window = self._window or Window(state.tables.game.name, RENDER_FPS)
            self._window.show(state.picture())
        return None

    def close(self) -> None:
        if self._window:
            self._window.close()
            self._window = None
