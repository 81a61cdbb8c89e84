"""Pages to a document."""

from itertools import accumulate

from msgspec.structs import replace

from finecomb.document import Document, Reading
from finecomb.text.cleaning import apply_edits, plain_characters, typesetting_edits
from finecomb.text.furniture import furniture_edits
from finecomb.text.layout import paragraph_starts
from finecomb.text.sections import find_sections
from finecomb.text.sentences import split_sentences


def assemble(reading: Reading) -> Document:
    """The document that a reader's pages make."""
    document = _build(reading.source, wrapped=reading.wrapped)
    if not (reading.paged and reading.pages):
        return document
    starts = accumulate((len(page.text) + 1 for page in reading.pages[:-1]), initial=0)
    return replace(document, page_starts=tuple(map(document.from_source, starts)))


def from_text(text: str) -> Document:
    """The document that a plain text makes. Its source offsets are offsets in `text`."""
    return _build(text, wrapped=True)


def _build(source: str, *, wrapped: bool) -> Document:
    source = plain_characters(source)
    text, anchors = apply_edits(source, [*furniture_edits(source), *typesetting_edits(source)])
    paragraphs = paragraph_starts(text, wrapped=wrapped)
    sentences = split_sentences(text, paragraphs)
    sections = find_sections(text, sentences, paragraphs)
    return Document(text=text, anchors=anchors, sentences=tuple(sentences), sections=tuple(sections))
