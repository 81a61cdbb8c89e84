"""The light views of a record that whole-room pages are made from."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from finecomb.deal.decisions import ConsentStatus, Decision, versions
from finecomb.deal.reviewed import needing_a_look, read_in_full, shows_checked
from finecomb.document import Reading, Status
from finecomb.record import Passage, Record, State


class Source(Struct, frozen=True, kw_only=True):
    """What is known of a file apart from its words."""

    hash: str
    size: int
    format: str
    pages: int
    """0 where the format has none."""
    scanned_pages: int

    @classmethod
    def of(cls, digest: str, size: int, reading: Reading) -> "Source":
        pages = len(reading.pages) if reading.paged else 0
        scanned = sum(page.ocr_confidence is not None for page in reading.pages)
        return cls(hash=digest, size=size, format=reading.format, pages=pages, scanned_pages=scanned)


class Row(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """A document's line of the chart, with decisions applied and no text. A missing key was not reviewed."""

    id: int
    name: str
    source: Source
    status: Status
    read_in_full: bool = False
    """No page was lost or is a poor scan."""
    kind: str | None = None
    cautions: tuple[str, ...] = ()
    departed: bool = False
    """The file is no longer in the room."""
    states: dict[str, State] = {}
    answers: dict[str, tuple[str, ...]] = {}
    facts: dict[str, tuple[str, ...]] = {}
    unsure: tuple[str, ...] = ()
    """Cells (`question:ID`, `fact:ID`) whose value is in doubt."""
    verified: tuple[str, ...] = ()
    """Cells (`topic:ID`, `question:ID`, `fact:ID`) that a person has checked."""
    stale: tuple[str, ...] = ()
    """Cells that need another look, because the file changed under a decision."""
    versions: dict[str, int] = {}
    """For `Deal.decide`. A cell that is missing here is at version 0."""
    notes: tuple[str, ...] = ()
    consent_status: ConsentStatus = "open"
    consent_owner: str = ""


class Clause(Struct, frozen=True):
    """A passage with its words; or, if not `found`, the best candidate of a topic that is only possible."""

    name: str
    topic: str
    found: bool
    passage: Passage
    text: str


def summarise(
    record: Record, decisions: Sequence[Decision], *, number: int, source: Source, departed: bool
) -> Row:
    cells: dict[str, Iterable[str]] = {
        "topic": record.states,
        "question": record.answers,
        "fact": record.facts,
    }
    stale = {decision.change.cell for decision in needing_a_look(decisions)}
    verified = [
        f"{kind}:{key}"
        for kind, keys in cells.items()
        for key in (keys if decisions else ())
        if shows_checked(record, kind, key) and f"{kind}:{key}" not in stale
    ]
    unsure = [f"question:{key}" for key, answer in record.answers.items() if answer.unsure]
    unsure += [f"fact:{key}" for key, values in record.facts.items() if any(fact.unsure for fact in values)]
    live = [decision for decision in decisions if decision.undone_at is None]
    consent = next((decision for decision in reversed(live) if decision.change.action == "consent"), None)
    return Row(
        id=number,
        name=record.name,
        source=source,
        status=record.status,
        read_in_full=read_in_full(record),
        kind=record.kind,
        cautions=tuple(record.cautions()),
        departed=departed,
        states=record.states,
        answers={key: answer.choices for key, answer in record.answers.items()},
        facts={key: tuple(fact.value for fact in values) for key, values in record.facts.items()},
        unsure=tuple(unsure),
        verified=tuple(verified),
        stale=tuple(sorted(stale)),
        versions=versions(decisions),
        notes=tuple(f"{note.by}: {note.change.text}" for note in live if note.change.action == "note"),
        consent_status=consent.change.status if consent and not consent.stale else "open",
        consent_owner=consent.change.owner if consent else "",
    )


def shown_passages(record: Record, topic: str) -> list[Passage]:
    """What a topic's cell quotes: its passages, or the best candidate where it is only possible."""
    if record.states.get(topic) == "possible" and record.candidates.get(topic):
        return [max(record.candidates[topic], key=lambda candidate: candidate.confidence)]
    return record.passages.get(topic, [])
