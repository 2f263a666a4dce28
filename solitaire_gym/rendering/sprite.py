"""Small pictures that stamp themselves straight onto a frame.

Painting on a Pillow image and converting it would allocate the frame three times over, which
costs more than all the painting.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Frame = NDArray[np.uint8]


class Sprite:
    def __init__(self, image: Image.Image) -> None:
        self.width, self.height = image.size
        pixels = np.asarray(image)
        self.colors = pixels[..., :3].copy()
        alpha = pixels[..., 3:].astype(np.uint16).repeat(3, axis=2)
        self._ink, self._clear = self.colors * alpha + 127, 255 - alpha
        # Most rows of a card are opaque, and copying those is far quicker than blending them.
        opaque = (alpha == 255).all(axis=(1, 2))
        edges = [0, *(np.flatnonzero(np.diff(opaque)) + 1).tolist(), self.height]
        self._bands = [(slice(*rows), bool(opaque[rows[0]])) for rows in pairwise(edges)]

    def stamp(self, frame: Frame, x: int, y: int) -> None:
        """Paint with the top left corner at (x, y). What passes the right edge is cut off."""
        area = frame[y : y + self.height, x : x + self.width]
        columns = slice(area.shape[1])
        for rows, opaque in self._bands:
            if opaque:
                area[rows] = self.colors[rows, columns]
            else:
                area[rows] = (
                    area[rows] * self._clear[rows, columns] + self._ink[rows, columns]
                ) // 255
