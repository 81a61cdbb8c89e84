"""Searching the room, or one topic's passages."""

from fastapi import APIRouter, Request, Response

from finecomb.web.given import Offset, TheDesk
from finecomb.web.pages import next_offset, render

router = APIRouter()

HITS = 12


@router.get("/search")
def search(request: Request, desk: TheDesk, q: str = "", topic: str = "", offset: Offset = 0) -> Response:
    found = desk.deal.search(q, topic=topic or None, limit=HITS, offset=offset)
    room = desk.room()
    return render(
        request,
        "parts/hits.html" if offset else "search.html",
        query=q,
        topic=topic,
        found=found,
        room=room,
        unread=sum(row.status in ("unreadable", "partial") for row in room.rows),
        poor=sum(row.status == "read" and not row.read_in_full for row in room.rows),
        more=next_offset(offset, HITS, found.total),
    )
