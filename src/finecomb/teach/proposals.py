"""A sentence put to the reviewer, and which of a queue to put next."""

from collections.abc import Iterable

from msgspec import Struct

from finecomb.deal import Deal, Row
from finecomb.document import Span
from finecomb.errors import UsageError
from finecomb.teach.learner import Spot
from finecomb.teach.room import Room

_CONTEXT = 400
_ALIKE = 0.5


class Proposal(Struct, frozen=True, kw_only=True):
    """The name, the span, the hash and the version are enough to decide on it."""

    name: str
    start: int
    end: int
    hash: str
    """Of the file that the span points into."""
    version: int
    """Of the topic's cell when it was proposed."""
    text: str = ""
    before: str = ""
    after: str = ""
    page: int | None = None
    section: str | None = None
    confidence: float = 0.0

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


def row_holding(deal: Deal, name: str, digest: str) -> Row | None:
    """None if a review has since replaced or renamed that file."""
    try:
        row = deal.row(name)
    except UsageError:
        return None
    return row if row.source.hash == digest else None


def propose(
    deal: Deal, topic: str, name: str, digest: str, span: Span, confidence: float = 0.0
) -> Proposal | None:
    with deal.database.transaction(write=False):
        if (row := row_holding(deal, name, digest)) is None:
            return None
        document = deal.document(name)
    around = document.sentences_in(span.start - _CONTEXT // 2, span.end + _CONTEXT // 2)
    first = min(document.sentences[around[0]].start, span.start) if around else span.start
    last = max(document.sentences[around[-1]].end, span.end) if around else span.end
    before, after = document.quote(first, span.start), document.quote(span.end, last)
    return Proposal(
        name=name,
        start=span.start,
        end=span.end,
        hash=digest,
        version=row.versions.get(f"topic:{topic}", 0),
        text=document.quote(*span),
        before=before if len(before) <= _CONTEXT else "… " + before[-_CONTEXT:].partition(" ")[2],
        after=after if len(after) <= _CONTEXT else after[:_CONTEXT].rpartition(" ")[0] + " …",
        page=document.page_at(span.start),
        section=document.citation_at(span.start),
        confidence=round(confidence, 4),
    )


def next_spot(queue: Iterable[Spot], room: Room, passed: Iterable[Spot]) -> Spot | None:
    """The first that is unlike those passed over, or answered too lately for the model to know."""
    asked = [_features(room, spot) for spot in passed]
    first = None
    for spot in queue:
        own = _features(room, spot)
        if all(len(own & other) <= _ALIKE * len(own | other) for other in asked):
            return spot
        first = first or spot
    return first


def span_of(room: Room, spot: Spot) -> Span:
    return Span(*room.sentences[spot.key].spans[spot.sentence].tolist())


def _features(room: Room, spot: Spot) -> set[int]:
    rows = room.sentences[spot.key].rows
    return set(rows.indices[rows.indptr[spot.sentence] : rows.indptr[spot.sentence + 1]].tolist())
