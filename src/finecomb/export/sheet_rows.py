"""Rows written straight into the file of an xlsxwriter sheet that is in constant memory.

xlsxwriter's own calls take several times as long a cell, and keep every row's height in memory. This is all
that we use of its inner workings.
"""

import re
from collections.abc import Sequence
from datetime import date
from functools import cache
from html import escape
from typing import Any

from xlsxwriter.utility import xl_col_to_name

Plain = str | int | float | date | None

_DAY_ZERO = date(1899, 12, 30)
# A spreadsheet reads `_x0041_` as `A`, unless its first underscore is itself written in that way.
_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")

_letters = cache(xl_col_to_name)


def format_number(look: Any) -> int:
    return int(look._get_xf_index())


def merge_across(worksheet: Any, row: int, columns: int) -> None:
    if columns > 1:
        worksheet.merge.append([row, 0, row, columns - 1])


def write_row(
    worksheet: Any, row: int, cells: Sequence[tuple[int, Plain, int]], points: float | None
) -> None:
    """Each cell is a column, a value and a format's number. Rows come in order. Text is never a formula."""
    if not cells:
        return
    height = f' ht="{points:g}" customHeight="1"' if points else ""
    body = "".join(
        f'<c r="{_letters(column)}{row + 1}" s="{look}"{_content(value)}' for column, value, look in cells
    )
    worksheet.fh.write(f'<row r="{row + 1}"{height}>{body}</row>')
    for column, _, _ in (cells[0], cells[-1]):
        worksheet._check_dimensions(row, column)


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
