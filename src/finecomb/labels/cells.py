"""What a sheet's rows mean: which sort of field each names, and the labels that they give a document."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from finecomb.document import Document, Span
from finecomb.field import Field
from finecomb.labels.choices import choice_key, split_choices, strangers
from finecomb.labels.fields import built_in_fields, slug, title_of
from finecomb.labels.inference import value_type
from finecomb.labels.quotes import QuoteFinder
from finecomb.labels.sheets import Row
from finecomb.record import Answer, Fact, Passage, Record
from finecomb.text.assemble import from_text
from finecomb.text.values import normalise

MOST_CHOICES = 12
"""With more different answers than this, a field that nobody defined is taken for a fact."""

_ABSENT = {"", "-", "–", "—", "no", "none", "n/a", "absent", "silent", "false", "nil"}
_ABSENT |= {"not found", "not present", "not mentioned", "not applicable", "not stated"}
_PRESENT = {"yes", "present", "found", "true"}


def with_ids(rows: Iterable[Row], known: Sequence[Field]) -> list[Row]:
    """The rows with each field as an id: that of a known field with this id or title, or else a new one."""
    ids = {slug(field.title): field.id for field in known} | {slug(field.id): field.id for field in known}

    def field_id(cell: str) -> str:
        own = cell.lower() if re.fullmatch(r"[\w.-]+", cell) else slug(cell) or cell
        return ids.setdefault(slug(cell) or cell, own)

    return [row._replace(field=field_id(row.field)) for row in rows]


def sheet_fields(
    rows: Iterable[Row],
    declared: Sequence[Field],
    known: Sequence[Field],
    *,
    documents: Callable[[str], bool],
) -> dict[str, list[Field]]:
    """Under each id, the field that its rows label, then any namesake topic that their quotes label."""
    grouped = defaultdict(list)
    for row in rows:
        if row.field:
            grouped[row.field].append(row)
    others = (*known, *built_in_fields())
    return {
        field_id: _labelled(group, declared, others, any(documents(row.document) for row in group))
        for field_id, group in grouped.items()
    }


def read_cell(
    fields: Sequence[Field], rows: Sequence[Row], finder: QuoteFinder, report: Callable[[str], None]
) -> Record:
    """The labels that one document's rows for one field give it."""
    field = fields[0]
    if field.type == "topic":
        # Beside `no`, a quote shows why the topic is absent, and is no example of it.
        rows = [
            row._replace(quote="") if row.answer and choice_key(row.answer) in _ABSENT else row
            for row in rows
        ]
    quoted = [(row, _place(row, finder, report)) for row in rows]
    passages = [Passage(*span) for _, spans in quoted for span in spans]
    labels = Record(name=rows[0].document)
    absent = all(choice_key(row.answer) in _ABSENT and not _quote(row) for row in rows)
    if field.type == "question":
        if choices := read_choices(field, rows, report):
            labels.answers[field.id] = Answer(choices, evidence=tuple(passages))
        absent = choices != () and not strangers(choices, [field.silent or ""])
    elif field.type == "fact":
        values = [value for row, spans in quoted for value in _values(field, row, spans, finder, report)]
        if values or absent:
            labels.facts[field.id] = values
    elif not absent and not any(map(_quote, rows)):
        report(f"{rows[0].place}: {field.id} is a topic, so it needs a quote, or `none` if it is absent.")
    # A quote that was not placed leaves the topic unreviewed, or the clause would be learned as a negative.
    if fields[-1].type == "topic" and (passages or absent):
        labels.passages[field.id] = passages
    return labels


def read_choices(question: Field, rows: Sequence[Row], report: Callable[[str], None]) -> tuple[str, ...]:
    """The choices of all the rows, or none if they cannot be trusted."""
    chosen: dict[str, str] = {}
    for row in rows:
        choices = split_choices(row.answer, question.choices)
        if question.choices and (unknown := strangers(choices, question.choices)):
            listed = "; ".join(question.choices)
            report(f'{row.place}: "{unknown[0]}" is not a choice of {question.id} ({listed}).')
            return ()
        chosen |= {choice_key(choice): choice for choice in choices}
    if chosen.keys() >= {"yes", "no"} or (len(chosen) > 1 and question.choices and not question.multiple):
        report(f"{rows[-1].place}: {question.id} takes one choice, but has: {'; '.join(chosen.values())}.")
        return ()
    if not chosen and any(map(_quote, rows)):
        report(f"{rows[0].place}: {question.id} is a question, so it needs an answer.")
    return tuple(chosen.values())


def excerpt(rows: Iterable[Row]) -> Document | None:
    """The document that a question's quotes make, where there is no other."""
    text = "\n\n".join(dict.fromkeys(filter(None, map(_quote, rows))))
    return from_text(text) if text else None


def _quote(row: Row) -> str:
    return "" if choice_key(row.quote) in _ABSENT else row.quote


def _place(row: Row, finder: QuoteFinder, report: Callable[[str], None]) -> list[Span]:
    if not _quote(row):
        return []
    spans = finder.find(row.quote)
    if not spans:
        words = " ".join(row.quote.split())
        shown = words if len(words) <= 60 else f"{words[:60]}…"
        report(f'{row.place}: the quote "{shown}" is not in {row.document}.')
    return spans


def _values(
    fact: Field, row: Row, spans: list[Span], finder: QuoteFinder, report: Callable[[str], None]
) -> list[Fact]:
    """Each value with its own words inside the quote, or else with the whole quote."""
    quote = spans[0] if spans else Span(0, 0)
    if choice_key(row.answer) in _ABSENT:
        return [Fact("", *quote)] if spans and not row.answer else []
    several = fact.multiple or fact.value in ("name", "party")
    values = split_choices(row.answer) if several else [" ".join(row.answer.split())]
    if any(normalise(fact.value, value) is None for value in values):
        report(f'{row.place}: "{row.answer}" cannot be read as one {fact.value} value for {fact.id}.')
        return []
    return [Fact(value, *(finder.find_within(value, quote) or quote)) for value in values]


def _labelled(
    rows: Sequence[Row], declared: Sequence[Field], others: Sequence[Field], has_documents: bool
) -> list[Field]:
    field_id, answers = rows[0].field, [row.answer for row in rows if row.answer]
    defined = {field.type: field for field in declared if field.id == field_id}
    namesakes = defined or {
        field.type: field for field in others if field.id == field_id and _fits(field, answers)
    }
    topic = [namesakes["topic"]] if "topic" in namesakes else []
    says_only_whether = set(map(choice_key, answers)) <= _ABSENT | _PRESENT
    if "question" in namesakes and (answers or not topic):
        return [namesakes["question"], *topic]
    if topic and (says_only_whether or defined.keys() == {"topic"}):
        return topic
    return [namesakes.get("fact") or _guess(field_id, rows, has_documents), *topic]


def _fits(field: Field, answers: Sequence[str]) -> bool:
    """Whether these answers can be meant for a field of the same id. A stray typo does not rule it out."""
    unknown = sum(bool(strangers(split_choices(answer, field.choices), field.choices)) for answer in answers)
    return not field.choices or unknown <= len(answers) // 10


def _guess(field_id: str, rows: Sequence[Row], has_documents: bool) -> Field:
    """Quotes alone make a topic; dates, amounts or ever-different answers a fact; the rest a question."""
    question = Field(id=field_id, type="question", title=title_of(field_id))
    answers = [row.answer for row in rows if choice_key(row.answer) not in _ABSENT]
    bare_quotes = any(_quote(row) and not row.answer for row in rows)
    if (bare_quotes and not answers) or not any(row.answer for row in rows):
        return replace(question, type="topic")
    if not has_documents or not answers:
        return question
    choices = [choice_key(choice) for answer in answers for choice in split_choices(answer)]
    varied = len(set(choices)) > MOST_CHOICES or len(set(choices)) > max(4, 0.7 * len(choices))
    value = value_type(answers)
    if varied or value in ("date", "duration", "money"):
        return replace(question, type="fact", value=value, multiple=any(";" in answer for answer in answers))
    return question
