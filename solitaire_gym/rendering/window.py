"""A desktop window, for the "human" render mode."""

import os
import sys
import time
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

from solitaire_gym.support.extras import needs_extra


def _pygame() -> ModuleType:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    # Otherwise SDL turns SIGTERM into a window event, and the process outlives `kill`.
    os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        # SDL would end up off screen anyway, but its search for a display prints errors.
        os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    with needs_extra("window"):
        import pygame

    return pygame


class Window:
    """Shows frames, at most `fps` a second. It opens with the first frame.

    Once the user has closed it, frames are dropped. Where there is no display, SDL draws off
    screen. A process has one window, which all instances share.
    """

    def __init__(self, title: str, fps: float) -> None:
        if not fps > 0:
            raise ValueError(f"fps must be above 0, not {fps!r}")
        self._title = title
        self._period = 1 / fps
        self._shown_at: float | None = None
        self._dismissed = False

    def show(self, frame: NDArray[np.uint8]) -> None:
        if self._dismissed:
            return
        pygame = _pygame()
        pygame.display.init()
        size = frame.shape[1], frame.shape[0]
        screen = pygame.display.get_surface()
        if screen is None or screen.get_size() != size:
            screen = pygame.display.set_mode(size)
        pygame.display.set_caption(self._title)
        screen.blit(pygame.image.frombytes(frame.tobytes(), size, "RGB"), (0, 0))
        if self._shown_at is not None:
            time.sleep(min(self._period, max(0, self._shown_at + self._period - time.monotonic())))
        pygame.display.flip()
        self._shown_at = time.monotonic()
        if any(event.type == pygame.QUIT for event in pygame.event.get()):
            self.close()
            self._dismissed = True

    def close(self) -> None:
        if self._shown_at is not None:
            _pygame().display.quit()
            self._shown_at = None
