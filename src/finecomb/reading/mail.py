"""What EML and MSG have in common: a message reads as its headers, then its body."""

import re
from collections.abc import Iterable

from finecomb.document import PAGE_BREAK, Page, Reading
from finecomb.reading.plain import text_reading
from finecomb.reading.problems import noted

LOGO_BYTES = 10_000
"""A picture in a message's body that is smaller than this is a logo, and gets no record."""
_QUOTING = re.compile(r"^(?:> ?)+", re.MULTILINE)


def plain_body(text: str) -> Reading:
    """A reply's marks down the margin would fall inside the sentences that it quotes."""
    return text_reading(_QUOTING.sub("", text))


def message_reading(format: str, headers: Iterable[tuple[str, str]], bodies: list[Reading]) -> Reading:
    wrapped = any(body.wrapped for body in bodies)
    texts = [f"{name}: {' '.join(text.split())}" for name, text in headers if text.strip()]
    for body in bodies:
        text = body.source.replace(PAGE_BREAK, "\n")
        texts.append(text.replace("\n", "\n\n") if wrapped and not body.wrapped else text)
    reading = Reading(
        format=format,
        pages=(Page(("\n\n" if wrapped else "\n").join(texts)),),
        wrapped=wrapped,
        redline=any(body.redline for body in bodies),
    )
    return noted(reading, lost=next((body.problem for body in bodies if body.status == "partial"), None))
