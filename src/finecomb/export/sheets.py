"""Workbooks in one house style, written a row at a time. Whatever a cell is given stays text."""

import io
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import date
from itertools import product
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple

import xlsxwriter

from finecomb.export.sheet_rows import Plain, Rows, fill_workbook
from finecomb.files import replacing

MAX_ROWS = 1_048_576
MAX_CHARACTERS = 32_767
SHORTENED = " […shortened to fit a cell]"

Style = Literal[
    "plain", "strong", "muted", "title", "heading", "header", "percent", "date",
    "found", "possible", "not-found", "unreadable", "checked", "checked-absent", "caution",
    "high", "medium", "low",
]  # fmt: skip

_BASE = {"font_name": "Calibri", "font_size": 10, "valign": "top", "align": "left", "text_wrap": True}
_RULED = {"border": 1, "border_color": "#D5D9DE"}
_STYLES: dict[Style, dict[str, Any]] = {
    "plain": {},
    "strong": {"bold": True},
    "muted": {"font_color": "#667085"},
    "title": {"bold": True, "font_size": 16, "font_color": "#1F3550"},
    "heading": {"bold": True, "font_size": 12, "font_color": "#1F3550"},
    "header": {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1F3550"},
    "percent": {"num_format": "0%"},
    "date": {"num_format": "yyyy-mm-dd"},
    "found": {"bg_color": "#E6EFFA"},
    "possible": {"bg_color": "#FFF4D1", "italic": True},
    "not-found": {"font_color": "#7A8391"},
    "unreadable": {"bg_color": "#FBE0DD", "font_color": "#9C1C12"},
    "checked": {"bg_color": "#D7EFDA"},
    "checked-absent": {"bg_color": "#EFF8F0", "font_color": "#1E6B33"},
    "caution": {"bg_color": "#FFE8CF", "font_color": "#843C00"},
    "high": {"bg_color": "#B42318", "font_color": "#FFFFFF", "bold": True},
    "medium": {"bg_color": "#FDD9A0", "bold": True},
    "low": {"bg_color": "#EAECF0"},
}
_FORMATS = {look: number for number, look in enumerate(product(_STYLES, (False, True)), 1)}
"""The workbook's number for each style, without and with rules."""
_UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_LINE_POINTS = 13
_CHARACTERS_A_WIDTH = 1.1


class Cell(NamedTuple):
    value: Plain
    style: Style = "plain"


class Column(NamedTuple):
    title: str
    width: float = 18
    choices: Sequence[str] = ()
    """Offered in a drop-down list, for a column that the reader keeps up."""


def cell_text(text: str) -> str:
    """Text that a spreadsheet can hold: no control characters, and shortened, saying so, if too long."""
    if not text.isprintable():
        text = _UNWRITABLE.sub(" ", text)
    # The limit counts UTF-16 units, of which a character can take two.
    if len(text) > MAX_CHARACTERS // 2 and len(units := text.encode("utf-16-le")) > 2 * MAX_CHARACTERS:
        text = units[: 2 * (MAX_CHARACTERS - len(SHORTENED))].decode("utf-16-le", "ignore") + SHORTENED
    return text


class Book:
    """Sheets stand in the order in which they are made, and can be filled in any order."""

    def __init__(self, new_file: Callable[[], IO[bytes]]) -> None:
        self.tables: list[Table] = []
        self._new_file, self._frame = new_file, io.BytesIO()
        self._workbook = xlsxwriter.Workbook(self._frame, {"in_memory": True})
        self._rows: list[Rows] = []

    def table(self, name: str, columns: Sequence[Column], *, frozen: int = 1, lines: int = 12) -> "Table":
        """A sheet with filters, a frozen header and `frozen` columns. No row is taller than `lines`."""
        return Table(self, name, columns, frozen, lines)

    def page(self, name: str, widths: Sequence[float]) -> "Sheet":
        """A sheet with no header and no grid, for a summary."""
        sheet = Sheet(self, name, widths, lines=30)
        sheet.worksheet.hide_gridlines(2)
        return sheet

    def new_sheet(self, name: str, columns: int) -> tuple[Any, Rows]:
        """xlsxwriter's sheet, for the layout, and the rows that it will be given."""
        self._rows.append(Rows(self._new_file(), columns))
        return self._workbook.add_worksheet(name), self._rows[-1]

    def save(self, path: Path) -> None:
        for table in self.tables:
            table.finish()
        # A workbook numbers its formats in the order of their first use. These cells are then replaced.
        for (style, ruled), number in _FORMATS.items():
            look = self._workbook.add_format(_BASE | _STYLES[style] | (_RULED if ruled else {}))
            self._workbook.worksheets()[0].write_blank(0, number, None, look)
        self._workbook.close()
        fill_workbook(self._frame, self._rows, path)


class Sheet:
    _gridded = False

    def __init__(self, book: Book, name: str, widths: Sequence[float], *, lines: int) -> None:
        self._book, self._widths, self._lines = book, widths, lines
        self._open(name)

    def add(self, cells: Sequence[Cell | Plain] = ()) -> None:
        """The next row. With no cells, a blank one."""
        written, lines = [], 1
        for column, cell in enumerate(cells):
            value, style = cell if isinstance(cell, Cell) else Cell(cell)
            if isinstance(value, str) and value:
                value = cell_text(value)
                lines = max(lines, _lines_of(value, self._widths[column]))
            elif isinstance(value, date) and style == "plain":
                style = "date"
            elif style == "plain" and value in (None, "") and self._gridded:
                continue
            written.append((column, value, _FORMATS[style, True]))
        # LibreOffice does not fit rows to wrapped text on opening, so each row stores its height.
        self._write(written, lines if lines > 1 else None)

    def line(self, text: str, style: Style = "plain") -> None:
        """A title or a paragraph across the whole width."""
        if last := len(self._widths) - 1:
            self.worksheet.merge_range(self._rows.count, 0, self._rows.count, last, None)
        scale = _STYLES[style].get("font_size", 10) / 10
        lines = _lines_of(text, sum(self._widths) / scale) * scale
        self._write([(0, cell_text(text), _FORMATS[style, False])], lines)

    def _open(self, name: str) -> None:
        self.worksheet, self._rows = self._book.new_sheet(name, len(self._widths))
        for column, width in enumerate(self._widths):
            self.worksheet.set_column(column, column, width)
        self.worksheet.set_landscape()
        self.worksheet.set_footer("&LConfidential&C&A&RPage &P of &N")
        self.worksheet.fit_to_pages(-(-int(sum(self._widths)) // 280), 0)

    def _write(self, cells: Sequence[tuple[int, Plain, int]], lines: float | None) -> None:
        points = lines and min(lines, self._lines) * _LINE_POINTS + 4
        self._rows.add(cells, points)


class Table(Sheet):
    """Rows past a sheet's limit go on in another, named `Passages (2)`."""

    _gridded = True

    def __init__(self, book: Book, name: str, columns: Sequence[Column], frozen: int, lines: int) -> None:
        self._name, self._columns, self._frozen, self._parts = name, columns, frozen, 1
        super().__init__(book, name, [column.width for column in columns], lines=lines)
        book.tables.append(self)

    def add(self, cells: Sequence[Cell | Plain] = ()) -> None:
        if self._rows.count == MAX_ROWS:
            self.finish()
            self._parts += 1
            self._open(f"{self._name} ({self._parts})")
        super().add(cells)

    def finish(self) -> None:
        last = max(self._rows.count - 1, 1)
        self.worksheet.autofilter(0, 0, last, len(self._columns) - 1)
        for index, column in enumerate(self._columns):
            if column.choices:
                rule = {"validate": "list", "source": list(column.choices), "show_error": False}
                self.worksheet.data_validation(1, index, last, index, rule)

    def _open(self, name: str) -> None:
        super()._open(name)
        self.worksheet.freeze_panes(1, self._frozen)
        self.worksheet.repeat_rows(0)
        if self._frozen:
            self.worksheet.repeat_columns(0, self._frozen - 1)
        # The spaces keep a title clear of its filter's button.
        lines = max(_lines_of(f"{column.title}    ", column.width * 0.9) for column in self._columns)
        look = _FORMATS["header", True]
        titles = [(index, cell_text(column.title), look) for index, column in enumerate(self._columns)]
        self._write(titles, max(lines, 2))


@contextmanager
def workbook(path: Path) -> Iterator[Book]:
    """Write a workbook whole or not at all, in constant memory."""
    # The rows wait in files beside the workbook, so that no quote is left in the system's temporary folder.
    with replacing(path) as draft, ExitStack() as files:
        book = Book(lambda: files.enter_context(tempfile.TemporaryFile(dir=path.parent)))
        yield book
        book.save(draft)


def _lines_of(text: str, width: float) -> int:
    room = max(int(width * _CHARACTERS_A_WIDTH), 1)
    if "\n" not in text:
        return 1 + len(text) // room
    return sum(1 + len(line) // room for line in text.split("\n"))
