import click
import msgspec

from finecomb.cli.figures import show_card


@click.command(epilog="Example: finecomb packs our-pack")
@click.argument("names", metavar="[NAME_OR_DIR]...", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print each pack's fields and model card as JSON.")
def command(names: tuple[str, ...], as_json: bool) -> None:
    """Show every field, with its measured accuracy.

    With no name, the built-in packs are shown.
    """
    from finecomb.packs.storage import load_packs

    packs = load_packs(names)
    if as_json:
        cards = [{"name": pack.name, "fields": pack.fields, "card": pack.card} for pack in packs]
        click.echo(msgspec.json.format(msgspec.json.encode(cards)).decode())
        return
    for number, pack in enumerate(packs):
        if number:
            click.echo()
        show_card(pack)
