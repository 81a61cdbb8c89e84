from pathlib import Path

import click

from finecomb.cli.console import printable


@click.command(epilog='Example: finecomb search data-room.deal "most favoured nation"')
@click.argument("deal", type=click.Path(path_type=Path))
@click.argument("query", nargs=-1, required=True)
@click.option("--topic", metavar="ID", help="Search only this topic's passages.")
@click.option(
    "--limit", type=click.IntRange(min=1), default=50, show_default=True, help="The most hits to show."
)
def command(deal: Path, query: tuple[str, ...], topic: str | None, limit: int) -> None:
    """Search the text of a deal's documents.

    Documents that hold the words as a phrase come first, then those that hold them all.
    """
    from finecomb.deal import Deal

    with Deal.open(deal) as opened:
        found = opened.search(" ".join(query), topic=topic, limit=limit)
        unread = sum(not row.read_in_full and row.status != "not-reviewed" for row in opened.each_row())
    for hit in found.hits:
        place = [hit.name, hit.page and f"p. {hit.page}", hit.section and f"§ {hit.section}"]
        click.secho(printable(", ".join(part for part in place if part)), bold=True)
        words = (
            click.style(printable(text), underline=True) if on else printable(text) for text, on in hit.parts
        )
        click.echo(f"  {''.join(words)}")
    summary = f"Showing {len(found.hits)} of {found.total}." if found.hits else "No match."
    if unread:
        summary += f" Files that could not be searched in full: {unread}."
    click.echo(summary, err=True)
