"""A ZIP of the documents with their passages highlighted: annotated PDFs, and HTML for the rest."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from html import escape
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

from finecomb.analysis import Cite
from finecomb.deal import Deal
from finecomb.document import Document
from finecomb.errors import FinecombError
from finecomb.export.annotations import annotate
from finecomb.export.chart import STATUSES
from finecomb.export.marks import COLOURS, Mark, find_marks
from finecomb.export.names import safe_parts
from finecomb.export.summary import UNFINISHED
from finecomb.files import replacing
from finecomb.progress import Progress
from finecomb.reading.limits import Refusal
from finecomb.record import Record
from finecomb.workers.executor import WorkerLost
from finecomb.workers.pool import Pool

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; max-width: 52em; margin: 2em auto;
  padding: 0 1em }
h1 { font-size: 1.3em; color: #1f3550; overflow-wrap: anywhere }
table { border-collapse: collapse; width: 100%; font-size: .9em }
th, td { text-align: left; vertical-align: top; padding: .3em .6em .3em 0; border-bottom: 1px solid #d5d9de }
main { font: 16px/1.6 Georgia, serif; white-space: pre-wrap; overflow-wrap: anywhere; margin-top: 2em }
mark { color: inherit; print-color-adjust: exact }
.caution { background: #ffe8cf; color: #843c00; padding: .5em .8em }
""" + "".join(f"mark.{standing} {{ background: #{colour} }}\n" for standing, colour in COLOURS.items())
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_KEY = (
    '<p><mark class="Checked">Checked by a reviewer</mark> '
    '<mark class="Unchecked">Found, not yet checked</mark> '
    '<mark class="Possible">Possible, worth a look</mark></p>'
)


def write_highlighted(deal: Deal, path: Path, progress: Progress) -> None:
    """`index.html` accounts for every file, including those that have no text to highlight."""
    fields = deal.fields()
    titles = {field.id: field.title for field in fields if field.type == "topic"}
    names = deal.names()
    taken = {"index.html"}
    lines = []
    with (
        closing(Pool(1)) as pool,
        replacing(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for done, name in enumerate(names):
            progress("Highlighting", done, len(names))
            record = deal.record(name)
            marks = find_marks(record, titles)
            link, notes = escape(name), record.cautions()
            if record.status in ("read", "partial"):
                suffix, data = _highlight(deal, pool, record, marks, notes)
                member = _member(name, suffix, taken)
                archive.writestr(member, data)
                link = f'<a href="{quote(member)}">{link}</a>'
            counts = (str(sum(mark.standing == standing for mark in marks) or "") for standing in COLOURS)
            lines.append([link, STATUSES[record.status], *counts, escape(" ".join(notes))])
        table = _table(["Document", "Status", *COLOURS, "Cautions"], lines)
        cautions = [] if deal.finished() else [UNFINISHED]
        archive.writestr("index.html", _page(f"Highlighted documents: {deal.name}", cautions, table))


def _highlight(
    deal: Deal, pool: Pool, record: Record, marks: Sequence[Mark], notes: list[str]
) -> tuple[str, bytes]:
    """A suffix and a file. Why a PDF had to be given as HTML is added to `notes`."""
    document = deal.document(record.name)
    if deal.row(record.name).source.format == "pdf":
        try:
            file = deal.original(record.name), deal.reading(record.name)
            if data := pool.submit(annotate, *file, document, marks).result():
                return ".pdf", data
        except (Refusal, FinecombError, RuntimeError, WorkerLost):
            pass
        notes.append(
            "The PDF could not be annotated, as when it has a password, so its text is given instead."
        )
    lines = [
        [
            f'<a href="#at-{mark.start}">{escape("; ".join(mark.titles))}</a>',
            mark.standing,
            escape(_place(document, mark)),
        ]
        for mark in {(mark.label, _place(document, mark)): mark for mark in marks}.values()
    ]
    table = _table(["Topic", "Standing", "Where"], lines) if marks else "<p>No passage was found.</p>"
    return ".html", _page(record.name, notes, f"{table}<main>{''.join(_marked(document.text, marks))}</main>")


def _place(document: Document, mark: Mark) -> str:
    return Cite.of("", document, "", mark.start, mark.end).place


def _marked(text: str, marks: Sequence[Mark]) -> Iterator[str]:
    """The text, cut wherever a mark starts or ends, since marks may overlap and elements may not."""
    edges = sorted({0, len(text), *(edge for mark in marks for edge in mark[:2])})
    waiting, covering = list(marks)[::-1], list[Mark]()
    for start, end in pairwise(edges):
        while waiting and waiting[-1].start <= start:
            covering.append(waiting.pop())
        covering = [mark for mark in covering if mark.end > start]
        piece = escape(text[start:end])
        if covering:
            standing = min((mark.standing for mark in covering), key=list(COLOURS).index)
            label = escape("\n".join(mark.label for mark in covering))
            piece = f'<mark id="at-{start}" class="{standing}" title="{label}">{piece}</mark>'
        yield piece


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The cells are markup already."""
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>\n" for row in rows)
    return f"<table><tr>{''.join(f'<th>{title}</th>' for title in header)}</tr>\n{body}</table>"


def _page(title: str, cautions: Sequence[str], body: str) -> bytes:
    warnings = "".join(f'<p class="caution">{escape(caution)}</p>' for caution in cautions)
    page = (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style>"
        f"<h1>{escape(title)}</h1>{warnings}{_KEY}{body}</html>"
    )
    return page.encode(errors="replace")


def _member(name: str, suffix: str, taken: set[str]) -> str:
    """A path that stays inside the folder it is unpacked in, on any system, and overwrites no other."""
    stem = "/".join(safe_parts(name))
    stem = stem[: -len(suffix)] if stem.lower().endswith(suffix) else stem
    # The name differs from the original's, which may also be the folder of its attachments.
    member, count = f"{stem} (highlighted){suffix}", 1
    while member.casefold() in taken:
        count += 1
        member = f"{stem} (highlighted {count}){suffix}"
    taken.add(member.casefold())
    return member
