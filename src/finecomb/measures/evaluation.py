"""What an evaluation found, ready to be printed or drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from finecomb.document import Document, Span
from finecomb.field import Field
from finecomb.measures.facts import count_values
from finecomb.measures.summary import Measures
from finecomb.measures.topics import joined, overlapping
from finecomb.record import Answer, Example, Record


class Step(NamedTuple):
    """A point of a learning curve: the averages after learning from so many contracts."""

    documents: int
    averages: dict[str, float]


@dataclass(frozen=True)
class Run:
    """One method's or pack's results, in step with the evaluation's examples."""

    name: str
    results: list[Record]
    measures: Measures
    learning_curve: Sequence[Step] = ()


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    examples: Sequence[Example]
    fields: Sequence[Field]
    runs: Sequence[Run]
    """The first is the baseline of the t-tests."""
    documents: int
    folds: int | None
    """None where a ready pack was scored."""
    sources: Sequence[str] = ()
    warnings: Sequence[str] = ()
    """What makes the figures less than they seem."""
    problems: Sequence[str] = ()
    """The labels that could not be used."""


class Mistake(NamedTuple):
    kind: str
    """`miss`, `false hit`, `wrong answer` or `wrong value`."""
    name: str
    document: Document
    span: Span | None
    confidence: float
    labelled: str = ""
    given: str = ""


def mistakes(field: Field, examples: Sequence[Example], results: Sequence[Record]) -> list[Mistake]:
    """Where results and labels differ. Misses come first, then the rest with the most confident first."""
    differences = {"topic": _of_topic, "question": _of_question, "fact": _of_fact}[field.type]
    found = [each for pair in zip(examples, results, strict=True) for each in differences(field, *pair)]
    return sorted(
        found, key=lambda each: (0, each.confidence) if each.kind == "miss" else (1, -each.confidence)
    )


def _of_topic(topic: Field, example: Example, result: Record) -> Iterator[Mistake]:
    document, labels = example
    if topic.id not in labels.passages:
        return
    labelled = joined(document.text, labels.passages[topic.id])
    passages = result.passages.get(topic.id, [])
    found = joined(document.text, passages)
    for span in labelled:
        if not overlapping(found, *span):
            candidates = result.candidates.get(topic.id, ())
            near = [each.confidence for each in candidates if each.start < span.end and span.start < each.end]
            yield Mistake("miss", labels.name, document, span, max(near, default=0.0))
    for passage in passages:
        if not overlapping(labelled, passage.start, passage.end):
            yield Mistake(
                "false hit", labels.name, document, Span(passage.start, passage.end), passage.confidence
            )


def _of_question(question: Field, example: Example, result: Record) -> Iterator[Mistake]:
    document, labels = example
    label, answer = labels.answers.get(question.id), result.answers.get(question.id, Answer((), 0.0))
    if label and set(label.choices) != set(answer.choices):
        span = next((Span(each.start, each.end) for each in (*label.evidence, *answer.evidence)), None)
        labelled, given = "; ".join(label.choices), "; ".join(answer.choices)
        yield Mistake("wrong answer", labels.name, document, span, answer.confidence, labelled, given)


def _of_fact(fact: Field, example: Example, result: Record) -> Iterator[Mistake]:
    document, labels = example
    if fact.id not in labels.facts:
        return
    labelled, given = labels.facts[fact.id], result.facts.get(fact.id, [])
    if not count_values(fact, document, labelled, given).exact:
        span = next((Span(each.start, each.end) for each in (*labelled, *given) if each.end), None)
        confidence = max((each.confidence for each in given), default=0.0)
        shown = ("; ".join(each.value for each in values) for values in (labelled, given))
        yield Mistake("wrong value", labels.name, document, span, confidence, *shown)
