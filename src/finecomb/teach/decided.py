"""Reading a deal's decisions on one field as examples to learn from."""

from typing import NamedTuple

from finecomb.deal import Deal, Decision, Row, is_checked, is_verified
from finecomb.document import Document, Span
from finecomb.field import Field
from finecomb.packs.card import text_hash
from finecomb.packs.topics.targets import sentence_targets
from finecomb.record import Answer, Example, Passage, Record
from finecomb.teach.learner import Marks
from finecomb.teach.room import Sentences


class Decided(NamedTuple):
    """What stands of the decisions on one file and its copies."""

    marks: Marks
    yes: int
    no: int
    answer: Answer | None
    decisions: list[tuple[str, Decision]]
    """Each with its document's name."""
    text_hash: str


def cells_of(field: Field) -> tuple[str, str]:
    return f"topic:{field.id}", f"{field.type}:{field.id}"


def versions_of(field: Field, copies: list[Row]) -> list[tuple[str, int]]:
    """Changes whenever a decision on the field does. It is empty if there was never one."""
    cells = dict.fromkeys(cells_of(field))
    return [(row.name, row.versions[cell]) for row in copies for cell in cells if cell in row.versions]


def read_decided(deal: Deal, field: Field, copies: list[Row], sentences: Sentences) -> Decided:
    yes: set[Span] = set()
    standing, answer, text = [], None, ""
    for name in dict(versions_of(field, copies)):
        with deal.database.transaction(write=False):
            record, decisions = deal.record(name), deal.decisions(name)
        text = record.text
        standing += [
            (name, each) for each in decisions if each.stands and each.change.cell in cells_of(field)
        ]
        passages = list(filter(is_checked, record.passages.get(field.id, ())))
        if field.type == "question" and is_verified(record, "question", field.id):
            answer = record.answers[field.id]
            passages += answer.evidence if answer.choices != (field.silent,) else ()
        yes.update(Span(passage.start, passage.end) for passage in passages)
    changes = [decision.change for _, decision in standing]
    no = {change.spans[0] for change in changes if change.action in ("reject", "adjust")} - yes

    # An accepted passage vouches for itself alone. Only these two speak of the rest of the document.
    complete = any(change.action in ("confirm", "absent") for change in changes)
    document = Document(text=text, sentences=tuple(Span(*span) for span in sentences.spans.tolist()))
    labels = Record(name="", passages={"yes": _passages(yes), "no": _passages(no)})
    accepted, rejected = sentence_targets([Example(document, labels)], ["yes", "no"])[0].T
    marks = Marks(accepted, rejected & ~accepted, complete)
    return Decided(marks, len(yes), len(no) + (complete and not yes), answer, standing, text_hash(text))


def _passages(spans: set[Span]) -> list[Passage]:
    return [Passage(*span) for span in spans]
