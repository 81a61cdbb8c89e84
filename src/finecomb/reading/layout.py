"""Lines into reading order, and into a page's text.

Layout libraries place every character, which takes many times as long as reading the PDF. This places lines.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from finecomb.reading.columns import split_columns
from finecomb.reading.geometry import Line, Locate, Rect, enclose, same_row

_MAX_BLOCKS = 200
"""A page in more pieces than this was drawn in no order worth keeping."""
_LIST_MARK = re.compile(r"(?:(?i:section|article) )?(?:\W|\(?\w{1,5}[.)]|\d[\d.]*)")
_SAMPLING = 10
_SPACES = re.compile(" +")


def arrange(lines: list[Line], locate: Locate | None = None) -> list[Line]:
    """Put lines in reading order.

    Those that come with `locate` are in a PDF's drawing order, which is kept where it can be right:
    nothing else tells which lines of a table make a cell.
    """
    if len(lines) < 2:
        return lines
    if locate:
        lines = _cut_at_gutters(lines, locate)
    ordered = []
    for part in split_columns(lines):
        ordered += _mend(part, locate) if locate else _by_rows(part)
    return ordered


def compose(lines: list[Line]) -> str:
    """The text of ordered lines, with a blank line between paragraphs."""
    return "".join([gap + line.text for gap, line in zip(_gaps(lines), lines, strict=True)])


def line_starts(lines: list[Line]) -> Iterator[int]:
    """Where each line starts in that text."""
    offset = 0
    for gap, line in zip(_gaps(lines), lines, strict=True):
        yield offset + len(gap)
        offset += len(gap) + len(line.text)


def _gaps(lines: list[Line]) -> list[str]:
    """What comes before each line."""
    if not lines:
        return []
    steps = [below.bottom - above.bottom for above, below in pairwise(lines)]
    height = median([line.bottom - line.top for line in lines])
    least = 0.6 * height
    pitches = sorted([step for step in steps if step > least])
    apart = 1.33 * min(pitches[len(pitches) // 4], 2.6 * height) if pitches else 2 * height
    return [""] + [
        "\n\n" if step > apart else "\n" if step > height else _short_gap(lines[index], lines[index + 1])
        for index, step in enumerate(steps)
    ]


def _short_gap(last: Line, line: Line) -> str:
    if line.left <= last.left or not same_row(last, line):
        return "\n"
    return "" if abs(line.left - last.right) < 0.08 * (last.bottom - last.top) else " "


def _by_rows(lines: list[Line]) -> list[Line]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.top + line.bottom):
        if rows and _beside(rows[-1], line):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [line for row in rows for line in sorted(row, key=lambda line: line.left)]


def _beside(row: list[Line], line: Line) -> bool:
    # The shortest sets the row, so that a stamp or a signature does not gather the lines that it spans.
    if not same_row(min(row, key=lambda other: other.bottom - other.top), line):
        return False
    slack = 4 * (line.bottom - line.top)
    return all(min(other.right, line.right) - max(other.left, line.left) < slack for other in row)


def _cut_at_gutters(lines: list[Line], locate: Locate) -> list[Line]:
    """Part columns that were drawn row by row, which come as single lines. A few samples find the gutter."""
    long = [line for line in lines if len(line.text) > 50]
    for sample, following in zip(long[2::_SAMPLING], long[3::_SAMPLING], strict=False):
        height = sample.bottom - sample.top
        for space in _SPACES.finditer(sample.text, len(sample.text) * 3 // 10, len(sample.text) * 7 // 10):
            end, start = locate(sample.first + space.start() - 1)[2], locate(sample.first + space.end())[0]
            x = start - 0.8 * height
            if start - end > 0.9 * height and _is_clear(_cut(following, x, locate, 0.7), x):
                parted = _cut_along(lines, x, sample, locate)
                if len(parted) > len(lines):
                    return _cut_at_gutters(parted, locate)
    return lines


def _cut_along(lines: list[Line], x: float, sample: Line, locate: Locate) -> list[Line]:
    """Follow a gap up and down from one line. Justified text has wide gaps too, but they do not line up."""
    middle, cuts = lines.index(sample), {}
    for indices in (range(middle, len(lines)), reversed(range(middle))):
        for index in indices:
            cut = _cut(lines[index], x, locate, 0.7)
            if not _is_clear(cut, x):
                break
            cuts[index] = cut
    # Typewritten text is justified with two spaces so often that those do line up.
    pairs = [cut for cut in cuts.values() if len(cut) > 1]
    starts = Counter(
        round(right.left)
        for left, right in pairs
        if right.left - left.right > 2.3 * (left.right - left.left) / len(left.text)
    )
    if max(starts.values(), default=0) < max(5, 0.4 * len(pairs)):
        return lines
    return [piece for index, line in enumerate(lines) for piece in cuts.get(index, [line])]


def _is_clear(pieces: list[Line], x: float) -> bool:
    return not any(piece.left < x < piece.right for piece in pieces)


def _cut(line: Line, x: float, locate: Locate, least_gap: float) -> list[Line]:
    """Part a line between the words on either side of x, if they are so many line heights apart."""
    if not line.left < x < line.right:
        return [line]
    spaces = list(_SPACES.finditer(line.text))
    index = bisect_left(spaces, x, key=lambda space: locate(line.first + space.end())[0])
    if index == len(spaces):
        return [line]
    end, start = spaces[index].span()
    right, left = locate(line.first + end - 1)[2], locate(line.first + start)[0]
    if left - right < least_gap * (line.bottom - line.top):
        return [line]
    return [
        line._replace(text=line.text[:end], right=right),
        line._replace(text=line.text[start:], first=line.first + start, left=left),
    ]


def _mend(lines: list[Line], locate: Locate) -> list[Line]:
    """Keep the drawing order, but for what was drawn after something below it."""
    if all([line.top + line.bottom > 2 * last.bottom for last, line in pairwise(lines)]):  # noqa: C419
        return lines
    blocks = list(_blocks(lines))
    if len(blocks) > _MAX_BLOCKS:
        return _by_rows(lines)
    blocks = _lodge_strays(blocks, locate)
    return [line for index in _top_down(blocks) for line in blocks[index]]


def _blocks(lines: list[Line]) -> Iterator[list[Line]]:
    """Runs of lines, each just after or just under the last."""
    block, row = [lines[0]], 0
    for last, line in pairwise(lines):
        height = min(last.bottom - last.top, line.bottom - line.top)
        if same_row(last, line):
            follows = line.left > last.right - height
        else:
            under = line.top > last.top and line.top - last.bottom < 1.5 * height
            follows = under and line.right > block[row].left and line.left < last.right
        if not follows:
            yield block
            block = []
        if not block or not same_row(last, line):
            row = len(block)
        block.append(line)
    yield block


def _lodge_strays(blocks: list[list[Line]], locate: Locate) -> list[list[Line]]:
    """Put filled blanks, emphasised words and list numbers that were drawn apart into their rows."""
    by_size = sorted(blocks, key=lambda block: -sum(len(line.text) for line in block))
    for rank, block in reversed(list(enumerate(by_size))):
        if len(block) < 12 or all(_LIST_MARK.fullmatch(line.text) for line in block):
            stacked = not same_row(block[0], block[-1])
            hosts = by_size[:rank]
            block[:] = [
                line for line in block if not any(_lodge(line, host, locate, stacked) for host in hosts)
            ]
    return [block for block in blocks if block]


def _lodge(stray: Line, host: list[Line], locate: Locate, stacked: bool) -> bool:
    """A line `stacked` with others is more likely a table's cell, unless it lies within the host's."""
    if stray.bottom < host[0].top or stray.top > host[-1].bottom:
        return False
    height = stray.bottom - stray.top
    row = [
        at
        for at, line in enumerate(host)
        if same_row(line, stray) and height < 2.2 * (line.bottom - line.top)
    ]
    if not row:
        return False
    left, _, right, _ = _rect([host[at] for at in row])
    if stacked:
        fits = left < stray.left and stray.right < right
    else:
        fits = left - height < stray.right and stray.left < right + height
    if not fits and not (stray.left < left and _LIST_MARK.fullmatch(stray.text)):
        return False
    index = max((index for index in row if host[index].left < stray.left), default=None)
    if index is None:
        host.insert(row[0], stray)
    else:
        before, *after = _cut(host[index], (stray.left + stray.right) / 2, locate, 0)
        host[index : index + 1] = before, stray, *after
    return True


def _top_down(blocks: list[list[Line]]) -> Iterator[int]:
    """Each time, the first block with none left over it."""
    rects = [_rect(block) for block in blocks]
    left, top, right, bottom = enclose(rects)
    for index, rect in enumerate(rects):
        # A page number in a corner has nothing over it, yet it comes last.
        outermost = (rect[1] == top or rect[3] == bottom) and sum(
            len(line.text) for line in blocks[index]
        ) < 40
        if outermost and all(other is rect or other[3] < rect[1] or other[1] > rect[3] for other in rects):
            rects[index] = left, rect[1], right, rect[3]
    over = [{index for index, other in enumerate(rects) if _is_over(other, rect)} for rect in rects]
    waiting = dict.fromkeys(range(len(rects)))
    while waiting:
        index = next(
            (index for index in waiting if waiting.keys().isdisjoint(over[index])), next(iter(waiting))
        )
        del waiting[index]
        yield index


def _is_over(one: Rect, other: Rect) -> bool:
    return one[3] < other[1] + 3 and one[1] < other[1] and one[0] < other[2] and other[0] < one[2]


def _rect(block: list[Line]) -> Rect:
    return enclose([line[2:] for line in block])
