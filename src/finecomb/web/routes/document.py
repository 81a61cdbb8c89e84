"""One document: its pages or its text, with the findings beside it."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response

from finecomb.deal import Row
from finecomb.export.names import safe_parts
from finecomb.web.desk import Desk
from finecomb.web.finding import Finding, findings_of, marks_of
from finecomb.web.given import TheDesk, TheRow, TheShelf, check_file, find_field
from finecomb.web.pages import as_json, render
from finecomb.web.typesetting import paragraphs_of

router = APIRouter(prefix="/documents/{number}")

_GROUPS = ("Passages", "Answers", "Facts", "Nothing found")


@router.get("")
def document(request: Request, desk: TheDesk, row: TheRow, field: str = "", sample: str = "") -> Response:
    """With `sample`, a topic's id, the next document is the next of that topic's random sample."""
    room = desk.room()
    rows = room.rows
    if sample and (drawn := desk.teacher().audit(sample).sample()):
        rows = [room.named[each.name] for each in drawn.documents if each.name in room.named]
    place = next((index for index, each in enumerate(rows) if each.id == row.id), 0)
    return render(
        request,
        "document.html",
        previous=rows[place - 1] if place else None,
        following=rows[place + 1] if place + 1 < len(rows) else None,
        place=place + 1,
        total=len(rows),
        sampled=find_field(desk, f"topic:{sample}") if sample else None,
        paged=row.source.format in ("pdf", "image") and row.source.pages > 0,
        **_panel(desk, row, field),
    )


@router.get("/panel")
def panel(request: Request, desk: TheDesk, row: TheRow, hash: str, field: str = "") -> Response:
    check_file(row, hash)
    return render(request, "parts/panel.html", **_panel(desk, row, field))


@router.get("/context")
def context(request: Request, desk: TheDesk, row: TheRow) -> Response:
    """Its flags and its family."""
    analysis = desk.analysis_around(row.name)
    flags = [flag for flag in analysis.flags_in(row.name) if flag.name == row.name]
    family = analysis.family_of[row.name]
    cites = [cite for finding in analysis.digests[row.name].details.topics.values() for cite in finding.cites]
    return render(
        request,
        "parts/context.html",
        row=row,
        room=desk.room(),
        flags=flags,
        family=family,
        warnings=family.warnings(cites),
    )


@router.get("/text")
def text(desk: TheDesk, row: TheRow) -> Response:
    """Every offset counts code points."""
    reading, document = desk.deal.reading(row.name), desk.deal.document(row.name)
    return as_json(
        {
            "text": document.text,
            "paragraphs": list(paragraphs_of(document, wrapped=reading.wrapped)),
            "sentences": document.sentences,
            "sections": [(each.start, each.end, each.number) for each in document.sections if each.number],
            "definitions": [(each.start, each.end, each.term) for each in document.definitions],
            "references": [(each.start, each.end, each.number) for each in document.references],
            "pages": document.page_starts,
        }
    )


def _page(row: TheRow, page: int) -> int:
    if not 1 <= page <= row.source.pages:
        raise HTTPException(404, f"This document has no page {page}.")
    return page


ThePage = Annotated[int, Depends(_page)]
Width = Annotated[int, Query(ge=200, le=3000)]


@router.get("/pages/{page}/image")
def image(shelf: TheShelf, desk: TheDesk, row: TheRow, shown: ThePage, width: Width = 1200) -> Response:
    picture = shelf.painter.picture(desk.deal, row, shown, width, desk.passwords)
    return Response(picture, media_type="image/jpeg")


@router.get("/pages/{page}/words")
def words(shelf: TheShelf, desk: TheDesk, row: TheRow, shown: ThePage) -> Response:
    return Response(shelf.painter.words(desk.deal, row, shown, desk.passwords), media_type="application/json")


@router.get("/original")
def original(desk: TheDesk, row: TheRow) -> Response:
    """Always a download, so that a contract in HTML never runs as a page of ours."""
    disposition = f"attachment; filename*=utf-8''{quote(safe_parts(row.name)[-1], safe='')}"
    headers = {"Content-Disposition": disposition}
    return Response(desk.deal.original(row.name), media_type="application/octet-stream", headers=headers)


def _panel(desk: Desk, row: Row, opened: str) -> dict[str, Any]:
    ordered = desk.room().fields.values()
    fields = list({field.key: field for field in (*ordered, *desk.deal.fields())}.values())
    findings = findings_of(desk.deal, row.name, fields)
    groups: dict[str, list[Finding]] = {group: [] for group in _GROUPS}
    for finding in findings:
        if finding.cell.state != "skipped" or finding.key == opened:
            groups[_group(finding)].append(finding)
    notes = desk.deal.decisions(row.name) if "note:" in row.versions else []
    return {
        "row": row,
        "groups": groups,
        "opened": opened,
        "marks": list(marks_of(findings)),
        "fields": fields,
        "versions": findings[0].row.versions if findings else {},
        "notes": [each for each in notes if each.change.cell == "note:"],
    }


def _group(finding: Finding) -> str:
    if finding.field.type != "topic":
        return "Answers" if finding.field.type == "question" else "Facts"
    # A topic whose last passage was rejected keeps its place in the list.
    rejected = any(each.change.action == "reject" for each in finding.history)
    return "Passages" if finding.quotes or rejected else "Nothing found"
