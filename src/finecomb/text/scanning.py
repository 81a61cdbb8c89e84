"""Searching a whole text. `re` is slow unless a pattern starts with fixed characters; `str.find` is not."""

import re
from collections.abc import Iterable, Iterator


def offsets_of(text: str, needles: Iterable[str]) -> list[int]:
    """Every offset at which one of the needles starts, in order."""
    offsets = []
    for needle in needles:
        offset = text.find(needle)
        while offset >= 0:
            offsets.append(offset)
            offset = text.find(needle, offset + 1)
    return sorted(offsets)


def matches(pattern: re.Pattern[str], text: str, openings: Iterable[str]) -> Iterator[re.Match[str]]:
    """`pattern.finditer(text)`, for a pattern whose every match starts with one of `openings`."""
    end = 0
    for offset in offsets_of(text, openings):
        if offset >= end and (found := pattern.match(text, offset)):
            end = found.end()
            yield found


def narrow_lower(text: str) -> str:
    """The text in lower case, with `?` for what is not ASCII. No offset moves, and it is quick to search."""
    return text.encode("ascii", "replace").lower().decode()
