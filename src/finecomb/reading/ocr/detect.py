"""Finding the lines of text in a picture."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from finecomb.reading.ocr.models import network

Pixels = NDArray[np.uint8]

_SIDE = 1_024
"""The picture is scaled to about this square's area. Enough for a page of 7-point type."""
_INK, _LEAST_SCORE = 0.3, 0.5
_GROWTH = 1.6
"""The network marks each line's core. Its margin is this times the core's area over its perimeter."""


class Strip(NamedTuple):
    """A tilted rectangle around a line. Its length lies along `angle`, in radians clockwise."""

    x: float
    y: float
    length: float
    height: float
    angle: float

    @property
    def upright(self) -> bool:
        return abs(self.angle) < math.pi / 4


def find_strips(pixels: Pixels, *, side: int = _SIDE) -> list[Strip]:
    rows, columns = pixels.shape
    scale = min(side / math.sqrt(rows * columns), 2)
    width, height = (max(round(size * scale / 32), 1) * 32 for size in (columns, rows))
    small = cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)
    scores = network("det").run(None, {"x": as_input(small)})[0][0, 0]
    marked = cv2.dilate((scores > _INK).astype(np.uint8), np.ones((2, 2), np.uint8))
    strips = []
    for outline in cv2.findContours(marked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, across, down = cv2.boundingRect(outline)
        patch = scores[top : top + down, left : left + across]
        if min(across, down) >= 3 and patch[patch > _INK].mean() >= _LEAST_SCORE:
            strips.append(_strip((outline * (columns / width, rows / height)).astype(np.float32)))
    return strips


def as_input(pixels: Pixels) -> NDArray[np.float32]:
    return np.repeat((pixels.astype(np.float32) / np.float32(127.5) - 1)[None, None], 3, axis=1)


def _strip(outline: NDArray[np.float32]) -> Strip:
    (x, y), (length, height), degrees = cv2.minAreaRect(outline)
    if length < height:
        length, height, degrees = height, length, degrees + 90
    degrees = (degrees + 90) % 180 - 90
    if length < 2.5 * height:
        # A number or a letter is too short to show its direction.
        left, top, length, height = cv2.boundingRect(outline)
        x, y, degrees = left + length / 2, top + height / 2, 0
    margin = _GROWTH * length * height / (length + height)
    return Strip(x, y, length + margin, height + margin, math.radians(degrees))
