"""Which pages need OCR."""

import ctypes
import re
from collections.abc import Iterator
from itertools import pairwise

import pypdfium2 as pdfium
from pypdfium2 import raw

from finecomb.reading.geometry import Rect, area, overlap
from finecomb.reading.pdf.opening import Frame
from finecomb.reading.pdf.typed import TypedText

_FULL_PAGE = 1_200
"""With this many characters and no tall gap between its lines, a page has no room for a picture of text."""
_TALL_GAP = 0.17
_LEAST_PICTURE = 0.06
_TYPED_SHARE = 0.2
"""Lines that cover less of a picture than this are a stamp or filled blanks, not its text."""
_OUTLINED_SEGMENTS = 2_000

_NONSENSE = "[\0-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]"
_NONSENSE_WORD = re.compile(_NONSENSE * 3)
_SUSPECT = bytes(ord("?") if re.match(_NONSENSE, chr(code)) else code for code in range(256))
_COMMON_WORDS = re.compile(r" (?:the|and|of|to|THE|AND|OF|de|der|und|di|en|la|og|och) ")
_LETTERS = re.compile(r"[^\W\d_]")
_VOWELS = re.compile("[aeiouyAEIOUY\u0370-\uffff]")


def is_garbled(typed: TypedText, text: str) -> bool:
    """Fonts with no Unicode map, or a wrong one, give text that is not what the page shows."""
    suspect = b"???" in text.encode("latin-1", "replace").translate(_SUSPECT)  # Far quicker than the pattern.
    if suspect and len(_NONSENSE_WORD.findall(text)) >= min(4, len(text) / 30):
        return True
    long = [line for line in typed.lines[::2] if len(line.text) > 20 and line.first < typed.count]
    has_no_map, handle = raw.FPDFText_HasUnicodeMapError, typed.textpage.raw
    unmapped = " ".join([line.text for line in long if has_no_map(handle, line.first + 9)])
    if len(unmapped) > 40 and not _COMMON_WORDS.search(unmapped):
        return True
    if len(text) < 200 or _COMMON_WORDS.search(text):
        return False
    letters, ink = len(_LETTERS.findall(text)), len(re.findall(r"[^\s\d.,_$%()*=-]", text))
    return ink > 100 and (letters < 0.7 * ink or len(_VOWELS.findall(text)) < 0.27 * letters)


def shows_more(page: pdfium.PdfPage, typed: TypedText, text: str) -> bool:
    """Whether the page has pictures, or letters drawn as shapes, that its text does not account for."""
    if len(text) >= _FULL_PAGE and _tallest_gap(page, typed) < _TALL_GAP:
        return False
    pictures, segments = [], 0
    for kind, handle, outermost in _drawings(page):
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            pictures.append(_bounds(outermost))
        elif (count := raw.FPDFPath_CountSegments(handle)) > 8:  # Rules and boxes have fewer.
            segments += count
    if segments > (_OUTLINED_SEGMENTS if text else 100) + 4 * len(text):
        return True
    if not pictures:
        return False
    frame = Frame(page)
    lines = [frame.displayed(typed.rect(line.first, line.first + len(line.text))) for line in typed.lines]
    bare = 0.0
    for picture in map(frame.displayed, set(pictures)):
        size = overlap(picture, (0, 0, 1, 1))
        if sum(overlap(picture, line) for line in lines) < _TYPED_SHARE * area(picture):
            bare += size
    return (bare >= _LEAST_PICTURE or not text) and not _has_ocr_layer(typed, text)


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
    tops = sorted([line.top for line in typed.lines])
    inner = max([below - above for above, below in pairwise(tops)], default=0)
    return float(max(inner, 0.92 * height - (tops[-1] - tops[0])) / height)


def _drawings(page: pdfium.PdfPage) -> Iterator[tuple[int, object, object]]:
    """Pictures and paths, each with the outermost object that holds it."""
    parent, get, kind_of = page.raw, raw.FPDFPage_GetObject, raw.FPDFPageObj_GetType
    for index in range(raw.FPDFPage_CountObjects(parent)):
        outermost = get(parent, index)
        if kind_of(outermost) == raw.FPDF_PAGEOBJ_TEXT:
            continue
        waiting = [outermost]
        while waiting:
            handle = waiting.pop()
            kind = kind_of(handle)
            if kind == raw.FPDF_PAGEOBJ_FORM:
                waiting += [
                    raw.FPDFFormObj_GetObject(handle, at)
                    for at in range(raw.FPDFFormObj_CountObjects(handle))
                ]
            elif kind == raw.FPDF_PAGEOBJ_PATH or (
                kind == raw.FPDF_PAGEOBJ_IMAGE and (handle is outermost or _is_large(handle))
            ):
                yield kind, handle, outermost


def _is_large(image: object) -> bool:
    """A nested picture is placed by its holder's bounds, which say nothing of a logo's size."""
    width, height = ctypes.c_uint(), ctypes.c_uint()
    raw.FPDFImageObj_GetImagePixelSize(image, width, height)
    return width.value > 600 and width.value * height.value > 100_000


def _bounds(handle: object) -> Rect:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    raw.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
    return left.value, -top.value, right.value, -bottom.value
