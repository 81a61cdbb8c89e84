"""The consent schedule, with each contract's status and owner."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from msgspec import Meta, Struct

from finecomb.analysis import OUTCOMES, Analysis, Consent, track_consent
from finecomb.deal import CONSENT_STATUSES, Conflict, ConsentStatus
from finecomb.web.desk import Room
from finecomb.web.given import Numbers, Reviewer, TheDesk, TheRow, body
from finecomb.web.pages import receipt, render

router = APIRouter()

ROWS = 25


class Entry(Struct, forbid_unknown_fields=True):
    status: ConsentStatus
    owner: Annotated[str, Meta(max_length=100)]
    by: Reviewer
    version: int
    basis: str
    """Of the row that the reviewer saw."""


@router.get("/consents")
def consents(request: Request, desk: TheDesk, outcome: str = "") -> Response:
    # The versions are read first: one that is older than its row gives a conflict, not a lost edit.
    room, analysis = desk.room(), desk.analysis()
    known = [row for row in analysis.consents if row.name in room.named]
    rows = [row for row in known if outcome in ("", row.outcome)]
    return render(
        request,
        "consents.html",
        tabs=[(each, sum(row.outcome == each for row in known)) for each in OUTCOMES],
        outcome=outcome,
        rest=[room.named[row.name].id for row in rows[ROWS:]],
        **_values(room, analysis, rows[:ROWS]),
    )


@router.get("/consents/rows")
def rows(request: Request, desk: TheDesk, layout: str, number: Numbers) -> Response:
    room, names = desk.room(), [desk.deal.name_of(each) for each in number]
    analysis = desk.analysis_around(*names)
    if tuple(layout.split()) != analysis.structures:
        raise Conflict("The deal's structure has changed. Reload the page.")
    listed = [_consent_of(analysis, name) for name in names]
    return render(request, "parts/consent_rows.html", **_values(room, analysis, listed))


@router.post("/documents/{number}/consent")
def track(desk: TheDesk, row: TheRow, asked: Annotated[Entry, body(Entry)]) -> Response:
    current = _consent_of(desk.analysis_around(row.name), row.name)
    if current.basis != asked.basis:
        raise Conflict("The structure, the target or this contract's documents have changed. Look again.")
    decision = track_consent(
        desk.deal, current, asked.status, owner=asked.owner.strip(), by=asked.by, version=asked.version
    )
    return receipt(decision)


def _consent_of(analysis: Analysis, name: str) -> Consent:
    family = analysis.family_of[name]
    if family.name != name:
        raise Conflict(f"{name} now belongs to another contract's row. Reload the page.")
    return analysis.consent_of(family)


def _values(room: Room, analysis: Analysis, rows: Sequence[Consent]) -> dict[str, Any]:
    return {"room": room, "analysis": analysis, "rows": rows, "statuses": CONSENT_STATUSES}
