"""DOC, of Word 97 to 2003. The libraries that we measured keep deleted text or lose numbers."""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from finecomb.document import Reading
from finecomb.reading.flow import Flow
from finecomb.reading.numbering import Counters
from finecomb.reading.office.doc_tables import STYLE, Properties, Table, WordFile, number, strings
from finecomb.reading.office.fields import MENU, TICK_BOX, Fields, form_value
from finecomb.reading.symbols import in_font, symbol

_DELETED, _INSERTED, _HIDDEN, _STRUCK, _DOUBLY_STRUCK = 0x0800, 0x0801, 0x083C, 0x0837, 0x2A53
_PICTURE, _FORM_DATA, _EMBEDDED = 0x6A03, 0x0806, 0x080A
_DEPTH, _LIST, _CHARACTER_STYLE, _SYMBOL, _FONT = 0x260A, 0x460B, 0x4A30, 0x6A09, 0x4A4F
_ROW_END, _INNER_CELL_END, _INNER_ROW_END, _IN_TABLE = 0x2417, 0x244B, 0x244C, 0x2416
_FIELD_START, _FIELD_RESULT, _FIELD_END = "\x13\x14\x15"
_PIECES = re.compile("[\r\x07\x0c\x01\x13-\x15]|[^\r\x07\x0c\x01\x13-\x15]+")
_PICTURE_SHAPE = re.compile(rb"\xb2\x04\x0a\xf0\x08\0\0\0(.{4})", re.DOTALL)
"""The record of a floating picture, with its shape's id."""
_TWIPS_AN_INCH = 1_440
_MARGINS = ("Header", "Header", "Footer", "Footer", "Header", "Footer")
_COMMENTS = 4
"""Their place among the stories."""
_SEPARATORS = 6
"""The lines over footnotes come first among the headers."""

_Piece = tuple[str, int, int, Properties]
"""A mark or a stretch of text, its end in the story, its place in the file and its format."""


def read_doc(data: bytes) -> Reading:
    file, flow = WordFile(data), Flow()
    walk = _Walk(file)
    flow.commented = bool(file.story_lengths[_COMMENTS])
    _, footnotes, margins, _, _, endnotes, boxes, margin_boxes, _ = accumulate(file.story_lengths, initial=0)
    for label, marks, texts, story in (
        ("Footnote", Table.FOOTNOTE_MARKS, Table.FOOTNOTES, footnotes),
        ("Endnote", Table.ENDNOTE_MARKS, Table.ENDNOTES, endnotes),
    ):
        notes = zip(file.ranges(marks, 2), file.ranges(texts, 0), strict=False)
        for count, ((mark, _, _), (start, end, _)) in enumerate(notes, 1):
            walk.asides.append((mark, story + start, story + end, f"{label} {count}"))
    shapes = file.ranges(Table.SHAPES, 26)
    anchors = {number(shape, 0): mark for mark, _, shape in shapes}
    for start, end, box in file.ranges(Table.TEXT_BOXES, 22)[:-1]:
        # A box inside a group of shapes has no anchor of its own, and is read last.
        walk.asides.append((anchors.get(number(box, 14), footnotes - 1), boxes + start, boxes + end, ""))
    walk.asides.sort(reverse=True)

    walk.story(0, footnotes, flow)
    pictures = set(_PICTURE_SHAPE.findall(file.table(Table.DRAWINGS)))
    for _, _, shape in shapes:
        key, left, top, right, bottom = struct.unpack_from("<4s4i", shape)
        if key in pictures:
            flow.picture((right - left) / _TWIPS_AN_INCH, (bottom - top) / _TWIPS_AN_INCH)
    for index, (start, end, _) in enumerate(file.ranges(Table.MARGINS, 0)[_SEPARATORS:]):
        flow.margin(
            walk.story(margins + start, margins + min(end, file.story_lengths[2]), Flow(flow)),
            _MARGINS[index % 6],
        )
    for start, end, _ in file.ranges(Table.MARGIN_BOXES, 22)[:-1]:
        flow.margin(walk.story(margin_boxes + start, margin_boxes + end, Flow(flow)), "Header")
    return flow.reading("doc")


def _is_on(properties: Properties, *codes: int) -> bool:
    return any(properties.get(code, 0) & 1 for code in codes)


def _unended_fields(pieces: list[_Piece]) -> set[int]:
    """The start of one would hide all the text after it."""
    starts = []
    for text, reached, _, _ in pieces:
        if text == _FIELD_START:
            starts.append(reached)
        elif text == _FIELD_END:
            del starts[-1:]
    return set(starts)


def _form_value(data: bytes) -> str:
    """From an "FFData"."""
    kind, chosen = data[4] & 3, data[4] >> 2 & 0x1F
    if kind not in (TICK_BOX, MENU):
        return ""
    at = 14 + 2 * number(data, 10, 2)
    default, at = number(data, at, 2), at + 2
    for _ in range(5):  # A format, two lines of help and two macros.
        at += 4 + 2 * int.from_bytes(data[at : at + 2], "little")
    return form_value(kind, chosen, default, strings(data[at:]))


class _Walk:
    def __init__(self, file: WordFile) -> None:
        self.file, self.styles, self.uses = file, file.styles(), file.list_uses()
        self.runs = list(file.runs())
        self.starts = list(accumulate((len(run[0]) for run in self.runs), initial=0))
        self.counters, self.fonts = Counters(), file.fonts()
        self.asides: list[tuple[int, int, int, str]] = []
        """Each note's or box's mark, start, end and label, the last first."""

    def styled(self, own: Properties, place: int) -> Properties:
        """A run may say "as the style" (0x80) or "unlike the style" (0x81) in place of off and on."""
        of_paragraph = self.styles.get(self.file.paragraph_at(place).get(STYLE, 0), {})
        of_run = self.styles.get(own.get(_CHARACTER_STYLE, -1), {})
        switches = {}
        for code in (_HIDDEN, _STRUCK, _DOUBLY_STRUCK):
            given = own.get(code, 0x80)
            inherited = _is_on(of_run, code) or _is_on(of_paragraph, code)
            switches[code] = given & 1 ^ (given >= 0x80 and inherited)
        return own | switches

    def story(self, start: int, end: int, flow: Flow) -> Flow:
        pieces = list(self.pieces(start, end))
        fields, cut, unended = Fields(self.counters, self.uses), False, _unended_fields(pieces)
        for text, reached, place, properties in pieces:
            deleted = _is_on(properties, _DELETED)
            struck = _is_on(properties, _STRUCK, _DOUBLY_STRUCK) and bool(text.strip("\r\x07\x0c"))
            flow.root.redline |= deleted or struck or _is_on(properties, _INSERTED)
            while flow is flow.root and self.asides and self.asides[-1][0] < reached:
                _, first, last, label = self.asides.pop()
                if not deleted:
                    flow.aside(self.story(first, last, Flow(flow)), label)
            shown = not (deleted or struck or _is_on(properties, _HIDDEN))
            if text == _FIELD_START:
                if reached not in unended:
                    fields.begin()
            elif text == _FIELD_RESULT:
                fields.separate()
                if shown and _is_on(properties, _EMBEDDED):
                    flow.unread("embedded file")
            elif text == _FIELD_END:
                fields.end(flow, shown=shown)
            elif text == "\x07" or (text in "\r\x0c" and not deleted):
                # LibreOffice leaves the mark of a deleted paragraph standing.
                if text == "\x07" or flow.in_paragraph or not cut:
                    self.end_paragraph(text, place, properties, flow)
            elif text == "\x01" and shown:
                self.object(properties, flow)
            elif shown:
                fields.add(self.printed(text, properties), flow)
            elif not (deleted or struck or fields.in_code):
                flow.root.hidden += len(text)
            cut = deleted and text != "\r"
        return flow

    def printed(self, text: str, properties: Properties) -> str:
        if _SYMBOL in properties:  # The text has only a bracket in a symbol's place.
            code, font = divmod(properties[_SYMBOL], 0x10000)
            return text.replace("(", symbol(self.fonts.get(font, ""), code))
        text = in_font(self.fonts.get(properties.get(_FONT, -1), ""), text)
        return text.replace("\x1e", "-").encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def pieces(self, start: int, end: int) -> Iterator[_Piece]:
        for index in range(max(bisect_right(self.starts, start) - 1, 0), len(self.runs)):
            (text, place, width, properties), first = self.runs[index], self.starts[index]
            if first >= end:
                break
            for piece in _PIECES.finditer(text, max(start - first, 0), end - first):
                is_page_break = piece[0] == "\x0c" and not self.file.ends_paragraph(
                    place + width * piece.end()
                )
                at = place + width * piece.start()  # A run may cross into a paragraph of another style.
                yield (
                    "\n" if is_page_break else piece[0],
                    first + piece.end(),
                    at,
                    self.styled(properties, at),
                )

    def end_paragraph(self, mark: str, place: int, of_mark: Properties, flow: Flow) -> None:
        own = self.file.paragraph_at(place) | of_mark  # A fast save leaves its changes with the mark.
        properties = self.styles.get(own.get(STYLE, 0), {}) | own
        if _is_on(own, _ROW_END, _INNER_ROW_END):
            flow.end_row()
            return
        key, label = properties.get(_LIST, 0), ""
        # A section break on its own has no number, and a cell's mark outlives its deleted text.
        if key in self.uses and (flow.in_paragraph or not (mark == "\x0c" or _is_on(of_mark, _DELETED))):
            label = self.counters.advance_word(key, self.uses[key], properties.get(_DEPTH, 0))
        flow.end_paragraph("" if _is_on(of_mark, _HIDDEN) and not flow.in_paragraph else label)
        if mark == "\x07" or _is_on(own, _INNER_CELL_END):
            flow.end_cell()
        elif not _is_on(own, _IN_TABLE):
            flow.start_row()

    def object(self, properties: Properties, flow: Flow) -> None:
        """A picture in the line, or a form field's settings."""
        at = properties.get(_PICTURE, len(self.file.data))
        data = self.file.data[at : at + 8_000]
        if len(data) < 80:
            return
        if not _is_on(properties, _FORM_DATA):
            width, height = (number(data, at, 2) * number(data, at + 4, 2) / 1_440_000 for at in (28, 30))
            flow.picture(width, height)
        elif number(data, 68) == 0xFFFFFFFF:
            flow.add(_form_value(data[68:]))
