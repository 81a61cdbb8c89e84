"""Documents by fields. The address holds the sorting, the filters and the columns."""

from typing import Annotated, Any
from zlib import crc32

from fastapi import APIRouter, Depends, Query, Request, Response

from finecomb.deal import Conflict
from finecomb.export.chart import KEY
from finecomb.web.given import Numbers, TheDesk
from finecomb.web.pages import render
from finecomb.web.selection import Columns, Filter

router = APIRouter(prefix="/chart")

ROWS = 25
"""A screen's worth. More come as the reader scrolls."""

Many = Annotated[tuple[str, ...], Query()]


def _view(desk: TheDesk, name: str = "", sort: str = "", where: Many = (), show: Many = ()) -> dict[str, Any]:
    room, filters = desk.room(), [Filter.parse(each) for each in where]
    chosen = {*show, *(each.column for each in filters)}
    fields = {key: field for key, field in room.fields.items() if not show or key in chosen}
    return {
        "room": room,
        "columns": Columns(room.fields),
        "fields": fields,
        "layout": crc32(" ".join(fields).encode()),
        "name": name,
        "sort": sort,
        "filters": filters,
    }


View = Annotated[dict[str, Any], Depends(_view)]


@router.get("")
def chart(request: Request, view: View) -> Response:
    """The page lists the rest by number, so that a decision that reorders them cannot make one be skipped."""
    rows = view["columns"].select(view["room"].rows, view["name"], view["filters"])
    if view["sort"]:
        rows = view["columns"].sort(rows, view["sort"])
    meanings = {cell.style.removeprefix("checked-"): meaning for cell, meaning in KEY}
    rest = [row.id for row in rows[ROWS:]]
    return render(request, "chart.html", meanings=meanings, rows=rows[:ROWS], rest=rest, **view)


@router.get("/rows")
def rows(request: Request, desk: TheDesk, view: View, layout: int, number: Numbers) -> Response:
    if layout != view["layout"]:
        raise Conflict("The chart's columns have changed. Reload the page.")
    listed = [desk.deal.row(desk.deal.name_of(each)) for each in number]
    return render(request, "parts/chart_rows.html", rows=listed, **view)


@router.get("/menu")
def menu(request: Request, view: View, column: str) -> Response:
    """A column's sorting and filters, counted over the rows that the other columns' filters keep."""
    filtered = "status" if column == "name" else column
    others = [each for each in view["filters"] if each.column != filtered]
    choices = view["columns"].choices(
        view["columns"].select(view["room"].rows, view["name"], others), filtered
    )
    return render(request, "parts/column_menu.html", column=column, choices=choices, **view)


@router.get("/columns")
def chooser(request: Request, view: View) -> Response:
    return render(request, "parts/column_chooser.html", **view)
