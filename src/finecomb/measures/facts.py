"""Extracted values against labelled ones."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from msgspec import Struct

from finecomb.field import Field, ValueType
from finecomb.measures.counts import Counts, ratio
from finecomb.record import Example, Record

NAME_SIMILARITY = 0.9

_DATE = re.compile(r"\d{4}(-\d\d){0,2}")
_DURATION = re.compile(r"P(\d+(\.\d+)?[YMWD])+")
_DAYS = {"Y": 360, "M": 30, "W": 7, "D": 1}


class FactScore(Struct, frozen=True):
    documents: int = 0
    """Those with a labelled value."""
    right: int = 0
    """Of those, the ones that are exactly right. No value is a wrong value."""
    values: Counts = Counts()
    """Over all reviewed documents, so a value given where there is none costs precision."""

    @property
    def accuracy(self) -> float:
        return ratio(self.right, self.documents)


def measure_facts(
    examples: Sequence[Example], results: Sequence[Record], facts: Iterable[Field]
) -> dict[str, FactScore]:
    """Each fact's score over the documents that were reviewed for it."""
    scores = {}
    for fact in facts:
        counts = [
            count_values(
                fact,
                [label.value for label in labels.facts[fact.id]],
                [found.value for found in result.facts.get(fact.id, ())],
            )
            for (_, labels), result in zip(examples, results, strict=True)
            if fact.id in labels.facts
        ]
        stated = [each for each in counts if each.labelled]
        right = sum(each.hit == each.labelled and each.right == each.found for each in stated)
        scores[fact.id] = FactScore(len(stated), right, sum(counts, Counts()))
    return scores


def count_values(fact: Field, labelled: Iterable[str], found: Iterable[str]) -> Counts:
    """One document's values. A value that is stated twice counts once."""
    labels, values = set(labelled), set(found)
    pairs = [(label, value) for label in labels for value in values if same_value(fact.value, label, value)]
    return Counts(len(values), len({value for _, value in pairs}), len(labels), len(dict(pairs)))


def same_value(value_type: ValueType, first: str, second: str) -> bool:
    """Dates agree but for the century, durations in length, names at 90%, and all else in letters and digits."""
    if value_type == "date" and _DATE.fullmatch(first) and _DATE.fullmatch(second):
        return first[2:] == second[2:]
    if value_type == "duration" and _DURATION.fullmatch(first) and _DURATION.fullmatch(second):
        return _days(first) == _days(second)
    if value_type == "money":
        return first == second
    if value_type in ("name", "party"):
        return SequenceMatcher(None, _plain(first), _plain(second), autojunk=False).ratio() >= NAME_SIMILARITY
    return _plain(first) == _plain(second)


def _days(duration: str) -> float:
    """With months of 30 days, so that 12 months, 365 days and a year are all one length."""
    days: float = sum(float(count) * _DAYS[unit] for count, unit in re.findall(r"([\d.]+)(\w)", duration))
    return _DAYS["Y"] if days == 365 else days


def _plain(value: str) -> str:
    return " ".join(re.sub(r"[^\w\s]", "", value.casefold()).split())
