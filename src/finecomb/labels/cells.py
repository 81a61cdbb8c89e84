"""The labels that a sheet's rows give one document."""

from collections.abc import Callable, Iterable, Sequence
from textwrap import shorten

from finecomb.document import Document, Span
from finecomb.field import Field
from finecomb.labels.choices import choice_key, is_absent, split_choices, strangers
from finecomb.labels.quotes import QuoteFinder
from finecomb.labels.sheets import Row
from finecomb.record import Answer, Fact, Passage, Record
from finecomb.text.assemble import from_text
from finecomb.text.values import normalise


def read_cell(
    fields: Sequence[Field], rows: Sequence[Row], finder: QuoteFinder, report: Callable[[str], None]
) -> Record:
    """The labels that one document's rows for one field give it."""
    field = fields[0]
    if field.type == "topic":
        # Beside `no`, a quote shows why the topic is absent, and is no example of it.
        rows = [row._replace(quote="") if row.answer and is_absent(row.answer) else row for row in rows]
    quoted = [(row, _place(row, finder, report)) for row in rows]
    passages = [Passage(*span) for _, spans in quoted for span in spans]
    labels = Record(name=rows[0].document)
    absent = all(is_absent(row.answer) and not row.quote for row in rows)
    if field.type == "question":
        if choices := read_choices(field, rows, report):
            labels.answers[field.id] = Answer(choices, evidence=tuple(passages))
        absent = choices != () and not strangers(choices, [field.silent or ""])
    elif field.type == "fact":
        values = [value for row, spans in quoted for value in _values(field, row, spans, finder, report)]
        if values or absent:
            labels.facts[field.id] = values
    elif not absent and not any(row.quote for row in rows):
        report(f"{rows[0].place}: {field.id} is a topic, so it needs a quote, or `none` if it is absent.")
    # A quote that was not placed leaves the topic unreviewed, or the clause would be learned as a negative.
    placed = all(spans for row, spans in quoted if row.quote)
    if fields[-1].type == "topic" and placed and (passages or absent):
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
    if not chosen and any(row.quote for row in rows):
        report(f"{rows[0].place}: {question.id} is a question, so it needs an answer.")
    return tuple(chosen.values())


def excerpt(rows: Iterable[Row]) -> Document | None:
    """The document that a question's quotes make, where there is no other."""
    text = "\n\n".join(dict.fromkeys(row.quote for row in rows if row.quote))
    return from_text(text) if text else None


def _place(row: Row, finder: QuoteFinder, report: Callable[[str], None]) -> list[Span]:
    if not row.quote:
        return []
    spans = finder.find(row.quote)
    if not spans:
        shown = shorten(row.quote, 60, placeholder="…")
        report(f'{row.place}: the quote "{shown}" is not in {row.document}.')
    return spans


def _values(
    fact: Field, row: Row, spans: list[Span], finder: QuoteFinder, report: Callable[[str], None]
) -> list[Fact]:
    """Each value with its own words inside the quote, or else with the whole quote."""
    quote = spans[0] if spans else Span(0, 0)
    if is_absent(row.answer):
        return [Fact("", *quote)] if spans and not row.answer else []
    several = fact.multiple or fact.value in ("name", "party")
    values = split_choices(row.answer) if several else [" ".join(row.answer.split())]
    if any(normalise(fact.value, value) is None for value in values):
        report(f'{row.place}: "{row.answer}" cannot be read as one {fact.value} value for {fact.id}.')
        return []
    return [Fact(value, *(finder.find_within(value, quote) or quote)) for value in values]
