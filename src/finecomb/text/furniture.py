"""Page furniture: page numbers, running headers and footers, filing marks and legends.

Only the edges of a page are searched, so the same words in the body of a page stay.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from finecomb.text.cleaning import Edit
from finecomb.text.markers import MARKER

_ROUNDS = 6
_EDGE = 700
_LONGEST_RUNNING = 600
_SHORTEST_PAGE = 500

_PAGE_TAG = re.compile(r"<(?:PAGE|Page|page)>(?: *\d{1,4}(?= *\n))?")
# Converters that drop the form feed leave a run of empty lines in its place.
_EMPTY_LINES = re.compile(r"\n\n\n\n\n\n+")
_NUMBER_LINE = re.compile(r"\n *+(?:- ?|(?:Page|PAGE) )?(\d{1,3})(?: ?-| of \d+)? *(?=\n)")
_SOURCE = r"Source: [^\n]{1,100}, \d\d?/\d\d?/\d{4}"
_PAGE_LABEL = r"(?:Page|PAGE) +-? ?\d{1,4} ?-?(?: +(?:of|OF) +\d{1,4})?|[-–—] ?(?:\d{1,4}|[ivx]{1,5}) ?[-–—]"
_ALWAYS = re.compile(
    rf"{_SOURCE}|{_PAGE_LABEL}|[A-Z]{{1,3}} ?- ?\d{{1,2}}|i{{1,3}}|iv|vi{{0,3}}|[-=_]{{20,}}|</?(?:TABLE|TEXT)>"
    r"|(?i:docusign envelope id): [-0-9A-F]+"
)
_BARE_NUMBER = re.compile(r"\d{1,4}(?: ?(?:/|of) ?\d{1,4})?")
_LABEL_AT_END = re.compile(rf"(?<=\s)(?:{_SOURCE}|{_PAGE_LABEL})$")
_DIGITS = re.compile(r"\d{1,9}")
_LEGEND = re.compile(
    r"confidential treatment (?:has been |is being |was )?request|request(?:ed)? for confidential treatment"
    r"|filed separately with|separately filed with|competitive(?:ly)? harm|rule (?:24b-2|406)"
    r"|(?:been|was|were) (?:omitted|redacted)"
)
_OPERATIVE = re.compile(r"\b(?:shall|must|may|will|agrees?|hereby|means)\b")
_SIGNING = re.compile(r"(?i)(?:by|name|title|its|date|signature)\b|/s/")
_CLOSED = re.compile(r"[.:;][\"”’)\]]*$")


@dataclass(slots=True)
class _Page:
    """What is left of a page. Its ends move inwards as furniture is found."""

    start: int
    end: int


def furniture_edits(source: str) -> list[Edit]:
    """Edits that put one line break in the place of each page break and the furniture around it."""
    pages = [_Page(start, end) for (_, start), (end, _) in pairwise(_page_breaks(source))]
    for page in pages:
        _trim(source, page)
    pages = [page for page in pages if page.start < page.end]
    whole = [_Page(page.start, page.end) for page in pages]
    for _ in range(_ROUNDS):
        if not _peel(source, pages, top=False) + _peel(source, pages, top=True):
            break
    kept = [page for page in pages if page.start < page.end] or whole
    ends = [0, *(page.end for page in kept)]
    starts = [*(page.start for page in kept), len(source)]
    return [
        Edit(end, start, _joint(source, end, start))
        for end, start in zip(ends, starts, strict=True)
        if end < start
    ]


def _joint(source: str, end: int, start: int) -> str:
    if end == 0 or start == len(source):
        return ""
    broken_word = source[end - 1] == "-" and source[end - 2].isalpha() and source[start].islower()
    return "" if broken_word else "\n"


def _page_breaks(source: str) -> list[tuple[int, int]]:
    """The gaps between pages in order, with an empty one at each end of the source."""
    breaks = [found.span() for found in re.finditer("\f", source)]
    breaks += [found.span() for found in _PAGE_TAG.finditer(source)]
    if not breaks:
        breaks = [found.span() for found in _EMPTY_LINES.finditer(source)]
    if len(breaks) < len(source) / 10_000:
        breaks += [(end, end) for end in _counted_pages(source)]
    return [(0, 0), *sorted(breaks), (len(source), len(source))]


def _counted_pages(source: str) -> set[int]:
    """The ends of lone numbers that count up about a page apart, where nothing else marks the pages."""
    ends = set()
    for one, two in pairwise(_NUMBER_LINE.finditer(source)):
        if int(two[1]) == int(one[1]) + 1 and two.start() - one.end() > _SHORTEST_PAGE:
            ends |= {one.end(), two.end()}
        elif not two[0].strip().isdigit():
            ends.add(two.end())
    return ends


def _trim(source: str, page: _Page) -> None:
    start, end = page.start, page.end
    while start < end and source[start].isspace():
        start += 1
    while start < end and source[end - 1].isspace():
        end -= 1
    page.start, page.end = start, end


def _peel(source: str, pages: list[_Page], *, top: bool) -> int:
    """Take one piece of furniture off the same edge of each page that has one. Returns how many did."""
    lines = [_edge_line(source, page, top=top) for page in pages]
    sizes = [_fixed_size(line, index, top=top) for index, line in enumerate(lines)]
    if not any(sizes):
        sizes = _running_sizes(source, pages, lines, top=top)
    for page, size in zip(pages, sizes, strict=True):
        if size:
            if top:
                page.start += size
            else:
                page.end -= size
            _trim(source, page)
    return sum(map(bool, sizes))


def _edge_line(source: str, page: _Page, *, top: bool) -> str:
    if top:
        return source[page.start : min(page.end, page.start + _EDGE)].partition("\n")[0].rstrip()
    return source[max(page.start, page.end - _EDGE) : page.end].rpartition("\n")[2].lstrip()


def _fixed_size(line: str, index: int, *, top: bool) -> int:
    """How much of an edge line is furniture by its form alone."""
    if _ALWAYS.fullmatch(line):
        return len(line)
    return 0


def _running_sizes(source: str, pages: list[_Page], lines: list[str], *, top: bool) -> list[int]:
    """How much of each edge line is furniture because other pages repeat it."""
    keys = [list(_keys(line, index)) for index, line in enumerate(lines)]
    counts = Counter(key for found in keys for key in found)
    sizes = []
    for index, line in enumerate(lines):
        count = max((counts[key] for key in keys[index]), default=0)
        if _BARE_NUMBER.fullmatch(line):
            cut = count > 1
        else:
            cut = count >= 3 and not (top and index == 0) and not _OPERATIVE.search(line)
        sizes.append(len(line) * cut)
    return sizes


def _keys(line: str, index: int) -> Iterator[tuple[str, int | None]]:
    if 0 < len(line) < 200:
        yield line, None
        if not MARKER.match(line) or line.isdigit():
            for found in _DIGITS.finditer(line):
                yield line[: found.start()] + line[found.end() :], int(found[0]) - index
