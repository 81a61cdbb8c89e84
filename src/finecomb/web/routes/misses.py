"""What did we miss? The likeliest misses of a topic, and then a random sample that estimates its recall."""

from typing import Annotated, Literal

from fastapi import APIRouter, Request, Response
from msgspec import Meta, Struct

from finecomb.web.given import TheDesk, body, find_field
from finecomb.web.pages import as_json, render

router = APIRouter(prefix="/misses")


class Draw(Struct, forbid_unknown_fields=True):
    size: Annotated[str, Meta(pattern=r"^[1-9][0-9]{0,5}$")]
    fresh: Literal["on"] | None = None


@router.get("")
def misses(
    request: Request, desk: TheDesk, topic: str = "", step: Literal["likeliest", "sample"] = "likeliest"
) -> Response:
    room, teacher = desk.room(), desk.teacher()
    topics = [*teacher.taught(), *room.in_order(teacher.correctable())]
    if not topics:
        return render(request, "error.html", message="Nothing has been reviewed yet. Add some files first.")
    field = find_field(desk, f"topic:{topic or topics[0].id}")
    audit = teacher.audit(field.id)
    return render(
        request,
        "misses.html",
        room=room,
        topics=topics,
        field=field,
        step=step,
        sample=audit.sample(),
        recall=audit.estimate(),
    )


@router.get("/likeliest")
def likeliest(request: Request, desk: TheDesk, topic: str) -> Response:
    field, proposals = find_field(desk, f"topic:{topic}"), desk.teacher().audit(topic).likeliest()
    return render(request, "parts/likeliest.html", room=desk.room(), field=field, proposals=proposals)


@router.post("/sample")
def draw(desk: TheDesk, topic: str, asked: Annotated[Draw, body(Draw)]) -> Response:
    desk.teacher().audit(topic).draw(size=int(asked.size), fresh=bool(asked.fresh))
    return as_json({})
