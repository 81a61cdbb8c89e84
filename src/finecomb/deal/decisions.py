"""What reviewers decide, and how a decision finds its words again in a changed file."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from finecomb.document import Document, Span
from finecomb.errors import FinecombError, UsageError
from finecomb.field import Field
from finecomb.record import Fact, Record

Action = Literal[
    "accept", "add", "reject", "adjust", "confirm", "absent", "answer", "fact", "note", "consent"
]
ConsentStatus = Literal["open", "needed", "not-needed", "requested", "obtained", "refused"]
CONSENT_STATUSES: tuple[ConsentStatus, ...] = get_args(ConsentStatus)

_CELL_TYPES = {"answer": "question", "fact": "fact", "note": "note", "consent": "consent"}
_SPAN_COUNTS = {"accept": 1, "add": 1, "reject": 1, "adjust": 2, "absent": 0}
_CONTEXT = 60


class Conflict(FinecombError):
    """Someone else changed this cell after the caller last saw it."""


class Change(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a reviewer asks for.

    | action | field | the rest |
    |---|---|---|
    | accept, add, reject | a topic | one span |
    | adjust | a topic | two spans: the old and the new |
    | confirm | a topic | the spans that are all its passages; by default, those it has now |
    | absent | a topic | |
    | answer | a question | `choices`; spans of evidence, by default those it has now |
    | fact | a fact | `values`, empty for "not stated" |
    | note | any id, or none | `text`; spans if wanted |
    | consent | none | `status`, `owner` |
    """

    action: Action
    field: str = ""
    spans: tuple[Span, ...] = ()
    choices: tuple[str, ...] = ()
    values: tuple[Fact, ...] = ()
    text: str = ""
    status: ConsentStatus = "open"
    owner: str = ""

    @property
    def cell(self) -> str:
        """What a version counts: `topic:ID`, `question:ID`, `fact:ID`, `note:ID` or `consent:`."""
        return f"{_CELL_TYPES.get(self.action, 'topic')}:{self.field}"


class Decision(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A change as it was saved. When it is read back, its spans point into today's text."""

    id: int = 0
    change: Change
    by: str
    at: datetime
    quotes: tuple[str, ...] = ()
    """The words of each span when the decision was made."""
    contexts: tuple[str, ...] = ()
    """The words before each quote, which tell its repeats apart."""
    digest: str = ""
    """Of the text that the reviewer saw."""
    undone_by: str | None = None
    undone_at: datetime | None = None
    stale: bool = False
    """The file has changed under it, so it is not applied and needs another look."""

    @property
    def stands(self) -> bool:
        return self.undone_at is None and not self.stale


def digest_of(text: str) -> str:
    return hashlib.sha256("".join(text.split()).encode()).hexdigest()[:32]


def versions(decisions: Iterable[Decision]) -> dict[str, int]:
    """How often each cell has been changed. An undo counts."""
    counts: dict[str, int] = {}
    for decision in decisions:
        cell = decision.change.cell
        counts[cell] = counts.get(cell, 0) + 1 + (decision.undone_at is not None)
    return counts


def make_decision(change: Change, document: Document, record: Record, *, by: str, at: datetime) -> Decision:
    """Fill in a change's default spans, and keep their words."""
    spans = change.spans
    if change.action == "fact":
        spans = tuple(Span(value.start, value.end) for value in change.values)
    elif change.action == "confirm" and not spans:
        spans = tuple(Span(passage.start, passage.end) for passage in record.passages.get(change.field, ()))
    elif change.action == "answer" and not spans and change.field in record.answers:
        spans = tuple(Span(passage.start, passage.end) for passage in record.answers[change.field].evidence)
    text = document.text
    for start, end in spans:
        if not 0 <= start <= end <= len(text):
            raise UsageError(f"The span {start}-{end} is outside a text of {len(text)} characters.")
        if change.action != "fact" and not text[start:end].strip():
            raise UsageError(f"The span {start}-{end} holds no words. Select some text.")
    return Decision(
        change=replace(change, spans=tuple(Span(*span) for span in spans)),
        by=by,
        at=at,
        quotes=tuple(document.quote(*span) for span in spans),
        contexts=tuple(_context(text, start) for start, _ in spans),
        digest=digest_of(text),
    )


def check_change(change: Change, fields: Sequence[Field]) -> None:
    """Refuse a change that does not fit the deal's fields."""
    if change.action not in get_args(Action):
        raise UsageError(f"There is no action {change.action!r}. Choose from {', '.join(get_args(Action))}.")
    if len(change.spans) != (count := _SPAN_COUNTS.get(change.action, len(change.spans))):
        raise UsageError(f"`{change.action}` takes {count} span(s), not {len(change.spans)}.")
    if change.action == "consent":
        if change.field or change.status not in CONSENT_STATUSES:
            raise UsageError(f"A consent takes no field, and a status from {', '.join(CONSENT_STATUSES)}.")
        return
    if change.action == "note":
        if not change.text.strip():
            raise UsageError("The note is empty.")
        return
    kind = change.cell.partition(":")[0]
    field = next((field for field in fields if field.key == (kind, change.field)), None)
    if field is None:
        raise UsageError(f"This deal has no {kind} {change.field!r}.")
    if not set(change.choices) <= set(field.choices) or (len(change.choices) > 1 and not field.multiple):
        amount = "any" if field.multiple else "one"
        raise UsageError(f"The answer to {field.id} is {amount} of: {', '.join(field.choices)}.")


def anchor(decisions: Sequence[Decision], document: Document, machine: Record) -> list[Decision]:
    """Point decisions into today's text, and mark those whose words no longer stand."""
    digest = digest_of(document.text) if decisions else ""
    return [_anchor(decision, document, machine, decision.digest == digest) for decision in decisions]


def _anchor(decision: Decision, document: Document, machine: Record, same_words: bool) -> Decision:
    change = decision.change
    placed = [
        _locate(document.text, span, quote, context, same_words)
        for span, quote, context in zip(change.spans, decision.quotes, decision.contexts, strict=True)
    ]
    spans = tuple(span for span in placed if span is not None)
    if len(spans) < len(placed):
        return replace(decision, change=replace(change, spans=()), stale=change.action != "note")
    change = replace(change, spans=spans)
    if same_words:
        return replace(decision, change=change)
    if change.action == "confirm" and spans:
        # The passages stand, but nobody has said that the new text holds no others.
        return replace(decision, change=replace(change, action="accept"))
    return replace(decision, change=change, stale=not _survives(change, machine))


def _survives(change: Change, machine: Record) -> bool:
    """Whether a change whose quotes are all still there holds for a text that has changed elsewhere."""
    if change.action == "consent":
        return change.status != "not-needed"
    if change.action == "answer" and change.field in machine.answers:
        evidence = machine.answers[change.field].evidence
        if not all(
            any(start <= new.start and new.end <= end for start, end in change.spans) for new in evidence
        ):
            return False
    return change.action == "note" or (bool(change.spans) and all(end > start for start, end in change.spans))


def _locate(text: str, span: Span, quote: str, context: str, same_words: bool) -> Span | None:
    if not quote:
        return Span(0, 0)
    if same_words and " ".join(text[slice(*span)].split()) == quote and _context(text, span.start) == context:
        return span
    pattern = r"\s*".join(map(re.escape, quote.split()))
    if not same_words:
        # "30 days" does not stand in "130 days".
        pattern = r"(?<!\w)" * quote[0].isalnum() + pattern + r"(?!\w)" * quote[-1].isalnum()
    places = [Span(*match.span()) for match in re.finditer(pattern, text)]
    if len(places) > 1:
        places = [place for place in places if _context(text, place.start) == context]
    return min(places, key=lambda place: abs(place.start - span.start), default=None)


def _context(text: str, offset: int) -> str:
    return "".join(text[max(offset - 4 * _CONTEXT, 0) : offset].split())[-_CONTEXT:]
