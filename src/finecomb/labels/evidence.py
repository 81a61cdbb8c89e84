"""The topic that finds a question's or a fact's evidence, learned from its quotes where none is labelled."""

from collections import Counter
from collections.abc import Container, Sequence

from msgspec.structs import replace

from finecomb.field import Field
from finecomb.labels.fields import built_in_fields, title_of
from finecomb.packs.card import reviewed
from finecomb.record import Passage, Record

EXCERPT = "Only its quotes were given."
"""The `problem` of a document that was made of a question's quotes."""


def with_evidence(
    fields: Sequence[Field],
    records: Sequence[Record],
    *,
    declared: Sequence[Field],
    unchecked: Container[str],
) -> list[Field]:
    """The fields, each with only labelled topics as its evidence, and then the topics that were added.

    The records gain the new topics' labels. A topic in `unchecked` is never added: the labels hold the
    machine's results for it, and checking an answer does not check those.
    """
    labelled = {topic for record in records for topic in record.passages}
    uses = Counter(topic for field in declared for topic in field.evidence)
    # The quotes for one question stand for another topic only where the user gave it to that question alone.
    sole = {field.key: topic for field in declared for topic in field.evidence[::-1] if uses[topic] == 1}
    completed = {field.key: field for field in fields}
    for field in fields:
        if field.type == "topic" or not any(reviewed(field, record) for record in records):
            continue
        evidence = tuple(topic for topic in field.evidence or (field.id,) if topic in labelled)
        topic = sole.get(field.key, field.id)
        if not evidence and (
            topic in labelled or (topic not in unchecked and _label_topic(topic, field, records))
        ):
            evidence = (topic,)
            completed.setdefault(("topic", topic), _new_topic(topic, field))
        completed[field.key] = replace(field, evidence=evidence)
    return list(completed.values())


def _label_topic(topic: str, field: Field, records: Sequence[Record]) -> bool:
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


def _new_topic(topic: str, field: Field) -> Field:
    own = Field(id=topic, type="topic", title=title_of(topic), description=f"The evidence for: {field.title}")
    return next((other for other in built_in_fields() if other.key == own.key), own)
