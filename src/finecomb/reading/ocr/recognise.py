"""Reading one line."""

import math
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from finecomb.reading.ocr.detect import Pixels, Strip, as_input
from finecomb.reading.ocr.models import network

_HEIGHT = 48
_SQUEEZE = 0.7
"""Time goes with a line's width, and the network reads narrowed letters as well as wide ones."""
_SURE = 0.97
"""A line read with less confidence than this is read again at its full width."""
_WIDEST = 4_800


class Words(NamedTuple):
    text: str
    confidence: float
    places: list[float]
    """Each character's middle, as a share of the strip's length."""


def recognise(pixels: Pixels, strip: Strip) -> Words:
    line = _cut_out(pixels, strip)
    words = _decode(line, _SQUEEZE if strip.length > 4 * strip.height else 1)
    if words.confidence < _SURE and strip.length > 4 * strip.height:
        return max(words, _decode(line, 1), key=lambda words: words.confidence)
    return words


def legibility(pixels: Pixels, strips: list[Strip]) -> float:
    """How well the middles of a few lines read this way up."""
    samples = [
        _cut_out(pixels, strip._replace(length=min(strip.length, 12 * strip.height))) for strip in strips
    ]
    return float(np.mean([_decode(sample, 1).confidence for sample in samples]))


def _cut_out(pixels: Pixels, strip: Strip) -> Pixels:
    cos, sin = math.cos(strip.angle), math.sin(strip.angle)
    length, height = max(round(strip.length), 1), max(round(strip.height), 1)
    left = strip.x - cos * length / 2 + sin * height / 2
    top = strip.y - sin * length / 2 - cos * height / 2
    matrix = np.array([[cos, -sin, left], [sin, cos, top]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    line: Pixels = cv2.warpAffine(
        pixels, matrix, (length, height), flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
    return line


def _decode(line: Pixels, squeeze: float) -> Words:
    width = min(max(round(line.shape[1] * squeeze * _HEIGHT / line.shape[0] / 8), 2) * 8, _WIDEST)
    scaled = cv2.resize(
        line, (width, _HEIGHT), interpolation=cv2.INTER_AREA if width < line.shape[1] else cv2.INTER_LINEAR
    )
    chances = network("rec").run(None, {"x": as_input(scaled)})[0][0]
    best = chances.argmax(axis=1)
    # CTC: a letter counts where it is not the blank and not the same as the step before.
    steps = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
    alphabet = _alphabet()
    text = "".join([alphabet[code] for code in best[steps]])
    steps = steps[len(text) - len(text.lstrip()) : len(text.rstrip())]
    if not len(steps):
        return Words("", 0, [])
    return Words(
        text.strip(), float(chances[steps, best[steps]].mean()), ((steps + 0.5) / len(best)).tolist()
    )


@cache
def _alphabet() -> list[str]:
    listed = network("rec").get_modelmeta().custom_metadata_map["character"]
    return ["", *(letter[0] for letter in listed.split("\n") if letter), " "]
