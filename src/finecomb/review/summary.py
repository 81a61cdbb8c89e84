"""The end of a review: the chart, and what the user should hear."""

import shutil
from collections import Counter
from collections.abc import Sequence
from datetime import date
from itertools import count
from pathlib import Path
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from finecomb.deal import Deal
from finecomb.deal.originals import file_hash
from finecomb.deal.stamps import code_stamp
from finecomb.document import Status
from finecomb.progress import Progress, silent

CHART = "chart.xlsx"

_WORST_FIRST = ("unreadable", "partial", "not-reviewed", "read")


class Summary(Struct, frozen=True, kw_only=True):
    deal: Path
    chart: Path | None = None
    reviewed: int
    """The files that needed work this time."""
    statuses: dict[Status, int]
    cautions: tuple[tuple[str, str], ...]
    """The name of each file that was not read cleanly or has left the room, and why. The worst come first."""
    findings: tuple[str, ...] = ()
    """The headlines of the analysis, in sentences."""
    notices: tuple[str, ...] = ()


class _Written(Struct, frozen=True):
    """The last chart that a review wrote."""

    stamp: str = ""
    hash: str = ""
    findings: tuple[str, ...] = ()


def conclude(
    deal: Deal,
    reviewed: int = 0,
    *,
    chart: bool = True,
    notices: Sequence[str] = (),
    progress: Progress = silent,
) -> Summary:
    statuses: Counter[Status] = Counter()
    cautions = []
    for row in deal.each_row():
        statuses[row.status] += 1
        if row.status != "read" or row.departed or row.stale or (row.cautions and row.source.scanned_pages):
            cautions.append((_WORST_FIRST.index(row.status), row.name, " ".join(row.cautions)))
    summary = Summary(
        deal=deal.folder,
        reviewed=reviewed,
        statuses={status: statuses[status] for status in get_args(Status) if statuses[status]},
        cautions=tuple((name, caution) for _, name, caution in sorted(cautions)),
        notices=tuple(notices),
    )
    return _with_chart(deal, summary, progress) if chart else summary


def _with_chart(deal: Deal, summary: Summary, progress: Progress) -> Summary:
    """Write the chart if it is out of date."""
    path = deal.folder / CHART
    last = deal.database.get("chart", _Written, _Written())
    stamp = f"{deal.revision()} {deal.finished()} {date.today()} {code_stamp('analysis', 'export')}"
    if last.stamp == stamp and path.exists():
        return replace(summary, chart=path, findings=last.findings)

    from finecomb.export.summary import headlines
    from finecomb.export.tables import AnalysisFault, write_workbook

    (drafts := deal.folder / ".draft-chart").mkdir(mode=0o700, exist_ok=True)
    draft = drafts / CHART
    try:
        analysis = write_workbook(deal, draft, progress)
        findings = tuple(headlines(analysis))
        if (proposal := analysis.proposed_target) and not any(
            each.target for each in analysis.sides.values()
        ):
            unset = "" if analysis.targets else "The target is not set. "
            findings += (f'{unset}If the target is the party that recurs, add --target "{proposal.name}"',)
        path, notices = _put_in_place(deal, draft, last, _Written(stamp, file_hash(draft), findings))
    except AnalysisFault:
        _put_in_place(deal, draft, last, _Written(hash=file_hash(draft)))
        raise
    finally:
        shutil.rmtree(drafts, ignore_errors=True)
    return replace(summary, chart=path, findings=findings, notices=(*summary.notices, *notices))


def _put_in_place(deal: Deal, draft: Path, last: _Written, written: _Written) -> tuple[Path, list[str]]:
    """Never over a chart that someone has open or has edited."""
    path, notices = deal.folder / CHART, []
    try:
        if _is_open(path):
            raise PermissionError
        if path.exists() and file_hash(path) not in (last.hash, deal.database.get("next chart", str, "")):
            kept = path.rename(_free_name(deal.folder, "chart (edited {}).xlsx"))
            notices.append(f"{CHART} had been edited, so it was kept as {kept.name}.")
        # Noted first, so that a kill between these lines does not make the new chart look edited.
        deal.database.put("next chart", written.hash)
        draft.replace(path)
        deal.database.put("chart", written)
    except PermissionError:
        path = draft.rename(_free_name(deal.folder, "chart (new {}).xlsx"))
        notices.append(f"{CHART} is open in another program, so the new chart has another name.")
    return path, notices


def _is_open(path: Path) -> bool:
    """Excel and LibreOffice each mark an open file with one of their own beside it."""
    marks = (f"~${path.name}", f".~lock.{path.name}#")
    return path.exists() and any(path.with_name(mark).exists() for mark in marks)


def _free_name(folder: Path, pattern: str) -> Path:
    return next(path for number in count(1) if not (path := folder / pattern.format(number)).exists())
