"""The analysis of a stored deal, and the few things that need its texts."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby

from msgspec.structs import replace

from finecomb.analysis.digest import Digest, Tracking, safe_digest
from finecomb.analysis.duplicates import Difference, Duplicate, differences
from finecomb.analysis.findings import Cite
from finecomb.analysis.room import Analysis
from finecomb.analysis.schedule import Consent
from finecomb.deal import Change, ConsentStatus, Deal, Decision
from finecomb.deal.stamps import digest_key
from finecomb.progress import Progress, silent


def analyse(
    deal: Deal,
    *,
    names: Sequence[str] | None = None,
    earlier: Analysis | None = None,
    progress: Progress = silent,
) -> Analysis:
    """Only documents whose results or decisions have changed since the last call are loaded.

    With `names`, the room is those documents alone. An `earlier` analysis lends what still holds of it.
    """
    names = deal.names() if names is None else names
    digests, key = [], digest_key()
    for name in names:
        digests.append(deal.cached(name, key, Digest, partial(_digest, deal, name)))
        progress("Analysing", len(digests), len(names))
    return Analysis(digests, deal.settings(), deal.fields(), earlier=earlier)


def quote_all(deal: Deal, cites: Iterable[Cite]) -> dict[Cite, str]:
    """The words of each cite. Each document is loaded once."""
    quotes: dict[Cite, str] = {}
    for name, group in groupby(sorted(cites, key=lambda cite: cite.document), lambda cite: cite.document):
        document = deal.document(name)
        quotes |= {cite: document.quote(cite.start, cite.end) for cite in group}
    return quotes


def compare(deal: Deal, duplicate: Duplicate) -> list[Difference]:
    if duplicate.exact:
        return []
    return differences(duplicate.name, deal.document(duplicate.name), deal.document(duplicate.original))


def track_consent(
    deal: Deal, row: Consent, status: ConsentStatus, *, owner: str = "", by: str, version: int | None = None
) -> Decision:
    """Save a row's status and owner. `not-needed` clears it until the structure, target or family change."""
    change = Change("consent", status=status, owner=owner, text=row.basis)
    return deal.decide(row.name, change, by=by, version=version)


def _digest(deal: Deal, name: str) -> Digest:
    row = deal.row(name)
    digest = safe_digest(deal.record(name), deal.document(name), row.source.hash, row.source.format)
    decisions = deal.decisions(name) if "consent:" in row.versions else []
    for decision in reversed(decisions):
        if decision.change.action == "consent" and decision.undone_at is None:
            day = decision.at.date().isoformat()
            tracking = Tracking(row.consent_status, row.consent_owner, decision.by, day, decision.change.text)
            return replace(digest, tracking=tracking, checks=digest.checks + (tracking.status != "open"))
    return digest
