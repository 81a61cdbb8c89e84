from pathlib import Path

import click

from finecomb.cli.console import printable
from finecomb.errors import UsageError


@click.command(epilog="Example: finecomb playbook ours.toml --deal data-room.deal")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path), required=False)
@click.option(
    "--deal", type=click.Path(path_type=Path), help="Use FILE in this deal; with no FILE, show the deal's."
)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write to this new file.")
def command(file: Path | None, deal: Path | None, out: Path | None) -> None:
    """Print the built-in playbook for copying, or check FILE and use it in a deal.

    A new playbook flags the room again without reading it again.
    """
    from finecomb.analysis import builtin_playbook, load_playbook
    from finecomb.analysis.prose import counted
    from finecomb.deal import Deal
    from finecomb.reading.plain import decode
    from finecomb.review.summary import conclude

    if file is None:
        text = None
        if deal:
            with Deal.open(deal) as opened:
                text = opened.settings().playbook
        _show(text or builtin_playbook(), out)
        return
    if out:
        raise UsageError("Give FILE or --out, not both.")
    text = decode(file.read_bytes())
    if deal is None:
        rules = load_playbook(text, source=str(file)).rules
        click.echo(printable(f"{file} has {counted(len(rules), 'rule')} and no mistakes."))
        return
    with Deal.open(deal) as opened:
        load_playbook(text, opened.fields(), source=str(file))
        opened.configure(playbook=text)
        summary = conclude(opened)
    for line in (*summary.findings, *summary.notices, f"Chart: {summary.chart}"):
        click.echo(printable(line))


def _show(text: str, out: Path | None) -> None:
    if out is None:
        click.echo(text, nl=False)
    elif out.exists():
        raise UsageError(f"{out} exists already. Name a new file.")
    else:
        out.write_text(text, encoding="utf-8")
        click.echo(printable(f"Wrote {out}"))
