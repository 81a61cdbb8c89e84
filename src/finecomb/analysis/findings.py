"""Results without their text: enough to reason about them and to cite them."""

from collections.abc import Iterable

from msgspec import Struct

from finecomb.analysis.prose import section_label
from finecomb.deal import is_checked, shows_checked
from finecomb.document import Document
from finecomb.record import Fact, Passage, Record, State

_POSSIBLE_CITES = 2


class Cite(Struct, frozen=True, array_like=True, gc=False):
    """A span of a named document, with the field that it supports."""

    document: str
    field: str
    start: int
    end: int
    page: int | None = None
    section: str | None = None
    checked: bool = False

    @classmethod
    def of(cls, name: str, document: Document, field: str, start: int, end: int) -> "Cite":
        return cls(name, field, start, end, document.page_at(start), document.citation_at(start))

    @property
    def label(self) -> str:
        return section_label(self.section) if self.section else ""

    @property
    def place(self) -> str:
        """`section 8.1, page 3`, or as much of it as is known."""
        return ", ".join(filter(None, [self.label, f"page {self.page}" if self.page else ""]))


class Finding(Struct, frozen=True, array_like=True, gc=False):
    """One field of one document. `values` are a question's choices or a fact's values."""

    state: State = "not-found"
    values: tuple[str, ...] = ()
    cites: tuple[Cite, ...] = ()
    confidence: float = 1.0
    unsure: bool = False
    checked: bool = False

    @property
    def value(self) -> str | None:
        return self.values[0] if self.values else None


NOTHING = Finding()


def topic_findings(record: Record) -> dict[str, Finding]:
    findings = {}
    for topic in record.states | record.passages:
        passages = record.passages.get(topic, [])
        state: State = "found" if passages else record.states.get(topic, "not-found")
        if state == "possible":
            candidates = record.candidates.get(topic, [])
            passages = sorted(candidates, key=lambda passage: -passage.confidence)[:_POSSIBLE_CITES]
        confidence = max((passage.confidence for passage in passages), default=1.0)
        findings[topic] = _finding(
            record, ("topic", topic), state, (), passages, confidence, state == "possible"
        )
    return findings


def answer_findings(record: Record) -> dict[str, Finding]:
    return {
        question: _finding(
            record,
            ("question", question),
            "found" if answer.evidence else "not-found",
            answer.choices,
            answer.evidence,
            answer.confidence,
            answer.unsure,
        )
        for question, answer in record.answers.items()
    }


def fact_findings(record: Record) -> dict[str, Finding]:
    return {
        field: _finding(
            record,
            ("fact", field),
            "found" if facts else "not-found",
            tuple(fact.value for fact in facts),
            facts,
            min((fact.confidence for fact in facts), default=1.0),
            any(fact.unsure for fact in facts),
        )
        for field, facts in record.facts.items()
    }


def distinct(cites: Iterable[Cite]) -> tuple[Cite, ...]:
    """Each document's cites in reading order, less those that lie inside another."""
    by_document: dict[str, list[Cite]] = {}
    for cite in cites:
        by_document.setdefault(cite.document, []).append(cite)
    kept = []
    for group in by_document.values():
        reached = -1
        for cite in sorted(group, key=lambda cite: (cite.start, -cite.end, not cite.checked)):
            if cite.end > reached:
                kept.append(cite)
                reached = cite.end
    return tuple(kept)


def _finding(
    record: Record,
    key: tuple[str, str],
    state: State,
    values: tuple[str, ...],
    spans: Iterable[Passage | Fact],
    confidence: float,
    unsure: bool,
) -> Finding:
    checked = shows_checked(record, *key)
    cites = []
    for span in spans:
        accepted = checked or (key[0] == "topic" and isinstance(span, Passage) and is_checked(span))
        if span.end > span.start:
            cites.append(Cite(record.name, key[1], span.start, span.end, span.page, span.section, accepted))
    return Finding(
        state, values, tuple(cites), 1.0 if checked else confidence, unsure and not checked, checked
    )
