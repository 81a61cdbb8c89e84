"""The target, the structure, the date and the playbook."""

from datetime import date
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from msgspec import UNSET, Struct, UnsetType

from finecomb.analysis import builtin_playbook, load_playbook
from finecomb.deal import Structure
from finecomb.web.given import TheDesk, body
from finecomb.web.pages import as_json, render

router = APIRouter()


class Changes(Struct, forbid_unknown_fields=True):
    """What is left out stays as it is."""

    targets: str | UnsetType | None = UNSET
    """A name a line."""
    structure: Structure | UnsetType | None = UNSET
    as_of: date | UnsetType | None = UNSET
    playbook: str | UnsetType | None = UNSET


@router.get("/settings")
def settings(request: Request, desk: TheDesk) -> Response:
    current = desk.deal.settings()
    return render(request, "settings.html", settings=current, playbook=current.playbook or builtin_playbook())


@router.post("/settings")
def configure(desk: TheDesk, asked: Annotated[Changes, body(Changes)]) -> Response:
    changes: dict[str, Any] = {"structure": asked.structure, "as_of": asked.as_of}
    if asked.targets is not UNSET:
        changes |= target_settings(asked.targets or "")
    if asked.playbook is not UNSET:
        own = (asked.playbook or "").strip() not in ("", builtin_playbook().strip())
        changes["playbook"] = asked.playbook if own else None
        load_playbook(changes["playbook"], desk.deal.fields())
    desk.deal.configure(**{key: value for key, value in changes.items() if value is not UNSET})
    return as_json({})


def target_settings(lines: str) -> dict[str, Any]:
    names = tuple(dict.fromkeys(filter(None, map(str.strip, lines.splitlines()))))
    return {"targets": names, "target_confirmed": bool(names)}
