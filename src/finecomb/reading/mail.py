"""What EML and MSG have in common: a message reads as its headers, then its body."""

from collections.abc import Iterable

from msgspec.structs import replace

from finecomb.document import PAGE_BREAK, Page, Reading

LOGO_BYTES = 10_000
"""A picture in a message's body that is smaller than this is a logo, and gets no record."""


def message_reading(format: str, headers: Iterable[tuple[str, str]], bodies: list[Reading]) -> Reading:
    wrapped = any(body.wrapped for body in bodies)
    texts = [f"{name}: {' '.join(text.split())}" for name, text in headers if text.strip()]
    for body in bodies:
        text = body.source.replace(PAGE_BREAK, "\n")
        texts.append(text.replace("\n", "\n\n") if wrapped and not body.wrapped else text)
    reading = Reading(format=format, wrapped=wrapped, redline=any(body.redline for body in bodies))
    return replace(reading, pages=(Page(("\n\n" if wrapped else "\n").join(texts)),))
