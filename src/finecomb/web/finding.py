"""All that a reviewer sees of one field in one document."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from finecomb.analysis import Cite, Family
from finecomb.deal import Deal, Decision, Row, is_checked, is_verified
from finecomb.deal.rows import shown_passages
from finecomb.field import Field
from finecomb.record import Fact, Passage, Record
from finecomb.web.cells import State, cell_of, key_of

_MOST_CANDIDATES = 3
_LONGEST_HEADING = 5


class Quote(NamedTuple):
    place: Passage | Fact
    state: State
    text: str


class Finding:
    def __init__(self, field: Field, row: Row, record: Record, decisions: Sequence[Decision]) -> None:
        self.field, self.row, self.record = field, row, record
        self.key = key_of(field)
        self.cell = cell_of(row, field)
        self.version = row.versions.get(self.key, 0)
        self.history = [each for each in decisions if each.change.cell in (self.key, f"note:{self.key}")]

    @cached_property
    def quotes(self) -> list[Quote]:
        """A topic's passages, a question's evidence, or the words that state a fact."""
        field, record, state = self.field, self.record, self.cell.state
        if field.type == "topic":
            passages = shown_passages(record, field.id)
            return [self._quote(each, "checked" if is_checked(each) else state) for each in passages]
        answer = record.answers.get(field.id)
        places = record.facts.get(field.id, ()) if field.type == "fact" else answer.evidence if answer else ()
        return [self._quote(place, state) for place in places if place.end > place.start]

    @cached_property
    def candidates(self) -> list[Quote]:
        """The next likeliest sentences that nobody has decided on, less bare headings."""
        if self.field.type != "topic" or self.cell.state == "absent":
            return []
        ranked = sorted(self.record.candidates.get(self.field.id, ()), key=lambda each: -each.confidence)
        others: list[Quote] = []
        for candidate in ranked:
            shown = (quote.place for quote in (*self.quotes, *others))
            if not any(place.start < candidate.end and candidate.start < place.end for place in shown):
                others.append(self._quote(candidate, "possible"))
        return [each for each in others if not _is_heading(each.text)][:_MOST_CANDIDATES]

    def warnings(self, family: Family | None) -> list[str]:
        """Which later documents change the sections that it quotes."""
        name, places = self.row.name, [quote.place for quote in self.quotes]
        cites = [Cite(name, self.field.id, each.start, each.end, each.page, each.section) for each in places]
        return family.warnings(cites) if family else []

    @property
    def can_confirm(self) -> bool:
        """The topic has passages, and nobody has yet said that the document holds no others."""
        topic = self.field.id
        return bool(self.record.passages.get(topic)) and not is_verified(self.record, "topic", topic)

    @property
    def facts(self) -> list[Fact]:
        return self.record.facts.get(self.field.id, [])

    def _quote(self, place: Passage | Fact, state: State) -> Quote:
        return Quote(place, state, " ".join(self.record.text[place.start : place.end].split()))


def _is_heading(text: str) -> bool:
    return len(text.split()) <= _LONGEST_HEADING * (2 if text.isupper() else 1)


def findings_of(deal: Deal, name: str, fields: Sequence[Field]) -> list[Finding]:
    """From one view of the deal, so that a finding's version is that of what it shows."""
    with deal.database.transaction(write=False):
        row, record = deal.row(name), deal.record(name)
        decisions = deal.decisions(name) if row.versions else []
    return [Finding(field, row, record, decisions) for field in fields]


class Mark(NamedTuple):
    start: int
    end: int
    state: State
    field: str


def marks_of(findings: Sequence[Finding]) -> Iterator[Mark]:
    for finding in findings:
        for quote in finding.quotes:
            yield Mark(quote.place.start, quote.place.end, quote.state, finding.key)
