"""The places where a section may open: a number, a heading, or the signatures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from finecomb.document import Span
from finecomb.text.headings import heading_of
from finecomb.text.markers import MARKER, Kind, after_markers, markers_at, read_marker
from finecomb.text.scanning import matches

_SIGNATURES = re.compile(
    r"(?i:in\s+witness\s+(?:whereof|of|thereof)|as\s+witness|signed\s+(?:by|for)|for\s+and\s+on\s+behalf"
    r"|executed\s+(?:as|by)|signatures?\b(?=\s*(?:$|page|:))|\[?signature\s+pages?|by\s*:|/s/|very\s+truly"
    r"|sincerely|yours\s+(?:very\s+)?(?:truly|faithfully|sincerely)|accepted\s+and\s+agreed|agreed\s+and\s+accepted"
    r"|\[(?:header|footer)\]|the\s+parties\s+(?:hereto\s+)?have\s+(?:duly\s+)?(?:executed|signed|caused)\s+this)"
)
_NO_HEADING = re.compile(
    r"(?i)\d|\b(?:inc|llc|ltd|corp|attn|attention|name|title|date|fax|tel|email)\b|[\[*]"
)
_ITEM_ON_A_LINE = re.compile(r"[:;](?: +(?:and/or|and|or))?,? *\n\s*+")
_CITED = re.compile(r"\s*+(?:\([^()]{3,80}\)\s*+)?[,;a-z]")


@dataclass(slots=True)
class Opening:
    """Where a section may open."""

    kind: Kind | Literal["heading", "signatures", "doubt"]
    start: int
    end: int
    """The end of the sentence, or of the list item, that opens it."""
    label: str = ""
    heading: str = ""
    weak: bool = False
    """A number with no full stop."""
    running: bool = False
    """An item that carries on a sentence."""


def find_openings(text: str, sentences: Sequence[Span], paragraphs: Sequence[int]) -> Iterator[Opening]:
    """The openings, in order."""
    items = [found.end() for found in matches(_ITEM_ON_A_LINE, text, ":;")]
    on_a_line = {*items, *paragraphs}
    waiting = items[::-1]
    for index, (start, end) in enumerate(sentences):
        if MARKER.match(text, start, end):
            # An item that a long sentence was split at is part of its paragraph, and no section.
            if start in on_a_line or not _carries_on(text, sentences, index):
                yield from _numbered(text, start, end)
        elif _SIGNATURES.match(text, start, end):
            yield Opening("signatures", start, end)
        elif end - start < 80 and _leads_to_text(text, sentences, index):
            heading = heading_of(text[start:end], numbered=False)
            if len(heading) > 2 and not _NO_HEADING.search(heading):
                yield Opening("heading", start, end, heading=heading)
        while waiting and waiting[-1] <= end:
            item = waiting.pop()
            if (
                item > start
                and (found := MARKER.match(text, item, end))
                and read_marker(found).kind in ("item", "decimal")
            ):
                yield from _numbered(text, item, end)


def _carries_on(text: str, sentences: Sequence[Span], index: int) -> bool:
    start, end = sentences[index]
    words = after_markers(text, start, end)
    closed = index == 0 or "." in text[sentences[index - 1].end - 2 : sentences[index - 1].end]
    return not closed and text[words : words + 1].islower()


def _leads_to_text(text: str, sentences: Sequence[Span], index: int) -> bool:
    if index + 1 == len(sentences):
        return False
    start, end = sentences[index + 1]
    return end - start > 60 or text[end - 1] in ".:" or bool(MARKER.match(text, start, end))


def _numbered(text: str, start: int, end: int) -> Iterator[Opening]:
    """An opening for each of the numbers at the start of a sentence, as in `12.3 (a) The`."""
    markers, words = markers_at(text, start, end)
    first = markers[0]
    if first.kind != "item" and text[start].isalpha() and _CITED.match(text, markers[-1].end, end):
        return
    heading = heading_of(text[words:end], numbered=True)
    running = text[words : words + 1].islower()
    if first.kind == "attachment":
        if not running:
            yield Opening("attachment", start, end, first.label, heading)
        return
    # Numbers side by side are a column that was read apart from its text.
    if any(
        two.kind != "item" and not two.label.startswith(f"{one.label}.") for one, two in pairwise(markers)
    ):
        yield Opening("doubt", start, end)
        return
    for marker in markers:
        weak = text[marker.start : marker.end].isdigit()
        title = heading if marker is markers[-1] else ""
        yield Opening(marker.kind, marker.start, end, marker.label, title, weak, running)
