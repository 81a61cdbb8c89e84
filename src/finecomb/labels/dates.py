"""Dates typed as numbers in a sheet, where `03/04/2019` can mean March or April."""

import re
from collections.abc import Callable, Container, Sequence
from itertools import groupby
from operator import attrgetter

from finecomb.labels.sheets import Row

_NUMERIC = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(\d\d|\d{4})")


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
            settled.append(row._replace(answer=f"{month}/{day}/{match[4]}"))
        else:
            report(
                f"{row.place}: {row.answer} could have its day or its month first. Write it as YYYY-MM-DD."
            )
    return settled
