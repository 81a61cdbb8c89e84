"""Opening a PDF, and placing things on its pages as they are displayed."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import pypdfium2 as pdfium
from pypdfium2 import raw

from finecomb.reading import limits
from finecomb.reading.geometry import Rect, turn
from finecomb.reading.limits import Refusal

PDFIUM_LOCK = threading.RLock()


@contextmanager
def open_pdf(data: bytes, passwords: Sequence[str] = ()) -> Iterator[pdfium.PdfDocument]:
    with PDFIUM_LOCK:
        pdf = _unlock(data, passwords)
        try:
            limits.check(len(pdf), limits.MAX_PAGES, "pages")
            if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
                raise Refusal(
                    "It is a dynamic (XFA) form, which only Adobe's programs show. Print it to PDF."
                )
            if pdf.get_formtype() == raw.FORMTYPE_XFA_FOREGROUND:
                pdf.get_formtype = lambda: raw.FORMTYPE_ACRO_FORM  # Its ordinary fields hold the same values.
            pdf.init_forms()
            if pdf.formenv:
                raw.FPDF_SetFormFieldHighlightAlpha(pdf.formenv, 0)
            yield pdf
        finally:
            pdf.close()


def _unlock(data: bytes, passwords: Sequence[str]) -> pdfium.PdfDocument:
    for password in (None, *passwords):
        try:
            return pdfium.PdfDocument(data, password=password)
        except pdfium.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_SECURITY:
                raise Refusal("The PDF is locked by rights management. Ask for an unlocked copy.") from None
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise Refusal("The PDF is damaged or cut short. Ask for a new copy.") from None
    way_out = "None of those given opens it." if passwords else "Give it with --password."
    raise Refusal(f"The PDF is protected by a password. {way_out}")


class Frame:
    """Takes rectangles in a page's own points, with y negated, to fractions of the page as displayed."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        left, bottom, right, top = page.get_bbox()
        self._left, self._top = left, -top
        self._width, self._height = right - left or 1, top - bottom or 1
        self._quarters = page.get_rotation() // 90

    def displayed(self, rect: Rect) -> Rect:
        left, right = ((x - self._left) / self._width for x in rect[::2])
        top, bottom = ((y - self._top) / self._height for y in rect[1::2])
        return turn((left, top, right, bottom), self._quarters)
