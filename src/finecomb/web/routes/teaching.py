"""Teaching a topic or a question, one yes or no at a time."""

from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from msgspec import Struct

from finecomb.web.given import Reviewer, TheDesk, body
from finecomb.web.pages import as_json, render

router = APIRouter(prefix="/teach")


class Definition(Struct, forbid_unknown_fields=True):
    title: str
    description: str
    choices: str | None = None
    """A choice a line. With any, it is a question."""
    multiple: Literal["on"] | None = None
    silent: str | None = None


class Verdict(Struct, forbid_unknown_fields=True):
    says: Literal["yes", "no", "skip"]
    name: str
    start: int
    end: int
    hash: str
    version: int
    by: Reviewer
    choices: tuple[str, ...] = ()


class Undo(Struct, forbid_unknown_fields=True):
    by: Reviewer


@router.get("")
def teach(request: Request, desk: TheDesk, field: str = "") -> Response:
    teacher = desk.teacher()
    return render(
        request,
        "teach.html",
        taught=teacher.taught(),
        correctable=desk.room().in_order(teacher.correctable()),
        field=teacher.lesson(field).field if field else None,
    )


@router.post("")
def define(desk: TheDesk, asked: Annotated[Definition, body(Definition)]) -> Response:
    choices = [line.strip() for line in (asked.choices or "").splitlines() if line.strip()]
    field = desk.teacher().define(
        asked.title, asked.description, choices=choices, multiple=bool(asked.multiple), silent=asked.silent
    )
    return as_json({"next": f"?{urlencode({'field': field.id})}"})


@router.get("/proposal")
def proposal(request: Request, desk: TheDesk, field: str) -> Response:
    lesson = desk.teacher().lesson(field)
    proposed = lesson.proposal()
    row = desk.deal.row(proposed.name) if proposed else None
    return render(request, "parts/proposal.html", field=lesson.field, proposal=proposed, row=row)


@router.get("/standing")
def standing(request: Request, desk: TheDesk, field: str) -> Response:
    lesson = desk.teacher().lesson(field)
    busy = desk.jobs.status().running
    return render(request, "parts/standing.html", field=lesson.field, standing=lesson.standing(), busy=busy)


@router.post("/verdict")
def verdict(desk: TheDesk, field: str, asked: Annotated[Verdict, body(Verdict)]) -> Response:
    from finecomb.teach import Proposal

    lesson = desk.teacher().lesson(field)
    proposed = Proposal(
        name=asked.name, start=asked.start, end=asked.end, hash=asked.hash, version=asked.version
    )
    if asked.says == "skip":
        lesson.skip(proposed)
    else:
        lesson.decide(proposed, asked.says == "yes", by=asked.by, choices=asked.choices)
    return as_json({})


@router.post("/undo")
def undo(desk: TheDesk, field: str, asked: Annotated[Undo, body(Undo)]) -> Response:
    desk.teacher().lesson(field).undo(by=asked.by)
    return as_json({})


@router.post("/apply")
def apply(desk: TheDesk, field: str) -> Response:
    lesson = desk.teacher().lesson(field)
    desk.jobs.start(lambda progress: lesson.apply(progress=progress))
    return as_json({})


@router.post("/withdraw")
def withdraw(desk: TheDesk, field: str) -> Response:
    lesson = desk.teacher().lesson(field)
    desk.jobs.start(lambda progress: lesson.withdraw(progress=progress))
    return as_json({})
