"""Records as labels: reading them, keeping only what a person checked, and joining those of one document."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from finecomb.deal import is_checked, is_verified
from finecomb.document import Document
from finecomb.labels.choices import choice_key
from finecomb.record import Answer, Fact, Passage, Record

Spanned = TypeVar("Spanned", Passage, Fact)


def read_lines(text: str, source: str, report: Callable[[str], None]) -> Iterator[Record]:
    """JSON Lines. Only a line feed ends a line: a contract's text may hold any other separator."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield msgspec.json.decode(line, type=Record, strict=False)
            except msgspec.MsgspecError as error:
                report(f"{source}, line {number}: not a record ({error}).")


def trainable(record: Record) -> Record:
    """What may be learned from: where there is a `verified` list, only its ids, and no predicted kind."""
    if record.status in ("unreadable", "not-reviewed"):
        return Record(name=record.name)

    def checked(field_type: str, field_id: str) -> bool:
        return record.verified is None or is_verified(record, field_type, field_id)

    def own(answer: Answer) -> Answer:
        """An answer that a person corrected may still cite what misled the machine."""
        vouched = record.verified is None or all(map(is_checked, answer.evidence))
        return answer if vouched else replace(answer, evidence=())

    answers = {question: own(answer) for question, answer in record.answers.items() if answer.choices}
    return Record(
        name=record.name,
        text=record.text,
        kind=record.kind if record.verified is None else None,
        passages={topic: passages for topic, passages in record.passages.items() if checked("topic", topic)},
        answers={question: answer for question, answer in answers.items() if checked("question", question)},
        facts={fact: values for fact, values in record.facts.items() if checked("fact", fact)},
    )


def has_labels(record: Record) -> bool:
    return bool(record.passages or record.answers or record.facts or record.kind)


def carried(record: Record, document: Document, report: Callable[[str], None]) -> Record:
    """The record with its spans moved from its own text into the document that was assembled from it.

    A record with no text already points into the document. A field with a span outside the text is dropped.
    """
    length = len(record.text or document.text)
    move = document.from_source if record.text else int

    def carry(spans: Iterable[Spanned]) -> list[Spanned]:
        return [replace(span, start=move(span.start), end=move(span.end)) for span in spans]

    def inside(field: str, spans: Iterable[Passage | Fact]) -> bool:
        for span in spans:
            if not 0 <= span.start <= span.end <= length:
                where = f"{span.start}-{span.end}"
                report(f"{record.name}: the span {where} of {field} is not within its {length} characters.")
                return False
        return True

    labels = Record(name=record.name, text=document.text, kind=record.kind)
    for topic, passages in record.passages.items():
        if inside(topic, passages):
            kept = _filled(carry(passages))
            # A topic whose only highlight lay in a page's header is not absent.
            if kept or not passages:
                labels.passages[topic] = kept
    for question, answer in record.answers.items():
        if inside(question, answer.evidence):
            labels.answers[question] = replace(answer, evidence=tuple(_filled(carry(answer.evidence))))
    labels.facts = {fact: carry(values) for fact, values in record.facts.items() if inside(fact, values)}
    return labels


def merge(labels: Record, more: Record, report: Callable[[str], None]) -> None:
    """Add to a document's labels. Passages and values add up; of two different answers, the later stands."""
    labels.kind = more.kind or labels.kind
    for topic, passages in more.passages.items():
        labels.passages[topic] = _united(labels.passages.get(topic, []), passages)
    for fact, values in more.facts.items():
        labels.facts[fact] = _united(labels.facts.get(fact, []), values)
    for question, answer in more.answers.items():
        earlier = labels.answers.get(question, answer)
        if set(map(choice_key, earlier.choices)) == set(map(choice_key, answer.choices)):
            answer = replace(answer, evidence=tuple(_united(earlier.evidence, answer.evidence)))
        else:
            first, second = "; ".join(earlier.choices), "; ".join(answer.choices)
            report(f'{labels.name}: {question} is both "{first}" and "{second}". The later one is used.')
        labels.answers[question] = answer


def _filled(passages: list[Passage]) -> list[Passage]:
    return [Passage(passage.start, passage.end) for passage in passages if passage.start < passage.end]


def _united(first: Iterable[Spanned], second: Iterable[Spanned]) -> list[Spanned]:
    return list(dict.fromkeys(chain(first, second)))
