"""OCR of chosen pages of a PDF or an image. Importing this loads the OCR libraries."""

from collections.abc import Sequence

from finecomb.document import Page
from finecomb.reading.image import open_image, picture_of
from finecomb.reading.limits import Refusal
from finecomb.reading.ocr.page import read_page
from finecomb.reading.pdf.opening import open_pdf
from finecomb.reading.pdf.reader import scan_of


def read_scan(format: str, data: bytes, number: int, passwords: Sequence[str]) -> Page:
    try:
        if format == "pdf":
            with open_pdf(data, passwords) as pdf:
                picture, typed = scan_of(pdf, number)
        else:
            picture, typed = picture_of(open_image(data), number, "L"), []
    except Refusal as refusal:
        return Page("", problem=str(refusal)[0].lower() + str(refusal)[1:-1])
    except MemoryError:
        raise  # It says nothing about the page, so a review tries again.
    except Exception:
        return Page("", problem="it is damaged or cut short")
    return read_page(picture, typed)
