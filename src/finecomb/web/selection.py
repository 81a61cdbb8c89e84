"""Which rows of the chart are shown, and in what order."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from finecomb.deal import Row
from finecomb.errors import UsageError
from finecomb.export.chart import STATUSES
from finecomb.field import Field
from finecomb.text.values import length_of
from finecomb.web.cells import STATES, cell_of, kind_in_words, worded

_RANKS = {state: rank for rank, state in enumerate(STATES)}
_MOST_VALUES = 30
_MONTH = 365 / 12


class Filter(NamedTuple):
    """Written `COLUMN=VALUE`, or `COLUMN=:STATE`. The columns are fields' keys, `kind` and `status`."""

    column: str
    value: str

    @classmethod
    def parse(cls, written: str) -> "Filter":
        column, _, value = written.partition("=")
        return cls(column, value)

    def __str__(self) -> str:
        return f"{self.column}={self.value}"


class Columns:
    """The chart's columns, as things to filter and sort by."""

    def __init__(self, fields: Mapping[str, Field]) -> None:
        self._fields = fields

    def title(self, column: str) -> str:
        return {"name": "Document", "kind": "Kind", "status": "Status"}.get(column) or self._field(
            column
        ).title

    def label(self, chosen: Filter) -> str:
        states = {f":{state}": word for state, word in STATES.items()}
        if chosen.column in self._fields:
            return states.get(chosen.value) or worded(chosen.value, self._fields[chosen.column])
        return STATUSES.get(chosen.value) or kind_in_words(chosen.value) or "None"

    def select(self, rows: Iterable[Row], name: str, filters: Iterable[Filter]) -> list[Row]:
        """Filters on one column are alternatives. A row must pass those of every column."""
        wanted: dict[str, set[str]] = {}
        for column, value in filters:
            wanted.setdefault(column, set()).add(value)
        words = name.casefold().split()
        return [
            row
            for row in rows
            if all(word in row.name.casefold() for word in words)
            and all(not values.isdisjoint(self._values(row, column)) for column, values in wanted.items())
        ]

    def sort(self, rows: Sequence[Row], order: str) -> list[Row]:
        """By a column, or by `-column` for the reverse. Cells with no value come last either way."""
        column, backwards = order.removeprefix("-"), order.startswith("-")
        if column == "name":
            return sorted(rows, key=lambda row: row.name.casefold(), reverse=backwards)
        if column in ("kind", "status"):
            return sorted(rows, key=lambda row: self._values(row, column), reverse=backwards)
        field = self._field(column)
        cells = [(cell_of(row, field), row) for row in rows]
        cells.sort(key=lambda pair: _RANKS[pair[0].state], reverse=backwards and field.type == "topic")
        valued = [(_sortable(cell.values[0], field), row) for cell, row in cells if cell.values]
        valued.sort(key=lambda pair: pair[0], reverse=backwards)
        return [row for _, row in valued] + [row for cell, row in cells if not cell.values]

    def choices(self, rows: Iterable[Row], column: str) -> list[tuple[Filter, int]]:
        """The filters that would keep any row, with how many: states first, then the commonest values."""
        counts = Counter(value for row in rows for value in self._values(row, column))
        states = [(value, counts.pop(value)) for state in STATES if (value := f":{state}") in counts]
        return [(Filter(column, value), count) for value, count in states + counts.most_common(_MOST_VALUES)]

    def _values(self, row: Row, column: str) -> tuple[str, ...]:
        if column == "kind":
            return (row.kind or "",)
        if column == "status":
            return (row.status,)
        cell = cell_of(row, self._field(column))
        return (f":{cell.state}", *dict.fromkeys(cell.values))

    def _field(self, column: str) -> Field:
        if column not in self._fields:
            raise UsageError(f"The chart has no column {column!r}.")
        return self._fields[column]


def _sortable(value: str, field: Field) -> tuple[float, str]:
    length = length_of(value) if field.value == "duration" else None
    return float("inf") if length is None else length[0] * _MONTH + length[1], value.casefold()
