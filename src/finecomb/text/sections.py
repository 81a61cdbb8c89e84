"""Nested sections and their citations. A citation is right or absent: a number in doubt cites its parent."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from finecomb.document import Section, Span
from finecomb.text.markers import ordinals
from finecomb.text.numbering import Count, Path, main_run, path_of, skipped
from finecomb.text.openings import Opening, find_openings
from finecomb.text.parts import split_articles, split_parts

_ATTACHMENT, _ARTICLE, _DECIMAL, _ITEM, _HEADING = range(5)
_DEEPEST = 12
_LOOKAHEAD = 30
_PARAGRAPH_END = re.compile(r"\.[\"”’)]*\s+\Z")


@dataclass(slots=True)
class _Node:
    rank: int
    opening: Opening
    number: str
    path: Path = ()
    style: str = ""
    end: int = 0
    depth: int = 0
    children: list["_Node"] = field(default_factory=list)


@dataclass(slots=True)
class _Outline:
    """The sections so far, and the chain of those that are still open."""

    text: str
    sentences: Sequence[Span]
    paragraphs: Sequence[int]
    nodes: list[_Node] = field(default_factory=list)
    chain: list[_Node] = field(default_factory=list)

    def open(self, node: _Node) -> None:
        node.depth = len(self.chain)
        if self.chain:
            self.chain[-1].children.append(node)
        self.chain.append(node)
        self.nodes.append(node)

    def close(self, rank: int, offset: int) -> None:
        """End the open sections of this rank and below."""
        while self.chain and self.chain[-1].rank >= rank:
            self.pop(offset)

    def pop(self, offset: int, *, last: bool = True) -> None:
        """End the innermost section. Paragraphs after the last item of a list go back to its parent."""
        node = self.chain.pop()
        node.end = offset
        if node.rank == _ITEM and last:
            node.end = min(offset, self._item_end(node))

    def _item_end(self, node: _Node) -> int:
        opening = node.opening
        if opening.heading and not node.children:
            return len(self.text)
        if node.children:
            return node.children[-1].end
        if opening.running and self.text[opening.end - 1] == ".":
            return opening.end
        for start in self.paragraphs[
            (index := bisect_right(self.paragraphs, opening.end)) : index + _LOOKAHEAD
        ]:
            if opening.running or _PARAGRAPH_END.search(self.text, max(start - 200, 0), start):
                return start
        return len(self.text)


def find_sections(text: str, sentences: Sequence[Span], paragraphs: Sequence[int]) -> list[Section]:
    """The sections in order of their start, a parent before its children."""
    outline = _Outline(text, sentences, paragraphs)
    parts = split_parts(list(find_openings(text, sentences, paragraphs)))
    ends = [part[0].start for part in parts[1:]] + [len(text)]
    for part, end in zip(parts, ends, strict=True):
        _add_part(outline, part, end)
    return [
        Section(node.number, node.opening.heading, node.opening.start, node.end, node.depth)
        for node in outline.nodes
    ]


def _add_part(outline: _Outline, part: list[Opening], end: int) -> None:
    prefix: str | None = ""
    if part and part[0].kind == "attachment":
        outline.open(_Node(_ATTACHMENT, part[0], part[0].label))
        prefix = f"{part[0].label}, " if part[0].label else None
        part = part[1:]
    articles = split_articles(part)
    numbers = _cited_numbers(articles, end)
    final = max((opening.start for opening in part if opening.start in numbers), default=end)
    for index, opening in enumerate(part):
        if opening.kind == "article":
            outline.close(_ARTICLE, opening.start)
            outline.open(_Node(_ARTICLE, opening, "" if prefix is None else prefix + opening.label))
        elif opening.kind == "decimal" and opening.start in numbers:
            number = numbers[opening.start]
            _add_decimal(outline, opening, prefix + number if number and prefix is not None else "")
        elif opening.kind == "item":
            _add_item(outline, opening, part[index + 1 : index + _LOOKAHEAD])
        elif opening.kind == "heading":
            # After the last number, a heading in capitals starts something that the numbers do not cover.
            beyond = opening.start > final and opening.heading.isupper() and _has_text(outline, opening)
            if not _list_goes_on(outline, part[index + 1 : index + _LOOKAHEAD]):
                outline.close(_ARTICLE if beyond else _ITEM, opening.start)
                outline.open(_Node(_HEADING, opening, ""))
        elif opening.kind == "decimal":
            _add_stray(outline, opening, part[index + 1 : index + _LOOKAHEAD], numbers)
        else:
            outline.close(_ARTICLE, opening.start)
    outline.close(_ATTACHMENT, end)


def _list_goes_on(outline: _Outline, later: list[Opening]) -> bool:
    """Whether the next number is an item of a list that is open."""
    following = next((opening for opening in later if opening.kind != "heading"), None)
    return following is not None and following.kind == "item" and bool(_item_before(outline, following))


def _item_before(outline: _Outline, opening: Opening) -> _Node | None:
    """The innermost open item that this one comes straight after."""
    values = ordinals(opening.label)
    lists = (node for node in reversed(outline.chain) if node.rank == _ITEM)
    return next((node for node in lists if values.get(node.style) == node.path[0] + 1), None)


def _has_text(outline: _Outline, opening: Opening) -> bool:
    return bool(outline.chain) and opening.start - outline.chain[-1].opening.end > 5


def _cited_numbers(articles: list[list[Opening]], end: int) -> dict[int, str]:
    """The citation of each number that counts a section, by its offset."""
    groups = [[opening for opening in article if opening.kind == "decimal"] for article in articles]
    restarts = sum(bool(group) and path_of(group[0].label)[0] == 1 for group in groups[2:])
    if len(articles) == 1:
        return {opening.start: opening.label for opening in _main(groups[0], end)}
    numbers = {}
    ends = [article[0].start for article in articles[1:]] + [end]
    for article, group, stop in zip(articles[1:], groups[1:], ends[1:], strict=True):
        values = ordinals(article[0].label).values()
        # Numbers that start again in each article mean nothing without it.
        for opening in _main(group, stop):
            path = path_of(opening.label)
            alone = (len(path) > 1 and (path[0] in values or not restarts)) or (
                len(path) == 1 and not restarts
            )
            numbers[opening.start] = opening.label if alone else f"{article[0].label}, {opening.label}"
    if len(groups[0]) > sum(map(len, groups[1:])):
        numbers = dict.fromkeys(numbers, "") | _cited_numbers(articles[:1], ends[0])
    return numbers


def _main(openings: list[Opening], end: int) -> list[Opening]:
    stops = [*(opening.start for opening in openings), end]
    counts = [
        Count(path_of(opening.label), bool(opening.heading), opening.weak, stop - start)
        for opening, (start, stop) in zip(openings, pairwise(stops), strict=True)
    ]
    return [openings[index] for index in main_run(counts)]


def _add_decimal(outline: _Outline, opening: Opening, number: str) -> None:
    path = path_of(opening.label)
    chain = outline.chain
    last = next((node for node in reversed(chain) if node.rank == _DECIMAL), None)
    if last and skipped(last.path, path):
        _end_at_unseen(outline, last, opening.start)
    outline.close(_ITEM, opening.start)
    while (
        chain
        and chain[-1].rank == _DECIMAL
        and chain[-1].path != path[: min(len(chain[-1].path), len(path) - 1)]
    ):
        outline.pop(opening.start)
    outline.open(_Node(_DECIMAL, opening, number, path))


def _end_at_unseen(outline: _Outline, last: _Node, offset: int) -> None:
    """Where the count jumps, the missing section may be in the text before it, which then cites nothing."""
    path = last.path
    wanted = [r"\.0?".join(map(str, (*path[:size], path[size] + 1))) for size in range(len(path))]
    start = outline.nodes[-1].opening.start
    unseen = re.compile(rf"(?<![\d.,$(])(?:{'|'.join(wanted)})(?![\d,%)])")
    if found := unseen.search(outline.text, last.opening.start + len(last.opening.label), offset):
        if found.start() < start:
            for node in outline.nodes[bisect_right(outline.nodes, found.start(), key=_start) :]:
                node.number = ""
            last.number = ""
        else:
            outline.close(_DECIMAL, max(found.start(), start + 1))


def _start(node: _Node) -> int:
    return node.opening.start


def _add_stray(outline: _Outline, opening: Opening, later: list[Opening], numbers: dict[int, str]) -> None:
    """A number outside the count: a list inside a section if the count goes on after it, else a doubt."""
    if opening.weak:
        return
    last = next((node for node in reversed(outline.chain) if node.rank == _DECIMAL), None)
    following = next((other for other in later if other.start in numbers), None)
    inside = last and following and skipped(last.path, path_of(following.label)) == 0
    if last and inside and (len(last.path) > 1 or not opening.heading) and "." not in opening.label:
        opening.label += "."
        _add_item(outline, opening, later)
    else:
        outline.close(_DECIMAL, opening.start)
        outline.open(_Node(_DECIMAL, opening, "", (-1,)))


def _add_item(outline: _Outline, opening: Opening, later: list[Opening]) -> None:
    chain = outline.chain
    outline.close(_HEADING, opening.start)
    values = ordinals(opening.label)
    if not values:
        return
    first = next((style for style, value in values.items() if value == 1), None)
    lists = [node for node in reversed(chain) if node.rank == _ITEM]
    before = _item_before(outline, opening)
    if before and first and _starts_romans(opening, first, later):
        before = None
    if before:
        while chain[-1] is not before:
            outline.pop(opening.start)
        outline.pop(opening.start, last=False)
        style, sure = before.style, bool(before.number)
    elif first and len(chain) < _DEEPEST:
        style, sure = first, _open_list(outline, opening, first, lists)
    else:
        style, sure = min(values, key=values.__getitem__), False
        _doubt_list(outline, opening, values, lists)
    parent = chain[-1].number if chain and sure else ""
    number = f"{parent}({opening.label.strip('().')})" if parent else ""
    outline.open(_Node(_ITEM, opening, number, (values[style],), style))


def _starts_romans(opening: Opening, style: str, later: list[Opening]) -> bool:
    """Whether the `(i)` after an `(h)` is followed by `(ii)` and not by `(j)`."""
    letters = style.replace("i", "a").replace("I", "A")
    for other in later:
        if other.kind != "item":
            break
        values = ordinals(other.label)
        if values.get(style) == 2 or other.label == opening.label:
            return other.label != opening.label
        if values.get(letters) == 10:
            break
    return False


def _open_list(outline: _Outline, opening: Opening, style: str, lists: list[_Node]) -> bool:
    """Make room for a list's first item. False where it is a second list, as under each of many definitions."""
    if twin := next((node for node in lists if node.style == style), None):
        while outline.chain[-1] is not twin:
            outline.pop(opening.start)
        outline.pop(opening.start)
    if not outline.chain:
        return False
    earlier = [node for node in outline.chain[-1].children[-_LOOKAHEAD:] if node.style == style]
    _uncite(earlier)
    return not earlier


def _doubt_list(outline: _Outline, opening: Opening, values: dict[str, int], lists: list[_Node]) -> None:
    """An item out of order: the one before it was not seen, so the last one's end is unknown."""
    twin = next((node for node in lists if node.style in values), None)
    if twin is None:
        # With its first item unseen, this may be the parent list of those that are open.
        outline.close(_ITEM, opening.start)
        _uncite(outline.chain[-1].children[-_LOOKAHEAD:] if outline.chain else [])
        return
    while outline.chain[-1] is not twin:
        outline.pop(opening.start)
    outline.pop(opening.start)
    _uncite([twin])


def _uncite(nodes: list[_Node]) -> None:
    for node in nodes:
        if node.number and node.rank == _ITEM:
            node.number = ""
            _uncite(node.children)
