"""What a worker does for the painter: a page's picture, and the boxes of its words."""

import io
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec
from PIL import Image

from finecomb.deal import Deal
from finecomb.document import Document, Reading
from finecomb.errors import FinecombError
from finecomb.reading.boxes import boxes_of_spans
from finecomb.reading.limits import Refusal
from finecomb.reading.render import page_picture
from finecomb.text.sentences import trimmed
from finecomb.workers.worker import allow

_SECONDS = 30
_WORD = re.compile(r"\S+")


class File(NamedTuple):
    deal: Path
    name: str
    version: object
    """Changes when the file is replaced or read again."""


class Word(NamedTuple):
    """A span of the text, and its box in fractions of the page."""

    start: int
    end: int
    left: float
    top: float
    right: float
    bottom: float


def get_ready() -> None:
    Image.preinit()


def picture(file: File, page: int, width: int, passwords: Sequence[str]) -> bytes:
    data, _, _ = _load(file)
    allow(_SECONDS)
    stream = io.BytesIO()
    # Several times quicker to write than PNG, and at this quality as sharp.
    page_picture(data, page, width=width, passwords=passwords).convert("RGB").save(stream, "JPEG", quality=88)
    return stream.getvalue()


def words(file: File, page: int, passwords: Sequence[str]) -> bytes:
    loaded = _load(file)
    allow(_SECONDS)
    try:
        return msgspec.json.encode(list(words_on(page, *loaded, passwords=passwords)))
    except (Refusal, RuntimeError) as error:
        raise FinecombError(f"Page {page} cannot be shown. {error}") from error


def words_on(
    page: int, data: bytes, reading: Reading, document: Document, *, passwords: Sequence[str]
) -> Iterator[Word]:
    """In reading order, without the page's furniture, which is no part of the text."""
    offset = sum(len(earlier.text) + 1 for earlier in reading.pages[: page - 1])
    matches = _WORD.finditer(reading.pages[page - 1].text)
    spans = [(offset + match.start(), offset + match.end()) for match in matches]
    for span, boxes in zip(spans, boxes_of_spans(data, reading, spans, passwords=passwords), strict=True):
        start, end = trimmed(document.text, *map(document.from_source, span))
        if boxes and start < end:
            yield Word(start, end, *boxes[0][1:])


@lru_cache(maxsize=1)
def _load(file: File) -> tuple[bytes, Reading, Document]:
    """The open document is kept, since each of its pages is a request."""
    with Deal.open(file.deal) as deal:
        return deal.original(file.name), deal.reading(file.name), deal.document(file.name)
