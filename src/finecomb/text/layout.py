"""Which line breaks end a paragraph, and which are only where a line was wrapped."""

import re

_WIDEST = 120
_FULL = 0.7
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

    starts = []
    offset = last_row = 0
    last = ""
    for row, body in enumerate(bodies):
        if body:
            if last and (not wrapped or row - last_row > spacing or _stops_short(last, body, full)):
                starts.append(offset + lines[row].index(body[0]))
            last, last_row = body, row
        offset += len(lines[row]) + 1
    return starts


def _stops_short(line: str, following: str, full: float) -> bool:
    """Whether the next word would have fitted on the line."""
    if len(line) >= full:
        return False
    # Capitals are wide, so fewer of them fill a line.
    if len(line) > full * 0.75 and line.isupper() and following.isupper():
        return False
    return len(line) + len(following.partition(" ")[0]) < full
