"""The binary tables of a Word 97 to 2003 file, as [MS-DOC] lays them out."""

import io
import struct
from bisect import bisect_right
from collections.abc import Iterator
from enum import IntEnum
from operator import itemgetter

import olefile

from finecomb.reading import limits
from finecomb.reading.limits import Refusal
from finecomb.reading.numbering import DEPTHS, STYLE_CODES, Level, ListUse, binary_template

Properties = dict[int, int]
"""The operand of each property code ("sprm") that has a short one."""

STYLE = 0x4600
_PARAGRAPH_STYLE, _CHARACTER_STYLE = 1, 2
_HUGE_PARAGRAPH = 0x6646
_TABLE_DEFINITION = 0xD608
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)
_SHORT_CHANGES = {
    0x0C: 0x260A, 0x18: 0x2416, 0x19: 0x2417, 0x41: 0x0800, 0x42: 0x0801, 0x57: 0x0837, 0x5C: 0x083C,
    0x73: 0x2A53,
}  # fmt: skip
"""The property codes that a fast save abbreviates: of lists, tables, revisions, striking and hiding."""
_FONT_NAME = 40


class Table(IntEnum):
    """Where the file's header lists each table."""

    STYLES = 1
    FOOTNOTE_MARKS = 2
    FOOTNOTES = 3
    MARGINS = 11
    CHARACTER_PAGES = 12
    PARAGRAPH_PAGES = 13
    FONTS = 15
    PIECES = 33
    SHAPES = 40
    ENDNOTE_MARKS = 46
    ENDNOTES = 47
    DRAWINGS = 50
    TEXT_BOXES = 56
    MARGIN_BOXES = 58
    LISTS = 73
    LIST_USES = 74
    LIST_NAMES = 91


def number(data: bytes, at: int, size: int = 4) -> int:
    if at + size > len(data):
        raise ValueError("a table runs past its end")
    return int.from_bytes(data[at : at + size], "little")


def strings(data: bytes) -> list[str]:
    """An "STTB": a mark, a count, two unused bytes, then each string after its length."""
    found, at = [], 6
    for _ in range(number(data, 2, 2) if data.startswith(b"\xff\xff") else 0):
        start, at = at + 2, at + 2 + 2 * int.from_bytes(data[at : at + 2], "little")
        found.append(data[start:at].decode("utf-16-le", errors="replace"))
    return found


class WordFile:
    def __init__(self, data: bytes) -> None:
        with olefile.OleFileIO(io.BytesIO(data)) as storage:
            self.main = storage.openstream("WordDocument").read()
            flags = number(self.main, 0x0A, 2)
            if number(self.main, 2, 2) < 0xC0:
                raise Refusal("The file is in the format of Word 95 or older. Save it as DOCX.")
            if flags & 0x100:
                raise Refusal("The Word file is protected by a password. Save a copy without one.")
            self._tables = storage.openstream("1Table" if flags & 0x200 else "0Table").read()
            self.data = storage.openstream("Data").read() if storage.exists("Data") else b""
        self.story_lengths: tuple[int, ...] = struct.unpack_from("<8I", self.main, 0x4C)
        limits.check_characters(sum(self.story_lengths))
        self._characters = sorted(self._formats(Table.CHARACTER_PAGES), key=itemgetter(0))
        self._paragraphs = sorted(self._formats(Table.PARAGRAPH_PAGES), key=itemgetter(0))

    def table(self, which: Table, *, open_ended: bool = False) -> bytes:
        start, size = struct.unpack_from("<II", self.main, 0x9A + 8 * which)
        if size and start + size > len(self._tables):
            raise ValueError("a table is missing")
        return self._tables[start : None if open_ended and size else start + size]

    def ranges(self, which: Table, size: int) -> list[tuple[int, int, bytes]]:
        return _ranges(self.table(which), size)

    def runs(self) -> Iterator[tuple[str, int, int, Properties]]:
        """All the stories' text in order: each run, where it lies, its bytes a character, and its format."""
        table, changes, at = self.table(Table.PIECES), [], 0
        while table[at] == 1:
            size = number(table, at + 1, 2)
            changes.append(_properties(table[at + 3 : at + 3 + size]))
            at += 3 + size
        pieces = _ranges(table[at + 5 : at + 5 + number(table, at + 1)], 8)
        limits.check_characters(sum(abs(last - first) for first, last, _ in pieces))
        for first, last, piece in pieces:
            place, change = number(piece, 2), number(piece, 6, 2)
            width = 1 if place & 0x40000000 else 2
            start = (place & 0x3FFFFFFF) * width // 2
            end = start + (last - first) * width
            if end > len(self.main):
                raise ValueError("its text is missing")
            # A fast save leaves changes of format with the piece.
            changed = (
                changes[change >> 1]
                if change & 1
                else {_SHORT_CHANGES.get(change >> 1 & 0x7F, 0): change >> 8}
            )
            while start < end:
                stop, properties = _format_at(self._characters, start)
                stop = min(max(stop, start + width), end)
                yield _characters(self.main[start:stop], width), start, width, properties | changed
                start = stop

    def paragraph_at(self, place: int) -> Properties:
        return _format_at(self._paragraphs, place)[1]

    def ends_paragraph(self, end: int) -> bool:
        """A section break does and a page break does not, though they are the same character."""
        return _format_at(self._paragraphs, end - 1)[0] == end

    def styles(self) -> dict[int, Properties]:
        """Each style's properties, with those that it inherits."""
        table = self.table(Table.STYLES)
        at, base_size = 2 + number(table, 0, 2), number(table, 4, 2)
        own: dict[int, tuple[int, Properties]] = {}
        for index in range(number(table, 2, 2)):
            style = table[at + 2 : at + 2 + number(table, at, 2)]
            at += 2 + len(style) + len(style) % 2
            if style and style[2] & 0xF in (_PARAGRAPH_STYLE, _CHARACTER_STYLE):
                start = base_size + 4 + 2 * number(style, base_size, 2)
                properties: Properties = {}
                # A paragraph's format, led by two bytes of index, comes before its characters'.
                for lead in (2, 0) if style[2] & 0xF == _PARAGRAPH_STYLE else (0,):
                    size = int.from_bytes(style[start : start + 2], "little")
                    properties |= _properties(style[start + 2 + lead : start + 2 + size])
                    start += 2 + size + size % 2
                own[index] = number(style, 2, 2) >> 4, properties
        styles = {}
        for index, (base, properties) in own.items():
            for _ in range(20):
                base, inherited = own.get(base, (-1, {}))
                properties = inherited | properties
            styles[index] = properties
        return styles

    def fonts(self) -> dict[int, str]:
        table, names, at = self.table(Table.FONTS), dict[int, str](), 4
        while at < len(table):
            name = table[at + _FONT_NAME : at + 1 + table[at]].decode("utf-16-le", errors="replace")
            names[len(names)] = name.partition("\0")[0]
            at += 1 + table[at]
        return names

    def list_uses(self) -> dict[int, ListUse]:
        lists, table = self._lists(), self.table(Table.LIST_USES, open_ended=True)
        count = number(table, 0) if table else 0
        names = dict(zip(lists, strings(self.table(Table.LIST_NAMES)), strict=False))
        uses, at = {}, 4 + 16 * count
        for index in range(count):
            key = number(table, 4 + 16 * index)
            use = uses[index + 1] = ListUse(key, dict(lists.get(key, {})), {}, names.get(key, ""))
            at += 4
            for _ in range(table[4 + 16 * index + 12]):
                start, flags = number(table, at), table[at + 4]
                depth, at = flags & 0xF, at + 8
                if flags & 0x20:
                    use.levels[depth], at = _level(table, at)
                    start = use.levels[depth].start
                if flags & 0x10 and depth in use.levels:
                    use.starts[depth] = start
                    use.levels[depth] = use.levels[depth]._replace(start=start)
        # A paragraph that keeps its own indent names its use by the negative number.
        return uses | {0x10000 - index: use for index, use in uses.items()}

    def _lists(self) -> dict[int, dict[int, Level]]:
        table = self.table(Table.LISTS, open_ended=True)
        count = number(table, 0, 2) if table else 0
        lists: dict[int, dict[int, Level]] = {}
        at = 2 + 28 * count
        for head in range(2, at, 28):
            levels = lists[number(table, head)] = {}
            for depth in range(1 if table[head + 26] & 1 else 9):
                levels[depth], at = _level(table, at)
        return lists

    def _formats(self, which: Table) -> Iterator[tuple[int, int, Properties]]:
        """Formats are kept in pages of 512 bytes, each with its count of runs in its last byte."""
        step = 1 if which == Table.CHARACTER_PAGES else 13
        for index in {number(entry, 0) & 0x3FFFFF for _, _, entry in self.ranges(which, 4)}:
            page = self.main[512 * index : 512 * index + 512]
            count = number(page, 511, 1)
            for start, end, entry in _ranges(page[: 4 + count * (4 + step)], step):
                at = 2 * entry[0]
                if not at:
                    yield start, end, {}
                elif which == Table.CHARACTER_PAGES:
                    yield start, end, _properties(page[at + 1 : at + 1 + page[at]])
                else:
                    given = page[at + 1 : at + 2 * page[at]] or page[at + 2 : at + 2 + 2 * page[at + 1]]
                    yield start, end, self._paragraph(given)

    def _paragraph(self, given: bytes) -> Properties:
        properties = {STYLE: int.from_bytes(given[:2], "little")} | _properties(given[2:])
        if (at := properties.get(_HUGE_PARAGRAPH)) is not None:
            properties |= _properties(self.data[at + 2 : at + 2 + number(self.data, at, 2)])
        return properties


def _ranges(table: bytes, size: int) -> list[tuple[int, int, bytes]]:
    """A "PLC": n + 1 positions, then n entries."""
    count = max(len(table) - 4, 0) // (4 + size)
    first = 4 * count + 4
    return [
        (
            number(table, 4 * index),
            number(table, 4 * index + 4),
            table[first + size * index : first + size * (index + 1)],
        )
        for index in range(count)
    ]


def _format_at(formats: list[tuple[int, int, Properties]], place: int) -> tuple[int, Properties]:
    """Where the format that holds at a place ends, and what it is."""
    index = bisect_right(formats, place, key=itemgetter(0))
    if index and place < formats[index - 1][1]:
        return formats[index - 1][1:]
    return formats[index][0] if index < len(formats) else 2**32, {}


def _characters(data: bytes, width: int) -> str:
    """One character for each of Word's, so that positions hold: a surrogate pair stays two."""
    if width == 1:
        return data.decode("cp1252", errors="replace")
    return "".join(map(chr, struct.unpack_from(f"<{len(data) // 2}H", data)))


def _properties(data: bytes) -> Properties:
    properties, at = {}, 0
    while at + 2 < len(data):
        code = number(data, at, 2)
        size = _OPERAND_SIZES[code >> 13]
        if size:
            properties[code] = int.from_bytes(data[at + 2 : at + 2 + size], "little")
        else:
            size = 1 + int.from_bytes(data[at + 2 : at + 3 + (code == _TABLE_DEFINITION)], "little")
        at += 2 + size
    return properties


def _level(table: bytes, at: int) -> tuple[Level, int]:
    text = at + 28 + number(table, at + 24, 1) + number(table, at + 25, 1)
    end = text + 2 + 2 * number(table, text, 2)
    flags = table[at + 5]
    level = Level(
        template=binary_template(table[text + 2 : end].decode("utf-16-le", errors="replace")),
        style=STYLE_CODES.get(table[at + 4], "unknown"),
        start=number(table, at),
        legal=bool(flags & 4),
        restart=table[at + 26] if flags & 8 else DEPTHS,
    )
    return level, end
