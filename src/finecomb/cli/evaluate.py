from pathlib import Path

import click

from finecomb.cli import figures
from finecomb.cli.console import printable, progress_bar
from finecomb.errors import UsageError


@click.command(
    epilog="Example: finecomb evaluate labels.xlsx --room past-deals --method default --method crf-pa"
)
@figures.labels_argument
@figures.room_option
@figures.fields_option
@click.option("--pack", "pack_name", metavar="NAME_OR_DIR", help="Score this pack, and train nothing.")
@click.option("--folds", type=click.IntRange(min=2), help="Cross-validate in this many folds. [default: 5]")
@click.option(
    "--method", "methods", multiple=True, metavar="NAME", help=f"{figures.METHOD_HELP} Repeat to compare."
)
@click.option("--json", "as_json", is_flag=True, help="Print every figure as JSON, in place of the tables.")
@click.option(
    "--report",
    type=click.Path(path_type=Path, dir_okay=False),
    default="evaluation.html",
    show_default=True,
    help="The HTML report: curves, and the misses and false hits in context.",
)
@click.option("--no-report", is_flag=True, help="Write no report, and skip its learning curve.")
@figures.jobs_option
@figures.seed_option
def command(
    paths: tuple[Path, ...],
    room: Path | None,
    fields: str | None,
    pack_name: str | None,
    folds: int | None,
    methods: tuple[str, ...],
    as_json: bool,
    report: Path,
    no_report: bool,
    jobs: int | None,
    seed: int,
) -> None:
    """Measure a pack, or cross-validate training, against labels.

    LABELS are as for `finecomb train`.
    """
    from finecomb.evaluate import cross_validate, evaluate_pack, open_fields
    from finecomb.export.evaluation_json import evaluation_json
    from finecomb.export.evaluation_report import write_report
    from finecomb.export.evaluation_tables import field_tables, headline, summary_table
    from finecomb.labels import load_labels
    from finecomb.packs.storage import load_pack
    from finecomb.packs.training import FOLDS
    from finecomb.train import check_methods

    if pack_name and (folds or methods):
        raise UsageError(
            "--pack scores a ready pack, while --folds and --method train new ones. Choose one way."
        )
    if not no_report and not (report.parent.is_dir() and report.suffix.lower() in (".html", ".htm")):
        raise UsageError(f"The report cannot be {report}. Name an .html file in a folder that exists.")
    check_methods(methods)
    pack = load_pack(pack_name) if pack_name else None
    with progress_bar() as progress:
        labels = load_labels(
            paths, room=room, fields=fields or (open_fields(pack) if pack else None), progress=progress
        )
    figures.warn(labels.problems)
    with progress_bar() as progress:
        if pack:
            evaluation = evaluate_pack(labels, pack, progress=progress)
        else:
            evaluation = cross_validate(
                labels,
                methods=methods or ("default",),
                folds=folds or FOLDS,
                jobs=jobs,
                seed=seed,
                learning_curve=not no_report,
                progress=progress,
            )

    if as_json:
        click.echo(evaluation_json(evaluation))
    else:
        click.secho(printable(headline(evaluation)), bold=True)
        for run in evaluation.runs:
            if len(evaluation.runs) > 1:
                click.secho(f"\nMethod: {run.name}", bold=True)
            for table in field_tables(run.measures):
                figures.show_table(table)
        figures.show_table(summary_table(evaluation))
    figures.warn(f"Warning: {warning}" for warning in evaluation.warnings)
    if not no_report:
        write_report(evaluation, report)
        click.echo(f"Report: {printable(str(report))}", err=True)
