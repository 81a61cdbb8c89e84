"""EDGAR submissions: a filing's documents in one SGML file."""

import binascii
import re
from collections.abc import Iterator
from functools import partial

from finecomb.reading.limits import Refusal
from finecomb.reading.members import Member

_START = re.compile(rb"<DOCUMENT>\s*<TYPE>")
_TAG = re.compile(rb"<(TYPE|FILENAME)>([^\r\n<]*)")
_GENERATED = {"XML", "JSON", "ZIP", "EXCEL"}
"""EDGAR adds these itself, for its viewer of financial data. Nobody filed them."""
_WRAPPER = re.compile(rb"\s*<(PDF|XBRL|XML|JSON)>")
_UUENCODED = re.compile(rb"\s*begin [0-7]{3} ")


def edgar_members(data: bytes) -> Iterator[Member]:
    """A member for each document, named by its type, such as `EX-10.1 supply.htm`."""
    starts = [match.start() for match in _START.finditer(data)]
    for start, end in zip(starts, [*starts[1:], len(data)], strict=True):
        head = data[start : min(start + 2_000, end)].partition(b"<TEXT>")[0]
        tags = {name: text.strip().decode("latin-1").replace("/", "-") for name, text in _TAG.findall(head)}
        name = f"{tags[b'TYPE']} {tags[b'FILENAME']}" if tags.get(b"FILENAME") else f"{tags[b'TYPE']}.txt"
        if tags[b"TYPE"] not in _GENERATED:
            yield Member(name, partial(exhibit_body, data[start:end]))


def exhibit_body(document: bytes) -> bytes:
    """What is inside one document's tags."""
    start, end = document.find(b"<TEXT>"), document.rfind(b"</TEXT>")
    if not 0 <= start < end:
        raise Refusal("The EDGAR document is cut short. Ask for a new copy.")
    body = document[start + len(b"<TEXT>") : end]
    if wrapper := _WRAPPER.match(body):
        body = body[wrapper.end() :].rstrip().removesuffix(b"</" + wrapper[1] + b">")
    if not _UUENCODED.match(body):
        return body.strip(b"\r\n")
    lines = body.strip().splitlines()[1:-1]
    # EDGAR trims and pads lines freely; the first character says how long each should be.
    return b"".join(
        binascii.a2b_uu(line[: 1 + (((line[0] - 32) & 63) * 4 + 2) // 3]) for line in lines if line
    )
