"""Gathering the paragraphs of a format that has no pages."""

import re
from collections.abc import Callable

from finecomb.document import Page, Reading
from finecomb.reading import limits
from finecomb.reading.problems import noted

_BREAKS = re.compile("\r\n?|[\v\f\x0e\x85\u2028\u2029]")
_CONTROLS = re.compile("[\0-\x08\x0f-\x1f\xad]")
_WRAP = re.compile(r"(?<=[^\n]{45}[a-z,]) *\n *(?=[A-Za-z])|(?<! ) *\n *(?=[a-z]{2,}\b[^.)])")
_PAGE_NUMBER = re.compile(r"(?:\W|\d|page|of)*", re.IGNORECASE)
_LARGE_PICTURE = 16
"""In square inches. A picture this large may be a pasted page."""
_PASTED_WIDTH, _PASTED_HEIGHT = 4.5, 0.5
"""In inches. A picture of this size among the paragraphs may be a pasted clause."""
_HIDDEN_CLAUSE = 30
"""Fewer hidden characters than this are a template's marks."""
_LENGTH = re.compile(r" *(\d*\.?\d+) *(in|cm|mm|pt|px|) *")
_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72, "px": 96, "": 96}


def inches(length: str) -> float:
    """A length as CSS writes it, or 0 if it is not an absolute one."""
    return float(match[1]) / _PER_INCH[match[2]] if (match := _LENGTH.fullmatch(length)) else 0


class Flow:
    """Each paragraph becomes a line. A table's row is one line, as far as its cells are single paragraphs."""

    def __init__(self, parent: "Flow | None" = None) -> None:
        self.root: Flow = parent.root if parent else self
        self.lines: list[str] = []
        self.redline = self.commented = False
        self.hidden = 0
        """How many characters of hidden text were left out."""
        self._parts: list[str] = []
        self._numbers: dict[int, Callable[[bool], str]] = {}
        self._asides: list[str] = []
        self._margins: dict[str, None] = {}
        self._unread: dict[str, int] = {}
        self._characters = 0
        self._in_cell = 0
        self._joins = False

    @property
    def in_paragraph(self) -> bool:
        return any(part.strip() for part in self._parts)

    def add(self, text: str) -> None:
        self._parts.append(text)
        self.root._characters += len(text)
        limits.check_characters(self.root._characters)

    def add_number(self, count: Callable[[bool], str]) -> None:
        """A number in the text. It is counted after the paragraph's own, and told whether it follows one."""
        self._numbers[len(self._parts)] = count
        self._parts.append("")

    def end_paragraph(self, number: str = "") -> None:
        for order, (index, count) in enumerate(self._numbers.items()):
            self._parts[index] = count(bool(number or order))
        self._numbers.clear()
        text = _CONTROLS.sub("", _BREAKS.sub("\n", "".join(self._parts))).strip()
        self._parts.clear()
        if "\n" in text:
            text = _WRAP.sub(" ", text)
        if text := f"{number} {text}".strip():
            if self._joins and not number:
                self.lines[-1] += "\t" + text
            else:
                self.lines.append(text)
            self._in_cell += 1
            self._joins = False
        if self._asides:
            self.lines += self._asides
            self._in_cell, self._joins, self._asides = 2, False, []

    def start_row(self) -> None:
        self.end_paragraph()
        self._in_cell, self._joins = 0, False

    def end_cell(self) -> None:
        self.end_paragraph()
        if self._in_cell:
            self._joins = self._in_cell == 1 and len(self.lines[-1]) < 2_000
        self._in_cell = 0

    end_row = start_row

    def aside(self, other: "Flow", label: str = "") -> None:
        """A footnote or a text box. It follows its paragraph, so as not to split a sentence."""
        if text := other.text():
            self._asides.append(f"[{label}] {text}" if label else text)

    def include(self, reading: Reading) -> None:
        """Another file's text, as paragraphs of this one."""
        self.root.redline |= reading.redline
        if reading.status != "read" or not reading.source:
            self.unread("embedded file")
        for paragraph in re.split("\n\n|\f" if reading.wrapped else "[\n\f]", reading.source):
            self.add(paragraph)
            self.end_paragraph()

    def margin(self, other: "Flow", label: str) -> None:
        """A page's header or footer, which is read once, at the end."""
        if not _PAGE_NUMBER.fullmatch(text := " ".join(other.text().split())):
            self.root._margins[f"[{label}] {text}"] = None

    def picture(self, width: float, height: float) -> None:
        """In inches. A banner in a header, or over the first paragraph, is a letterhead."""
        clause = (
            width >= _PASTED_WIDTH and height >= _PASTED_HEIGHT and bool(self.lines) and self is self.root
        )
        if clause or width * height >= _LARGE_PICTURE:
            self.unread("large picture")

    def unread(self, thing: str) -> None:
        self.root._unread[thing] = self.root._unread.get(thing, 0) + 1

    def text(self) -> str:
        self.end_paragraph()
        return "\n".join(self.lines)

    def reading(self, format: str, *, problem: str | None = None) -> Reading:
        text = "\n".join([self.text(), *self._margins])
        if self._unread and not problem:
            things = " and ".join(
                f"{count} {thing}{'s' * (count > 1)}" for thing, count in self._unread.items()
            )
            problem = f"Any text in its {things} was not read. To have it read, add it to the room as a PDF."
        reading = Reading(
            format=format, pages=(Page(text),), wrapped=self._is_wrapped(), redline=self.redline
        )
        left_out = ["comments"] * self.commented + ["hidden text"] * (self.hidden >= _HIDDEN_CLAUSE)
        return noted(reading, lost=problem, left_out=left_out)

    def _is_wrapped(self) -> bool:
        """A file converted from PDF or from plain text may have a paragraph for each printed line."""
        continued = sum(len(line) < 130 and line[0].islower() and line[1:2].isalpha() for line in self.lines)
        return continued > max(0.3 * len(self.lines), 3)
