"""The first page: open a deal, or make one."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from msgspec import Struct

from finecomb.deal import Structure
from finecomb.deal.database import FILE
from finecomb.web.given import TheShelf, body
from finecomb.web.pages import as_json, deal_path, render
from finecomb.web.routes.settings import target_settings

router = APIRouter()


class NewDeal(Struct, forbid_unknown_fields=True):
    name: str
    targets: str | None = None
    structure: Structure | None = None


@router.get("/")
def start(request: Request, shelf: TheShelf) -> Response:
    if shelf.single:
        query = f"?{request.url.query}" if request.url.query else ""
        return RedirectResponse(f"{deal_path(request, shelf.folder.name)}/{query}")
    deals = [
        (_changed(folder), key.removesuffix(".deal"), deal_path(request, key))
        for key, folder in shelf.folders().items()
    ]
    return render(request, "start.html", deals=sorted(deals, reverse=True), folder=shelf.folder)


@router.post("/deals")
def create(request: Request, shelf: TheShelf, asked: Annotated[NewDeal, body(NewDeal)]) -> Response:
    key = shelf.create(asked.name)
    if desk := shelf.desk(key):
        desk.deal.configure(structure=asked.structure, **target_settings(asked.targets or ""))
    return as_json({"base": deal_path(request, key)})


def _changed(folder: Path) -> datetime:
    return datetime.fromtimestamp((folder / FILE).stat().st_mtime)
