"""Finding newspaper columns. Tables and signature blocks look alike, but are not running prose."""

from collections.abc import Iterator
from itertools import pairwise, takewhile
from statistics import median

from finecomb.reading.geometry import Line

_LEAST_LINES = 4
_PROSE_LENGTH = 22


def split_columns(lines: list[Line]) -> list[list[Line]]:
    """The parts of a page in reading order, each with its lines in the order given."""
    for gutter in _gutters(lines):
        parts: list[list[Line]] = [[]]
        order = {id(line): index for index, line in enumerate(lines)}
        for band in _bands(lines, gutter):
            head, body, foot = _peel(band)
            left = [line for line in body if line.right <= gutter]
            right = [line for line in body if line.right > gutter]
            if _are_columns(left, right):
                after = _drawn_after(left, right, order)
                left, foot = left[: len(left) - len(after)], after + foot
                parts[-1] += head
                parts += *split_columns(left), *split_columns(right), foot
            else:
                parts[-1] += band
        if len(parts) > 1:
            return [sorted(part, key=lambda line: order[id(line)]) for part in parts if part]
    return [lines]


def _drawn_after(left: list[Line], right: list[Line], order: dict[int, int]) -> list[Line]:
    """Short lines under two columns look like more of the left one, but were drawn after both."""
    places = [order[id(line)] for line in right]
    start, end = min(places), max(places)
    beside = [order[id(line)] for line in left if line.top < right[-1].bottom]
    if max(beside, default=start) >= start:
        return []  # They were drawn row by row.
    return list(takewhile(lambda line: order[id(line)] > end, reversed(left)))[::-1]


def _gutters(lines: list[Line]) -> Iterator[float]:
    """Just left of where several long lines start, well inside the page."""
    left, right = min([line.left for line in lines]), max([line.right for line in lines])
    inside = left + 0.22 * (right - left)
    starts = sorted([line.left for line in lines if line.left > inside and len(line.text) >= _PROSE_LENGTH])
    tolerance, last = 0.008 * (right - left), left
    for start, further in pairwise(starts):
        if further - start < 6 * tolerance and start - last > tolerance:
            last = start
            # Hanging numbers start left of the text, so the gutter is where the column before it ends.
            ends = [line.right for line in lines if line.right < start and len(line.text) >= _PROSE_LENGTH]
            if len(ends) >= _LEAST_LINES:
                yield min(max(ends) + tolerance / 2, start)


def _bands(lines: list[Line], gutter: float) -> Iterator[list[Line]]:
    """From the top down: each line that crosses the gutter, and the runs of lines between them."""
    band: list[Line] = []
    for line in sorted(lines, key=lambda line: line.top):
        if line.left < gutter - (line.bottom - line.top) / 4 and line.right > gutter:
            yield from filter(None, (band, [line]))
            band = []
        else:
            band.append(line)
    if band:
        yield band


def _peel(band: list[Line]) -> tuple[list[Line], list[Line], list[Line]]:
    """Set aside a header and a footer, which belong to neither column."""
    height = median([line.bottom - line.top for line in band])
    start, end, reached = 0, len(band), band[0].bottom
    for index, line in enumerate(band):
        if line.top - reached > 1.1 * height:
            if reached - band[0].top < 2.6 * height:
                start = index
            elif band[-1].bottom - line.top < 2.6 * height:
                end = min(end, index)
        reached = max(reached, line.bottom)
    return band[:start], band[start:end], band[end:]


def _are_columns(left: list[Line], right: list[Line]) -> bool:
    left = [line for line in left if len(line.text) > 6]
    right = [line for line in right if len(line.text) > 6]
    if len(left) < _LEAST_LINES or len(right) < 2 or len(left) < 0.28 * len(right):
        return False
    # A column starts at the top and has no tall gaps, as the labels in a table's first column have.
    height = median([line.bottom - line.top for line in left])
    beside = [line for line in right if left[0].top - height < line.top < left[-1].bottom]
    rows = len({round(line.top / (height or 1)) for line in beside})
    return len(beside) >= 2 and len(left) >= 0.6 * rows and _is_prose(left) and _is_prose(right)


def _is_prose(lines: list[Line]) -> bool:
    running = [line for line in lines if len(line.text) >= _PROSE_LENGTH and line.text.count(" ") >= 2]
    continued = sum(line.text[0].islower() or line.text.isupper() for line in running)
    return len(running) >= 0.45 * len(lines) and continued >= 0.25 * len(running)
