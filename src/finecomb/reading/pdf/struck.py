"""A redline printed to PDF. Its deletions are ordinary text, with a rule drawn through them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from finecomb.reading.geometry import Line, Locate, Rect, same_row
from finecomb.reading.pdf.drawings import THIN

_HIGHEST, _LOWEST = 0.38, 0.72
"""Where in a line's height, from its top, a rule strikes it. An underline is at about 0.9."""
_OVERHANG = 0.6
"""In line heights. A table's border or a form's blank runs further past the words that it crosses."""


def find_struck(lines: list[Line], rules: list[Rect], locate: Locate) -> set[int]:
    """The places of the struck characters."""
    level = sorted(
        [(top + bottom) / 2, left, right] for left, top, right, bottom in rules if bottom - top < THIN
    )
    heights = [rule[0] for rule in level]
    struck: dict[int, str] = {}
    for line in lines if level else ():
        _, first, left, top, right, bottom = line
        height = bottom - top
        start = bisect_left(heights, top + _HIGHEST * height)
        if start == len(heights) or heights[start] > top + _LOWEST * height:
            continue
        slack = _OVERHANG * height
        through = level[start : bisect_right(heights, top + _LOWEST * height)]
        if through := [rule for rule in through if left - slack < rule[1] and rule[2] < right + slack]:
            boxes = {first + at: locate(first + at) for at, letter in enumerate(line.text) if letter != " "}
            for rule in through:
                struck |= {place: line.text[place - first] for place in _crossed(boxes, *rule)}
    # A rule that joins a row of dashes or underscores deletes nothing.
    return set(struck) if any(map(str.isalnum, struck.values())) else set()


def _crossed(boxes: dict[int, Rect], y: float, start: float, end: float) -> list[int]:
    places = [
        place
        for place, (left, top, right, bottom) in boxes.items()
        if start < (left + right) / 2 < end and _HIGHEST * (bottom - top) < y - top < _LOWEST * (bottom - top)
    ]
    if not places:
        return []
    head, tail = boxes[places[0]], boxes[places[-1]]
    slack = _OVERHANG * (head[3] - head[1])
    return places if head[0] - start < slack and end - tail[2] < slack else []


def without(struck: set[int], lines: list[Line]) -> list[Line]:
    """The ordered lines as if the struck words had never been set, so that no gap parts a sentence."""
    kept: list[Line] = []
    lift = 0.0
    for index, line in enumerate(lines):
        moved = line._replace(top=line.top - lift, bottom=line.bottom - lift)
        pieces = list(_pieces(moved, struck))
        kept += pieces
        if not pieces and 0 < index < len(lines) - 1:
            above, below = lines[index - 1], lines[index + 1]
            if not (same_row(above, line) or same_row(line, below)):
                lift += max(min(line.bottom - above.bottom, below.bottom - line.bottom), 0)
    return kept


def _pieces(line: Line, struck: set[int]) -> Iterator[Line]:
    """Their edges are nominal: they touch where no space is left between them, and else lie apart."""
    masked = "".join("\0" if line.first + at in struck else letter for at, letter in enumerate(line.text))
    if "\0" not in masked:
        yield line
        return
    left, end = line.left, 0
    for piece in re.finditer(r"[^\0 ](?:[^\0]*[^\0 ])?", masked):
        cut = masked[end : piece.start()]
        if end and (cut[0] == " " or cut[-1] == " ") and piece[0][0] not in ",.;:)":
            left += line.bottom - line.top
        yield line._replace(text=piece[0], first=line.first + piece.start(), left=left, right=left + 1)
        left, end = left + 1, piece.end()
