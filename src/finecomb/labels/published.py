"""The JSON in which CUAD and ContractNLI are published, as records."""

from collections.abc import Iterator
from typing import Literal

import msgspec
from msgspec import Struct

from finecomb.labels.fields import slug
from finecomb.record import Answer, Passage, Record

_CHOICES = {"Entailment": "yes", "Contradiction": "no", "NotMentioned": "not-mentioned"}


class _Highlight(Struct):
    text: str
    answer_start: int


class _Category(Struct):
    id: str
    answers: list[_Highlight]


class _Paragraph(Struct):
    context: str
    qas: list[_Category]


class _Contract(Struct):
    title: str
    paragraphs: list[_Paragraph]


class _Annotation(Struct):
    choice: Literal["Entailment", "Contradiction", "NotMentioned"]
    spans: list[int] = []
    evidence_chars: list[tuple[int, int]] | None = None


class _AnnotationSet(Struct):
    annotations: dict[str, _Annotation]


class _Nda(Struct):
    file_name: str
    text: str
    spans: list[tuple[int, int]]
    annotation_sets: list[_AnnotationSet]


def cuad_records(data: bytes | msgspec.Raw) -> Iterator[Record]:
    """From the list under `data`. CUAD's own training file repeats a category for each of its highlights."""
    for contract in msgspec.json.decode(data, type=list[_Contract]):
        for paragraph in contract.paragraphs:
            passages: dict[str, list[Passage]] = {}
            for category in paragraph.qas:
                name = category.id.rpartition("__")[2]
                stem, _, number = name.rpartition("_")
                passages.setdefault(slug(stem if stem and number.isdigit() else name), []).extend(
                    Passage(each.answer_start, each.answer_start + len(each.text))
                    for each in category.answers
                )
            yield Record(name=contract.title, text=paragraph.context, passages=passages)


def contractnli_records(data: bytes | msgspec.Raw) -> Iterator[Record]:
    """From the list under `documents`. Each question's evidence also labels the topic of the same id."""
    for nda in msgspec.json.decode(data, type=list[_Nda]):
        record = Record(name=nda.file_name, text=nda.text, kind="nda")
        for annotations in nda.annotation_sets[:1]:
            for question, annotation in annotations.annotations.items():
                if not all(0 <= index < len(nda.spans) for index in annotation.spans):
                    raise ValueError(f"{question} of {nda.file_name} names a span that is not listed")
                spans = annotation.evidence_chars or [nda.spans[index] for index in annotation.spans]
                evidence = [Passage(start, end) for start, end in spans]
                record.answers[question] = Answer((_CHOICES[annotation.choice],), evidence=tuple(evidence))
                # Evidence that exists but was not marked is no negative example.
                if evidence or annotation.choice == "NotMentioned":
                    record.passages[question] = evidence
        yield record
