"""Labels from any number of sources, joined by document."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from finecomb.errors import FinecombError
from finecomb.field import Field
from finecomb.labels.cells import excerpt, read_cell, read_choices
from finecomb.labels.dates import read_day_numbers, settle_dates
from finecomb.labels.evidence import EXCERPT, with_evidence
from finecomb.labels.fields import read_fields
from finecomb.labels.inference import complete_fields, named_fields
from finecomb.labels.quotes import QuoteFinder
from finecomb.labels.records import has_labels
from finecomb.labels.row_fields import sheet_fields, with_ids
from finecomb.labels.sheets import Row
from finecomb.labels.shelf import Entry, Shelf
from finecomb.labels.sources import Sources
from finecomb.progress import Progress, silent
from finecomb.record import Answer, Example, Passage, Record

Location = str | PathLike[str]


@dataclass(frozen=True)
class Labels:
    examples: list[Example]
    fields: list[Field]
    problems: list[str]
    """What could not be used, each with its place. The rest is good to train on."""
    sources: tuple[str, ...] = ()
    """The names of the files and deals that were read."""


def load_labels(
    paths: Location | Sequence[Location],
    *,
    room: Location | None = None,
    fields: Location | Sequence[Field] | None = None,
    progress: Progress = silent,
) -> Labels:
    """Read records, deals, CUAD's or ContractNLI's JSON and label sheets.

    A sheet's documents come from the other labels, or else from `room`. `fields` is a fields file, the
    name of a built-in pack, or the fields themselves; any that it lacks are inferred from the labels.
    """
    if isinstance(fields, str | PathLike):
        fields = read_fields(fields if isinstance(fields, str) else Path(fields))
    declared = list(fields or ())
    listed = [paths] if isinstance(paths, str | PathLike) else paths
    problems: list[str] = []
    shelf = Shelf(problems.append)
    sources = Sources(shelf)
    for done, path in enumerate(listed):
        progress("Reading labels", done, len(listed))
        sources.read(Path(path))
    if room is not None:
        shelf.stock(
            Path(room), {row.document for row in sources.rows} | {each.name for each in sources.textless}
        )
    for record in sources.textless:
        if entry := _find(shelf, record.name, ""):
            shelf.label(entry, record)
    excerpts = _apply_rows(sources, declared, progress)
    problems += [_unconfirmed(*each) for each in sorted(sources.unconfirmed.items())]

    examples = shelf.examples() + excerpts
    records = [labels for _, labels in examples]
    completed = complete_fields(records, declared, sources.fields, problems.append)
    completed = with_evidence(completed, records, declared=declared, unchecked=sources.unchecked)
    examples = [example for example in examples if has_labels(example.labels)]
    if not examples:
        raise FinecombError(_why_none(problems, unchecked=bool(sources.unchecked)))
    return Labels(examples, completed, problems, tuple(Path(path).resolve().name for path in listed))


def _apply_rows(sources: Sources, declared: Sequence[Field], progress: Progress) -> list[Example]:
    """Label the shelf's documents from the sheets, and return the documents that were made of quotes."""
    shelf = sources.shelf
    known = [*named_fields(labels for _, labels in shelf.examples()), *sources.fields]
    rows = with_ids(sources.rows, [*known, *declared])
    rows = read_day_numbers(rows, {field.id for field in declared if field.value != "date"}, shelf)
    fields = sheet_fields(rows, declared, known, documents=lambda name: bool(shelf.find(name)))
    rows = settle_dates(
        rows, {key for key, named in fields.items() if named[0].value == "date"}, shelf.report
    )
    # However a sheet spells a document's name, its rows for one field are read together.
    documents: dict[tuple[Entry, ...] | str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        documents[tuple(shelf.find(row.document)) or row.document.casefold()][row.field].append(row)

    excerpts: list[Example] = []
    for done, (found, cells) in enumerate(documents.items()):
        progress("Placing quotes", done, len(documents))
        first = next(iter(cells.values()))[0]
        if isinstance(found, str):
            made = _excerpts(first.document, cells, fields, shelf)
            excerpts += made
            if made and not shelf.empty:
                shelf.report(f"{first.place}: {first.document} was not found, so its quotes stand in for it.")
        if cells and (entry := _find(shelf, first.document, f"{next(iter(cells.values()))[0].place}: ")):
            finder = QuoteFinder(entry.document())
            for field_id, group in cells.items():
                if not field_id:
                    entry.labels.kind = group[-1].answer.lower() or None
                else:
                    shelf.label(entry, read_cell(fields[field_id], group, finder, shelf.report))
    return excerpts


def _excerpts(
    name: str, cells: dict[str, list[Row]], fields: dict[str, list[Field]], shelf: Shelf
) -> list[Example]:
    """Make a document of each question's quotes, all of it evidence. The cells that are used are removed."""
    examples: dict[str, Example] = {}
    for field_id, rows in list(cells.items()):
        if field_id and fields[field_id][0].type == "question" and (document := excerpt(rows)):
            del cells[field_id]
            if choices := read_choices(fields[field_id][0], rows, shelf.report):
                labels = Record(name=name, text=document.text, status="partial", problem=EXCERPT)
                labels = examples.setdefault(document.text, Example(document, labels)).labels
                labels.answers[field_id] = Answer(choices, evidence=(Passage(0, len(document.text)),))
    return list(examples.values())


def _find(shelf: Shelf, name: str, place: str) -> Entry | None:
    """The one readable document that a name means. Otherwise the reason is reported."""
    found = shelf.find(name)
    if not found:
        shelf.report(f"{place}{name} is not among the documents. Name the folder that holds it with --room.")
    elif len(found) > 1:
        meanings = " or ".join(entry.labels.name for entry in found[:3])
        shelf.report(f"{place}{name} could mean {meanings}. Give each document a name of its own, in full.")
    else:
        try:
            found[0].document()
            return found[0]
        except FinecombError as error:
            shelf.report(f"{place}{name} cannot be read. {error}")
    return None


def _unconfirmed(topic: str, documents: int) -> str:
    return (
        f"{topic}: not learned from {documents:,} document{'s' * (documents > 1)} with accepted passages, "
        'since nobody has said that there are no others. In the app, press "These are all" on each.'
    )


def _why_none(problems: Sequence[str], *, unchecked: bool) -> str:
    if problems:
        more = f" ({len(problems) - 1} more like it.)" if len(problems) > 1 else ""
        return f"None of the labels can be used. {problems[0]}{more}"
    if unchecked:
        return (
            "Nothing in these results is verified, and finecomb never learns from its own unchecked output."
        )
    return "These files hold no labels."
