"""Rows as a sheet's XML, and their insertion into a workbook that xlsxwriter has made without them.

xlsxwriter's own calls take several times as long a cell, keep every row's height in memory, and zip slowly.
"""

import re
import shutil
import zipfile
from collections.abc import Sequence
from datetime import date
from functools import cache
from html import escape
from pathlib import Path
from typing import IO

from xlsxwriter.utility import xl_col_to_name, xl_range

Plain = str | int | float | date | None

_DAY_ZERO = date(1899, 12, 30)
# A spreadsheet reads `_x0041_` as `A`, unless its first underscore is itself written in that way.
_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_DIMENSION = re.compile(rb'(?<=<dimension ref=")[^"]*')
_SHEET_DATA = re.compile(rb"<sheetData/>|<sheetData>.*</sheetData>")

_letters = cache(xl_col_to_name)


class Rows:
    """One sheet's rows, which wait in a file."""

    def __init__(self, file: IO[bytes], columns: int) -> None:
        self.file, self.columns, self.count = file, columns, 0

    def add(self, cells: Sequence[tuple[int, Plain, int]], points: float | None) -> None:
        """Each cell is a column, a value and a format's number. Text is never a formula."""
        self.count = row = self.count + 1
        height = f' ht="{points:g}" customHeight="1"' if points else ""
        body = "".join(
            f'<c r="{_letters(column)}{row}" s="{look}"{_content(value)}' for column, value, look in cells
        )
        self.file.write(f'<row r="{row}"{height}>{body}</row>'.encode())


def fill_workbook(frame: IO[bytes], sheets: Sequence[Rows], path: Path) -> None:
    """Copy a workbook, with these rows in place of its sheets' own."""
    parts = {f"xl/worksheets/sheet{number}.xml": rows for number, rows in enumerate(sheets, 1)}
    with (
        zipfile.ZipFile(frame) as empty,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as full,
    ):
        for name in empty.namelist():
            if name in parts:
                _fill_sheet(full, name, empty.read(name), parts[name])
            else:
                full.writestr(name, empty.read(name))


def _fill_sheet(archive: zipfile.ZipFile, name: str, empty: bytes, rows: Rows) -> None:
    extent = xl_range(0, 0, rows.count - 1, rows.columns - 1)
    before, after = _SHEET_DATA.split(_DIMENSION.sub(extent.encode(), empty))
    with archive.open(name, "w", force_zip64=rows.file.tell() > 2 * 10**9) as part:
        part.write(before + b"<sheetData>")
        rows.file.seek(0)
        shutil.copyfileobj(rows.file, part)
        part.write(b"</sheetData>" + after)


def _content(value: Plain) -> str:
    if value is None or value == "":
        return "/>"
    if isinstance(value, date):
        # Spreadsheets count days wrongly before March 1900.
        days = (value - _DAY_ZERO).days
        value = days if days > 60 else value.isoformat()
    if not isinstance(value, str):
        return f"><v>{value:.15g}</v></c>"
    text = escape(_LOOKS_ESCAPED.sub("_x005F_", value) if "_x" in value else value, quote=False)
    return f' t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
