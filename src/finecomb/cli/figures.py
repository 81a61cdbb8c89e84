"""What `train`, `evaluate` and `packs` share: their options, and printing tables of figures."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING

import click

from finecomb.cli.console import printable

if TYPE_CHECKING:
    from finecomb.export.evaluation_tables import Table
    from finecomb.packs.pack import Pack

METHOD_HELP = "default, or the 2018 paper's crf-pa, crf-lbfgs, svm-hmm, logistic-tuned or logistic-plain."

labels_argument = click.argument(
    "paths", metavar="LABELS...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
room_option = click.option(
    "--room",
    type=click.Path(path_type=Path),
    help="The folder or archive of the documents that a sheet names.",
)
fields_option = click.option(
    "--fields",
    metavar="FILE",
    help="A TOML file of titles, choices and evidence. Without it they are inferred.",
)
jobs_option = click.option("--jobs", type=click.IntRange(min=1), help="Cores to use. [default: all]")
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, 2**31 - 2),
    default=0,
    show_default=True,
    help="Seeds the folds and the training.",
)


def warn(lines: Iterable[str]) -> None:
    for line in lines:
        click.secho(printable(line), fg="yellow", err=True)


def show_table(table: "Table") -> None:
    """Plain columns that are never cut short, so that they can be searched and pasted."""
    rows = [[printable(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    click.echo()
    for number, row in enumerate(rows):
        click.secho(_line(row, widths), bold=number == 0)
    if table.note:
        click.secho(fill(printable(table.note), 100), dim=True)


def show_card(pack: "Pack") -> None:
    from finecomb.export.evaluation_tables import card_headline, card_needs, card_tables

    click.secho(printable(card_headline(pack.name, pack.card)), bold=True)
    for source in pack.card.sources:
        click.echo(f"Labels: {printable(source)}")
    for table in card_tables(pack.card, pack.fields):
        show_table(table)
    if needs := card_needs(pack.card):
        click.echo("\n" + "\n".join(map(printable, needs)))


def _line(cells: Sequence[str], widths: Sequence[int]) -> str:
    return "  ".join(cell.ljust(width) for cell, width in zip(cells, widths, strict=True)).rstrip()
