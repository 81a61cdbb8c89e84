from pathlib import Path

import click

from finecomb.cli.console import printable, progress_bar


@click.command(epilog="Example: finecomb export data-room.deal report.docx")
@click.argument("deal", type=click.Path(path_type=Path))
@click.argument("file", type=click.Path(path_type=Path))
def command(deal: Path, file: Path) -> None:
    """Write a deal's chart, report or records.

    \b
    FILE's extension decides what is written:
      .xlsx   the workbook: chart, flags, consents, passages and index
      .docx   the red-flag report
      .zip    the documents, with their passages highlighted
      .csv    the chart
      .jsonl  one record a document
    """
    from finecomb.deal import Deal
    from finecomb.export import export

    with Deal.open(deal) as opened, progress_bar() as progress:
        export(opened, file, progress=progress)
        finished = opened.finished()
    click.echo(printable(f"Wrote {file}"))
    if not finished:
        click.echo("The review has not finished, so files may be missing. Run it again to go on.", err=True)
