"""All that room-wide analysis needs of one document, in a few kilobytes."""

import zlib
from functools import lru_cache

import msgspec
from msgspec import Struct

from finecomb.analysis.amendments import Identity, identify
from finecomb.analysis.burdens import Burden, find_burdens
from finecomb.analysis.findings import NOTHING, Finding, answer_findings, fact_findings, topic_findings
from finecomb.analysis.notices import Address, find_addresses
from finecomb.analysis.parties import Party, completed, parties_of
from finecomb.analysis.sketches import sketch_clause, sketch_document
from finecomb.analysis.wording import Wording, read_wording
from finecomb.deal import ConsentStatus
from finecomb.deal.documents import DEPARTED
from finecomb.document import Document, Status
from finecomb.record import Record

_MESSAGES = ("eml", "msg")


class Tracking(Struct, frozen=True, array_like=True, gc=False):
    """The deal team's last entry on a contract's consent."""

    status: ConsentStatus = "open"
    owner: str = ""
    by: str = ""
    day: str = ""
    basis: str = ""
    """What the entry was made for: see `schedule.basis_of`."""


class Details(Struct, frozen=True, array_like=True, gc=False):
    topics: dict[str, Finding]
    answers: dict[str, Finding]
    facts: dict[str, Finding]
    addresses: tuple[Address, ...]
    wording: Wording
    clauses: dict[str, bytes]
    """A sketch of the passages of each topic that was found."""
    burdens: dict[str, tuple[Burden, ...]]


class Digest(Struct, frozen=True, kw_only=True, array_like=True, gc=False):
    name: str
    sha256: str
    status: Status
    problem: str | None
    cautions: tuple[str, ...]
    kind: str | None
    unknown_kind: bool
    redline: bool
    poor_pages: tuple[int, ...]
    cover: bool
    """An email's own text, with nothing found in it."""
    checks: int
    """How many of its fields people have worked on."""
    parties: tuple[Party, ...]
    identity: Identity
    words_hash: bytes
    sketch: bytes
    packed: bytes
    """Its `Details`. As objects they would take twenty times the memory."""
    tracking: Tracking | None = None

    @property
    def readable(self) -> bool:
        return self.status in ("read", "partial")

    @property
    def cause(self) -> str:
        """The problem's first sentence. The rest is advice to our user, not to a client or a seller."""
        return f"{self.problem.partition('. ')[0].rstrip('.')}." if self.problem else ""

    @property
    def departed(self) -> bool:
        return DEPARTED in (self.problem or "")

    @property
    def draft(self) -> bool:
        return self.redline or self.identity.draft

    @property
    def details(self) -> Details:
        return _unpack(self.packed)

    @property
    def wording(self) -> Wording:
        return self.details.wording

    @property
    def title(self) -> str:
        """Its own title in ordinary case, or else its file's name."""
        title = self.identity.title
        if not title.isupper():
            return title or self.name.rpartition("/")[2]
        small = ("and", "of", "to", "for", "the")
        return " ".join(word if word in small else word.title() for word in title.lower().split()).replace(
            "'S", "'s"
        )

    def topic(self, id: str) -> Finding:
        return self.details.topics.get(id, NOTHING)

    def answer(self, id: str) -> Finding:
        return self.details.answers.get(id, NOTHING)

    def fact(self, id: str) -> Finding:
        return self.details.facts.get(id, NOTHING)


def make_digest(record: Record, document: Document, *, sha256: str = "", message: bool = False) -> Digest:
    """Digest a record with its reviewers' decisions applied. `message` says that the file is an email."""
    topics, answers, facts = topic_findings(record), answer_findings(record), fact_findings(record)
    named = record.facts.get("parties", [])
    parties = parties_of(named) if facts.get("parties", NOTHING).checked else completed(named, document.text)
    # Lower-casing "İ" would move every offset after it.
    lowered = document.text.replace("İ", "I").lower()
    wording = read_wording(record.name, document, lowered, topics, answers)
    words_hash, sketch = sketch_document(document.text)
    provisions = {
        id: finding for id, finding in topics.items() if finding.state == "found" and id not in facts
    }
    clauses = {
        id: sketch_clause(" ".join(document.text[cite.start : cite.end] for cite in finding.cites))
        for id, finding in provisions.items()
    }
    addresses = find_addresses(document, lowered, parties)
    details = Details(topics, answers, facts, addresses, wording, clauses, find_burdens(document, topics))
    findings = (*topics.values(), *answers.values(), *facts.values())
    return Digest(
        name=record.name,
        sha256=sha256,
        status=record.status,
        problem=record.problem,
        cautions=tuple(record.cautions()),
        kind=record.kind,
        unknown_kind=record.unknown_kind,
        redline=record.redline,
        poor_pages=tuple(record.poor_pages),
        cover=message and record.status == "read" and not provisions and not wording.strays,
        checks=sum(each.checked or any(cite.checked for cite in each.cites) for each in findings),
        parties=parties,
        identity=identify(record.name, document, facts),
        words_hash=words_hash,
        sketch=sketch,
        packed=zlib.compress(msgspec.msgpack.encode(details), 1),
    )


def safe_digest(record: Record, document: Document, sha256: str, format: str) -> Digest:
    """A document that trips the analysis is marked for a person to read, and costs the others nothing."""
    try:
        return make_digest(record, document, sha256=sha256, message=format in _MESSAGES)
    except Exception as error:
        problem = f"finecomb could not analyse it ({type(error).__name__}). Its findings are in the chart."
        failed = Record(name=record.name, text="", status="not-reviewed", problem=problem)
        return make_digest(failed, Document(text=""), sha256=sha256)


@lru_cache(maxsize=64)
def _unpack(packed: bytes) -> Details:
    return msgspec.msgpack.decode(zlib.decompress(packed), type=Details)
