"""Documents by fields. The address holds the sorting, the filters and the columns."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response

from finecomb.export.chart import KEY
from finecomb.web.given import Offset, TheDesk, TheRow
from finecomb.web.pages import render
from finecomb.web.selection import Columns, Filter

router = APIRouter()

ROWS = 30
"""A screen's worth. More come as the reader scrolls."""

Many = Annotated[tuple[str, ...], Query()]


def _view(
    desk: TheDesk, name: str = "", sort: str = "", where: Many = (), show: Many = (), offset: Offset = 0
) -> dict[str, Any]:
    room = desk.room()
    columns, filters = Columns(room.fields), [Filter.parse(each) for each in where]
    rows = columns.select(room.rows, name, filters)
    if sort:
        rows = columns.sort(rows, sort)
    chosen = {*show, *(each.column for each in filters)}
    return {
        "room": room,
        "columns": columns,
        "fields": {key: field for key, field in room.fields.items() if not show or key in chosen},
        "name": name,
        "sort": sort,
        "filters": filters,
        "total": len(rows),
        "rows": rows[offset : offset + ROWS],
        "more": offset + ROWS if offset + ROWS < len(rows) else None,
    }


View = Annotated[dict[str, Any], Depends(_view)]


@router.get("/chart")
def chart(request: Request, view: View) -> Response:
    meanings = {cell.style.removeprefix("checked-"): meaning for cell, meaning in KEY}
    return render(request, "chart.html", meanings=meanings, **view)


@router.get("/chart/rows")
def rows(request: Request, view: View) -> Response:
    return render(request, "parts/chart_rows.html", **view)


@router.get("/chart/rows/{number}")
def row(request: Request, view: View, row: TheRow) -> Response:
    return render(request, "parts/chart_rows.html", **view | {"rows": [row], "more": None})


@router.get("/chart/menu")
def menu(request: Request, view: View, column: str) -> Response:
    """A column's sorting and filters, counted over the rows that the other columns' filters keep."""
    columns, others = view["columns"], [each for each in view["filters"] if each.column != column]
    kept = columns.select(view["room"].rows, view["name"], others)
    choices = columns.choices(kept, "status" if column == "name" else column)
    return render(request, "parts/column_menu.html", column=column, choices=choices, **view)


@router.get("/chart/columns")
def chooser(request: Request, view: View) -> Response:
    return render(request, "parts/column_chooser.html", **view)
