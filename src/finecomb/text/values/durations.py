"""Lengths of time to ISO 8601, and the arithmetic on them."""

import re
from calendar import monthrange
from datetime import date, timedelta

from finecomb.text.values.value import (
    BLANK,
    DASH,
    NUMBER_WORDS,
    ORDINAL_END,
    ORDINAL_WORDS,
    REDACTED,
    Value,
    read_number,
    read_ordinal,
)

_GAP = rf"(?:\s|{DASH}){{0,40}}"
_FIGURE = r"[0-9]{1,4}(?:,[0-9]{3})?(?:\.[0-9]{1,2})?"
_COUNT = (
    rf"(?:(?P<words>{NUMBER_WORDS})(?P<half>\sand\s(?:a|one){_GAP}half)?(?:{_GAP}[(\[]\s?(?P<repeat>[^()\[\]]{{1,8}})[)\]])?"
    rf"|\(?(?P<figure>{_FIGURE})\)?(?:\s{{0,9}}\([a-z\s-]{{3,40}}\))?"
    rf"|(?P<blank>{BLANK})(?:\s?\({BLANK}\))?|(?P<halved>(?:one{_GAP})?half(?:\s(?:of\s)?an?)?)|(?P<one>an?|another)\s)"
)
_KIND = (
    r"(?P<kind>(?:(?:calendar|business|working|banking|consecutive|full|whole|additional|successive|further|more"
    rf"|contract|fiscal|clear|renewal|\([a-z0-9]{{1,4}}\)){_GAP}){{0,3}})"
)
# As with dates, the cheap search is for the last word, and only a little before each is parsed.
_UNITS = re.compile(r"(?:day|week|month|year)(?:s|\(s\))?(?![a-z])|anniversary|annual\b|(?:year|month)ly\b")
_LENGTH = re.compile(rf"(?<![\w.,/$]){_COUNT}{_GAP}{_KIND}$", re.IGNORECASE)
_RANK = re.compile(
    rf"(?<!\w)(?:(?P<words>{ORDINAL_WORDS})(?:\s?\([^()]{{1,8}}\))?|\(?(?P<figure>[0-9]{{1,2}}){ORDINAL_END}\)?)"
    rf"{_GAP}(?:(?:contract|calendar|year|annual){_GAP})?$",
    re.IGNORECASE,
)
_ROLLING = re.compile(rf"(?:\b(?:year|month){_GAP}(?:to|by){_GAP})$", re.IGNORECASE)
_PERIOD = re.compile(r"\s{1,40}(?:renewal|period|term|basis|extension)", re.IGNORECASE)
_JOIN = re.compile(r",?\s{1,40}(?:and\s{1,40})?", re.IGNORECASE)
_ISO = re.compile(r"P(?=[0-9])(?:([0-9]{1,6})Y)?(?:([0-9]{1,6})M)?(?:([0-9]{1,6})W)?(?:([0-9]{1,6})D)?")
_REACH = 90
_SMALLER = {"Y": (12, "M"), "M": (30, "D"), "W": (7, "D")}


def find_durations(text: str, start: int = 0, end: int | None = None) -> list[Value]:
    """The lengths of time in a span. Business days, and words at odds with their figure, are ambiguous."""
    # Lower-casing "İ" would move every offset after it.
    lowered = text[start:end].replace("İ", "I").lower()
    found: list[Value] = []
    for unit in _UNITS.finditer(lowered):
        if (value := _ending_at(unit)) is None:
            continue
        if found and value.start < found[-1].end:
            continue
        if found and _continues(lowered, found[-1], value):
            first = found.pop()
            value = Value(
                first.value + value.value[1:], first.start, value.end, first.ambiguous or value.ambiguous
            )
        found.append(value)
    return [value._replace(start=value.start + start, end=value.end + start) for value in found]


def length_of(duration: str) -> tuple[int, int] | None:
    """An ISO 8601 duration as months and days."""
    if (match := _ISO.fullmatch(duration)) is None:
        return None
    years, months, weeks, days = (int(part or 0) for part in match.groups())
    return 12 * years + months, 7 * weeks + days


def add_duration(start: str, duration: str, *, times: int = 1) -> str | None:
    """The ISO date that lies a duration after another, or before it if `times` is negative.

    A start with no day gives an end with none. The answer is None unless both are ISO 8601.
    """
    if (length := length_of(duration)) is None:
        return None
    try:
        first = date.fromisoformat(start if len(start) > 7 else f"{start}-01")
        year, month = divmod(12 * first.year + first.month - 1 + times * length[0], 12)
        last = date(year, month + 1, min(first.day, monthrange(year, month + 1)[1]))
        return (last + timedelta(times * length[1])).isoformat()[: len(start)]
    except (ValueError, OverflowError):
        return None


def _ending_at(unit: re.Match[str]) -> Value | None:
    text, word = unit.string, unit[0]
    reach = max(unit.start() - _REACH, 0)
    letter = "Y" if word[0] == "a" else word[0].upper()
    if word in ("annual", "yearly", "monthly"):
        return Value(f"P1{letter}", *unit.span()) if _PERIOD.match(text, unit.end()) else None
    if word in ("year", "month") and (
        match := _ROLLING.search(text, max(unit.start() - 20, 0), unit.start())
    ):
        return Value(f"P1{letter}", match.start(), unit.end())
    if word in ("year", "anniversary") and (match := _RANK.search(text, reach, unit.start())):
        rank = int(match["figure"]) if match["figure"] else read_ordinal(match["words"])
        return Value(f"P{rank}Y", match.start(), unit.end())
    if (match := _LENGTH.search(text, reach, unit.start())) is None:
        return None
    if match["blank"]:
        return Value(REDACTED, match.start(), unit.end())
    if word == "anniversary" or (count := _count(match)) is None:
        return None
    if (match["one"] and letter == "D") or (letter == "Y" and count > 999):
        return None  # "a day on which", "the 2019 calendar year"
    repeat = (match["repeat"] or "").strip()
    ambiguous = repeat.isdecimal() and int(repeat) != count
    ambiguous |= any(kind in match["kind"] for kind in ("business", "working", "banking"))
    while count != int(count) and letter in _SMALLER:
        factor, letter = _SMALLER[letter]
        count *= factor
    return Value(f"P{round(count)}{letter}", match.start(), unit.end(), ambiguous)


def _count(match: re.Match[str]) -> float | None:
    if match["figure"]:
        return float(match["figure"].replace(",", ""))
    if not match["words"]:
        return 0.5 if match["halved"] else 1
    number = read_number(match["words"])
    return None if number is None else number + (0.5 if match["half"] else 0)


def _continues(text: str, first: Value, second: Value) -> bool:
    """Whether two lengths are one, as in `two years and six months`."""
    units = first.value[-1] + second.value[-1]
    return units in ("YM", "YD", "MD") and _JOIN.fullmatch(text, first.end, second.start) is not None
