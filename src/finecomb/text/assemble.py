"""Pages to a document."""

from collections.abc import Callable
from itertools import accumulate

from msgspec.structs import replace

from finecomb.document import Document, Reading, Span
from finecomb.text.cleaning import apply_edits, plain_characters, typesetting_edits
from finecomb.text.contents import find_contents
from finecomb.text.furniture import furniture_edits
from finecomb.text.language import is_english
from finecomb.text.layout import paragraph_starts
from finecomb.text.sections import find_sections
from finecomb.text.sentences import split_sentences
from finecomb.text.terms import find_definitions, find_references

Splitter = Callable[[str], list[Span]]


def assemble(reading: Reading) -> Document:
    """The document that a reader's pages make."""
    document = _build(reading.source, wrapped=reading.wrapped)
    if not (reading.paged and reading.pages):
        return document
    starts = accumulate((len(page.text) + 1 for page in reading.pages[:-1]), initial=0)
    return replace(document, page_starts=tuple(map(document.from_source, starts)))


def from_text(text: str, *, splitter: Splitter | None = None) -> Document:
    """The document that a plain text makes. Its source offsets are offsets in `text`.

    `splitter` replaces the sentence splitter, for experiments; the built-in packs expect the default.
    """
    return _build(text, wrapped=True, splitter=splitter)


def _build(source: str, *, wrapped: bool, splitter: Splitter | None = None) -> Document:
    source = plain_characters(source)
    edits = [*furniture_edits(source), *typesetting_edits(source)]
    text, anchors = apply_edits(source, edits)
    paragraphs = paragraph_starts(text, wrapped=wrapped)
    sentences = splitter(text) if splitter else split_sentences(text, paragraphs)
    tables = find_contents(text, sentences)
    contents = [Span(sentences[table[0]].start, sentences[table[-1]].end) for table in tables]
    for table in reversed(tables):
        del sentences[table.start : table.stop]
    sections = find_sections(text, sentences, paragraphs)
    return Document(
        text=text,
        anchors=anchors,
        sentences=tuple(sentences),
        sections=tuple(sections),
        contents=tuple(contents),
        definitions=tuple(find_definitions(text, sentences)),
        references=tuple(find_references(text, sections, contents)),
        english=is_english(text),
    )
