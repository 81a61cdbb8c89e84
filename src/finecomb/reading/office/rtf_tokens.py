"""RTF's syntax: groups, control words and text."""

import re
from collections.abc import Iterator

_TOKEN = re.compile(
    rb"\\([a-zA-Z]+)(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2}|[^\\{}])++)|([{}])|\\(.)", re.DOTALL
)
_ESCAPE = re.compile(rb"\\'(..)|[\r\n]")
_SYMBOLS = {b"\n": "par", b"\r": "par"}

Token = tuple[str, int | None, bytes]
"""A word with its number, or no word and some text. Braces and escaped marks count as words."""


def tokens(data: bytes) -> Iterator[Token]:
    position = data.index(b"{")
    while match := _TOKEN.match(data, position):
        position = match.end()
        word, number, text, brace, symbol = match.groups()
        if word == b"bin":
            position += max(int(number or 0), 0)
        elif word:
            yield word.decode(), int(number) if number else None, b""
        elif text:
            yield "", None, text
        elif brace:
            yield brace.decode(), None, b""
        else:
            yield _SYMBOLS.get(symbol) or "\\" + symbol.decode("latin-1"), None, b""


def unescape(text: bytes) -> bytes:
    return _ESCAPE.sub(lambda match: bytes.fromhex(match[1].decode()) if match[1] else b"", text)
