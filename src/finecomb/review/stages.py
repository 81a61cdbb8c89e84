"""The work on one file: read its pages, assemble the document, apply the packs."""

import gc
import pickle
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

import msgspec
from msgspec.structs import replace

from finecomb.deal.intake import Outcome, unchecked
from finecomb.deal.reviewed import read_in_full
from finecomb.document import Document, Page, Reading
from finecomb.field import Field
from finecomb.reading import POOR_CONFIDENCE, read, read_scans, waiting_scans
from finecomb.record import Answer, Record
from finecomb.review.plan import Plan
from finecomb.workers.worker import allow

if TYPE_CHECKING:
    from finecomb.packs.pack import Pack

NOT_ENGLISH = "It is not in English, which is all that the built-in packs know. It can be searched."

# Each allowance is many times what the stage takes on a slow laptop.
SECONDS = 120
SECONDS_A_MEGABYTE = 10
SECONDS_A_SCANNED_PAGE = 60
SECONDS_A_MILLION_CHARACTERS = 300

_WARM_UP = "1. Assignment. Acme Inc. may not assign this Agreement, dated May 1, 2020, without consent."


class _Setup(NamedTuple):
    plan: Plan
    packs: Sequence["Pack"]


_setup: _Setup


def prepare(plan: Plan, packs: Sequence["Pack"] | None = None) -> None:
    """Run once in each worker."""
    global _setup
    # Imports make many objects and no garbage.
    gc.disable()
    _spare_scipy()
    _setup = _Setup(plan, packs or plan.load_packs())
    # Compiling happens here, off any file's clock, and a pack that cannot work stops the review.
    review_reading("", "", 0, Reading(format="text", pages=(Page(_WARM_UP),)))
    gc.freeze()
    gc.enable()


def _spare_scipy() -> None:
    """numba imports SciPy to look for BLAS, which no kernel uses. It is a fifth of a worker's start."""
    if "scipy.linalg" not in sys.modules:
        sys.modules["scipy.linalg"] = None  # type: ignore[assignment]
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules["scipy.linalg"]


def prepare_sent(sent: bytes) -> None:
    """The same on a cluster, whose workers are sent the plan with its packs."""
    prepare(*pickle.loads(sent))


def review_file(name: str, digest: str, data: bytes) -> Outcome | Reading:
    """All three stages or, if pages wait for OCR, the reading so far, so that workers can share them."""
    allow(SECONDS + SECONDS_A_MEGABYTE * len(data) / 1e6)
    reading = read(data, passwords=_setup.plan.passwords, ocr=False)
    return reading if waiting_scans(reading) else review_reading(name, digest, len(data), reading)


def scan_pages(data: bytes, numbers: Sequence[int]) -> dict[int, Page]:
    allow(SECONDS + SECONDS_A_SCANNED_PAGE * len(numbers))
    return read_scans(data, numbers, passwords=_setup.plan.passwords)


def review_reading(name: str, digest: str, size: int, reading: Reading) -> Outcome:
    from finecomb.analysis.digest import safe_digest
    from finecomb.packs.pack import apply_packs
    from finecomb.text.assemble import assemble

    plan, packs = _setup
    allow(SECONDS + SECONDS_A_MILLION_CHARACTERS * sum(len(page.text) for page in reading.pages) / 1e6)
    document = assemble(reading)
    record = bare_record(reading, document)
    if record.status in ("read", "partial"):
        found = apply_packs(document, packs, floor=plan.floor)
        record = replace(
            found,
            status=record.status,
            problem=record.problem,
            redline=record.redline,
            poor_pages=record.poor_pages,
        )
        if not read_in_full(record):
            _doubt_absences(record)
    else:
        _leave_open(record, plan.fields)
    analysed = safe_digest(replace(unchecked(record), name=name), document, digest, reading.format)
    return replace(
        Outcome.of(digest, size, reading, document, record), digest=msgspec.msgpack.encode(analysed)
    )


def refuse(
    digest: str, size: int, reading: Reading, fields: Sequence[Field], *, problem: str = ""
) -> Outcome:
    """The outcome of a file that no worker could read. It needs no packs."""
    document = Document(text="")
    record = bare_record(reading, document)
    record.problem = problem or record.problem
    _leave_open(record, fields)
    return Outcome.of(digest, size, reading, document, record)


def bare_record(reading: Reading, document: Document) -> Record:
    """What reading alone says of a document, with no name yet."""
    record = Record(name="", status=reading.status, problem=reading.problem, text=document.text, verified=[])
    record.redline = reading.redline
    record.poor_pages = [
        number
        for number, page in enumerate(reading.pages, start=1)
        if page.ocr_confidence is not None and page.ocr_confidence < POOR_CONFIDENCE
    ]
    if record.status in ("read", "partial"):
        if not document.text.strip():
            record.status, record.problem = "unreadable", reading.problem or "It holds no text."
        elif not document.english:
            record.status, record.problem = (
                "not-reviewed",
                " ".join(filter(None, (NOT_ENGLISH, reading.problem))),
            )
    return record


def _leave_open(record: Record, fields: Sequence[Field]) -> None:
    for field in fields:
        if field.type == "topic":
            record.states[field.id] = "unreadable"
            record.passages[field.id], record.candidates[field.id] = [], []
        elif field.type == "question":
            record.answers[field.id] = Answer((), 0.0, unsure=True)
        else:
            record.facts[field.id] = []


def _doubt_absences(record: Record) -> None:
    """Whatever was not found may be on a page that was lost, or in words that were misread."""
    record.states = {
        topic: "unreadable" if state == "not-found" else state for topic, state in record.states.items()
    }
    record.answers = {
        question: answer if answer.evidence else Answer((), 0.0, unsure=True)
        for question, answer in record.answers.items()
    }
