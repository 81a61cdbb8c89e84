"""What a page draws besides its text: pictures and paths, however deep in forms they lie."""

import ctypes
import struct
from collections.abc import Callable, Iterator
from itertools import compress, repeat
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from finecomb.reading.geometry import Rect

THIN = 3
"""In points."""

_Matrix = tuple[float, float, float, float, float, float]
_UNPACK = struct.Struct("4f").unpack


def unchecked(function: Any, result: Any = ctypes.c_int) -> Callable[..., Any]:
    """A function of PDFium's that neither checks types nor frees the GIL, which take longer than the call."""
    bare: Any = ctypes.cast(function, ctypes.PYFUNCTYPE(result))
    bare.argtypes = None
    return bare  # type: ignore[no-any-return]


_OF_PAGE = unchecked(raw.FPDFPage_GetObject, raw.FPDF_PAGEOBJECT)
_OF_FORM = unchecked(raw.FPDFFormObj_GetObject, raw.FPDF_PAGEOBJECT)
_KIND, _BOUNDS = unchecked(raw.FPDFPageObj_GetType), unchecked(raw.FPDFPageObj_GetBounds)
_SEGMENTS = unchecked(raw.FPDFPath_CountSegments)


class Drawings:
    """Rectangles are in the page's points, with y negated."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.pictures: list[Rect] = []
        self.rules: list[Rect] = []
        """Thin, straight paths."""
        self.segments = 0
        """Of the paths that are more than a dot, a rule or a box, as a letter drawn as a shape is."""
        self._box = (ctypes.c_float * 4)()
        self._edges = [ctypes.byref(self._box, 4 * index) for index in range(4)]
        self._gather(map(_OF_PAGE, repeat(page.raw), range(raw.FPDFPage_CountObjects(page.raw))), ())

    def _gather(self, handles: Iterator[Any], matrices: tuple[_Matrix, ...]) -> None:
        objects, text = list(handles), raw.FPDF_PAGEOBJ_TEXT
        kinds = list(map(_KIND, objects))
        for kind, handle in compress(zip(kinds, objects, strict=True), map(text.__ne__, kinds)):
            if kind == raw.FPDF_PAGEOBJ_PATH:
                left, top, right, bottom = rect = self._bounds(handle, matrices)
                narrow, flat = right - left < THIN, bottom - top < THIN
                if narrow != flat:
                    self.rules.append(rect)
                elif not flat and (count := _SEGMENTS(handle)) > 8:
                    self.segments += count
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self.pictures.append(self._bounds(handle, matrices))
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                at = raw.FS_MATRIX()
                raw.FPDFPageObj_GetMatrix(handle, at)
                inner = map(_OF_FORM, repeat(handle), range(raw.FPDFFormObj_CountObjects(handle)))
                self._gather(inner, ((at.a, at.b, at.c, at.d, at.e, at.f), *matrices))

    def _bounds(self, handle: Any, matrices: tuple[_Matrix, ...]) -> Rect:
        _BOUNDS(handle, *self._edges)
        x1, y1, x2, y2 = _UNPACK(self._box)
        for a, b, c, d, e, f in matrices:
            x1, y1, x2, y2 = (
                a * x1 + c * y1 + e,
                b * x1 + d * y1 + f,
                a * x2 + c * y2 + e,
                b * x2 + d * y2 + f,
            )
        if x1 > x2:
            x1, x2 = x2, x1
        return (x1, -y2, x2, -y1) if y1 < y2 else (x1, -y1, x2, -y2)
