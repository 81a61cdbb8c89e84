"""A deal as a workbook, as CSV and as JSON Lines. Each reads one document at a time."""

import csv
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from finecomb.analysis import Analysis, analyse
from finecomb.deal import Deal, Row
from finecomb.errors import FinecombError
from finecomb.export import analysis_sheets, chart
from finecomb.export.sheets import Book, cell_text, workbook
from finecomb.files import replacing
from finecomb.progress import Progress
from finecomb.record import Record

_FORMULA_STARTS = ("=", "+", "-", "@")


class AnalysisFault(FinecombError):
    """The workbook was written, but holds only the chart, the passages and the index."""


def write_workbook(deal: Deal, path: Path, progress: Progress) -> Analysis:
    """Returns the analysis that the workbook shows."""
    analysis = analyse(deal, progress=progress)
    try:
        _write_sheets(deal, path, progress, analysis)
    except AnalysisFault as fault:
        _write_sheets(deal, path, progress, fault)
        raise
    return analysis


def _write_sheets(deal: Deal, path: Path, progress: Progress, analysis: Analysis | AnalysisFault) -> None:
    def add(*sheets: Callable[[Book, Deal, Analysis], None]) -> None:
        try:
            for sheet in sheets:
                if isinstance(analysis, Analysis):
                    sheet(book, deal, analysis)
        except OSError:
            raise
        except Exception as error:
            cause = error if isinstance(error, FinecombError) else f"{type(error).__name__}: {error}"
            raise AnalysisFault(
                f"{path.name} has every finding, but no flags or consent schedule,"
                f" because the analysis failed: {cause}"
            ) from error

    fields = chart.chart_fields(deal.fields(), deal.each_row())
    with workbook(path) as book:
        if isinstance(analysis, AnalysisFault):
            book.page("Summary", [120]).line(str(analysis), "unreadable")
        add(analysis_sheets.add_summary)
        chart_sheet = book.table("Chart", chart.chart_columns(fields))
        add(analysis_sheets.add_flags, analysis_sheets.add_consents)
        passages = book.table("Passages", chart.PASSAGE_COLUMNS, lines=30)
        add(analysis_sheets.add_dates, analysis_sheets.add_room, analysis_sheets.add_requests)
        index = book.table("Index", chart.INDEX_COLUMNS)
        first_names: dict[str, str] = {}
        for record, row in _each(deal, progress):
            chart_sheet.add(chart.chart_row(record, row, fields))
            for cells in chart.passage_rows(record, fields):
                passages.add(cells)
            first = first_names.setdefault(row.source.hash, row.name)
            index.add(chart.index_row(record, row, first if first != row.name and row.source.size else None))


def write_csv(deal: Deal, path: Path, progress: Progress) -> None:
    """The chart. The byte order mark tells Excel that it is UTF-8."""
    fields = chart.chart_fields(deal.fields(), deal.each_row())
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(_inert(column.title) for column in chart.chart_columns(fields))
        for record, row in _each(deal, progress):
            writer.writerow(_inert(str(cell.value or "")) for cell in chart.chart_row(record, row, fields))


def write_records(deal: Deal, path: Path, progress: Progress) -> None:
    with replacing(path) as draft, draft.open("wb") as stream:
        for record, _ in _each(deal, progress):
            line = msgspec.json.encode({**msgspec.structs.asdict(record), "cautions": record.cautions()})
            # JSON allows these as they are, but many readers of lines break at them.
            for separator in "\x85\u2028\u2029":
                line = line.replace(separator.encode(), b"\\u%04x" % ord(separator))
            stream.write(line + b"\n")


def _each(deal: Deal, progress: Progress) -> Iterator[tuple[Record, Row]]:
    names = deal.names()
    for done, name in enumerate(names):
        progress("Writing", done, len(names))
        with deal.database.transaction(write=False):
            pair = deal.record(name), deal.row(name)
        yield pair


def _inert(text: str) -> str:
    """A spreadsheet runs a CSV cell that starts like a formula, unless an apostrophe comes first."""
    return cell_text(f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text)
