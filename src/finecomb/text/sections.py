"""Nested sections and their citations. A citation is right or absent: a number in doubt cites its parent."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise, takewhile
from operator import attrgetter

from finecomb.document import Section, Span
from finecomb.text.items import add_item, item_before
from finecomb.text.markers import ordinals
from finecomb.text.numbering import Count, main_run, path_of, skipped
from finecomb.text.openings import Opening, find_openings
from finecomb.text.outline import ARTICLE, ATTACHMENT, DECIMAL, HEADING, ITEM, LOOKAHEAD, Node, Outline
from finecomb.text.parts import split_articles, split_parts
from finecomb.text.sentences import trimmed

_INDENT = 200


def find_sections(text: str, sentences: Sequence[Span], paragraphs: Sequence[int]) -> list[Section]:
    """The sections in order of their start, a parent before its children."""
    outline = Outline(text, paragraphs)
    parts = split_parts(list(find_openings(text, sentences, paragraphs)))
    ends = [part[0].start for part in parts[1:]] + [len(text)]
    for part, end in zip(parts, ends, strict=True):
        _add_part(outline, part, end)
    return [
        Section(node.number, node.opening.heading, node.opening.start, node.end, node.depth)
        for node in outline.nodes
    ]


def _add_part(outline: Outline, part: list[Opening], end: int) -> None:
    prefix: str | None = ""
    if part and part[0].kind == "attachment":
        outline.open(Node(ATTACHMENT, part[0], part[0].label))
        prefix = f"{part[0].label}, " if part[0].label else None
        part = part[1:]
    articles = split_articles(part)
    numbers = _cited_numbers(articles, end)
    final = max((opening.start for opening in part if opening.start in numbers), default=end)
    part = _with_closing(outline, part, final, end)
    for index, opening in enumerate(part):
        if opening.kind == "article":
            outline.close(ARTICLE, opening.start)
            outline.open(Node(ARTICLE, opening, "" if prefix is None else prefix + opening.label))
        elif opening.kind == "decimal" and opening.start in numbers:
            number = numbers[opening.start]
            _add_decimal(outline, opening, prefix + number if number and prefix is not None else "")
        elif opening.kind == "item":
            add_item(outline, opening, part[index + 1 : index + LOOKAHEAD])
        elif opening.kind == "heading":
            beyond = _is_outer_heading(outline, opening, final)
            if not _list_goes_on(outline, part[index + 1 : index + LOOKAHEAD]):
                outline.close(ARTICLE if beyond else ITEM, opening.start)
                outline.open(Node(HEADING, opening, ""))
        elif opening.kind == "decimal":
            _add_stray(outline, opening, part[index + 1 : index + LOOKAHEAD], numbers)
        else:
            outline.close(ARTICLE, opening.start)
            if opening.heading:
                outline.open(Node(HEADING, opening, ""))
    outline.close(ATTACHMENT, end)


def _with_closing(outline: Outline, part: list[Opening], final: int, end: int) -> list[Opening]:
    """The openings, and a doubt after the last numbered paragraph, where closing words often follow."""
    tail = [opening for opening in part if opening.start >= final]
    numbered = list(takewhile(lambda opening: opening.kind in ("decimal", "item", "heading"), tail))
    if not numbered:
        return part
    last = next(opening for opening in reversed(numbered) if opening.kind != "heading")
    limit = tail[len(numbered)].start if len(numbered) < len(tail) else end
    body = trimmed(outline.text, last.end, min(last.end + _INDENT, limit)).start if last.heading else last.end
    start = outline.paragraph_end(body, limit)
    if start == limit or any(opening.start == start for opening in tail):
        return part
    # The heading is kept, since the paragraph may as well belong to it.
    return sorted([*part, Opening("doubt", start, start, heading=tail[0].heading)], key=attrgetter("start"))


def _list_goes_on(outline: Outline, later: list[Opening]) -> bool:
    """Whether the next number is an item of a list that is open."""
    following = next((opening for opening in later if opening.kind != "heading"), None)
    return following is not None and following.kind == "item" and bool(item_before(outline, following))


def _is_outer_heading(outline: Outline, opening: Opening, final: int) -> bool:
    """A heading in capitals stands above the numbers if it follows the last, or if they have no headings."""
    if not (
        opening.heading.isupper() and outline.chain and opening.start - outline.chain[-1].opening.end > 5
    ):
        return False
    return opening.start > final or not any(node.opening.heading for node in outline.chain if node.number)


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
            alone = not restarts or (len(path) > 1 and path[0] in values)
            numbers[opening.start] = opening.label if alone else f"{article[0].label}, {opening.label}"
    if len(groups[0]) > sum(map(len, groups[1:])):
        body = _cited_numbers(articles[:1], ends[0])
        taken = set(body.values())
        numbers = {start: "" if number in taken else number for start, number in numbers.items()} | body
    return numbers


def _main(openings: list[Opening], end: int) -> list[Opening]:
    stops = [*(opening.start for opening in openings), end]
    counts = [
        Count(path_of(opening.label), bool(opening.heading), opening.weak, stop - start)
        for opening, (start, stop) in zip(openings, pairwise(stops), strict=True)
    ]
    return [openings[index] for index in main_run(counts)]


def _add_decimal(outline: Outline, opening: Opening, number: str) -> None:
    path = path_of(opening.label)
    chain = outline.chain
    last = next(iter(outline.opened(DECIMAL)), None)
    if last and skipped(last.path, path):
        _end_at_unseen(outline, last, opening.start)
    outline.close(ITEM, opening.start)
    while (
        chain
        and chain[-1].rank == DECIMAL
        and chain[-1].path != path[: min(len(chain[-1].path), len(path) - 1)]
    ):
        outline.pop(opening.start)
    outline.open(Node(DECIMAL, opening, number, path))


def _end_at_unseen(outline: Outline, last: Node, offset: int) -> None:
    """Where the count jumps, the missing section may be in the text before it, which then cites nothing."""
    path = last.path
    wanted = [r"\.0?".join(map(str, (*path[:size], path[size] + 1))) for size in range(len(path))]
    unseen = re.compile(rf"(?<![\d.,$(])(?:{'|'.join(wanted)})(?![\d,%)])")
    found = unseen.search(outline.text, last.opening.start + len(last.opening.label), offset)
    if found and found.start() > outline.nodes[-1].opening.start:
        outline.close(DECIMAL, found.start())
    elif found:
        for node in (last, *outline.nodes[bisect_right(outline.nodes, found.start(), key=_start) :]):
            node.number = ""


def _start(node: Node) -> int:
    return node.opening.start


def _add_stray(outline: Outline, opening: Opening, later: list[Opening], numbers: dict[int, str]) -> None:
    """A number outside the count: a list inside a section if the count goes on after it, else a doubt."""
    if opening.weak:
        return
    last = next(iter(outline.opened(DECIMAL)), None)
    following = next((other for other in later if other.start in numbers), None)
    inside = last and following and skipped(last.path, path_of(following.label)) == 0
    if last and inside and (len(last.path) > 1 or not opening.heading) and "." not in opening.label:
        opening.label += "."
        add_item(outline, opening, later)
    else:
        outline.close(DECIMAL, opening.start)
        outline.open(Node(DECIMAL, opening, "", (-1,)))
