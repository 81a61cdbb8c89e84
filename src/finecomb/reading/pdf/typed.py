"""The text that a PDF page holds as text: its content and its filled fields."""

import ctypes
import re
from collections.abc import Callable, Iterator
from functools import partial

import pypdfium2 as pdfium
from pypdfium2 import raw

from finecomb.reading.geometry import Line, Rect, enclose, turn
from finecomb.reading.layout import arrange

_HYPHEN = "\ufffe"
"""PDFium's mark for a hyphen at a line's end. It leaves the line break out."""
_LINE = re.compile(r"\S(?:[^\r\n\ufffe]*[^\s])?")
_BREAKS = re.compile("[\t\v\f\x1c-\x1e\x85\u2028\u2029]")
_SURROGATE_PAIR = re.compile("[\ud800-\udbff][\udc00-\udfff]|[\ud800-\udfff]")
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_FILLED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


class TypedText:
    """A page's lines in reading order, turned so that most of them run from left to right."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.textpage = page.get_textpage()  # The page closes it.
        self._handle = self.textpage.raw
        self._box = raw.FS_RECTF()
        self._pointer = ctypes.pointer(self._box)
        self.count = raw.FPDFText_CountChars(self._handle)
        self._added: list[Rect] = []
        self._quarters = 0
        text = _BREAKS.sub(" ", self._characters())
        spans = [match.span() for match in _LINE.finditer(text)]
        if spans:
            self._face_upright(*max(spans, key=lambda span: span[1] - span[0]))
        text = text.replace(_HYPHEN, "-")
        lines = [self._line(text[start:end], start) for start, end in spans]
        lines += [self._add(value, rect) for value, rect in _annotations(page)]
        self.lines = arrange(lines, self._locate)

    def rect(self, first: int, end: int) -> Rect:
        """Where some characters of one line are, in the page's points with y negated."""
        return turn(enclose([self._locate(first), self._locate(end - 1)]), -self._quarters)

    def _locate(self, index: int) -> Rect:
        if index < self.count:
            raw.FPDFText_GetLooseCharBox(self._handle, index, self._pointer)
            box = self._box
            rect = box.left, -box.top, box.right, -box.bottom
        else:
            rect = self._added[index - self.count]
        return turn(rect, self._quarters) if self._quarters else rect

    def _line(self, text: str, first: int) -> Line:
        left, top, _, bottom = self._locate(first)
        last_left, last_top, right, last_bottom = self._locate(first + len(text) - 1)
        if last_top > bottom or last_bottom < top or last_left < left:
            return Line(
                text, first, *enclose([self._locate(first), (last_left, last_top, right, last_bottom)])
            )
        # The lower end gives the height: the other may be a footnote's mark.
        return Line(
            text,
            first,
            left,
            *((top, right, bottom) if bottom >= last_bottom else (last_top, right, last_bottom)),
        )

    def _add(self, value: str, rect: Rect) -> Line:
        first = self.count + len(self._added)
        self._added += [rect] * len(value)
        return Line(value, first, *self._locate(first))

    def _face_upright(self, start: int, end: int) -> None:
        first, last = self._locate(start), self._locate(end - 1)
        across, down = last[0] - first[0], last[1] - first[1]
        if abs(down) > abs(across) or across < 0:
            self._quarters = -round(raw.FPDFText_GetCharAngle(self._handle, start) / 1.5708) % 4

    def _characters(self) -> str:
        """One character for each of PDFium's, so that an offset is an index."""
        if self.count <= 0:
            return ""
        buffer = (ctypes.c_ushort * (self.count + 1))()
        written = raw.FPDFText_GetText(self._handle, 0, self.count, buffer) - 1
        text = bytes(buffer)[: 2 * written].decode("utf-16-le", errors="replace")
        if len(text) == self.count:
            return text
        codes = [raw.FPDFText_GetUnicode(self._handle, index) for index in range(self.count)]
        text = "".join(chr(code) if 0 < code < 0x110000 else " " for code in codes).replace("\x02", _HYPHEN)
        return _SURROGATE_PAIR.sub(_whole_character, text)


def _whole_character(pair: re.Match[str]) -> str:
    return pair[0].encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace").ljust(len(pair[0]))


def _annotations(page: pdfium.PdfPage) -> Iterator[tuple[str, Rect]]:
    """What was typed into fields or onto the page, which is no part of its content."""
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        annotation = raw.FPDFPage_GetAnnot(page.raw, index)
        try:
            value, box = _value(page, annotation), raw.FS_RECTF()
            if value and not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
                raw.FPDFAnnot_GetRect(annotation, box)
                (left, right), (top, bottom) = sorted((box.left, box.right)), sorted((-box.top, -box.bottom))
                yield value, (left, top, right, bottom)
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _value(page: pdfium.PdfPage, annotation: object) -> str:
    subtype = raw.FPDFAnnot_GetSubtype(annotation)
    if subtype == raw.FPDF_ANNOT_FREETEXT:
        return _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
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


def _string(get: Callable[..., int]) -> str:
    size = get(None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    get(buffer, size)
    return "\n".join(bytes(buffer).decode("utf-16-le", errors="replace").rstrip("\0").splitlines()).strip()
