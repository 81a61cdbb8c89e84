"""What a request names, looked up and checked before a route runs."""

from typing import Annotated, Any, TypeVar

import msgspec
from fastapi import Depends, HTTPException, Query, Request
from msgspec import Meta

from finecomb.deal import Conflict, Row
from finecomb.errors import UsageError
from finecomb.field import Field
from finecomb.web.cells import key_of
from finecomb.web.desk import Desk
from finecomb.web.shelf import Shelf

Value = TypeVar("Value")

LARGEST_BODY = 2_000_000

Reviewer = Annotated[str, Meta(pattern=r"\S", max_length=100)]
Offset = Annotated[int, Query(ge=0, le=10**9)]
Numbers = Annotated[list[int], Query(max_length=200)]
"""Of documents."""


def body(kind: type[Value]) -> Any:
    """A route's argument that is decoded from the request's JSON."""

    async def decode(request: Request) -> Value:
        data = bytearray()
        async for chunk in request.stream():
            data += chunk
            if len(data) > LARGEST_BODY:
                raise HTTPException(413, f"The request is over the limit of {LARGEST_BODY:,} bytes.")
        try:
            return msgspec.json.decode(data, type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise UsageError(f"The request is wrong: {error}.") from error

    return Depends(decode)


def find_field(desk: Desk, key: str) -> Field:
    for field in desk.deal.fields():
        if key_of(field) == key:
            return field
    raise HTTPException(404, f"This deal has no field {key!r}.")


def check_file(row: Row, seen_hash: str) -> None:
    """Offsets into one version of a file would point at other words in the next."""
    if seen_hash != row.source.hash:
        raise Conflict("This file was replaced while you were looking at it. Reload the page.")


async def _shelf(request: Request) -> Shelf:
    shelf: Shelf = request.app.state.shelf
    return shelf


TheShelf = Annotated[Shelf, Depends(_shelf)]


def _desk(request: Request, key: str, shelf: TheShelf) -> Desk:
    if (desk := shelf.desk(key)) is None:
        raise HTTPException(404, "This server has no such deal.")
    # Read before anything that the page shows, so that a change in between counts as news.
    request.state.desk, request.state.seen = desk, desk.state()
    return desk


TheDesk = Annotated[Desk, Depends(_desk)]


def _row(desk: TheDesk, number: int) -> Row:
    try:
        return desk.deal.row(desk.deal.name_of(number))
    except UsageError as error:
        raise HTTPException(404, str(error)) from error


TheRow = Annotated[Row, Depends(_row)]
