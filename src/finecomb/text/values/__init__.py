"""Short values in a contract's text: finding them, normalising them and telling whether two are the same."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher

from finecomb.field import ValueType
from finecomb.text.values.dates import find_dates
from finecomb.text.values.durations import add_duration, find_durations, length_of
from finecomb.text.values.jurisdictions import REGIONS, find_jurisdictions
from finecomb.text.values.money import find_money, split_money
from finecomb.text.values.value import PERPETUAL, REDACTED, Value, words_of

__all__ = [
    "FINDERS",
    "PERPETUAL",
    "REDACTED",
    "Value",
    "add_duration",
    "find_dates",
    "find_durations",
    "find_jurisdictions",
    "find_money",
    "length_of",
    "normalise",
    "same_value",
    "words_of",
]

FINDERS: dict[ValueType, Callable[[str, int, int], list[Value]]] = {
    "date": find_dates,
    "duration": find_durations,
    "money": find_money,
    "jurisdiction": find_jurisdictions,
}
_ISO_DATE = re.compile(r"([0-9]{4}-(?:0[1-9]|1[0-2]))|([0-9]{4}-[0-9]{2}-[0-9]{2})[T ][0-9:]{5,8}")
_SIMILAR = 0.9


def normalise(kind: ValueType, written: str) -> str | None:
    """A label or a quote as a value of this type; None unless it holds exactly one."""
    written = " ".join(written.split())
    if kind not in FINDERS:
        return written or None
    if written.lower() in (PERPETUAL, REDACTED):
        return written.lower()
    if kind == "date" and (match := _ISO_DATE.fullmatch(written)):
        return match[1] or match[2]
    if kind == "duration" and length_of(written.upper()):
        return written.upper()
    if kind == "money" and written[:1].isdigit() and not find_money(written):
        return (normalise(kind, f"${written}") or "").lstrip("$") or None
    if kind == "jurisdiction":
        names = {value.value for value in find_jurisdictions(written.upper())}
        names = names & REGIONS or names or {written} - {""}
    else:
        names = {value.value for value in FINDERS[kind](written, 0, len(written))}
    return names.pop() if len(names) == 1 else None


def same_value(kind: ValueType, first: str, second: str) -> bool:
    """Whether two normalised values agree. Twelve months are a year; names need only be 90% alike."""
    if first == second:
        return True
    if kind == "date":
        # Charts often keep only two digits of a year.
        return first[2:] == second[2:]
    if kind == "duration":
        return length_of(first) is not None and length_of(first) == length_of(second)
    if kind == "money":
        currencies, figures = zip(split_money(first), split_money(second), strict=True)
        return figures[0] == figures[1] and ("" in currencies or set(currencies) == {"$", "USD"})
    first, second = " ".join(words_of(first)), " ".join(words_of(second))
    if kind == "jurisdiction":
        return first.removesuffix(" and wales") == second.removesuffix(" and wales")
    if kind == "party":
        return first.removeprefix("the ") == second.removeprefix("the ")
    matcher = SequenceMatcher(None, first.replace(" ", ""), second.replace(" ", ""), autojunk=False)
    return matcher.real_quick_ratio() >= _SIMILAR and matcher.ratio() >= _SIMILAR
