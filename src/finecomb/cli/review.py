import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from finecomb.cli.console import printable, progress_bar
from finecomb.errors import FinecombError

if TYPE_CHECKING:
    from finecomb.deal import Structure
    from finecomb.review import Summary

_PATH = click.Path(path_type=Path)
_NAMED = 20


@click.command(
    epilog='\b\nExample:\n  finecomb review data-room --target "Acme Robotics, Inc." --structure stock'
)
@click.argument("room", type=_PATH, required=False)
@click.option("--deal", type=_PATH, metavar="DIR", help="The deal's folder.  [default: ./ROOMNAME.deal]")
@click.option(
    "--pack",
    "packs",
    multiple=True,
    metavar="NAME_OR_DIR",
    help="A pack to apply; repeatable.  [default: commercial, and nda on NDAs]",
)
@click.option("--target", "targets", multiple=True, metavar="NAME", help="A name of the target; repeatable.")
@click.option(
    "--structure",
    type=click.Choice(["stock", "asset", "forward-merger", "reverse-merger"]),
    help="How the target is bought.",
)
@click.option("--playbook", type=_PATH, metavar="FILE", help="Your own rules for flags, in TOML.")
@click.option(
    "--as-of",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="The date for expiry and renewal.",
)
@click.option("--password", "passwords", multiple=True, help="Opens protected files; repeatable.")
@click.option("--floor", type=float, metavar="P", help="Keep candidates down to this confidence.")
@click.option(
    "--jobs", type=int, metavar="N", help="Worker processes.  [default: one a core, as memory allows]"
)
@click.option("--cluster", metavar="ADDRESS", help="Do the work on this Dask scheduler's workers.")
def command(
    room: Path | None,
    deal: Path | None,
    packs: tuple[str, ...],
    targets: tuple[str, ...],
    structure: "Structure | None",
    playbook: Path | None,
    as_of: datetime | None,
    passwords: tuple[str, ...],
    floor: float | None,
    jobs: int | None,
    cluster: str | None,
) -> None:
    """Review a data room and write its chart.

    ROOM is a folder, an archive or one file. A second review does only what is new or changed.
    With --deal and no ROOM, new settings or packs are applied to the documents that the deal holds.
    """
    from finecomb.review import review

    if cluster and not os.environ.get("FINECOMB_DEBUG"):
        import logging

        logging.disable()  # Dask logs a traceback for each fault that the review reports in a line.
    try:
        with progress_bar() as progress:
            summary = review(
                room,
                deal,
                packs=packs,
                jobs=jobs,
                cluster=cluster,
                floor=floor,
                passwords=passwords,
                targets=targets,
                structure=structure,
                playbook=playbook,
                as_of=as_of.date() if as_of else None,
                progress=progress,
            )
    except KeyboardInterrupt:
        raise FinecombError("Stopped. What was done is saved: run the same command to go on.") from None
    for line in _lines(summary):
        click.echo(printable(line))


def _lines(summary: "Summary") -> list[str]:
    counts = ", ".join(f"{count:,} {_STATUSES[status]}" for status, count in summary.statuses.items())
    total = sum(summary.statuses.values())
    lines = [f"{total:,} file{'s' * (total != 1)}: {counts}."]
    if unchanged := max(total - summary.reviewed, 0):
        lines[0] += f" {unchanged:,} unchanged since the last review."
    lines += [f"  {name}: {caution}" for name, caution in summary.cautions[:_NAMED]]
    if len(summary.cautions) > _NAMED:
        lines.append(f"  … and {len(summary.cautions) - _NAMED:,} more, in the chart's Index sheet.")
    lines += summary.findings
    lines += summary.notices
    if summary.chart:
        lines.append(f"Chart: {_short(summary.chart)}")
    return [*lines, f'Check it in the browser: finecomb serve "{_short(summary.deal)}"']


_STATUSES = {
    "read": "read",
    "partial": "partly read",
    "unreadable": "unreadable",
    "not-reviewed": "not reviewed",
}


def _short(path: Path) -> Path:
    with suppress(ValueError):
        return path.relative_to(Path.cwd())
    return path
