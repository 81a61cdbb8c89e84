"""The fields that labels name, completed from the labels themselves where nobody defined them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from msgspec.structs import replace

from finecomb.field import Field, ValueType
from finecomb.labels.choices import choice_key, spellings, strangers
from finecomb.labels.fields import built_in_fields, title_of
from finecomb.record import Answer, Record
from finecomb.text.values import FINDERS, PERPETUAL, REDACTED, find_dates, normalise

EITHER_ORDER = "could have its day or its month first. Write it as YYYY-MM-DD."

_MOST = 0.8
_COMPANY = re.compile(
    r"\b(?:inc|llc|llp|lp|ltd|limited|corp|corporation|gmbh|plc|n\.?a|s\.?a)\b", re.IGNORECASE
)


def named_fields(records: Iterable[Record]) -> list[Field]:
    """A bare field for each key of the records, in the order met."""
    keys: dict[Literal["topic", "question", "fact"], list[str]] = {"topic": [], "question": [], "fact": []}
    for record in records:
        keys["topic"] += record.passages
        keys["question"] += record.answers
        keys["fact"] += record.facts
    return [
        Field(id=each, type=sort, title=title_of(each)) for sort in keys for each in dict.fromkeys(keys[sort])
    ]


def complete_fields(
    records: Sequence[Record],
    declared: Sequence[Field],
    known: Sequence[Field],
    report: Callable[[str], None],
) -> list[Field]:
    """The declared fields, then the other labelled ones. The records' choices get one spelling."""
    named = {field.key: field for field in named_fields(records)}
    fields = {field.key: field for field in declared}
    for field in (*known, *built_in_fields()):
        if field.key in named and field.key not in fields and _agrees(field, records):
            fields[field.key] = field
    fields |= {key: field for key, field in named.items() if key not in fields}
    for key, bare in named.items():
        if bare.type == "question":
            fields[key] = _question(fields[key], records, report)
        elif bare.type == "fact" and fields[key] is bare:
            fields[key] = _fact(bare, records)
        if fields[key].value == "date":
            _drop_doubtful_dates(bare.id, records, report)
    return list(fields.values())


def value_type(values: Iterable[str]) -> ValueType:
    """The first type that most of the values can be read as."""
    stated = [value for value in values if value and value.lower() not in (PERPETUAL, REDACTED)]
    tests: dict[ValueType, Callable[[str], object]] = {
        "date": lambda value: normalise("date", value),
        "duration": lambda value: normalise("duration", value),
        "money": lambda value: FINDERS["money"](value, 0, len(value)),
        "name": _COMPANY.search,
        "jurisdiction": lambda value: FINDERS["jurisdiction"](value, 0, len(value)),
    }
    for name, test in tests.items():
        # A date or an amount inside a longer answer does not make the answer one.
        if stated and sum(len(value) < 80 and bool(test(value)) for value in stated) >= _MOST * len(stated):
            return name
    return "text"


def _answers(question: Field, records: Iterable[Record]) -> list[Answer]:
    return [record.answers[question.id] for record in records if question.id in record.answers]


def _agrees(field: Field, records: Sequence[Record]) -> bool:
    """Whether the labels mean the same by an id as a definition from elsewhere does."""
    return field.type != "question" or not any(
        strangers(answer.choices, field.choices) or (len(answer.choices) > 1 and not field.multiple)
        for answer in _answers(field, records)
    )


def _question(question: Field, records: Sequence[Record], report: Callable[[str], None]) -> Field:
    written = [choice for answer in _answers(question, records) for choice in answer.choices]
    spelled = spellings(question.choices or written)
    if question.silent and not question.choices:
        spelled[choice_key(question.silent)] = question.silent
    choices = question.choices or tuple(
        sorted(spelled.values(), key=lambda c: (c.lower() != "yes", c.lower()))
    )
    for record in records:
        if (answer := record.answers.get(question.id)) is None:
            continue
        chosen = {spelled.get(choice_key(choice)) for choice in answer.choices}
        if None in chosen or (len(chosen) > 1 and question.choices and not question.multiple):
            given, listed = "; ".join(answer.choices), "; ".join(choices)
            report(f'{record.name}: "{given}" is not a choice of {question.id} ({listed}).')
            del record.answers[question.id]
        else:
            record.answers[question.id] = replace(answer, choices=tuple(c for c in choices if c in chosen))
    if question.choices:
        return question
    answers = _answers(question, records)
    multiple = question.multiple or any(len(answer.choices) > 1 for answer in answers)
    return replace(question, choices=choices, multiple=multiple, silent=question.silent or _silent(answers))


def _silent(answers: Sequence[Answer]) -> str | None:
    """The choice that goes without a quote, where the others mostly have one."""
    bare = Counter(answer.choices for answer in answers if not answer.evidence)
    for choices, count in bare.most_common(1):
        own = sum(answer.choices == choices for answer in answers)
        others_bare, others = bare.total() - count, len(answers) - own
        if len(choices) == 1 and count >= own / 2 and others_bare < (1 - _MOST) * others:
            return choices[0]
    return None


def _fact(fact: Field, records: Sequence[Record]) -> Field:
    labelled = [record.facts[fact.id] for record in records if fact.id in record.facts]
    values = [
        value.value or record.text[value.start : value.end]
        for record in records
        for value in record.facts.get(fact.id, ())
    ]
    multiple = any(len({value.value for value in each}) > 1 for each in labelled)
    return replace(fact, value=value_type(values), multiple=multiple)


def _drop_doubtful_dates(fact: str, records: Sequence[Record], report: Callable[[str], None]) -> None:
    for record in records:
        values = [each.value for each in record.facts.get(fact, ())]
        if doubtful := [value for value in values if any(date.ambiguous for date in find_dates(value))]:
            report(f"{record.name}: {doubtful[0]} {EITHER_ORDER}")
            del record.facts[fact]
