"""The routes, put together behind the guard."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from finecomb.deal import Conflict
from finecomb.errors import FinecombError, UsageError
from finecomb.web.guard import Access, Guard
from finecomb.web.pages import render
from finecomb.web.routes import (
    chart,
    consents,
    document,
    exports,
    findings,
    flags,
    intake,
    misses,
    overview,
    search,
    settings,
    start,
    teaching,
    topics,
)
from finecomb.web.shelf import Shelf

_OF_A_DEAL = (
    overview,
    intake,
    settings,
    chart,
    topics,
    flags,
    consents,
    document,
    findings,
    search,
    teaching,
    misses,
    exports,
)


def make_app(shelf: Shelf, access: Access) -> ASGIApp:
    # No setting of the environment may send the token or a reviewer's queries anywhere.
    app = FastAPI(
        openapi_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.shelf, app.state.root = shelf, access.root
    # Windows' registry often gives these other types, which a browser would refuse to run or show.
    for suffix, kind in ((".js", "text/javascript"), (".css", "text/css"), (".svg", "image/svg+xml")):
        mimetypes.add_type(kind, suffix)
    app.mount(f"{access.root}/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.include_router(start.router, prefix=access.root)
    for module in _OF_A_DEAL:
        app.include_router(module.router, prefix=access.root + "/deals/{key}")
    for error in (FinecombError, OSError, HTTPException, RequestValidationError):
        app.add_exception_handler(error, _explain)
    return Guard(app, access)


def _explain(request: Request, error: Exception) -> Response:
    """A page for a person who navigated here, and JSON for our scripts."""
    status, message = 500, str(error)
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        status, message = 400, f"The request's `{first['loc'][-1]}` is wrong: {first['msg']}."
    elif isinstance(error, OSError):
        message = f"{error.strerror or error}."
    elif isinstance(error, Conflict | UsageError):
        status = 409 if isinstance(error, Conflict) else 400
    if "text/html" in request.headers.get("accept", ""):
        return render(request, "error.html", status=status, message=message)
    return JSONResponse({"error": message}, status)
