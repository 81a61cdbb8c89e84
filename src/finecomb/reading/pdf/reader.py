"""A PDF's pages, and what OCR needs of those that are scans."""

import io
import math
import re
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
from pypdfium2 import raw

from finecomb.document import Page, Reading
from finecomb.reading import limits
from finecomb.reading.formats import PDF_ATTACHMENT
from finecomb.reading.geometry import Rect
from finecomb.reading.layout import compose
from finecomb.reading.limits import Refusal
from finecomb.reading.pdf.opening import Frame, open_pdf
from finecomb.reading.pdf.triage import is_garbled, is_invisible, shows_more
from finecomb.reading.pdf.typed import TypedText, annotations
from finecomb.reading.problems import noted

if TYPE_CHECKING:
    from PIL.Image import Image

_BALLOON = "Deleted: "
"""How Word prints a deletion in the margin."""
_BLANK_BYTES = 250
_SCAN_DPI = 200
_SCAN_SIDES = (1_600, 4_000)
"""Bounds on the longer side in pixels: scanners and phones often give a page a wrong size in points."""


def read_pdf(data: bytes, passwords: Sequence[str]) -> Reading:
    pages, characters, redline, commented = [], 0, False, False
    with open_pdf(data, passwords) as pdf:
        for index in range(len(pdf)):
            page, marked, has_comments = _read_page(pdf, index)
            pages.append(page)
            redline |= marked
            commented |= has_comments
            characters += len(page.text)
            limits.check_characters(characters)
        unseen = _attached(pdf) and PDF_ATTACHMENT not in data
    problems = []
    if data.rfind(b"%%EOF") < data.rfind(b" obj"):
        problems.append("The PDF is cut short, so text may be missing. Ask for a new copy.")
    if unseen:
        problems.append("The files attached to the PDF were not read. Save them into the room.")
    reading = Reading(format="pdf", pages=tuple(pages), paged=True, redline=redline)
    return noted(reading, lost=" ".join(problems), left_out=["comments"] * commented)


def attachments(data: bytes, passwords: Sequence[str]) -> list[tuple[str, bytes]]:
    """The files in a portfolio, or attached to a PDF. One that cannot be had comes out empty."""
    files, size = [], 0
    with suppress(Refusal), open_pdf(data, passwords) as pdf:  # The PDF's own record gives the refusal.
        for attachment in _attached(pdf) + _pinned(pdf):
            content = b""
            with suppress(pdfium.PdfiumError):
                content = bytes(attachment.get_data()) if size <= limits.MAX_BYTES else b""
            size += len(content)
            files.append((attachment.get_name() or "attachment", content))
    return files


def _attached(pdf: pdfium.PdfDocument) -> list[pdfium.PdfAttachment]:
    every = map(pdf.get_attachment, range(pdf.count_attachments()))
    return [attachment for attachment in every if not attachment.get_name().endswith(".joboptions")]


def _pinned(pdf: pdfium.PdfDocument) -> list[pdfium.PdfAttachment]:
    """Files behind a paper clip on a page are not in the document's list."""
    handles = []
    for index in range(len(pdf)):
        with suppress(pdfium.PdfiumError), closing(pdf[index]) as page:
            handles += [
                raw.FPDFAnnot_GetFileAttachment(annotation)
                for subtype, annotation in annotations(page)
                if subtype == raw.FPDF_ANNOT_FILEATTACHMENT
            ]
    return [pdfium.PdfAttachment(handle, pdf) for handle in handles if handle]


def _read_page(pdf: pdfium.PdfDocument, index: int) -> tuple[Page, bool, bool]:
    """The page, whether it is a redline's, and whether it has comments."""
    try:
        with closing(pdf[index]) as page:
            typed = TypedText(page)
            text = compose(typed.lines)
            scanned = is_garbled(typed, text) or shows_more(page, typed, text)
            lost = not (text or scanned or raw.FPDFPage_CountObjects(page.raw)) and _has_content(pdf, index)
    except pdfium.PdfiumError:
        lost = True
    if lost:
        return Page("", problem="it is damaged"), False, False
    redline = typed.redline or (
        _BALLOON in text and any(line.text.startswith(_BALLOON) for line in typed.lines)
    )
    return Page("", problem=limits.WAITING) if scanned else Page(text), redline, typed.commented


def _has_content(pdf: pdfium.PdfDocument, index: int) -> bool:
    """PDFium shows a page that it cannot decode as blank. A copy of it shows how much it should hold."""
    with closing(pdfium.PdfDocument.new()) as copy:
        copy.import_pages(pdf, [index])
        copy.save(stream := io.BytesIO())
    data = stream.getvalue()
    contents = re.search(rb"/Contents ?\[?((?: ?\d+ 0 R)+)", data)
    lengths = [
        re.search(rb"\n%s 0 obj\s*<<[^\n]*?/Length (\d+)" % number, data)
        for number in re.findall(rb"(\d+) 0 R", contents[1] if contents else b"")[:20]
    ]
    return any(int(length[1]) > _BLANK_BYTES for length in lengths if length)


def scan_of(pdf: pdfium.PdfDocument, number: int) -> "tuple[Image, list[tuple[str, Rect]]]":
    """A page's picture, and the lines on it that need no OCR."""
    with closing(pdf[number - 1]) as page:
        for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
            limits.check_pixels(math.prod(image.get_px_size()))
        typed, frame = TypedText(page), Frame(page)
        lines = [] if is_garbled(typed, compose(typed.lines)) else typed.lines
        known = [
            (line.text, frame.displayed(typed.rect(line.first, line.first + len(line.text))))
            for line in lines
            if not is_invisible(typed, line.first)
        ]
        side = min(max(max(page.get_size()) * _SCAN_DPI / 72, _SCAN_SIDES[0]), _SCAN_SIDES[1])
        return render(page, side / max(page.get_size()), grey=True), known


def render(page: pdfium.PdfPage, scale: float, *, grey: bool = False) -> "Image":
    with closing(page.render(scale=scale, grayscale=grey)) as bitmap:
        image: Image = bitmap.to_pil().copy()
    return image
