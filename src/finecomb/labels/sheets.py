"""Label sheets as people save them, in CSV or XLSX, to rows."""

import csv
import datetime
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

from finecomb.errors import FinecombError
from finecomb.labels.choices import is_absent
from finecomb.labels.fields import slug

HEADER_WITHIN = 50
"""The rows that may come before the header, such as a title."""

_COLUMNS = ("document", "field", "answer", "quote", "kind")
_ESCAPED_CONTROL = re.compile(r"_x00[01][0-9A-F]_")
# In a number format, `[$` only opens the currency and the locale, as in `[$€-407]`.
_CURRENCY = re.compile(r"(?<!\[)\$|[€£¥₹]|(?<=\[\$)[A-Z]{3}")
_LONGEST_CELL = 2**31 - 1


class Row(NamedTuple):
    sheet: str
    number: int
    """As a spreadsheet shows it."""
    document: str
    field: str
    """Empty where the answer is the document's kind."""
    answer: str
    quote: str

    @property
    def place(self) -> str:
        return f"{self.sheet}, row {self.number}"


def csv_rows(text: str, source: str, report: Callable[[str], None]) -> list[Row]:
    """The separator is the one under which the header can be read."""
    csv.field_size_limit(_LONGEST_CELL)
    for delimiter in ",;\t|":
        table = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        if (rows := _rows(table, source, report)) is not None:
            return rows
    raise _no_header(source)


def xlsx_rows(data: bytes, source: str, report: Callable[[str], None]) -> list[Row]:
    """The rows of every tab that has the header."""
    from openpyxl import load_workbook

    tabs = []
    try:
        for tab in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            # Some programs state a tab's size wrongly, which would cut it short.
            tab.reset_dimensions()
            table = (
                [_shown(cell.value, cell.number_format or "") for cell in row] for row in tab.iter_rows()
            )
            tabs.append(_rows(table, f"{source}, {tab.title}", report))
    except (OSError, KeyError, ValueError, SyntaxError, zipfile.BadZipFile) as error:
        raise FinecombError(f"{source} cannot be read as an XLSX workbook ({error}).") from error
    if all(rows is None for rows in tabs):
        raise _no_header(source)
    return [row for rows in tabs for row in rows or ()]


def _rows(table: Iterable[Sequence[str]], source: str, report: Callable[[str], None]) -> list[Row] | None:
    """None where there is no header. As with merged cells, a row that starts empty continues the last."""
    numbered = enumerate(table, 1)
    columns = next(filter(None, (_header(cells) for _, cells in islice(numbered, HEADER_WITHIN))), None)
    if columns is None:
        return None
    rows = []
    above = Row(source, 0, "", "", "", "")
    for number, cells in numbered:
        cell = {name: cells[index].strip() for name, index in columns.items() if index < len(cells)}
        document, field, answer, quote, kind = (cell.get(name, "") for name in _COLUMNS)
        if not any(cell.values()) or _header(cells):
            continue
        if not document and not field:
            field = above.field
        field, answer = normalize("NFKC", field), normalize("NFKC", answer)
        above = Row(
            source, number, document or above.document, field, answer, "" if is_absent(quote) else quote
        )
        if not above.document or (not field and (answer or quote)):
            report(f"{above.place}: it names no {'field' if above.document else 'document'}.")
        elif field:
            rows.append(above)
        elif kind and "field" not in columns:
            rows.append(above._replace(answer=kind))
    return rows


def _header(cells: Sequence[str]) -> dict[str, int] | None:
    names = [slug(cell).removesuffix("s") if len(cell) < 40 else "" for cell in cells]
    columns = {name: names.index(name) for name in _COLUMNS if name in names}
    labelled = "field" in columns and ("answer" in columns or "quote" in columns)
    only_kinds = set(names) - {""} == {"document", "kind"}
    return columns if ("document" in columns and labelled) or only_kinds else None


def _shown(value: object, number_format: str) -> str:
    """A cell as it was typed, before the spreadsheet made a number or a date of it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    if isinstance(value, int | float):
        if "%" in number_format:
            return f"{value * 100:.12g}%"
        sign = _CURRENCY.search(number_format)
        return f"{sign[0]}{value:,.2f}" if sign else f"{value:.15g}"
    return "" if value is None else _ESCAPED_CONTROL.sub(" ", str(value))


def _no_header(source: str) -> FinecombError:
    return FinecombError(
        f"{source} is not a label sheet: none of its first {HEADER_WITHIN} rows names the columns "
        "document, field, and answer or quote."
    )
