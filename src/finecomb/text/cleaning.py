"""The source less its furniture and typesetting, with the anchors that lead back to it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Edit(NamedTuple):
    """A range of the source, and what stands for it in the text."""

    start: int
    end: int
    text: str


_SAME_LENGTH = {
    **dict.fromkeys("\t\xa0\u1680\u202f\u205f\u3000\x1c\x1d\x1e\x1f", " "),
    **dict.fromkeys(map(chr, range(0x2000, 0x200B)), " "),
    **dict.fromkeys("\r\v\x85\u2028\u2029", "\n"),
    **dict.fromkeys("\u2010\u2011\ufffe", "-"),
    # Some PDF fonts map their semicolon to the Greek question mark, which looks the same.
    "\u037e": ";",
}
_INVISIBLE = "\xad\u200b\u2060\ufeff\0"
_LIGATURES = "ﬀﬁﬂﬃﬄﬅﬆ"
_TYPESETTING = re.compile(f"\xad *\n *|[{_INVISIBLE}{_LIGATURES}]")
# The hyphen of "pre- and post-closing" is left hanging on purpose.
_BROKEN_WORD = re.compile(r"-(?<=[^\W\d_]{2}-)\s+(?!(?i:and|or|nor|to|through)\b)(?=([^\W\d_]{2,40}))")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_SUFFIX = re.compile(r"(?i)[a-z]{0,4}(?:tions?|sions?)|ments?|ings?|ances?|ences?|ly|ity|ities|ties|ble|ed")
_NEARBY = 20_000


def plain_characters(source: str) -> str:
    """The source with one kind of space, hyphen and line end. No offset moves."""
    if "\r" in source:
        source = source.replace("\r\n", " \n")
    # On these few characters, a scan for each is many times faster than `str.translate`.
    for character, plain in _SAME_LENGTH.items():
        if character in source:
            source = source.replace(character, plain)
    return source


def typesetting_edits(source: str) -> Iterator[Edit]:
    """Spell out ligatures, drop invisible characters and join the words that a line end broke."""
    if any(character in source for character in _INVISIBLE + _LIGATURES):
        for found in _TYPESETTING.finditer(source):
            letters = unicodedata.normalize("NFKC", found[0]) if found[0] in _LIGATURES else ""
            yield Edit(found.start(), found.end(), letters)
    for found in _BROKEN_WORD.finditer(source):
        hyphen, end = found.span()
        if "\f" in found[0] or (not found[1].islower() and found[0].count("\n") > 2):
            continue
        yield Edit(hyphen if _splits_one_word(source, hyphen, found[1]) else hyphen + 1, end, "")


def _splits_one_word(source: str, hyphen: int, tail: str) -> bool:
    """Whether the hyphen is the typesetter's (`termi-nation`) and not the writer's (`non-exclusive`)."""
    if _SUFFIX.fullmatch(tail):
        return True
    head = _LAST_WORD.search(source, max(hyphen - 30, 0), hyphen)
    if head is None or head[0].lower() in ("non", "sub", "co", "pre"):
        return False
    window = max(hyphen - _NEARBY, 0), hyphen + _NEARBY
    stem = head[0][1:]
    return source.find(stem + tail, *window) >= 0 and source.find(f"{stem}-{tail}", *window) < 0


def apply_edits(source: str, edits: Iterable[Edit]) -> tuple[str, tuple[tuple[int, int], ...]]:
    """The edited text and its anchors. Of two edits that overlap, the first wins."""
    pieces: list[str] = []
    anchors = [(0, 0)]
    done = length = 0
    for start, end, text in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if start < done:
            continue
        pieces += source[done:start], text
        length += start - done + len(text)
        done = end
        if len(text) != end - start:
            anchors.append((length, end))
    pieces.append(source[done:])
    return "".join(pieces), tuple(anchors)
