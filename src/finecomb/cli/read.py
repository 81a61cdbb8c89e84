"""finecomb read"""

from pathlib import Path

import click

from finecomb.cli.console import printable


@click.command(epilog='\b\nExample:\n  finecomb read "data-room/Supply Agreement.pdf"')
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one record a document, as JSON Lines.")
@click.option("--password", "passwords", multiple=True, metavar="TEXT", help="Try this on protected files.")
def command(file: Path, as_json: bool, passwords: tuple[str, ...]) -> None:
    """Show what the reader sees in a file, an archive or a folder."""
    import msgspec

    from finecomb.errors import UsageError
    from finecomb.reading import read, unpack
    from finecomb.review.stages import bare_record
    from finecomb.text.assemble import assemble

    record = None
    for name, data, refusal in unpack(file, passwords=passwords):
        reading = refusal or read(data, passwords=passwords)
        record = bare_record(reading, assemble(reading))
        record.name = name
        if as_json:
            click.echo(msgspec.json.encode(record).decode())
            continue
        pages = f", {len(reading.pages)} page{'s' * (len(reading.pages) != 1)}" * bool(
            reading.paged and reading.pages
        )
        click.secho(f"== {printable(name)} ({reading.format}{pages}): {record.status}", bold=True)
        for caution in record.cautions():
            click.secho(printable(caution), fg="yellow")
        click.echo("\n".join(printable(line) for line in record.text.split("\n")) + "\n")
    if record is None:
        raise UsageError(f"There are no documents in {file}.")
