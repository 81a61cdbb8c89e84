"""Reading one line."""

import math
import re
from functools import cache
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from finecomb.reading.ocr.detect import Pixels, Strip, as_input
from finecomb.reading.ocr.models import network

_HEIGHT = 48
_STEP = 8
"""The network gives a letter or a blank for each so many pixels."""
_STEPS_A_LETTER = 2.1
"""Time goes with a line's width, so lines are narrowed to this. Much under 2, letters are lost."""
_CROWDED, _SURE = 1.85, 0.96
"""A line with fewer steps a letter, or less confidence, is read again at its full width."""
_SHORT = 40
_FAINT_SPACE = 0.08
_WIDEST = 4_800
# Some small letters have the shape of their capitals, and o has that of zero.
_SMALL_CAPITAL = re.compile(r"\b(?=(?:[cosuvwxz]?[A-Z]){5})[A-Zcosuvwxz]+\b")
_ROUND_NUMBER = re.compile(r"\b\d{1,3}(?:,[\doO]{3})+\b")


class Words(NamedTuple):
    text: str
    confidence: float
    places: list[float]
    """Each character's middle, as a share of the strip's length."""


def recognise(pixels: Pixels, strip: Strip, pitches: list[float]) -> Words:
    """`pitches` gathers the page's steps a letter at full width: how far its lines can be narrowed."""
    line = cut_out(pixels, strip)
    steps = strip.length / strip.height * _HEIGHT / _STEP
    if steps < _SHORT:
        return _decode(line, 1)
    squeeze = min(_STEPS_A_LETTER / median(pitches[-5:]), 1.3) if pitches else 1
    words = _decode(line, squeeze)
    if squeeze < 0.9 and (words.confidence < _SURE or len(words.text) * _CROWDED > steps * squeeze):
        words = max(_decode(line, 1), words, key=lambda words: words.confidence * len(words.text) ** 0.2)
    if words.confidence > 0.9 and len(words.text) > 15:
        pitches.append(steps / len(words.text))
    return words


def legibility(pixels: Pixels, strips: list[Strip]) -> float:
    """How well the middles of a few lines read this way up."""
    samples = [
        cut_out(pixels, strip._replace(length=min(strip.length, 12 * strip.height))) for strip in strips
    ]
    return float(np.mean([_decode(sample, 1).confidence for sample in samples]))


def cut_out(pixels: Pixels, strip: Strip) -> Pixels:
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
    width = min(max(round(line.shape[1] * squeeze * _HEIGHT / line.shape[0] / _STEP), 2) * _STEP, _WIDEST)
    scaled = cv2.resize(
        line, (width, _HEIGHT), interpolation=cv2.INTER_AREA if width < line.shape[1] else cv2.INTER_LINEAR
    )
    chances = network("rec").run(None, {"x": as_input(scaled)})[0][0]
    best = chances.argmax(axis=1)
    # CTC: a letter counts where it is not the blank and not the same as the step before.
    steps = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
    alphabet = _alphabet()
    letters = [(step, alphabet[best[step]]) for step in steps.tolist() if best[step] != len(alphabet) - 1]
    if not letters:
        return Words("", 0, [])
    # The network often stays just short of a space in the wide gaps of justified text.
    wide = 1.8 * float(np.median(np.diff(steps))) if len(steps) > 1 else 0
    spaces = chances[:, -1].tolist()
    spaced = letters[:1]
    for (last, _), (step, letter) in pairwise(letters):
        if max(spaces[last + 1 : step], default=0) > (_FAINT_SPACE if step - last >= wide else 0.4):
            spaced.append(((last + step) // 2, " "))
        spaced.append((step, letter))
    confidence = float(np.mean([chances[step, best[step]] for step, _ in letters]))
    text = _SMALL_CAPITAL.sub(lambda word: word[0].upper(), "".join(letter for _, letter in spaced))
    text = _ROUND_NUMBER.sub(lambda number: number[0].lower().replace("o", "0"), text)
    return Words(text, confidence, [(step + 0.5) / len(best) for step, _ in spaced])


@cache
def _alphabet() -> list[str]:
    listed = network("rec").get_modelmeta().custom_metadata_map["character"]
    return ["", *(letter[0] for letter in listed.split("\n") if letter), " "]
