"""One cell's evidence, and the decisions on it."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Request, Response
from msgspec import Struct
from msgspec.structs import replace

from finecomb.deal import Change
from finecomb.errors import UsageError
from finecomb.field import Field
from finecomb.record import Fact
from finecomb.text.values import find_dates, normalise
from finecomb.web.cells import worded
from finecomb.web.finding import findings_of
from finecomb.web.given import Reviewer, TheDesk, TheRow, body, check_file, find_field
from finecomb.web.pages import receipt, render

router = APIRouter(prefix="/documents/{number}")

_EXAMPLES = {
    "date": "March 4, 2019",
    "duration": "90 days",
    "money": "$2,500,000",
    "jurisdiction": "Delaware",
}


class Ask(Struct, forbid_unknown_fields=True):
    change: Change
    by: Reviewer
    version: int
    """The cell's, as the reviewer saw it."""
    hash: str
    """The file's, as the reviewer saw it."""


class Undo(Struct, forbid_unknown_fields=True):
    id: int
    by: Reviewer
    version: int


@router.get("/finding")
def finding(request: Request, desk: TheDesk, row: TheRow, field: str) -> Response:
    (found,) = findings_of(desk.deal, row.name, [find_field(desk, field)])
    return render(request, "parts/evidence.html", finding=found)


@router.post("/decisions")
def decide(desk: TheDesk, row: TheRow, asked: Annotated[Ask, body(Ask)]) -> Response:
    change = asked.change
    check_file(row, asked.hash)
    if change.action == "fact":
        field = find_field(desk, change.cell)
        known = desk.deal.record(row.name).facts.get(field.id, [])
        change = replace(change, values=tuple(_normalised(each, field, known) for each in change.values))
    return receipt(desk.deal.decide(row.name, change, by=asked.by, version=asked.version))


@router.post("/undo")
def undo(desk: TheDesk, row: TheRow, asked: Annotated[Undo, body(Undo)]) -> Response:
    # Notes do not replace one another, so they cannot conflict.
    notes = {each.id for each in desk.deal.decisions(row.name) if each.change.action == "note"}
    version = None if asked.id in notes else asked.version
    return receipt(desk.deal.undo(row.name, asked.id, by=asked.by, version=version))


def _normalised(typed: Fact, field: Field, known: Sequence[Fact]) -> Fact:
    """A value that the reviewer left as it was shown stays as it was."""
    for fact in known:
        if typed.value == worded(fact.value, field):
            return replace(typed, value=fact.value)
    if field.value == "date" and any(each.ambiguous for each in find_dates(typed.value, 0, len(typed.value))):
        raise UsageError(f"“{typed.value}” could be two dates. Write the month as a word.")
    if (value := normalise(field.value, typed.value)) is None:
        example = f", such as {_EXAMPLES[field.value]}" if field.value in _EXAMPLES else ""
        raise UsageError(f"{field.title} takes one {field.value}{example}, not “{typed.value[:80]}”.")
    return replace(typed, value=value)
