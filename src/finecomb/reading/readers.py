"""From a file's bytes to its reading, whatever the format."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from itertools import groupby

from msgspec.structs import replace

from finecomb.document import Page, Reading
from finecomb.reading import limits
from finecomb.reading.edgar import exhibit_body
from finecomb.reading.formats import NOT_REVIEWED, identify
from finecomb.reading.limits import STRUCK, WAITING, Refusal, refused
from finecomb.reading.problems import noted

POOR_CONFIDENCE = 0.99
"""A scanned page whose `ocr_confidence` is under this is a poor scan."""

# Each is imported when it is first needed, so that a room of PDFs never loads the others' libraries.
_READERS = {
    "doc": ("office.doc", "read_doc"),
    "docx": ("office.docx", "read_docx"),
    "eml": ("eml", "read_eml"),
    "html": ("html", "read_html"),
    "image": ("image", "read_image"),
    "markdown": ("markdown", "read_markdown"),
    "msg": ("msg", "read_msg"),
    "odt": ("office.odt", "read_odt"),
    "pdf": ("pdf.reader", "read_pdf"),
    "rtf": ("office.rtf", "read_rtf"),
    "text": ("plain", "read_text"),
}


def read(data: bytes, *, passwords: Sequence[str] = (), ocr: bool = True) -> Reading:
    """Read one file. Bad input never raises: the status and the problem say what went wrong.

    With `ocr=False` it is quick, and scanned pages are left for `read_scans` and `merge_scans`.
    """
    format = "unknown"
    try:
        limits.check(len(data), limits.MAX_BYTES, "bytes")
        format = identify(data)
        reading = _read_format(format, data, passwords)
        limits.check_characters(sum(len(page.text) for page in reading.pages))
    except ImportError:
        raise  # A broken install is no fault of the file's.
    except Exception as error:
        return refused(format, error)
    numbers = waiting_scans(reading)
    if numbers and not ocr:
        return reading
    return merge_scans(reading, read_scans(data, numbers, passwords=passwords) if numbers else {})


def waiting_scans(reading: Reading) -> list[int]:
    """The pages, counted from 1, that still need OCR."""
    return [number for number, page in enumerate(reading.pages, 1) if page.problem == WAITING]


def read_scans(data: bytes, numbers: Sequence[int], *, passwords: Sequence[str] = ()) -> dict[int, Page]:
    """OCR some of the waiting pages. Any process may take any of them."""
    from finecomb.reading.scans import read_scan

    if (format := identify(data)) == "exhibit":
        return read_scans(exhibit_body(data), numbers, passwords=passwords)
    return {number: read_scan(format, data, number, passwords) for number in numbers}


def merge_scans(reading: Reading, scans: Mapping[int, Page]) -> Reading:
    """The finished reading. A waiting page that `scans` lacks is reported as lost."""
    pages = tuple(scans.get(number, page) for number, page in enumerate(reading.pages, 1))
    problems = []
    lost: dict[str, list[int]] = {}
    for number, page in enumerate(pages, 1):
        if page.problem:
            lost.setdefault(page.problem, []).append(number)
    if struck := lost.pop(STRUCK, None):
        problems.append(
            f"Struck-through words on scanned {_name_pages(struck).lower()} were read as if in force. "
            "Ask for a clean copy."
        )
    problems += [f"{_name_pages(numbers)} could not be read: {why}." for why, numbers in lost.items()]
    reading = noted(replace(reading, pages=pages), lost=" ".join(problems))
    if any(page.text and not page.text.isspace() for page in pages):
        return reading
    if reading.status == "read":
        reading = noted(reading, lost="No text was found in the file.")
    return replace(reading, pages=(), status="unreadable")


def _name_pages(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0])]
    ranges = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"Pages {ranges}" if len(numbers) > 1 else f"Page {ranges}"


def _read_format(format: str, data: bytes, passwords: Sequence[str]) -> Reading:
    if format == "exhibit":
        body = exhibit_body(data)
        return _read_format(identify(body), body, passwords)
    if format in ("zip", "edgar"):
        raise Refusal("It holds other files, which are read one by one.", status="not-reviewed")
    if format not in _READERS:
        raise Refusal(NOT_REVIEWED[format], status="not-reviewed")
    module, name = _READERS[format]
    reader: Callable[..., Reading] = getattr(import_module(f"finecomb.reading.{module}"), name)
    return reader(data, passwords) if format == "pdf" else reader(data)
