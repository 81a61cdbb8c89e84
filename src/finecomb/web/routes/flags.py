"""The playbook's flags, an issue at a time."""

from fastapi import APIRouter, Request, Response

from finecomb.analysis import quote_all
from finecomb.web.given import Offset, TheDesk
from finecomb.web.pages import render

router = APIRouter()

FLAGS = 20


@router.get("/flags")
def flags(
    request: Request, desk: TheDesk, rule: str = "", severity: str = "", offset: Offset = 0
) -> Response:
    analysis = desk.analysis()
    asked = (each for each in analysis.issues if each.rule.id == rule or each.rule.severity == severity)
    issue = next(asked, next(iter(analysis.issues), None))
    shown = issue.flags[offset : offset + FLAGS] if issue else ()
    return render(
        request,
        "parts/flag_list.html" if offset else "flags.html",
        analysis=analysis,
        room=desk.room(),
        issue=issue,
        flags=shown,
        quotes=quote_all(desk.deal, (cite for flag in shown for cite in flag.cites)),
        more=offset + FLAGS if issue and offset + FLAGS < len(issue.flags) else None,
    )
