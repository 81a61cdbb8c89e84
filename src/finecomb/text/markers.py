"""The numbers that open a section or a list item: `12.3`, `(a)`, `ARTICLE IV`, `Exhibit A`."""

import re
from functools import lru_cache
from string import ascii_lowercase
from typing import Literal, NamedTuple

Kind = Literal["attachment", "article", "decimal", "item"]

_NUMBER_WORDS = (  # noqa: SIM905
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
).split()
_ROMANS = [
    tens + units
    for tens in ("", "x", "xx", "xxx", "xl")
    for units in ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
]
_ROMAN_VALUES = {roman: value for value, roman in enumerate(_ROMANS) if roman}

_DECIMAL = r"\d{1,3}(?:\.\d{1,3}){0,5}"
_SPELLED = rf"(?i:{'|'.join(reversed(_NUMBER_WORDS))})(?!-)"
_DOUBLED = "|".join(letter * 2 for letter in ascii_lowercase)
_ITEM_LABEL = rf"(?:[a-z]|[ivxl]{{2,7}}|\d{{1,2}}|[A-Z]|[IVX]{{2,6}}|{_DOUBLED})"
ITEM = rf"\({_ITEM_LABEL}\)"
ATTACHMENT_WORDS = "Exhibit|Schedule|Annexure|Annex|Appendix|Attachment|Addendum|Rider"
CITING = re.compile(rf"(?i:(?:sub-?)?(?:section|clause|paragraph|article|part|item|{ATTACHMENT_WORDS})s?|§+)")
"""A word that cites the number after it."""
_GAP = re.compile(r"[\s:–—.-]*")
_MOST = 4

MARKER = re.compile(
    rf"""(?![A-Z][a-z]{{1,3}}[ ](?<!Part[ ]))(?:  # A short first word fails here at once.
        (?P<decimal>\d{{1,3}}(?:\.\d{{1,3}}){{1,5}}(?:[A-Z](?=[.\s]))?
          | \d{{1,3}}[A-D](?=\.(?!\S)) | \d{{1,3}}(?=\.(?!\d)|\s+[A-Z]|[ ]\.))(?:[ ]?\.)?
      | (?P<item>{ITEM}|{_ITEM_LABEL}\)|(?:[a-zA-Z]|[ivx]{{2,6}}|[IVX]{{2,6}})\.(?=\s|\Z|[A-Z][a-z]))
      | (?P<roman>[IVX]{{1,6}})(?=[ ]{{2,9}}[A-Z]{{3}})
      | (?:Section|SECTION|Clause|CLAUSE|§)\s*(?P<section>{_DECIMAL})\.?
      | (?P<article_word>Article|ARTICLE|Part|PART|Chapter|CHAPTER|Section|SECTION)\s+
        (?P<article>{_DECIMAL}|[IVXL]{{1,7}}|{_SPELLED}|[A-H])\b\.?
      | (?P<attachment_word>{ATTACHMENT_WORDS}|{ATTACHMENT_WORDS.upper()})\s+(?:No\.\s*)?["“]?
        (?P<attachment>(?:{_DECIMAL}[A-Z]?|[IVX]{{2,6}}|[A-Z](?:\.?\d\d?)?|{_SPELLED})\b(?:-\d\d?\b)?(?:{ITEM})*)["”]?\.?
    )(?=[\s(:"“–—-]|\Z|(?<=[.)\d])[A-Z][a-zA-Z]|(?<=\))[a-z]{{2}})""",
    re.VERBOSE,
)


class Marker(NamedTuple):
    """A number as it is printed at the start of a section."""

    kind: Kind
    label: str
    """As it is cited: `12.3`, `(a)`, `Article IV`."""
    start: int
    end: int


def markers_at(text: str, start: int, end: int) -> tuple[list[Marker], int]:
    """The numbers that open a sentence, and where its words begin."""
    markers: list[Marker] = []
    while len(markers) < _MOST and (found := MARKER.match(text, start, end)):
        # In "1. 30 Days" and "1. Exhibit A", only the first is a number.
        if markers and found.lastgroup != "item" and (found.lastgroup == "attachment" or "." not in found[0]):
            break
        markers.append(read_marker(found))
        gap = _GAP.match(text, found.end(), end)
        start = gap.end() if gap else found.end()
    return markers, start


def after_markers(text: str, start: int, end: int) -> int:
    """Where the words begin, past the numbers that open a sentence."""
    return markers_at(text, start, end)[1]


def read_marker(found: re.Match[str]) -> Marker:
    """The marker in a match of `MARKER`."""
    group = found.lastgroup or ""
    label = found[group]
    start, end = found.span()
    if group == "roman":
        return Marker("item", f"{label}.", start, end)
    if group == "item":
        return Marker("item", label, start, end)
    if group == "attachment":
        return Marker("attachment", f"{found['attachment_word'].title()} {label}", start, end)
    if group == "article" and "." not in label:
        return Marker("article", f"{found['article_word'].title()} {label}", start, end)
    return Marker("decimal", label, start, end)


@lru_cache(maxsize=4096)
def ordinals(label: str) -> dict[str, int]:
    """Each way to count a label, by style. `(i)` is the ninth of `(a)` and the first of `(i)`."""
    name = label.rpartition(" ")[2].strip("().")
    lower = name.lower()
    values = {}
    if name.isdecimal():
        values["1"] = int(name)
    elif lower in _NUMBER_WORDS:
        values["1"] = _NUMBER_WORDS.index(lower) + 1
    elif len(name) <= 2 and name[0] == name[-1]:
        values["a" if name == lower else "A"] = ord(lower[0]) - ord("a") + 1 + 26 * (len(name) - 1)
    if lower in _ROMAN_VALUES:
        values["i" if name == lower else "I"] = _ROMAN_VALUES[lower]
    before, _, after = label.rpartition(name)
    return {before + style + after: value for style, value in values.items()}
