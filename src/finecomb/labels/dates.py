"""Dates as numbers in a sheet: `03/04/2019` can mean March or April, and `43558` a day or an amount."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from datetime import date, timedelta
from itertools import groupby
from operator import attrgetter

from finecomb.labels.choices import is_absent
from finecomb.labels.inference import EITHER_ORDER, value_type
from finecomb.labels.quotes import squeeze
from finecomb.labels.sheets import Row
from finecomb.labels.shelf import Shelf
from finecomb.text.values import find_dates, normalise

_NUMERIC = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(\d\d|\d{4})(?: \d\d?:.*)?")
# A spreadsheet keeps a date as a count of days, and shows that when the cell loses its format: 1954 to 2091.
_DAY_NUMBER = re.compile(r"([2-6]\d{4})(?:\.\d+)?")
_DAY_ZERO = date(1899, 12, 30)


def read_day_numbers(rows: Sequence[Row], not_dates: Container[str], shelf: Shelf) -> list[Row]:
    """The rows, with a spreadsheet's counts of days as dates. Those still in doubt are dropped."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.sheet, row.field].append(row)
    changes: dict[Row, Row | None] = {}
    for (_, field), group in groups.items():
        if field not in not_dates:
            changes |= _day_numbers(group, shelf)
    return [kept for row in rows if (kept := changes.get(row, row))]


def _day_numbers(rows: Sequence[Row], shelf: Shelf) -> dict[Row, Row | None]:
    """One field's numbers are dates if a document states one as a date, and amounts if as a number."""
    dates = {
        row: (_DAY_ZERO + timedelta(int(match[1]))).isoformat()
        for row in rows
        if (match := _DAY_NUMBER.fullmatch(row.answer))
    }
    answers = (dates.get(row, row.answer) for row in rows if not is_absent(row.answer))
    if not dates or value_type(answers) != "date":
        return {}
    texts = {row: f"{row.quote}\n{shelf.text(row.document)}" for row in dates}
    if any(stated.value == dates[row] for row, text in texts.items() for stated in find_dates(text)):
        return {row: row._replace(answer=day) for row, day in dates.items()}
    if any(row.answer[:5] in squeeze(text) for row, text in texts.items()):
        return {}
    for row, day in dates.items():
        shelf.report(
            f"{row.place}: {row.answer} may be a spreadsheet's number for {day}, but no document bears that "
            "out. Format the cell as a date or, if it is an amount, add its currency."
        )
    return dict.fromkeys(dates)


def settle_dates(rows: Sequence[Row], dates: Container[str], report: Callable[[str], None]) -> list[Row]:
    """The rows, with no doubt left in those of the fields `dates`."""
    sheets = groupby((row for row in rows if row.field in dates), key=attrgetter("sheet"))
    settled = [row for _, dated in sheets for row in _month_first(list(dated), report)]
    return [row for row in rows if row.field not in dates] + settled


def _month_first(rows: Sequence[Row], report: Callable[[str], None]) -> list[Row]:
    """One sheet's dates, each read in the order that the others prove. One still in doubt is dropped."""
    matches = [_NUMERIC.fullmatch(row.answer) for row in rows]
    day_leads = any(int(match[1]) > 12 for match in matches if match)
    month_leads = any(int(match[3]) > 12 for match in matches if match)
    settled = []
    for row, match in zip(rows, matches, strict=True):
        if match is None or max(int(match[1]), int(match[3])) > 12 or int(match[1]) == int(match[3]):
            settled.append(row)
        elif day_leads != month_leads:
            month, day = (match[3], match[1]) if day_leads else (match[1], match[3])
            settled.append(row._replace(answer=normalise("date", f"{month}/{day}/{match[4]}") or row.answer))
        else:
            report(f"{row.place}: {row.answer} {EITHER_ORDER}")
    return settled
