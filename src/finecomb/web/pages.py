"""Templates, and the addresses that they link to. Every value is escaped unless a template made it."""

from datetime import datetime
from functools import partial
from getpass import getuser
from typing import Any
from urllib.parse import quote, urlencode

import msgspec
from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from finecomb.analysis import STRUCTURE_NAMES
from finecomb.analysis.prose import capital, counted, shortened, written
from finecomb.deal import Decision
from finecomb.export.chart import STATUSES
from finecomb.web.cells import STATES, cell_of, key_of, kind_in_words, worded


def render(request: Request, template: str, *, status: int = 200, **values: Any) -> HTMLResponse:
    root, key = request.app.state.root, request.path_params.get("key")
    page = _templates.get_template(template).render(
        root=root,
        base=deal_path(request, key) if key else None,
        desk=getattr(request.state, "desk", None),
        seen=getattr(request.state, "seen", None),
        single=request.app.state.shelf.single,
        amended=partial(_amended, request),
        **values,
    )
    return HTMLResponse(page, status)


def as_json(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")


def receipt(decision: Decision) -> Response:
    return as_json({"id": decision.id, "cell": decision.change.cell})


def deal_path(request: Request, key: str) -> str:
    return f"{request.app.state.root}/deals/{quote(key, safe='')}"


def next_offset(offset: int, size: int, total: int) -> int | None:
    """Where the next part of a long list starts, if there is one."""
    return offset + size if offset + size < total else None


def _amended(request: Request, **changes: object) -> str:
    """This request's query with some values replaced. An empty one is left out."""
    values: dict[str, object] = {key: request.query_params.getlist(key) for key in request.query_params}
    values |= {"token": None, **changes}
    return "?" + urlencode({key: value for key, value in values.items() if value}, doseq=True, safe=":")


def _moment(at: datetime) -> str:
    local = at.astimezone()
    return f"{local:%b} {local.day}, {local:%Y, %H:%M}"


def _default_reviewer() -> str:
    try:
        return getuser()
    except (OSError, KeyError):
        return "Reviewer"


_templates = Environment(
    loader=PackageLoader("finecomb.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals |= {
    "STATES": STATES,
    "STATUSES": STATUSES,
    "STRUCTURE_NAMES": STRUCTURE_NAMES,
    "cell_of": cell_of,
    "default_reviewer": _default_reviewer(),
}
_templates.filters |= {
    "capital": capital,
    "counted": counted,
    # The readers advise on the command line's option. Here a locked file's page asks for the password.
    "in_app": lambda problem: problem.replace(" Give it with --password.", ""),
    "json": lambda value: msgspec.json.encode(value).decode(),
    "key": key_of,
    "kind": kind_in_words,
    "moment": _moment,
    "number": "{:,}".format,
    "percent": "{:.0%}".format,
    "shortened": shortened,
    "slug": lambda words: words.lower().partition(",")[0].replace(" ", "-"),
    "worded": worded,
    "written": written,
}
