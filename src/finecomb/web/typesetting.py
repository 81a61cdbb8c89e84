"""A document's text as paragraphs, for the viewer to set."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from msgspec import Struct

from finecomb.document import Document, Span
from finecomb.text.layout import paragraph_starts
from finecomb.text.sentences import trimmed

_NUMBER = re.compile(r"\(?\w{1,4}\)|\w{1,2}\.(?:\d+\.?)*|•")
_LONGEST_TITLE = 90
_LONGEST_NUMBER = 40
_DEEPEST = 4


class Paragraph(Struct, frozen=True, array_like=True):
    start: int
    end: int
    heading_end: int
    """The text up to here is set in bold."""
    style: str


def paragraphs_of(document: Document, *, wrapped: bool) -> Iterator[Paragraph]:
    text, sections = document.text, document.sections
    section_starts = [section.start for section in sections]
    for start, end in _blocks(text, wrapped=wrapped):
        index = bisect_right(section_starts, start) - 1
        section = sections[index] if index >= 0 and start < sections[index].end else None
        heading_end = start
        if section and section.start == start and section.heading:
            at = text.find(section.heading, start, min(end, start + _LONGEST_NUMBER + len(section.heading)))
            heading_end = at + len(section.heading) if at >= 0 else start
        style = f"depth-{min(section.depth, _DEEPEST)}" if section else "depth-0"
        if any(table.start <= start < table.end for table in document.contents):
            style = "contents"
        elif heading_end > start and end - heading_end <= 1:
            style, heading_end = f"{style} heading", end
        elif end - start < _LONGEST_TITLE and not section and text[start:end].isupper():
            style = "title"
        yield Paragraph(start, end, heading_end, style)


def _blocks(text: str, *, wrapped: bool) -> Iterator[Span]:
    """The paragraphs' spans. A number that stands alone on its line joins the words after it."""
    start = 0
    for end in (*paragraph_starts(text, wrapped=wrapped), len(text)):
        span = trimmed(text, start, end)
        if span.start < span.end and (end == len(text) or not _NUMBER.fullmatch(text, *span)):
            yield span
            start = end
