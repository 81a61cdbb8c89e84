"""The record: one document's results, or its labels."""

from typing import Literal, NamedTuple

from msgspec import Struct

from finecomb.document import Document, Status

State = Literal["found", "possible", "not-found", "unreadable"]


class Passage(Struct, frozen=True):
    """A cited span: a passage, a candidate or a piece of evidence."""

    start: int
    end: int
    confidence: float = 1.0
    page: int | None = None
    section: str | None = None

    @classmethod
    def cited(cls, document: Document, start: int, end: int, confidence: float = 1.0) -> "Passage":
        return cls(start, end, round(confidence, 4), document.page_at(start), document.citation_at(start))


class Answer(Struct, frozen=True):
    choices: tuple[str, ...]
    confidence: float = 1.0
    evidence: tuple[Passage, ...] = ()
    unsure: bool = False


class Fact(Struct, frozen=True):
    """A normalised value and the span that states it. A label with only a value has an empty span."""

    value: str
    start: int = 0
    end: int = 0
    confidence: float = 1.0
    page: int | None = None
    section: str | None = None
    defined_name: str | None = None
    """What the contract calls a party, such as `Licensee`."""
    derived: bool = False
    """Worked out from other facts, not stated."""
    unsure: bool = False


class Record(Struct, kw_only=True):
    """As labels, a missing key means "not reviewed", and an empty list "reviewed, absent"."""

    name: str
    status: Status = "read"
    problem: str | None = None
    kind: str | None = None
    text: str = ""
    passages: dict[str, list[Passage]] = {}
    states: dict[str, State] = {}
    candidates: dict[str, list[Passage]] = {}
    answers: dict[str, Answer] = {}
    facts: dict[str, list[Fact]] = {}
    verified: list[str] | None = None
    """The fields that a person has checked. Where labels have this list, only these train."""
    redline: bool = False
    poor_pages: list[int] = []
    """Scanned pages that OCR could not read with confidence."""
    unknown_kind: bool = False
    """No pack was trained on this kind of document."""
    leads: dict[str, list[Passage]] = {}
    """A pack's own best sentences where `candidates` do not show them: below the floor, or uncorrected."""

    def cautions(self) -> list[str]:
        """What a reader must know before trusting these results. Every output shows them."""
        cautions = [self.problem] if self.problem else []
        if self.poor_pages:
            pages = ", ".join(map(str, self.poor_pages))
            cautions.append(f"Poor scan (page {pages}): words may be misread.")
        if self.redline:
            cautions.append("Redline: read with its tracked changes accepted.")
        if self.unknown_kind:
            cautions.append(f"No pack was trained on this kind of document ({self.kind}).")
        return cautions


class Example(NamedTuple):
    """A document to learn from. The labels' spans point into its text, and all of them may train."""

    document: Document
    labels: Record
