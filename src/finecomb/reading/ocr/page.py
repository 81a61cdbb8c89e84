"""A picture of a page to its text, whichever way up it lies."""

import math
import re
from collections.abc import Sequence
from statistics import median

import numpy as np
from PIL.Image import Image

from finecomb.document import Page
from finecomb.reading.geometry import Line, Rect, area, enclose, overlap, turn
from finecomb.reading.layout import arrange, compose, line_starts
from finecomb.reading.limits import STRUCK
from finecomb.reading.ocr.detect import Pixels, Strip, find_strips
from finecomb.reading.ocr.recognise import Words, cut_out, legibility, recognise
from finecomb.reading.ocr.struck import is_struck

_LEAST_CONFIDENCE = 0.5
"""Below this a line is a signature or a smudge. It is left out, and still lowers the page's confidence."""
_LEGIBLE = 0.8
"""On a page with less confidence, most words are wrong or missing."""
_PARAGRAPH = 150
"""The length of about four full lines, in their heights. Signatures alone make no page illegible."""
_ILLEGIBLE = "it is too faint or blurred, or handwritten"
_CLEARLY_UPRIGHT = 0.96
_INKED = 0.02
"""A page with no lines to be found, and more of it dark than this, is not blank but illegible."""
_COVERED = 0.5
_WORD = re.compile(r"\S+")


def read_page(image: Image, typed: Sequence[tuple[str, Rect]] = ()) -> Page:
    """OCR a grey picture. `typed` are lines whose text is known, placed in fractions of the page."""
    pixels, strips, quarters = _upright(np.asarray(image))
    if not strips and np.mean(pixels[::4, ::4] < np.median(pixels[::4, ::4]) - 40) > _INKED and not typed:
        return Page("", ocr_confidence=0)
    rows, columns = pixels.shape
    known = [(text, _scaled(turn(rect, quarters), columns, rows)) for text, rect in typed]
    strips = [strip for strip in strips if not _is_typed(strip, [rect for _, rect in known])]
    pitches: list[float] = []
    seen = [_read_strip(pixels, strip, pitches) for strip in strips]
    found = [(strip, words) for strip, words in seen if words.confidence >= _LEAST_CONFIDENCE]
    # A value typed into the blank of a scanned line was read with that line.
    bounds = [_bounds(strip) for strip, _ in found]
    known = [(text, rect) for text, rect in known if not _is_covered(rect, bounds)]
    found += [_as_found(text, rect) for text, rect in known]

    lines, characters = _lines(found)
    lines = arrange(lines)
    words = []
    for line, start in zip(lines, line_starts(lines), strict=True):
        for word in _WORD.finditer(line.text):
            rect = enclose([characters[line.first + word.start()], characters[line.first + word.end() - 1]])
            left, top, right, bottom = (
                round(edge, 4) for edge in turn(_scaled(rect, 1 / columns, 1 / rows), -quarters)
            )
            words.append((start + word.start(), start + word.end(), left, top, right, bottom))
    confidence, problem = _confidence(seen, sum(len(text) for text, _ in known)), None
    if sum(strip.length / strip.height for strip in strips) > _PARAGRAPH and (confidence or 0) < _LEGIBLE:
        problem = _ILLEGIBLE
    elif any(is_struck(cut_out(pixels, strip)) for strip in strips if strip.upright):
        problem = STRUCK
    return Page(compose(lines), confidence, problem, tuple(words))


def _upright(pixels: Pixels) -> tuple[Pixels, list[Strip], int]:
    """The picture with its text the right way up, its lines, and the clockwise quarter turns that took."""
    strips, quarters = find_strips(pixels), 0
    if (
        sum(
            strip.length * (-1 if strip.upright else 1) for strip in strips if strip.length > 3 * strip.height
        )
        > 0
    ):
        pixels, quarters = np.ascontiguousarray(np.rot90(pixels, -1)), 1
        strips = find_strips(pixels)
    long = sorted((strip for strip in strips if strip.upright), key=lambda strip: -strip.length)[:12:3]
    if long and (as_it_lies := legibility(pixels, long)) < _CLEARLY_UPRIGHT:
        flipped = [strip._replace(angle=strip.angle + math.pi) for strip in long]
        if legibility(pixels, flipped) > as_it_lies + 0.02:
            pixels, quarters = np.ascontiguousarray(np.rot90(pixels, 2)), quarters + 2
            strips = find_strips(pixels)
    return pixels, strips, quarters


def _read_strip(pixels: Pixels, strip: Strip, pitches: list[float]) -> tuple[Strip, Words]:
    ways = [strip] if strip.upright else [strip, strip._replace(angle=strip.angle + math.pi)]
    return max(((way, recognise(pixels, way, pitches)) for way in ways), key=lambda pair: pair[1].confidence)


def _confidence(seen: list[tuple[Strip, Words]], typed_characters: int) -> float | None:
    """The mean over characters. A line that gave none counts for as many as would fit in it."""
    weights = [len(words.text) or strip.length / strip.height for strip, words in seen]
    if not weights:
        return None
    sure = sum(weight * words.confidence for weight, (_, words) in zip(weights, seen, strict=True))
    return round((sure + typed_characters) / (sum(weights) + typed_characters), 4)


def _lines(found: list[tuple[Strip, Words]]) -> tuple[list[Line], list[Rect]]:
    """The lines as they would lie on a page that was fed straight, and each character where it really is."""
    skew = median(
        [strip.angle for strip, _ in found if strip.upright and strip.length > 6 * strip.height] or [0]
    )
    lines: list[Line] = []
    characters: list[Rect] = []
    for strip, words in found:
        x = strip.x * math.cos(skew) + strip.y * math.sin(skew)
        y = strip.y * math.cos(skew) - strip.x * math.sin(skew)
        level = Strip(x, y, strip.length, 0.8 * strip.height, 0 if strip.upright else strip.angle)
        lines.append(Line(words.text, len(characters), *_bounds(level)))
        width = min(1.3 * strip.length / len(words.text), strip.height)
        for place in words.places:
            along = (place - 0.5) * strip.length
            x, y = strip.x + along * math.cos(strip.angle), strip.y + along * math.sin(strip.angle)
            characters.append(_bounds(Strip(x, y, width, 0.85 * strip.height, strip.angle)))
    return lines, characters


def _as_found(text: str, rect: Rect) -> tuple[Strip, Words]:
    left, top, right, bottom = rect
    strip = Strip((left + right) / 2, (top + bottom) / 2, right - left, bottom - top, 0)
    return strip, Words(text, 1, [(index + 0.5) / len(text) for index in range(len(text))])


def _is_typed(strip: Strip, typed: list[Rect]) -> bool:
    """Typed lines run its whole length. Less would lose the scanned words beside a filled blank."""
    core = _bounds(strip._replace(length=max(strip.length - strip.height, 1), height=strip.height / 4))
    return sum(overlap(core, rect) for rect in typed) > 0.85 * area(core)


def _is_covered(rect: Rect, others: list[Rect]) -> bool:
    return sum(overlap(rect, other) for other in others) > _COVERED * area(rect)


def _bounds(strip: Strip) -> Rect:
    cos, sin = abs(math.cos(strip.angle)), abs(math.sin(strip.angle))
    across, down = (
        (strip.length * cos + strip.height * sin) / 2,
        (strip.length * sin + strip.height * cos) / 2,
    )
    return strip.x - across, strip.y - down, strip.x + across, strip.y + down


def _scaled(rect: Rect, across: float, down: float) -> Rect:
    return rect[0] * across, rect[1] * down, rect[2] * across, rect[3] * down
