"""A redline that was printed and scanned. Its deletions have a rule through the middle of their letters."""

import cv2
import numpy as np

from finecomb.reading.ocr.detect import Pixels

_SHORTEST = 3
"""In the line's heights, which is about eight letters. On a coarse scan, serifs join over less."""
_HIGHEST, _LOWEST = 0.35, 0.68
_THICKEST = 0.17
_LETTERED = (0.15, 0.7)
"""The share of ink just over and just under a rule. A blank or an underline has less, and a blot more."""


def is_struck(line: Pixels) -> bool:
    height = len(line)
    ink = cv2.threshold(line, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    runs = cv2.morphologyEx(
        ink, cv2.MORPH_OPEN, np.ones((1, round(_SHORTEST * height) | 1), np.uint8), borderValue=0
    )
    reach = max(round(0.1 * height), 2)
    for left, top, across, down, area in cv2.connectedComponentsWithStats(runs)[2][1:].tolist():
        if _HIGHEST < (top + down / 2) / height < _LOWEST and area < _THICKEST * height * across:
            under = ink[:, left : left + across]
            sides = under[max(top - reach, 0) : top], under[top + down : top + down + reach]
            if all(side.size and _LETTERED[0] < side.mean() < _LETTERED[1] for side in sides):
                return True
    return False
