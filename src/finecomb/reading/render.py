"""Pictures of pages, for showing them."""

from collections.abc import Sequence
from contextlib import closing

from PIL import Image

from finecomb.errors import FinecombError
from finecomb.reading.formats import identify
from finecomb.reading.image import open_image, picture_of
from finecomb.reading.limits import Refusal
from finecomb.reading.pdf.opening import open_pdf
from finecomb.reading.pdf.reader import render

_TALLEST = 6_000


def page_picture(data: bytes, page: int, *, width: int = 1_200, passwords: Sequence[str] = ()) -> Image.Image:
    """One page of a PDF or an image. Pages count from 1."""
    try:
        format = identify(data)
        if format not in ("pdf", "image"):
            raise Refusal("Only PDFs and images have pages to show.")
        if page < 1:
            raise Refusal("Pages count from 1.")
        if format == "image":
            picture = picture_of(open_image(data), page, "RGB")
            scale = _scale(picture.size, width)
            return picture.resize(
                (max(round(picture.width * scale), 1), max(round(picture.height * scale), 1))
            )
        with open_pdf(data, passwords) as pdf, closing(pdf[page - 1]) as shown:
            return render(shown, _scale(shown.get_size(), width))
    except (Refusal, OSError, EOFError, RuntimeError) as error:
        raise FinecombError(f"Page {page} cannot be shown. {error}") from None


def _scale(size: tuple[float, float], width: int) -> float:
    return min(min(width, _TALLEST) / size[0], _TALLEST / size[1])
