"""The deliverables. Each is written into the deal's folder, and then downloaded from there."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse

from finecomb.export import EXTENSIONS, export
from finecomb.web.desk import Desk
from finecomb.web.given import TheDesk
from finecomb.web.pages import as_json

router = APIRouter()

_CONTENTS = {".xlsx": "chart", ".csv": "chart", ".docx": "report", ".zip": "highlighted", ".jsonl": "records"}


@router.post("/exports/{extension}")
def write(desk: TheDesk, extension: str) -> Response:
    path = _path(desk, extension)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    export(desk.deal, path)
    return as_json({})


@router.get("/exports/{extension}")
def download(desk: TheDesk, extension: str) -> Response:
    path = _path(desk, extension)
    if not path.is_file():
        raise HTTPException(404, "That export has not been written yet.")
    return FileResponse(path, filename=f"{desk.deal.name} {path.name}")


def _path(desk: Desk, extension: str) -> Path:
    if (suffix := f".{extension}") not in EXTENSIONS:
        raise HTTPException(404, f"The exports are {', '.join(EXTENSIONS)}.")
    return desk.deal.folder / "exports" / f"{_CONTENTS.get(suffix, 'export')}{suffix}"
