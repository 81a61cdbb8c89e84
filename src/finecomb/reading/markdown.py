"""Markdown, by way of HTML."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token
from msgspec.structs import replace

from finecomb.document import Reading
from finecomb.reading.html import html_reading
from finecomb.reading.plain import read_text

_LITERAL = re.compile(
    r"\[\*+\]|(?<!\*)\*{3,}+(?!\w)(?<![\w.:*]\*{3})|_{3,}|<(?!/?(?:span|a|b|i|u|br|p|div|su[bp]|del|ins|t[adhr]\w*)\b|!--)"
)
"""Redactions, blanks and <placeholders>, which would otherwise vanish as markup."""
_CLAUSE_BREAK = re.compile(r"\n(?=[ \t]*(?:\(\w{1,4}\)|\d+(?:\.\d+)+\.?|[a-z]\.) )")
_LONGEST = 2_000_000
"""The parser takes seconds a megabyte. Anything longer is read as plain text."""


def read_markdown(data: bytes) -> Reading:
    plain = read_text(data)
    if len(plain.source) > _LONGEST or plain.paged:
        return plain
    text = _LITERAL.sub(lambda match: re.sub("(.)", r"\\\1", match[0]), plain.source)
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["code", "reference"])
    tokens = parser.parse(_CLAUSE_BREAK.sub("  \n", text))
    _keep_typed_numbers(tokens)
    return replace(html_reading(parser.renderer.render(tokens, parser.options, {})), format="markdown")


def _keep_typed_numbers(tokens: Sequence[Token]) -> None:
    """Markdown counts for itself, but a list that skips a number is cited as it was typed."""
    last: dict[int, str] = {}
    for token in tokens:
        if token.type == "list_item_open" and token.info:
            if token.info != last.get(token.level):
                token.attrSet("value", token.info)
            last[token.level] = token.info
