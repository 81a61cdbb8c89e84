"""Page furniture: page numbers, running headers and footers, filing marks and legends.

Only the edges of a page are searched, so the same words in the body of a page stay.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter
from os.path import commonprefix

from finecomb.text.cleaning import Edit
from finecomb.text.headings import OPENERS, OPERATIVE
from finecomb.text.legends import legend_size
from finecomb.text.markers import ATTACHMENT_WORDS, CITING, MARKER

_ROUNDS = 8
_EDGE = 600
_LONGEST_LINE = 160
_SHORTEST_PAGE = 500
_NEAR = 4
_MANY_PAGES = 6
_SHORTEST_CLAUSE = 20

_DIVISIONS = ("ARTICLE", *ATTACHMENT_WORDS.upper().split("|"))
_FORM_FEED = re.compile("\f")
_PAGE_TAG = re.compile(r"<(?:PAGE|Page|page)>(?: *\d{1,4}(?= *\n))?")
# Converters that drop the form feed leave a run of empty lines in its place.
_EMPTY_LINES = re.compile(r"\n\n\n\n\n\n+")
_NUMBER_LINE = re.compile(r"\n *+(- ?|Page |PAGE )?(\d{1,3})(?: ?-| ?of \d+)?(\s{1,99}+\d{1,3})? *+(?=\n)")
_SOURCE = r"Source: [^\n]{1,100}, \d\d?/\d\d?/\d{4}"
_PAGE_LABEL = (
    r"(?:Page|PAGE) +-? ?\d{1,4} ?-?(?: *(?:of|OF|/) *\d{1,4})?|[-–—] ?(?:\d{1,3}|[ivx]{1,5}) ?[-–—]"
)
_ALWAYS = re.compile(
    rf"{_SOURCE}|{_PAGE_LABEL}|[A-Z] ?- ?\d{{1,2}}|i{{1,3}}|iv|vi{{0,3}}|(?:- )?[-=_]{{20,}}"
    r"|(?i:docusign envelope id): [-0-9A-F]+"
)
_LABEL_AT_END = re.compile(rf" (?:{_SOURCE}|{_PAGE_LABEL})$")
_NUMBER_AT_END = re.compile(r"(\S+)( +)(\d{1,3})$")
_BARE_NUMBER = re.compile(r"(\d{1,4})(?: ?(?:/|of) ?\d{1,4}| +\d{1,3}|\.)?")
_DIGITS = re.compile(r"(?<![\d$£€,.])\d{1,4}(?![\d%]|[,.]\d)")
_FILLED_IN = re.compile(r"(?i)(?:by|name|title|its|date|signature)\s*:|/s/|\[?[*_ ]+\]?\.?$|.*[$£€] ?\d")
_RUNNING_TEXT = re.compile(r"[a-z(]|.* [a-z]+[.;:,]\]?$|\d[\d.]*\.\d* ")
_NOTICE = re.compile(r"(?i)©|rights reserved|proprietary and confidential|confidential(?: and proprietary|$)")
_LONE_HEADER = re.compile(rf"(?!(?:{OPENERS}|Section|SECTION|Article|ARTICLE)\b).{{8,{_LONGEST_LINE}}}[^.,;]")
_ATTACHMENT = re.compile(rf"(?i){ATTACHMENT_WORDS}")


@dataclass(slots=True)
class _Page:
    """What is left of a page. Its ends move inwards as furniture is found."""

    start: int
    end: int


def furniture_edits(source: str) -> list[Edit]:
    """Edits that put one line break in the place of each page break and the furniture around it."""
    breaks = [(0, 0), *sorted(_page_breaks(source)), (len(source), len(source))]
    pages = [_Page(start, end) for (_, start), (end, _) in pairwise(breaks)]
    for page in pages:
        _trim(source, page)
    pages = [page for page in pages if page.start < page.end]
    whole = [_Page(page.start, page.end) for page in pages]
    for top in (False, True):
        for _ in range(_ROUNDS):
            if not _peel(source, pages, top=top):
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
    if source.startswith(_DIVISIONS, start):
        return "\n\n"
    broken_word = source[end - 1] == "-" and source[end - 2].isalpha() and source[start].islower()
    return "" if broken_word else "\n"


def _page_breaks(source: str) -> list[tuple[int, int]]:
    breaks = [found.span() for pattern in (_FORM_FEED, _PAGE_TAG) for found in pattern.finditer(source)]
    if not breaks:
        breaks = [found.span() for found in _EMPTY_LINES.finditer(source)]
    # A filing that was printed again has its old page numbers in the middle of the new pages.
    return breaks + [(end, end) for end in _counted_pages(source)]


def _counted_pages(source: str) -> set[int]:
    """The ends of the lone numbers that count up, about a page apart."""
    numbers = list(_NUMBER_LINE.finditer(source))
    ends = {found.end() for found in numbers if found[1] in ("Page ", "PAGE ") or found[0].count("-") == 2}
    for index, one in enumerate(numbers):
        for two in numbers[index + 1 : index + _NEAR]:
            if int(two[2]) == int(one[2]) + 1 and two.start() - one.end() > _SHORTEST_PAGE:
                ends |= {one.end(), two.end()}
    return ends


def _trim(source: str, page: _Page) -> None:
    start, end = page.start, page.end
    while start < end and source[start].isspace():
        start += 1
    while start < end and source[end - 1].isspace():
        end -= 1
    page.start, page.end = start, end


def _peel(source: str, pages: list[_Page], *, top: bool) -> bool:
    """Take one piece of furniture off the same edge of each page that has one. False if none has."""
    if top:
        edges = [source[page.start : min(page.end, page.start + _EDGE)] for page in pages]
        lines = [edge.partition("\n")[0].rstrip() for edge in edges]
    else:
        edges = [source[max(page.start, page.end - _EDGE) : page.end] for page in pages]
        lines = [edge.rpartition("\n")[2].lstrip() for edge in edges]
    sizes = (
        dict(_labels(lines, top=top))
        or dict(_page_numbers(lines, top=top))
        or {index: size for index, edge in enumerate(edges) if (size := legend_size(edge, top=top))}
        or dict(_running_lines(lines, top=top))
        or dict(_running_clauses(lines, edges, top=top))
        or dict(_running_words(lines, top=top))
    )
    for index, size in sizes.items():
        if top:
            pages[index].start += size
        else:
            pages[index].end -= size
        _trim(source, pages[index])
    return bool(sizes)


# Each finder below takes every page's line at one edge, and yields (page, characters to take off).


def _labels(lines: list[str], *, top: bool) -> Iterator[tuple[int, int]]:
    """Furniture by its form alone."""
    for index, line in enumerate(lines):
        if _ALWAYS.fullmatch(line):
            yield index, len(line)
        elif not top and len(line) > _LONGEST_LINE and (found := _LABEL_AT_END.search(line, len(line) - 130)):
            yield index, len(found[0])


def _page_numbers(lines: list[str], *, top: bool) -> Iterator[tuple[int, int]]:
    """Numbers that count up with the pages, alone or run on to a paragraph's end."""
    numbers, sizes = {}, {}
    for index, line in enumerate(lines):
        if found := _BARE_NUMBER.fullmatch(line):
            if not (top and line.endswith(".")):
                numbers[index], sizes[index] = int(found[1]), len(line)
        elif not top and line[-1:].isdigit() and (found := _NUMBER_AT_END.search(line[-30:])):
            set_off = len(line) > _LONGEST_LINE or len(found[2]) > 1 or found[1][-1] in ".;:"
            if set_off and not CITING.fullmatch(found[1]):
                numbers[index], sizes[index] = int(found[3]), len(found[3])
    for index, number in numbers.items():
        support = _in_step(numbers, index)
        alone = sizes[index] == len(lines[index])
        if support >= 2 or (alone and (support or abs(number - index - 1) <= 1)):
            yield index, sizes[index]


def _in_step(numbers: dict[int, int], index: int) -> int:
    """How many nearby pages have a number that counts on to or from this page's."""
    steps = (step for step in range(-_NEAR, _NEAR + 1) if step and index + step in numbers)
    return sum(0 < (numbers[index + step] - numbers[index]) / step <= 1 for step in steps)


def _running_lines(lines: list[str], *, top: bool) -> Iterator[tuple[int, int]]:
    """Lines that nearby pages repeat, but for a page number."""
    groups: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)
    for index, line in enumerate(lines):
        if 0 < len(line) <= _LONGEST_LINE:
            groups[line, "same"][index] = index
            for found in _DIGITS.finditer(line):
                groups[line[: found.start()], line[found.end() :]][index] = int(found[0])
    for (before, after), numbers in groups.items():
        if len(numbers) < (2 if len(lines) <= 3 else 3):
            continue
        first = next(iter(numbers))
        marker = MARKER.match(lines[first])
        # "Schedule 1" and "Schedule 2" at the top of two pages are headings, and no page count.
        counts_sections = after != "same" and marker is not None and len(before) < marker.end()
        if counts_sections or _is_content(lines[first], repeats=len(numbers) / len(lines)):
            continue
        title = top and (first == 0 or _ATTACHMENT.match(lines[first])) and after == "same"
        for index in numbers:
            if _in_step(numbers, index) and not (title and index == first):
                yield index, len(lines[index])


def _running_clauses(lines: list[str], edges: list[str], *, top: bool) -> Iterator[tuple[int, int]]:
    """Running text that most of many pages repeat. It might bind someone, so it stays once, at an end."""
    line, count = max(Counter(lines).items(), key=itemgetter(1), default=("", 0))
    if count >= max(_MANY_PAGES, len(lines) * 0.6) and _SHORTEST_CLAUSE < len(line) <= _LONGEST_LINE:
        spared = (min if top else max)(index for index, edge in enumerate(edges) if line in edge)
        yield from (
            (index, len(line)) for index, other in enumerate(lines) if other == line and index != spared
        )


def _is_content(line: str, *, repeats: float) -> bool:
    """Whether a line that this share of the pages repeat is still the contract's own."""
    if OPERATIVE.search(line) or _FILLED_IN.match(line):
        return True
    if _NOTICE.search(line):
        return False
    if _RUNNING_TEXT.match(line):
        return repeats < 0.8 or line[-1] in ".;:,"
    return line.isalpha() and repeats < 0.5


def _running_words(lines: list[str], *, top: bool) -> Iterator[tuple[int, int]]:
    """A header or footer that most pages have, and that lost the line break between it and the text."""
    groups: dict[str, dict[int, str]] = defaultdict(dict)
    for index, line in enumerate(lines):
        if len(line) > _LONGEST_LINE:
            inwards = line if top else line[::-1]
            groups[inwards[:12]][index] = inwards
    for group in groups.values():
        if len(group) >= max(4, len(lines) / 3):
            shared = commonprefix(list(group.values())).rpartition(" ")[0]  # noqa: RUF071
            # Pages may also start or end alike by chance, with "The Company" or "this Agreement."
            if top:
                apart = sum(not line[len(shared) :].lstrip()[:1].islower() for line in group.values())
            else:
                apart = sum(line[len(shared) :].lstrip()[:1] in ".;:" for line in group.values())
            words = shared if top else shared[::-1]
            if apart > len(group) / 3 and _LONE_HEADER.fullmatch(words) and not _is_content(words, repeats=0):
                yield from ((index, len(shared)) for index in group if index or not top)
