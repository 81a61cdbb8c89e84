"""Dates as contracts write them, to ISO 8601. Nothing is ever filled in from today's date."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from finecomb.text.values.value import DASH, ORDINAL_END, ORDINAL_WORDS, Value, read_ordinal

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
_GAP = r"[\s_]{0,40}"
_DAY = rf"(?:(?P<day>[0-3]?[0-9])(?![0-9])(?:{ORDINAL_END})?|(?P<words>{ORDINAL_WORDS}))"
_NO_DAY = rf"(?:_{{1,40}}|\[[^\[\]\w]{{0,12}}_{{0,12}}\]|[•●*]{{1,5}})(?:{ORDINAL_END})?"
_YEAR = r"(?P<year>(?:19|20|21)[0-9]{2})(?![0-9]|[,.][0-9]{3})"
_TO_YEAR = rf"{_GAP}[,.]?{_GAP}(?:(?:of|in\sthe\syear(?:\sof)?|A\.D\.,?){_GAP})?"

# Each form ends in its year, so the text is searched for years, and only a little before each is parsed.
_FORMS = tuple(
    re.compile(form + "$", re.IGNORECASE)
    for form in (
        rf"(?<![a-z]){_MONTH}{_GAP}(?:the\s)?{_DAY}{_TO_YEAR}{_YEAR}",
        rf"(?<![a-z0-9])(?<![0-9][.,])(?:{_DAY}\)?|{_NO_DAY}){_GAP}(?:day{_GAP})?(?:of{_GAP})?,?{_MONTH}{_TO_YEAR}{_YEAR}",
        rf"(?<![a-z]){_MONTH}\s{{0,40}}(?:{_NO_DAY})?{_TO_YEAR}{_YEAR}",
    )
)
_YEARS = re.compile(r"(?:19|20|21)[0-9]{2}(?![0-9]|[,.][0-9]{3})")
_ANY_MONTH = re.compile(_MONTHS.replace(" ", "|"))
_REACH = 90
_FIGURES = re.compile(
    rf"(?=[0-9])(?<![\w/.$-])(?:(?P<first>[0-9]{{1,2}})\s?(?P<mark>[/.]|{DASH})\s?(?P<second>[0-9]{{1,2}})\s?(?P=mark)\s?"
    r"(?P<year>(?:19|20|21)[0-9]{2}|[0-9]{2})"
    rf"|(?P<iso>(?:19|20|21)[0-9]{{2}})(?:[/.]|{DASH})(?P<iso_month>[0-9]{{1,2}})(?:[/.]|{DASH})(?P<iso_day>[0-9]{{1,2}})"
    rf"|(?P<day>[0-9]{{1,2}})(?:/|{DASH}){_MONTH}(?:/|{DASH})(?P<named_year>(?:19|20|21)[0-9]{{2}}|[0-9]{{2}}))"
    r"(?![\w/]|[-.][0-9])",
    re.IGNORECASE,
)
_CITED = re.compile(r"(?:section|article|clause|paragraph|schedule|exhibit|no\.|§)s?\s{0,9}$", re.IGNORECASE)
_CENTURY_PIVOT = 69  # POSIX's rule for two-digit years


def find_dates(text: str, start: int = 0, end: int | None = None) -> list[Value]:
    """The dates in a span. The whole text decides whether `03/04/2019` has its day first."""
    end = len(text) if end is None else end
    found = [value for value, _ in _written(text, start, end)]
    for match in _FIGURES.finditer(text, start, end):
        if not _CITED.search(text, max(match.start() - 20, 0), match.start()) and (value := _figures(match)):
            found.append(value)
    found.sort(key=lambda value: (value.start, -value.end))
    return [value for index, value in enumerate(found) if not index or value.start >= found[index - 1].end]


def _written(text: str, start: int, end: int) -> Iterator[tuple[Value, bool | None]]:
    """Dates that name their month, each with whether it is plainly day first (`5 May`) or month first."""
    for year in _YEARS.finditer(text, start, end):
        reach = max(start, year.start() - _REACH)
        if not _ANY_MONTH.search(text[reach : year.start()].lower()):
            continue
        for form in _FORMS:
            match = form.search(text, reach, year.end())
            if match is None or _CITED.search(text, max(match.start() - 20, 0), match.start()):
                continue
            parts = match.groupdict()
            day = int(parts["day"]) if parts.get("day") else None
            if parts.get("words"):
                day = read_ordinal(parts["words"])
            if day is None and parts["month"] == "may":
                break
            if iso := _iso(int(parts["year"]), _month(parts["month"]), day):
                plain = day is not None and " of " not in match[0].lower()
                yield Value(iso, *match.span()), (form is not _FORMS[0]) if plain else None
            break


def _figures(match: re.Match[str]) -> Value | None:
    ambiguous = False
    if match["iso"]:
        iso = _iso(int(match["iso"]), int(match["iso_month"]), int(match["iso_day"]))
    elif match["month"]:
        iso = _iso(_year(match["named_year"]), _month(match["month"]), int(match["day"]))
    elif match["mark"] == "." and len(match["year"]) == 2:
        return None  # 1.2.10 is a section or a version
    else:
        month, day = int(match["first"]), int(match["second"])
        day_first: bool | None = month > 12
        if month != day and max(month, day) <= 12:
            day_first = _day_first(match.string)
            ambiguous = day_first is None
        if day_first or (ambiguous and match["mark"] == "."):
            month, day = day, month
        iso = _iso(_year(match["year"]), month, day)
    return Value(iso, *match.span(), ambiguous) if iso else None


@lru_cache(maxsize=1)  # or a table of such dates would read the document once for each
def _day_first(text: str) -> bool | None:
    """The order that the document's other dates keep: those in figures if any tell, else the written ones."""
    pairs = [
        (int(match["first"]), int(match["second"]))
        for match in _FIGURES.finditer(text)
        if match["first"] and (match["mark"] == "/" or len(match["year"]) == 4)
    ]
    orders = {pair[0] > 12 for pair in pairs if min(pair) <= 12 < max(pair) <= 31}
    orders = orders or {order for _, order in _written(text, 0, len(text)) if order is not None}
    return orders.pop() if len(orders) == 1 else None


def _month(name: str) -> int:
    return _MONTHS.index(name[:3].casefold()) // 4 + 1


def _year(digits: str) -> int:
    year = int(digits)
    return year if year > 99 else year + (1900 if year >= _CENTURY_PIVOT else 2000)


def _iso(year: int, month: int, day: int | None) -> str | None:
    try:
        iso = date(year, month, 1 if day is None else day).isoformat()
    except ValueError:
        return None
    return iso[:7] if day is None else iso
