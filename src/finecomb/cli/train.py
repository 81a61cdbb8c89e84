from pathlib import Path

import click

from finecomb.cli import figures
from finecomb.cli.console import printable, progress_bar


@click.command(epilog="Example: finecomb train labels.xlsx --room past-deals --out our-pack")
@figures.labels_argument
@click.option(
    "--out", required=True, metavar="DIR", type=click.Path(path_type=Path), help="The pack's folder."
)
@figures.room_option
@figures.fields_option
@click.option("--method", default="default", metavar="NAME", help=figures.METHOD_HELP)
@figures.jobs_option
@figures.seed_option
def command(
    paths: tuple[Path, ...],
    out: Path,
    room: Path | None,
    fields: str | None,
    method: str,
    jobs: int | None,
    seed: int,
) -> None:
    """Learn topics, questions and facts from labels.

    LABELS are label sheets (CSV or XLSX with the columns document, field, and answer or quote), deals,
    records in JSON Lines, or CUAD's or ContractNLI's JSON.
    """
    from finecomb.labels import load_labels
    from finecomb.train import check_folder, check_methods, train

    check_methods([method])
    check_folder(out)
    with progress_bar() as progress:
        labels = load_labels(paths, room=room, fields=fields, progress=progress)
    figures.warn(labels.problems)
    with progress_bar() as progress:
        pack = train(labels, out, method=method, jobs=jobs, seed=seed, progress=progress)
    figures.show_card(pack)
    if labels.problems:
        click.echo(f"\nProblems with the labels: {len(labels.problems)}, listed at the top.")
    click.echo(f"\nSaved. To use it: finecomb review ROOM --pack commercial --pack {_quoted(out)}")


def _quoted(folder: Path) -> str:
    """As `--pack` takes it: a bare `nda` would mean the built-in pack."""
    from finecomb.packs.manifest import BUILT_IN_NAMES

    shown = printable(f"./{folder}" if str(folder) in BUILT_IN_NAMES else str(folder))
    return f'"{shown}"' if " " in shown else shown
