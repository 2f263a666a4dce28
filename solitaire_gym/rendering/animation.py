"""Frames saved as small files."""

import io
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from solitaire_gym.rendering import art
from solitaire_gym.support.storage import FilePath, write_atomically

FASTEST_GIF = 50
"""Browsers slow down a GIF that asks for more frames a second."""
_LAST_FRAME_MS = 2000
_LONGEST_FRAME_MS = 655_350


def save_gif(frames: Iterable[NDArray[np.uint8]], path: FilePath, fps: float = 4) -> None:
    """Save "rgb_array" frames as a looping GIF that rests on the last one.

    All frames share one palette, so each is stored as just the pixels that changed.
    """
    if not 0 < fps <= FASTEST_GIF:
        raise ValueError(f"fps must be above 0 and at most {FASTEST_GIF}, not {fps!r}")
    images = [_in_palette(frame) for frame in frames]
    if not images:
        raise ValueError("a GIF needs at least one frame")
    if len({image.size for image in images}) > 1:
        raise ValueError("the frames of a GIF must all be the same size")
    durations = [min(round(1000 / fps), _LONGEST_FRAME_MS)] * len(images)
    durations[-1] = max(durations[-1], _LAST_FRAME_MS)
    _save(
        images[0], path, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0
    )


def save_png(frame: NDArray[np.uint8], path: FilePath) -> None:
    """Save one "rgb_array" frame as a palette PNG."""
    _save(_in_palette(frame), path, "PNG", optimize=True)


def _save(image: Image.Image, path: FilePath, kind: str, **options: Any) -> None:
    data = io.BytesIO()
    image.save(data, kind, **options)
    write_atomically(path, data.getvalue())


def _in_palette(frame: NDArray[np.uint8]) -> Image.Image:
    shape, dtype = np.shape(frame), getattr(frame, "dtype", None)
    if len(shape) != 3 or shape[2] != 3 or dtype != np.uint8:
        found = f"{dtype} of shape {shape}" if shape else type(frame).__name__
        raise ValueError(
            f'a frame is uint8 of shape (height, width, 3), as render_mode="rgb_array" gives; '
            f"not {found}"
        )
    return Image.fromarray(frame).quantize(palette=art.palette(), dither=Image.Dither.NONE)
