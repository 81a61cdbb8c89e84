"""Pictures of pages: TIFF with many pages, PNG, JPEG and the like."""

import io
import struct
import warnings

from PIL import Image, ImageOps, UnidentifiedImageError

from finecomb.document import Page, Reading
from finecomb.reading import limits
from finecomb.reading.limits import Refusal
from finecomb.reading.problems import noted

_FORMATS = ("TIFF", "PNG", "JPEG", "GIF", "BMP", "WEBP", "JPEG2000")
_LONGEST_SIDE = 4_000

# Pillow warns at this many pixels and refuses twice as many; our own check comes between.
Image.MAX_IMAGE_PIXELS = limits.MAX_PIXELS


def read_image(data: bytes) -> Reading:
    """Count the pages. OCR reads them."""
    image, count, problem = open_image(data), 1, None
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # Pillow only warns of a TIFF that is cut short.
        while image.format == "TIFF":
            try:
                image.seek(count)
            except EOFError:
                break
            except (OSError, ValueError, TypeError, SyntaxError, struct.error, Warning):
                problem = f"The TIFF is damaged or cut short after page {count}. Ask for a new copy."
                break
            count += 1
            limits.check(count, limits.MAX_PAGES, "pages or more")
    reading = Reading(format="image", pages=(Page("", problem=limits.WAITING),) * count, paged=True)
    return noted(reading, lost=problem)


def open_image(data: bytes) -> Image.Image:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
    except Image.DecompressionBombError:
        raise Refusal(
            f"The image has more than the limit of {limits.MAX_PIXELS:,} pixels. Scale it down."
        ) from None
    except UnidentifiedImageError:
        raise Refusal("The image is damaged or cut short. Ask for a new copy.") from None
    limits.check_pixels(image.width * image.height)
    return image


def picture_of(image: Image.Image, number: int, mode: str) -> Image.Image:
    """One page as a viewer shows it: turned as the camera said, on white, with square pixels."""
    image.seek(number - 1)
    limits.check_pixels(image.width * image.height)
    across, down = (float(dots) for dots in image.info.get("dpi", (1, 1)))
    stretch = across / down if across > 0 and down > 0 and 1.4 < across / down < 2.5 else 1  # A fax.
    image.draft(mode, (_LONGEST_SIDE // 2, _LONGEST_SIDE // 2))
    page = ImageOps.exif_transpose(image)
    if page.mode.startswith("I;16"):
        page = page.point(lambda level: level / 256)
    if page.has_transparency_data:
        layers = page.convert("RGBA")
        page = Image.new(mode, page.size, "white")
        page.paste(layers, mask=layers)
    scale = min(1, _LONGEST_SIDE / max(page.width, page.height * stretch))
    size = max(round(page.width * scale), 1), max(round(page.height * stretch * scale), 1)
    return page.convert(mode).resize(size, Image.Resampling.BILINEAR, reducing_gap=2)
