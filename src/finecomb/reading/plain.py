"""Plain text, and the one way from bytes to text."""

import re
from contextlib import suppress

from finecomb.document import PAGE_BREAK, Page, Reading
from finecomb.reading import limits

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_OFTEN_MISDECLARED = re.compile(r"$|iso-8859-1$|windows-1252|utf-16|unicode", re.IGNORECASE)
_LINE_END = re.compile("\r\r?\n|[\r\v\x85\u2028\u2029]")
_EDGAR_PAGE = re.compile(r"^[ \t]*<PAGE>[ \t\d]*$\n?", re.MULTILINE)
_EDGAR_TAGS = re.compile(r"</?(?:TABLE|CAPTION|S|C|FN)>")


def decode(data: bytes, declared: str = "") -> str:
    """The text of a file in the encoding that it declares, or else in UTF-8, UTF-16 or Windows-1252."""
    if not _OFTEN_MISDECLARED.match(declared):
        with suppress(LookupError, ValueError):
            return data.decode(declared)
    import chardet  # A tenth of the time of reviewing an unchanged room.

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=max(len(data), 1))
    return data.decode(found["encoding"] or "cp1252", errors="replace")


def read_text(data: bytes) -> Reading:
    # No supported encoding takes more than four bytes a character.
    limits.check_characters(len(data) if data.isascii() and b"\0" not in data else len(data) // 4)
    return text_reading(decode(data))


def text_reading(text: str) -> Reading:
    """Form feeds, and EDGAR's page marks, divide pages."""
    text = _LINE_END.sub("\n", text)
    if "<" in text:
        text = _EDGAR_TAGS.sub("", _EDGAR_PAGE.sub(PAGE_BREAK, text))
    text = text.rstrip(PAGE_BREAK + "\x1a\0")
    limits.check(text.count(PAGE_BREAK) + 1, limits.MAX_PAGES, "pages")
    pages = text.split(PAGE_BREAK)
    if len(pages) > 1 and not pages[0].strip():
        del pages[0]
    return Reading(format="text", pages=tuple(map(Page, pages)), paged=len(pages) > 1)
