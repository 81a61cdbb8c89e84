from pathlib import Path

import click


@click.command(epilog="Example: finecomb serve data-room.deal")
@click.argument("deal", type=click.Path(path_type=Path), required=False)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The port on this machine; 0 is any free one.  [default: 8765 if it is free]",
)
@click.option("--password", "passwords", multiple=True, help="Opens protected files; repeatable.")
def command(deal: Path | None, port: int | None, passwords: tuple[str, ...]) -> None:
    """Review in the browser: prints the address to open.

    With DEAL, only that deal is served. Without, the deals in the current folder are, and new ones are
    made there.
    """
    from finecomb.web.server import Server

    server = Server(deal or Path.cwd(), single=deal is not None, port=port, passwords=passwords)
    click.echo(server.address)
    click.echo("Open that address in a browser on this machine. Ctrl-C stops the server.", err=True)
    server.run()
