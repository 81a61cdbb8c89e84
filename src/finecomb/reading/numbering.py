"""Automatic numbers, counted as a word processor counts them."""

import re
from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

DEPTHS = 10
BULLET = "•"

_PLACE = re.compile(r"%(10|[1-9])(\.?)")
_ROMAN = list(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ("M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"),
        strict=True,
    )
)
_UNITS = (
    "Zero One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen "
    "Seventeen Eighteen Nineteen"
)
_TENS = "Twenty Thirty Forty Fifty Sixty Seventy Eighty Ninety"
_ORDINALS = {1: "First", 2: "Second", 3: "Third", 5: "Fifth", 8: "Eighth", 9: "Ninth", 12: "Twelfth"}

STYLE_CODES = {
    0: "decimal", 1: "upperRoman", 2: "lowerRoman", 3: "upperLetter", 4: "lowerLetter", 5: "ordinal",
    6: "cardinalText", 7: "ordinalText", 22: "decimalZero", 23: "bullet", 255: "none",
}  # fmt: skip
"""DOC's and RTF's codes for the styles, which go by their DOCX names."""


class Level(NamedTuple):
    template: str = ""
    """Such as `Section %1.%2`, where `%1` is the count at the first level."""
    style: str = "decimal"
    start: int = 1
    legal: bool = False
    """The higher levels are shown in Arabic numerals: Section 4.01 under Article IV."""
    restart: int = DEPTHS
    """The count starts again after a paragraph at a depth less than this."""


class Counters:
    """The counts of every list in one document."""

    def __init__(self) -> None:
        self._counts: dict[Hashable, dict[int, int]] = {}
        self._restarted: set[tuple[Hashable, int]] = set()
        self.last: tuple[Hashable, ListUse, int] | None = None
        """The key, the use and the depth of Word's latest number."""

    def advance(
        self, key: Hashable, levels: Mapping[int, Level], depth: int, *, to: int | None = None
    ) -> str:
        """Count a paragraph of the list `key`, and give its number. One that is in doubt is left out."""
        if depth not in levels:
            return ""
        level, counts = levels[depth], self._counts.setdefault(key, {})
        counts[depth] = to if to is not None else counts.get(depth, level.start - 1) + 1
        for other, settings in levels.items():
            if other < depth:
                counts.setdefault(other, settings.start)
            elif other > depth and depth < settings.restart:
                counts.pop(other, None)
        if level.style == "bullet":
            return BULLET

        def count_at(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            style = levels[at].style
            if style in ("none", "bullet"):
                return ""
            return (
                spell(counts[at], "decimal" if level.legal and style != "decimalZero" else style) + place[2]
            )

        try:
            return " ".join(_PLACE.sub(count_at, level.template).split())
        except LookupError:
            return ""

    def advance_word(self, key: Hashable, use: "ListUse", depth: int, *, to: int | None = None) -> str:
        """In Word, uses of one list share its counts, and a use's own start applies once."""
        if to is None and (key, depth) not in self._restarted:
            to = use.starts.get(depth)
        self._restarted.add((key, depth))
        if depth in use.levels and use.levels[depth].style != "bullet":
            self.last = key, use, depth
        return self.advance(use.shared, use.levels, depth, to=to)


class ListUse(NamedTuple):
    """What a Word paragraph points to: a list, with changes of its own."""

    shared: Hashable
    levels: dict[int, Level]
    starts: dict[int, int]
    name: str = ""


def binary_template(text: str) -> str:
    """DOC and RTF write the first level's count as character 0."""
    return re.sub("[\0-\x08]", lambda place: f"%{ord(place[0]) + 1}", text)


def spell(count: int, style: str) -> str:
    """Raises `LookupError` for a style, or a count, that it cannot write."""
    if style in ("decimal", "decimalZero"):
        return f"{count:02}" if style == "decimalZero" else str(count)
    if not 0 < count < 4_000:
        raise LookupError(count)
    if style.startswith("lower"):
        return spell(count, "upper" + style.removeprefix("lower")).lower()
    writers: dict[str, Callable[[int], str]] = {
        "upperLetter": lambda count: chr(ord("A") + (count - 1) % 26) * ((count + 25) // 26),
        "upperColumn": _column,
        "upperRoman": _roman,
        "ordinal": _ordinal,
        "cardinalText": _cardinal,
        "ordinalText": _ordinal_text,
    }
    return writers[style](count)


def _column(count: int) -> str:
    """After Z come AA and AB, as in a spreadsheet. Word's own letters go on AA, BB."""
    return _column((count - 1) // 26) + chr(ord("A") + (count - 1) % 26) if count else ""


def _roman(count: int) -> str:
    letters = ""
    for value, numeral in _ROMAN:
        times, count = divmod(count, value)
        letters += numeral * times
    return letters


def _ordinal(count: int) -> str:
    return (
        f"{count}{'th' if count % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(count % 10, 'th')}"
    )


def _cardinal(count: int) -> str:
    if count < 20:
        return _UNITS.split()[count]
    return _TENS.split()[count // 10 - 2] + (f"-{_cardinal(count % 10).lower()}" if count % 10 else "")


def _ordinal_text(count: int) -> str:
    if count > 20 and count % 10:
        return f"{_cardinal(count - count % 10)}-{_ordinal_text(count % 10).lower()}"
    return _ORDINALS.get(count) or re.sub("y$", "ie", _cardinal(count)) + "th"
