"""The machine's record with the reviewers' decisions laid over it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from finecomb.deal.decisions import Change, Decision
from finecomb.document import Document, Span
from finecomb.field import Field
from finecomb.record import Answer, Fact, Passage, Record

# Less than this, left over when a decided span is cut out of a passage, is a stray number or word.
_SHORTEST_REMAINDER = 20
_WHOLE_CELL = ("confirm", "absent", "answer", "fact")


def is_checked(passage: Passage) -> bool:
    """Whether a person accepted this passage of a deal's record. The machine's confidence stays below 1."""
    return passage.confidence == 1


def is_verified(record: Record, field_type: str, field_id: str) -> bool:
    """Whether a person checked a field. One whose namesake is unchecked is listed as `type:id`."""
    verified = record.verified or ()
    return field_id in verified or f"{field_type}:{field_id}" in verified


def shows_checked(record: Record, field_type: str, field_id: str) -> bool:
    """Whether a person checked all that a cell shows. An accepted passage does not rule out a missed one."""
    passages = record.passages.get(field_id) if field_type == "topic" else None
    return is_verified(record, field_type, field_id) or bool(passages and all(map(is_checked, passages)))


def read_in_full(record: Record) -> bool:
    """Only then does it mean anything that nothing was found."""
    return record.status == "read" and not record.poor_pages


def needing_a_look(decisions: Iterable[Decision]) -> list[Decision]:
    """The stale decisions on cells that nobody has returned to."""
    waiting: dict[str, list[Decision]] = defaultdict(list)
    for decision in decisions:
        if decision.undone_at is not None:
            continue
        if not decision.stale:
            earlier = waiting[decision.change.cell]
            earlier[:] = [stale for stale in earlier if stale.digest == decision.digest]
        elif decision.change.action != "reject":
            waiting[decision.change.cell].append(decision)
    return [decision for cell in waiting.values() for decision in cell]


def apply_decisions(
    machine: Record, document: Document, decisions: Sequence[Decision], fields: Sequence[Field]
) -> Record:
    """`decisions` are anchored, and in the order in which they were made."""
    record = replace(
        machine,
        passages=dict(machine.passages),
        states=dict(machine.states),
        candidates=dict(machine.candidates),
        answers=dict(machine.answers),
        facts=dict(machine.facts),
    )
    cells: dict[str, list[Change]] = defaultdict(list)
    for decision in decisions:
        if decision.stands:
            cells[decision.change.cell].append(decision.change)
        elif decision.undone_at is None and decision.change.action in _WHOLE_CELL:
            # What a stale decision replaced does not come back.
            cells.pop(decision.change.cell, None)
    verified = set()
    for cell, changes in cells.items():
        last = changes[-1]
        if cell.startswith("topic:"):
            if _decide_topic(record, document, last.field, changes):
                verified.add(cell)
        elif last.action == "answer":
            record.answers[last.field] = _decided_answer(document, last, machine.answers.get(last.field))
            verified.add(cell)
        elif last.action == "fact":
            pairs = zip(last.values, last.spans, strict=True)
            record.facts[last.field] = [_cited_fact(document, value, span) for value, span in pairs]
            verified.add(cell)
    verified -= {decision.change.cell for decision in needing_a_look(decisions)}
    for field in fields:
        if field.type == "question" and field.id in record.answers and f"question:{field.id}" not in cells:
            record.answers[field.id] = _follow_evidence(field, machine, record)
    record.verified = sorted({_verified_name(cell, verified, fields) for cell in verified})
    return record


def _decide_topic(record: Record, document: Document, topic: str, changes: Sequence[Change]) -> bool:
    """Update a topic in place, and say whether a person has checked the whole document for it."""
    accepted: list[Span] = []
    rejected: list[Span] = []
    complete = False
    for change in changes:
        if change.action in ("confirm", "absent"):
            accepted, complete = list(change.spans), True
            continue
        accepted = [span for span in accepted if not _overlaps(span, change.spans)]
        if change.action == "reject":
            rejected += change.spans
        elif change.action == "adjust":
            rejected.append(change.spans[0])
            accepted.append(change.spans[1])
        else:
            accepted += change.spans

    decided = [*accepted, *rejected]
    machine = [] if complete else record.passages.get(topic, [])
    unchecked = [rest for passage in machine for rest in _remainders(document, passage, decided)]
    passages = [*(Passage.cited(document, *span) for span in accepted), *unchecked]
    candidates = [
        candidate
        for candidate in record.candidates.get(topic, ())
        if not _overlaps(Span(candidate.start, candidate.end), rejected)
    ]
    if passages:
        record.states[topic] = "found"
    elif complete:
        record.states[topic] = "not-found"
    elif candidates and record.states.get(topic) in ("found", "possible"):
        record.states[topic] = "possible"
    elif topic in record.states:
        record.states[topic] = "not-found" if read_in_full(record) else "unreadable"
    if topic in record.states:
        record.passages[topic] = sorted(passages, key=lambda passage: passage.start)
        record.candidates[topic] = candidates
    return complete


def _overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(start < span.end and span.start < end for start, end in others)


def _remainders(document: Document, passage: Passage, decided: Sequence[Span]) -> list[Passage]:
    """The parts of a machine's passage that nobody has decided on."""
    cuts = sorted(span for span in decided if _overlaps(span, [Span(passage.start, passage.end)]))
    if not cuts:
        return [passage]
    remainders = []
    start = passage.start
    for cut in (*cuts, Span(passage.end, passage.end)):
        piece = document.text[start : max(cut.start, start)]
        if len(words := piece.strip()) >= _SHORTEST_REMAINDER:
            first = start + len(piece) - len(piece.lstrip())
            remainders.append(Passage.cited(document, first, first + len(words), passage.confidence))
        start = max(start, cut.end)
    return remainders


def _decided_answer(document: Document, change: Change, machine: Answer | None) -> Answer:
    """Correcting an answer does not vouch for the quotes that the machine gave for another."""
    misleading = machine.evidence if machine and set(machine.choices) != set(change.choices) else ()
    doubted = {Span(each.start, each.end): min(each.confidence, 0.99) for each in misleading}
    evidence = tuple(Passage.cited(document, *span, doubted.get(span, 1.0)) for span in change.spans)
    return Answer(change.choices, evidence=evidence)


def _cited_fact(document: Document, value: Fact, span: Span) -> Fact:
    if span.start == span.end:
        return Fact(value.value, defined_name=value.defined_name)
    place = Passage.cited(document, *span)
    return Fact(value.value, *span, page=place.page, section=place.section, defined_name=value.defined_name)


def _follow_evidence(question: Field, machine: Record, record: Record) -> Answer:
    """An unchecked answer cannot stay confident once a person has changed the passages behind it."""

    def spans(source: Record) -> set[Span]:
        found = (passage for topic in question.evidence for passage in source.passages.get(topic, ()))
        return {Span(passage.start, passage.end) for passage in found}

    answer = record.answers[question.id]
    if all(record.states.get(topic) == machine.states.get(topic) for topic in question.evidence):
        if spans(record) == spans(machine):
            return answer
    elif all(record.states.get(topic) == "not-found" for topic in question.evidence):
        return Answer((question.silent,) if question.silent else (), answer.confidence)
    return replace(answer, unsure=True)


def _verified_name(cell: str, verified: set[str], fields: Sequence[Field]) -> str:
    field_id = cell.partition(":")[2]
    namesakes = {f"{field.type}:{field.id}" for field in fields if field.id == field_id}
    return field_id if namesakes <= verified else cell
