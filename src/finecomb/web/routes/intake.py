"""Uploading files, and starting, watching and stopping their review."""

from typing import Annotated

from fastapi import APIRouter, Request, Response
from msgspec import Struct
from msgspec.structs import asdict
from starlette.requests import ClientDisconnect

from finecomb.errors import UsageError
from finecomb.web.given import TheDesk, TheShelf, body
from finecomb.web.pages import as_json

router = APIRouter()


class Start(Struct, forbid_unknown_fields=True):
    batch: str | None = None
    password: str | None = None


@router.post("/uploads")
def begin(desk: TheDesk) -> Response:
    return as_json({"batch": desk.uploads.begin()})


@router.put("/uploads/{batch}")
async def upload(request: Request, desk: TheDesk, batch: str, name: str) -> Response:
    """The body is the file itself, so that it never passes through the system's temporary folder."""
    try:
        with desk.uploads.create(batch, name) as file:
            async for chunk in request.stream():
                file.write(chunk)
    except (OSError, UsageError, ClientDisconnect) as error:
        # A room with a file missing or cut short must never be reviewed as if it were whole.
        desk.uploads.abandon(batch)
        cause = str(error) or "The connection was lost."
        raise UsageError(f"The upload stopped, and none of it was kept. {cause}") from error
    return as_json({})


@router.post("/review")
def review(desk: TheDesk, asked: Annotated[Start, body(Start)]) -> Response:
    if asked.batch:
        desk.uploads.complete(asked.batch)
    desk.review([asked.password] if asked.password else [])
    return as_json({})


@router.post("/stop")
def stop(desk: TheDesk) -> Response:
    desk.jobs.stop()
    return as_json({})


@router.get("/status")
def status(shelf: TheShelf, desk: TheDesk) -> Response:
    """Every open page keeps asking, so this also tells that a reviewer may be about to open a PDF."""
    shelf.painter.keep_ready()
    return as_json({"state": desk.state(), **asdict(desk.jobs.status())})
