"""The playbook's flags, an issue at a time."""

from fastapi import APIRouter, Request, Response

from finecomb.analysis import quote_all
from finecomb.web.given import Offset, TheDesk
from finecomb.web.pages import next_offset, render

router = APIRouter()

FLAGS = 20


@router.get("/flags")
def flags(
    request: Request, desk: TheDesk, rule: str = "", severity: str = "", offset: Offset = 0
) -> Response:
    analysis = desk.analysis()
    asked = (each for each in analysis.issues if each.rule.id == rule or each.rule.severity == severity)
    issue = next(asked, next(iter(analysis.issues), None))
    listed = issue.flags if issue else ()
    shown = listed[offset : offset + FLAGS]
    return render(
        request,
        "parts/flag_list.html" if offset else "flags.html",
        analysis=analysis,
        room=desk.room(),
        issue=issue,
        flags=shown,
        quotes=quote_all(desk.deal, (cite for flag in shown for cite in flag.cites)),
        more=next_offset(offset, FLAGS, len(listed)),
    )
