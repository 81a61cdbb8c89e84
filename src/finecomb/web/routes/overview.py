"""Where the deal stands."""

from collections import Counter
from typing import Literal

from fastapi import APIRouter, Request, Response

from finecomb.export.chart import LEADING
from finecomb.web.cells import cell_of
from finecomb.web.given import Offset, TheDesk
from finecomb.web.pages import next_offset, render

router = APIRouter()

ROWS = 50


@router.get("/")
def overview(request: Request, desk: TheDesk) -> Response:
    """The frame comes at once. The analysis of a large room can take seconds, so it follows."""
    return render(request, "overview.html", settings=desk.deal.settings())


@router.get("/summary")
def summary(request: Request, desk: TheDesk) -> Response:
    running, analysis, room = desk.jobs.status().running, desk.analysis(), desk.room()
    facts = {field.id for field in room.fields.values() if field.type == "fact"}
    topics = [field for field in room.fields.values() if field.type == "topic" and field.id not in facts]
    leading = [field for field in topics if field.key in LEADING] or topics[:5]
    waiting = bool(desk.uploads.waiting())
    return render(
        request,
        "parts/summary.html",
        analysis=analysis,
        room=room,
        running=running,
        statuses=Counter(row.status for row in room.rows),
        troubled=[row for row in room.rows if not row.read_in_full or row.departed or row.stale],
        progress=[(field, Counter(cell_of(row, field).state for row in room.rows)) for field in leading],
        unfinished=not running and (waiting or not desk.deal.finished()),
        departed=sum(row.departed for row in room.rows),
        resumable=waiting,
    )


@router.get("/requests")
def requests(
    request: Request, desk: TheDesk, show: Literal["requests", "dates"] = "requests", offset: Offset = 0
) -> Response:
    analysis = desk.analysis()
    listed = analysis.requests if show == "requests" else analysis.deadlines
    return render(
        request,
        "parts/request_rows.html" if offset else "requests.html",
        analysis=analysis,
        room=desk.room(),
        show=show,
        listed=listed[offset : offset + ROWS],
        more=next_offset(offset, ROWS, len(listed)),
    )
