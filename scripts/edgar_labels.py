"""Change-of-control and assignment labels for the kinds of contract that CUAD lacks.

They are model-labelled; the note in `edgar_labels.json` says how. That file holds only offsets, into
LexPredict's collection of EDGAR filings (CC BY-SA 4.0).
"""

import hashlib
from pathlib import Path

import msgspec
from public_data import DATA

from finecomb.reading import read
from finecomb.record import Example, Passage, Record
from finecomb.text.assemble import assemble

LABELS = Path(__file__).with_suffix(".json")


class _Filing(msgspec.Struct, frozen=True):
    path: str
    sha256: str
    kind: str
    passages: dict[str, list[tuple[int, int]]]
    """Offsets into `Reading.source`, so that they outlive a change in how documents are assembled."""


class _Labels(msgspec.Struct, frozen=True):
    documents: list[_Filing]


def edgar_examples() -> list[Example]:
    """The labelled filings, each named by its path inside the collection."""
    labels = msgspec.json.decode(LABELS.read_bytes(), type=_Labels)
    return [_example(filing) for filing in labels.documents]


def _example(filing: _Filing) -> Example:
    path = DATA / "edgar" / filing.path
    data = path.read_bytes()
    if hashlib.sha256(data).hexdigest() != filing.sha256:
        raise ValueError(f"{path} is not the file that was labelled: its SHA-256 should be {filing.sha256}.")
    document = assemble(read(data))
    passages = {
        topic: [Passage(document.from_source(start), document.from_source(end)) for start, end in spans]
        for topic, spans in filing.passages.items()
    }
    return Example(
        document, Record(name=filing.path, kind=filing.kind, text=document.text, passages=passages)
    )
