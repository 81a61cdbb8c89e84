"""Which line breaks end a paragraph, and which are only where a line was wrapped."""

import re

_WIDEST = 120
_FULL = 0.7
_GAP = re.compile(r"   +")
_GAP_IN_LINE = re.compile(r"   (?<=\S   ) *+(?=([a-z]{2})?)")
_BLANK_THEN_LOWER = re.compile(r"\n *\n *[a-z]{2}")


def paragraph_starts(text: str, *, wrapped: bool) -> list[int]:
    """The offset of the first character of each paragraph but the first."""
    lines = text.split("\n")
    bodies = [line.strip() for line in lines]
    lengths = sorted(filter(None, map(len, bodies)))
    if not lengths:
        return []
    width = min(lengths[len(lengths) * 9 // 10], _WIDEST)
    full = max(width, 40) * _FULL
    double_spaced = width < _WIDEST and len(_BLANK_THEN_LOWER.findall(text)) > len(lengths) / 8
    spacing = 2 if double_spaced else 1
    gaps = lengths[-1] > 2 * _WIDEST and _gaps_are_paragraphs(text)

    starts = []
    offset = last_row = 0
    last = ""
    for row, body in enumerate(bodies):
        if body:
            if last and (not wrapped or row - last_row > spacing or _stops_short(last, body, full)):
                starts.append(offset + lines[row].index(body[0]))
            if gaps and len(body) > 2 * _WIDEST:
                indent = offset + lines[row].index(body[0])
                starts += (indent + found.end() for found in _GAP.finditer(body))
            last, last_row = body, row
        offset += len(lines[row]) + 1
    return starts


def _gaps_are_paragraphs(text: str) -> bool:
    """In lines that a converter joined, a wide gap was an empty line, unless it is as often mid-sentence."""
    followers = _GAP_IN_LINE.findall(text)
    return sum(map(bool, followers)) < len(followers) / 8


def _stops_short(line: str, following: str, full: float) -> bool:
    """Whether the next word would have fitted on the line."""
    if len(line) >= full:
        return False
    # Capitals are wide, so fewer of them fill a line.
    if len(line) > full * 0.75 and line.isupper() and following.isupper():
        return False
    return len(line) + len(following.partition(" ")[0]) < full
