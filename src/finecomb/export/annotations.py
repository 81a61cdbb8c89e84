"""Highlights as real PDF annotations, which any viewer lists and can remove."""

import ctypes
import io
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from itertools import pairwise

import pypdfium2 as pdfium
from pypdfium2 import raw

from finecomb.document import Document, Reading
from finecomb.export.marks import COLOURS, Mark
from finecomb.reading.boxes import Box, boxes_of_spans
from finecomb.reading.pdf.opening import open_pdf
from finecomb.workers.worker import allow

_SECONDS = 120
"""For a file, with one more for each page."""
_GRID = 1_000_000
"""pdfium converts whole pixels, so boxes are placed on a page this many wide and high."""


def annotate(data: bytes, reading: Reading, document: Document, marks: Sequence[Mark]) -> bytes | None:
    """The PDF with its highlights, or None if one of them has no place on a page."""
    allow(_SECONDS + len(reading.pages))
    pieces = [(mark, span) for mark in marks for span in _source_spans(document, mark)]
    placed: dict[int, dict[Mark, list[Box]]] = defaultdict(lambda: defaultdict(list))
    for (mark, _), boxes in zip(
        pieces, boxes_of_spans(data, reading, [span for _, span in pieces]), strict=True
    ):
        for box in boxes:
            placed[box.page][mark].append(box)
    if {mark for page in placed.values() for mark in page} != set(marks):
        return None
    stream = io.BytesIO()
    with open_pdf(data) as pdf:
        for number, highlights in placed.items():
            with closing(pdf[number - 1]) as page:
                for mark, boxes in highlights.items():
                    _highlight(page, mark, boxes)
        pdf.save(stream)
    return stream.getvalue()


def _source_spans(document: Document, mark: Mark) -> list[tuple[int, int]]:
    """One span for each page, so that the footer between two pages is left out."""
    breaks = [
        mark.start,
        *(start for start in document.page_starts if mark.start < start < mark.end),
        mark.end,
    ]
    spans = []
    for start, end in pairwise(breaks):
        if words := document.text[start:end].rstrip():
            spans.append((document.to_source(start), document.to_source(start + len(words) - 1) + 1))
    return spans


def _highlight(page: pdfium.PdfPage, mark: Mark, boxes: Sequence[Box]) -> None:
    annotation = raw.FPDFPage_CreateAnnot(page, raw.FPDF_ANNOT_HIGHLIGHT)
    try:
        corners = []
        for box in boxes:
            quad = [_point(page, x, y) for y in (box.top, box.bottom) for x in (box.left, box.right)]
            raw.FPDFAnnot_AppendAttachmentPoints(
                annotation, raw.FS_QUADPOINTSF(*(n for xy in quad for n in xy))
            )
            corners += quad
        xs, ys = zip(*corners, strict=True)
        raw.FPDFAnnot_SetRect(annotation, raw.FS_RECTF(min(xs), max(ys), max(xs), min(ys)))
        raw.FPDFAnnot_SetColor(
            annotation, raw.FPDFANNOT_COLORTYPE_Color, *bytes.fromhex(COLOURS[mark.standing]), 255
        )
        raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_PRINT)
        for key, text in ((b"Contents", mark.label), (b"Subj", mark.standing), (b"T", "finecomb")):
            wide = ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le", "replace"))
            raw.FPDFAnnot_SetStringValue(annotation, key, ctypes.cast(wide, raw.FPDF_WIDESTRING))
    finally:
        raw.FPDFPage_CloseAnnot(annotation)


def _point(page: pdfium.PdfPage, across: float, down: float) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDF_DeviceToPage(page, 0, 0, _GRID, _GRID, 0, round(across * _GRID), round(down * _GRID), x, y)
    return x.value, y.value
