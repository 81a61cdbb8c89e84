"""Sections."""

from collections.abc import Sequence

from finecomb.document import Section, Span
from finecomb.text.headings import heading_of
from finecomb.text.sentences import after_markers


def find_sections(text: str, sentences: Sequence[Span], paragraphs: Sequence[int]) -> list[Section]:
    found = []
    for start, end in sentences:
        words = after_markers(text, start, end)
        if heading := heading_of(text[words:end], numbered=words > start):
            found.append((heading, start))
    ends = [start for _, start in found[1:]] + [len(text)]
    return [Section("", heading, start, end, 0) for (heading, start), end in zip(found, ends, strict=False)]
