"""Rectangles on a page, and the lines of text that lie in them. The y axis points down."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

Rect = tuple[float, float, float, float]
"""Left, top, right and bottom."""


class Line(NamedTuple):
    text: str
    first: int
    """Its first character's place among the page's characters; the others follow it."""
    left: float
    top: float
    right: float
    bottom: float

    @property
    def rect(self) -> Rect:
        return self[2:]


Locate = Callable[[int], Rect]
"""Where one of the page's characters is."""


def enclose(rects: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def area(rect: Rect) -> float:
    return max(rect[2] - rect[0], 0) * max(rect[3] - rect[1], 0)


def overlap(one: Rect, other: Rect) -> float:
    return area((max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])))


def turn(rect: Rect, quarters: int) -> Rect:
    """Turn clockwise about (0.5, 0.5), so that fractions of a page stay fractions of it."""
    for _ in range(quarters % 4):
        left, top, right, bottom = rect
        rect = 1 - bottom, left, 1 - top, right
    return rect


def same_row(one: Line, other: Line) -> bool:
    middle = (one.top + one.bottom) / 2, (other.top + other.bottom) / 2
    return other.top < middle[0] < other.bottom or one.top < middle[1] < one.bottom
