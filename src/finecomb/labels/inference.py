"""The fields that labels name, completed from the labels themselves where nobody defined them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from msgspec.structs import replace

from finecomb.field import Field, ValueType
from finecomb.labels.choices import choice_key, spellings, strangers
from finecomb.labels.fields import built_in_fields, title_of
from finecomb.record import Answer, Passage, Record
from finecomb.text.values import FINDERS, PERPETUAL, REDACTED, normalise

EXCERPT = "Only its quotes were given."
"""The `problem` of a document that was made of a question's quotes."""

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
    """The declared fields, then the other labelled ones.

    The records are changed in place: choices get one spelling, and marked evidence labels its topic.
    """
    named = {field.key: field for field in named_fields(records)}
    fields = {field.key: field for field in declared}
    for field in (*known, *built_in_fields()):
        if field.key in named and field.key not in fields and _agrees(field, records):
            fields[field.key] = field
    fields |= {key: field for key, field in named.items() if key not in fields}

    topics = {field.id for field in named.values() if field.type == "topic"}
    shared = Counter(topic for field in fields.values() for topic in field.evidence)
    for key, field in list(fields.items()):
        if field.type == "topic" or key not in named:
            continue
        if field.type == "question":
            field = _question(field, records, report)
        elif field is named[key]:
            field = _fact(field, records)
        evidence = tuple(topic for topic in field.evidence or (field.id,) if topic in topics)
        if not evidence:
            # A topic that serves several questions cannot be learned from the evidence for one of them.
            topic = next((topic for topic in field.evidence if shared[topic] == 1), field.id)
            if topic in topics or _label_evidence(field, topic, records):
                evidence = (topic,)
                fields.setdefault(("topic", topic), _evidence_topic(field, topic))
        fields[key] = replace(field, evidence=evidence)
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


def _label_evidence(field: Field, topic: str, records: Sequence[Record]) -> bool:
    """Label a topic with a question's or a fact's marked evidence, and say whether there was any."""
    labelled: list[tuple[Record, list[Passage]]] = []
    for record in records:
        if field.type == "question" and field.id in record.answers and record.problem != EXCERPT:
            answer = record.answers[field.id]
            if answer.evidence or answer.choices == (field.silent,):
                labelled.append((record, list(answer.evidence)))
        elif field.type == "fact" and field.id in record.facts:
            values = record.facts[field.id]
            spans = [Passage(value.start, value.end) for value in values if value.start < value.end]
            if spans or not values:
                labelled.append((record, spans))
    if not any(passages for _, passages in labelled):
        return False
    for record, passages in labelled:
        record.passages[topic] = passages
    return True


def _evidence_topic(field: Field, topic: str) -> Field:
    own = Field(id=topic, type="topic", title=title_of(topic), description=f"The evidence for: {field.title}")
    return next((other for other in built_in_fields() if other.key == own.key), own)
