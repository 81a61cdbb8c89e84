"""From a span to its boxes on the page, worked out when asked."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import accumulate, groupby
from typing import NamedTuple

from finecomb.document import Page, Reading
from finecomb.reading.geometry import Rect, enclose
from finecomb.reading.layout import line_starts
from finecomb.reading.pdf.opening import Frame, open_pdf
from finecomb.reading.pdf.typed import TypedText


class Box(NamedTuple):
    """In fractions of the page as it is displayed, from its top left. Pages count from 1."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


def boxes_of_spans(
    data: bytes, reading: Reading, spans: Sequence[tuple[int, int]], *, passwords: Sequence[str] = ()
) -> list[list[Box]]:
    """A box a line for each span of `reading.source`. Formats other than PDF and images have none."""
    boxes: list[list[Box]] = [[] for _ in spans]
    starts = list(accumulate((len(page.text) + 1 for page in reading.pages), initial=0))
    by_page: dict[int, dict[int, tuple[int, int]]] = {}
    for index, (start, end) in enumerate(spans if reading.format in ("pdf", "image") else ()):
        for number in range(
            max(bisect_right(starts, start), 1), min(bisect_left(starts, end) + 1, len(starts))
        ):
            by_page.setdefault(number, {})[index] = start - starts[number - 1], end - starts[number - 1]
    for number, here in sorted(by_page.items()):
        page = reading.pages[number - 1]
        if page.words or not page.text:
            placed = [list(_scanned(page, *span)) for span in here.values()]
        else:
            placed = _typed(data, number, list(here.values()), passwords)
        for index, rects in zip(here, placed, strict=True):
            boxes[index] += [
                Box(number, *(round(min(max(edge, 0), 1), 4) for edge in rect)) for rect in rects
            ]
    return boxes


def _scanned(page: Page, start: int, end: int) -> Iterator[Rect]:
    words = [word for word in page.words if word[0] < end and start < word[1]]
    for _, line in groupby(words, key=lambda word: page.text.rfind("\n", 0, word[0])):
        yield enclose(word[2:] for word in line)


def _typed(
    data: bytes, number: int, spans: list[tuple[int, int]], passwords: Sequence[str]
) -> list[list[Rect]]:
    """Read the page again as it was first read, this time keeping where each line came from."""
    with open_pdf(data, passwords) as pdf, closing(pdf[number - 1]) as page:
        typed, frame = TypedText(page), Frame(page)
        placed: list[list[Rect]] = [[] for _ in spans]
        for line, offset in zip(typed.lines, line_starts(typed.lines), strict=True):
            for rects, (start, end) in zip(placed, spans, strict=True):
                skipped = max(start - offset, 0)
                part = line.text[skipped : max(end - offset, 0)]
                if part.strip():
                    first = line.first + skipped
                    rect = typed.rect(first + len(part) - len(part.lstrip()), first + len(part.rstrip()))
                    rects.append(frame.displayed(rect))
        return placed
