"""The text that a PDF page holds as text: its content and its filled fields."""

import ctypes
import math
import re
import struct
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from operator import itemgetter

import pypdfium2 as pdfium
from pypdfium2 import raw

from finecomb.reading.geometry import Line, Rect, enclose, turn
from finecomb.reading.layout import arrange
from finecomb.reading.pdf.drawings import Drawings, unchecked
from finecomb.reading.pdf.struck import find_struck, without

_HYPHEN = "\ufffe"
"""PDFium's mark for a hyphen at a line's end. It leaves the line break out."""
_SURROGATE_PAIR = re.compile("[\ud800-\udbff][\udc00-\udfff]|[\ud800-\udfff]")
_ASKEW = 0.17
"""In quarter turns: 15 degrees, more than any scan is skewed."""
_COMMENTS = {
    raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_UNDERLINE, raw.FPDF_ANNOT_SQUIGGLY,
    raw.FPDF_ANNOT_STRIKEOUT, raw.FPDF_ANNOT_CARET,
}  # fmt: skip
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_FILLED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)

_CHARACTER_BOX = unchecked(raw.FPDFText_GetLooseCharBox)
_line = partial(tuple.__new__, Line)  # Half the time of `Line(...)`.
_UNPACK_BOX = struct.Struct("4f").unpack


class TypedText:
    """A page's lines in reading order, turned so that most of them run from left to right."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.textpage = page.get_textpage()  # The page closes it.
        self._handle = self.textpage.raw
        self._box = raw.FS_RECTF()
        self._pointer = ctypes.byref(self._box)
        self.count = raw.FPDFText_CountChars(self._handle)
        self._added: list[Rect] = []
        self._aside: list[tuple[str, int]] = []
        self._quarters = 0
        text = self._characters()
        lines = self._lines(text)
        self.drawings = Drawings(page)
        rules = (
            [turn(rule, self._quarters) for rule in self.drawings.rules]
            if self._quarters
            else self.drawings.rules
        )
        struck = find_struck(lines, rules, self._locate)
        self.redline = bool(struck)
        self.commented = self.stamped = False
        """A stamp is an annotation that may show anything, even a whole scan."""
        for subtype, annotation in annotations(page):
            self.redline |= subtype == raw.FPDF_ANNOT_STRIKEOUT
            self.stamped |= subtype == raw.FPDF_ANNOT_STAMP
            self.commented |= subtype in _COMMENTS and bool(_contents(annotation))
            if (value := _value(page, subtype, annotation)) and (rect := _place(annotation)):
                lines.append(self._add(value, rect))
        self.lines = arrange(lines, self._locate)
        if struck:
            self.lines = without(struck, self.lines)
        self.level = len(self.lines)
        """How many of the lines are level. Watermarks and stamps up the margin follow them."""
        for part, first in self._aside:
            self.lines.append(self._below(part, first, text))

    def rect(self, first: int, end: int) -> Rect:
        """Where some characters of one line are, in the page's points with y negated."""
        return turn(enclose([self._locate(first), self._locate(end - 1)]), -self._quarters)

    def _locate(self, index: int) -> Rect:
        if index < self.count:
            _CHARACTER_BOX(self._handle, index, self._pointer)
            left, top, right, bottom = _UNPACK_BOX(self._box)
            rect = left, -top, right, -bottom
        else:
            rect = self._added[index - self.count]
        return turn(rect, self._quarters) if self._quarters else rect

    def _lines(self, text: str) -> list[Line]:
        """Asking PDFium about every character would double the time, so only each line's ends are placed."""
        parts = _split(text)
        if not parts:
            return []
        self._face_upright(parts)
        lines, locate = [], self._locate
        for part, first in parts:
            head, tail = locate(first), locate(first + len(part) - 1)
            if tail[3] == head[3] and tail[0] > head[0]:
                lines.append(_line((part, first, head[0], head[1], tail[2], head[3])))
            elif self._is_askew(first + len(part) - 1):
                lines += self._set_aside(part, first)
            elif tail[1] > head[3] or tail[3] < head[1] or tail[0] < head[0]:
                lines.append(Line(part, first, *enclose([head, tail])))
            else:  # The lower end gives the height: the other may be a footnote's mark.
                _, top, _, bottom = max(head, tail, key=itemgetter(3))
                lines.append(Line(part, first, head[0], top, tail[2], bottom))
        return lines

    def _add(self, value: str, rect: Rect) -> Line:
        first = self.count + len(self._added)
        self._added += [rect] * len(value)
        return Line(value, first, *self._locate(first))

    def _face_upright(self, parts: list[tuple[str, int]]) -> None:
        """The longest line may be a stamp up the margin, so where it is not level they all have a say."""
        _, longest = max(parts, key=lambda part: len(part[0]))
        if self._turns(longest):
            votes: Counter[int] = Counter()
            for part, first in parts:
                if abs((turns := self._turns(first)) - round(turns)) < _ASKEW:
                    votes[-round(turns) % 4] += len(part)
            self._quarters = max(votes, key=votes.__getitem__, default=0)

    def _turns(self, index: int) -> float:
        """A character's angle, in clockwise quarter turns."""
        return float(raw.FPDFText_GetCharAngle(self._handle, index)) / (math.pi / 2)

    def _is_askew(self, index: int) -> bool:
        return _ASKEW < (self._turns(index) + self._quarters) % 4 < 4 - _ASKEW

    def _set_aside(self, part: str, first: int) -> list[Line]:
        """Keep a watermark out of the sentences that it crosses. PDFium may join it to a level line."""
        places = [at for at, letter in enumerate(part) if letter != " "]
        level = [at for at in places if not self._is_askew(first + at)]
        end = level[-1] + 1 if level else 0
        start = next(at for at in places if at >= end)
        self._aside.append((part[start:], first + start))
        if not level:
            return []
        return [Line(part[:end], first, *enclose([self._locate(first), self._locate(first + end - 1)]))]

    def _below(self, part: str, first: int, text: str) -> Line:
        """What was set aside is a paragraph below all else. PDFium may give it letter by letter."""
        last = self.lines[-1] if self.lines else Line("", 0, 0, 0, 0, 0)
        if len(self.lines) > self.level:
            end = last.first + len(last.text)
            one, other = self._locate(end - 1), self._locate(first)
            size = max(one[2] - one[0], one[3] - one[1])
            gap = max(other[0] - one[2], one[0] - other[2], other[1] - one[3], one[1] - other[3])
            if gap < size:
                left = last.right + (10 if gap > 0.15 * size or " " in text[end:first] else 0)
                return Line(part, first, left, last.top, left + 1, last.bottom)
        return Line(part, first, 0, last.bottom + 1_000, 1, last.bottom + 1_010)

    def _characters(self) -> str:
        """One character for each of PDFium's, so that an offset is an index."""
        if self.count <= 0:
            return ""
        buffer = bytearray(2 * self.count + 2)
        written = raw.FPDFText_GetText(self._handle, 0, self.count, ctypes.c_ushort.from_buffer(buffer)) - 1
        text = buffer[: 2 * written].decode("utf-16-le", errors="replace")
        if len(text) == self.count:
            return text
        codes = [raw.FPDFText_GetUnicode(self._handle, index) for index in range(self.count)]
        text = "".join(chr(code) if 0 < code < 0x110000 else " " for code in codes).replace("\x02", _HYPHEN)
        return _SURROGATE_PAIR.sub(_whole_character, text)


def _split(text: str) -> list[tuple[str, int]]:
    """Each line without the space around it, and its offset."""
    for mark in "\t\v\f\x85\xa0\u2028\u2029":
        text = text.replace(mark, " ")
    parts, offset = [], 0
    for piece in text.replace("\r\n", " \n").replace("\r", "\n").replace(_HYPHEN, f"{_HYPHEN}\n").split("\n"):
        if part := piece.strip():
            first = offset + piece.index(part[0])
            if part[-1] == _HYPHEN:
                part, offset = part[:-1] + "-", offset - 1  # The break after it is not PDFium's.
            parts.append((part, first))
        offset += len(piece) + 1
    return parts


def _whole_character(pair: re.Match[str]) -> str:
    return pair[0].encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace").ljust(len(pair[0]))


def annotations(page: pdfium.PdfPage) -> Iterator[tuple[int, object]]:
    """Each one's subtype and handle."""
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        annotation = raw.FPDFPage_GetAnnot(page.raw, index)
        try:
            yield raw.FPDFAnnot_GetSubtype(annotation), annotation
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _place(annotation: object) -> Rect | None:
    if raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
        return None
    raw.FPDFAnnot_GetRect(annotation, box := raw.FS_RECTF())
    (left, right), (top, bottom) = sorted((box.left, box.right)), sorted((-box.top, -box.bottom))
    return left, top, right, bottom


def _value(page: pdfium.PdfPage, subtype: int, annotation: object) -> str:
    """What was typed into a field or onto the page, which is no part of its content."""
    if subtype == raw.FPDF_ANNOT_FREETEXT:
        return _contents(annotation)
    if subtype != raw.FPDF_ANNOT_WIDGET:
        return ""
    form = page.formenv
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation) if form else -1
    if kind in _TICKED:
        return "☒" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐"
    if kind in _FILLED:
        return _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, annotation))
    # Merging PDFs often drops the form and keeps its fields.
    value = _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"V"))
    return {"Off": "☐", "Yes": "☒", "On": "☒"}.get(value, value)


def _contents(annotation: object) -> str:
    return _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))


def _string(get: Callable[..., int]) -> str:
    size = get(None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    get(buffer, size)
    return "\n".join(bytes(buffer).decode("utf-16-le", errors="replace").rstrip("\0").splitlines()).strip()
