"""The consent schedule, with each contract's status and owner."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from msgspec import Meta, Struct

from finecomb.analysis import EFFECTS, OUTCOMES, Analysis, Consent, track_consent
from finecomb.deal import CONSENT_STATUSES, Conflict, ConsentStatus
from finecomb.web.desk import Desk, Room
from finecomb.web.given import Offset, Reviewer, TheDesk, TheRow, body
from finecomb.web.pages import as_json, render

router = APIRouter()

ROWS = 40


class Entry(Struct, forbid_unknown_fields=True):
    status: ConsentStatus
    owner: Annotated[str, Meta(max_length=100)]
    by: Reviewer
    version: int
    basis: str
    """Of the row that the reviewer saw."""


@router.get("/consents")
def consents(request: Request, desk: TheDesk, outcome: str = "", offset: Offset = 0) -> Response:
    # The versions are read first: one that is older than its row gives a conflict, not a lost edit.
    room, analysis = desk.room(), desk.analysis()
    known = [row for row in analysis.consents if row.name in room.named]
    rows = [row for row in known if outcome in ("", row.outcome)]
    return render(
        request,
        "parts/consent_rows.html" if offset else "consents.html",
        tabs=[(each, sum(row.outcome == each for row in known)) for each in OUTCOMES],
        outcome=outcome,
        more=offset + ROWS if offset + ROWS < len(rows) else None,
        **_values(room, analysis, rows[offset : offset + ROWS]),
    )


@router.get("/documents/{number}/consent")
def consent(request: Request, desk: TheDesk, row: TheRow) -> Response:
    values = _values(desk.room(), desk.analysis(), [_consent_of(desk, row.name)])
    return render(request, "parts/consent_rows.html", more=None, **values)


@router.post("/documents/{number}/consent")
def track(desk: TheDesk, row: TheRow, asked: Annotated[Entry, body(Entry)]) -> Response:
    current = _consent_of(desk, row.name)
    if current.basis != asked.basis:
        raise Conflict("The structure, the target or this contract's documents have changed. Look again.")
    decision = track_consent(
        desk.deal, current, asked.status, owner=asked.owner.strip(), by=asked.by, version=asked.version
    )
    return as_json({"id": decision.id, "cell": decision.change.cell, "version": asked.version + 1})


def _consent_of(desk: Desk, name: str) -> Consent:
    for row in desk.analysis().consents:
        if row.name == name:
            return row
    raise Conflict("This document now belongs to another contract's row. Reload the schedule.")


def _values(room: Room, analysis: Analysis, rows: Sequence[Consent]) -> dict[str, Any]:
    return {
        "room": room,
        "analysis": analysis,
        "rows": rows,
        "statuses": CONSENT_STATUSES,
        "effects": EFFECTS,
    }
