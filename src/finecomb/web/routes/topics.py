"""One field read straight down the room, clause after clause."""

from collections import Counter
from typing import Literal

from fastapi import APIRouter, Request, Response

from finecomb.web.cells import State, cell_of, key_of
from finecomb.web.finding import findings_of
from finecomb.web.given import TheDesk, find_field
from finecomb.web.pages import render

router = APIRouter()

Show = Literal["clauses", "unchecked", "checked", "not-found", "unreadable"]
SHOWN: dict[Show, tuple[str, tuple[State, ...]]] = {
    "clauses": ("All clauses", ("found", "possible", "checked")),
    "unchecked": ("To check", ("found", "possible")),
    "checked": ("Checked", ("checked", "absent")),
    "not-found": ("Not found", ("not-found",)),
    "unreadable": ("Unreadable", ("unreadable",)),
}
DOCUMENTS = 15


@router.get("/topics")
def topics(
    request: Request, desk: TheDesk, field: str = "", show: Show = "clauses", after: str = ""
) -> Response:
    """Paged by name, since checking a document can take it out of the list."""
    room = desk.room()
    listed = [each for each in room.fields.values() if each.type == "topic"]
    chosen = find_field(desk, field) if field else next(iter(listed), None)
    if chosen is None:
        return render(request, "error.html", message="There is nothing to read yet. Add some files first.")
    states = {row.name: cell_of(row, chosen).state for row in room.rows}
    names = [name for name, state in states.items() if state in SHOWN[show][1] and name > after]
    findings = [findings_of(desk.deal, name, [chosen])[0] for name in names[:DOCUMENTS]]
    more = names[DOCUMENTS - 1] if len(names) > DOCUMENTS else None
    if after:
        return render(request, "parts/clauses.html", findings=findings, more=more)
    counts = Counter(states.values())
    present = Counter(
        topic for row in room.rows for topic, state in row.states.items() if state in ("found", "possible")
    )
    return render(
        request,
        "topics.html",
        field=chosen,
        key=key_of(chosen),
        topics=[(each, present[each.id]) for each in listed],
        tabs=[(tab, title, sum(counts[each] for each in kept)) for tab, (title, kept) in SHOWN.items()],
        show=show,
        findings=findings,
        more=more,
    )
