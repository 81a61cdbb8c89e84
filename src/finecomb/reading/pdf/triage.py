"""Which pages need OCR."""

import re
from itertools import pairwise

import pypdfium2 as pdfium
from pypdfium2 import raw

from finecomb.reading.geometry import Rect, area, overlap
from finecomb.reading.pdf.drawings import unchecked
from finecomb.reading.pdf.layers import is_misread
from finecomb.reading.pdf.opening import Frame
from finecomb.reading.pdf.typed import TypedText

_FULL_PAGE = 1_200
"""With this many characters and no tall gap between its lines, a picture in a margin is a letterhead."""
_TALL_GAP = 0.17
_LEAST_PICTURE = 0.06
_CLAUSE_WIDTH, _CLAUSE_HEIGHT = 0.5, 0.025
"""A smaller picture of this shape, between the margins, may be a pasted clause."""
_TYPED_SHARE = 0.2
"""Lines that cover less of a picture than this are a stamp or filled blanks, not its text."""
_OUTLINED_SEGMENTS = 2_000

_NONSENSE = "[\0-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]"
_NONSENSE_WORD = re.compile(_NONSENSE * 3)
_SUSPECT = bytes(ord("?") if re.match(_NONSENSE, chr(code)) else code for code in range(256))
_COMMON_WORDS = re.compile(r" (?:the|and|of|to|THE|AND|OF|de|der|und|di|en|la|og|och) ")
_LETTERS = re.compile(r"[^\W\d_]")
_VOWELS = re.compile("[aeiouyAEIOUY\u0370-\uffff]")
_HAS_NO_MAP = unchecked(raw.FPDFText_HasUnicodeMapError)


def is_garbled(typed: TypedText, text: str) -> bool:
    """Fonts with no Unicode map, or a wrong one, and bad OCR give text that is not what the page shows."""
    suspect = b"???" in text.encode("latin-1", "replace").translate(_SUSPECT)  # Far quicker than the pattern.
    if suspect and len(_NONSENSE_WORD.findall(text)) >= min(4, len(text) / 30):
        return True
    if len(text) > 200 and is_invisible(typed, typed.lines[len(typed.lines) // 2].first) and is_misread(text):
        return True
    long = [line for line in typed.lines[::2] if len(line.text) > 20 and line.first < typed.count]
    handle = typed.textpage.raw
    unmapped = " ".join([line.text for line in long if _HAS_NO_MAP(handle, line.first + 9)])
    if len(unmapped) > 40 and not _COMMON_WORDS.search(unmapped):
        return True
    if len(text) < 200 or _COMMON_WORDS.search(text):
        return False
    letters, ink = len(_LETTERS.findall(text)), len(re.findall(r"[^\s\d.,_$%()[\]*=-]", text))
    return ink > 100 and (letters < 0.7 * ink or len(_VOWELS.findall(text)) < 0.27 * letters)


def shows_more(page: pdfium.PdfPage, typed: TypedText, text: str) -> bool:
    """Whether the page has pictures, or letters drawn as shapes, that its text does not account for."""
    drawings = typed.drawings
    if drawings.segments > (_OUTLINED_SEGMENTS if text else 100) + 4 * len(text):
        return True
    if typed.stamped and len(text) < 200:
        return True
    if not drawings.pictures:
        return False
    frame = Frame(page)
    pictures = [frame.displayed(picture) for picture in set(drawings.pictures)]
    if text and not _may_hold_text(pictures):
        return False
    lines = [frame.displayed(typed.rect(line.first, line.first + len(line.text))) for line in typed.lines]
    if len(text) >= _FULL_PAGE and _tallest_gap(page, typed) < _TALL_GAP:
        pictures = [picture for picture in pictures if _between_margins(picture)]
    bare = [
        picture
        for picture in pictures
        if sum(overlap(picture, line) for line in lines) < _TYPED_SHARE * area(picture)
    ]
    return (_may_hold_text(bare) or not text) and not _has_ocr_layer(typed, text)


def _may_hold_text(pictures: list[Rect]) -> bool:
    return sum(overlap(picture, (0, 0, 1, 1)) for picture in pictures) >= _LEAST_PICTURE or any(
        right - left > _CLAUSE_WIDTH and bottom - top > _CLAUSE_HEIGHT
        for left, top, right, bottom in filter(_between_margins, pictures)
    )


def _between_margins(picture: Rect) -> bool:
    return picture[1] > 0.12 and picture[3] < 0.88


def is_invisible(typed: TypedText, index: int) -> bool:
    handle = raw.FPDFText_GetTextObject(typed.textpage.raw, index)
    return bool(handle) and raw.FPDFTextObj_GetTextRenderMode(handle) == raw.FPDF_TEXTRENDERMODE_INVISIBLE


def _has_ocr_layer(typed: TypedText, text: str) -> bool:
    """Another program's OCR. Signing services hide a few words too, so a few are not enough."""
    return (
        len(text) > 300
        and sum(len(line.text) for line in typed.lines if is_invisible(typed, line.first)) > 300
    )


def _tallest_gap(page: pdfium.PdfPage, typed: TypedText) -> float:
    """As a share of the page's height, the margins' excess over a tenth each included."""
    height = max(page.get_size())
    tops = sorted([line.top for line in typed.lines[: typed.level]]) or [0]
    inner = max([below - above for above, below in pairwise(tops)], default=0)
    return float(max(inner, 0.92 * height - (tops[-1] - tops[0])) / height)
