"""What a reader returns, and the document that is assembled from it."""

from bisect import bisect_right
from operator import itemgetter
from typing import Literal, NamedTuple

from msgspec import Struct

Status = Literal["read", "partial", "unreadable", "not-reviewed"]

PAGE_BREAK = "\f"


class Span(NamedTuple):
    """A half-open range of code points in a document's text."""

    start: int
    end: int


class Page(Struct, frozen=True):
    """One page's text in reading order, with `\\n` between lines and no form feed."""

    text: str
    ocr_confidence: float | None = None
    problem: str | None = None
    """Why the page was lost, if it was."""
    words: tuple[tuple[int, int, float, float, float, float], ...] = ()
    """On a scanned page, each word's start, end and box, so that highlighting needs no second OCR."""


class Reading(Struct, frozen=True, kw_only=True):
    """One file as its reader saw it. A format with no pages gives a single one."""

    format: str
    pages: tuple[Page, ...] = ()
    status: Status = "read"
    problem: str | None = None
    paged: bool = False
    """The pages are real ones, so their numbers can be cited."""
    wrapped: bool = True
    """A line may end inside a paragraph, as in PDFs and plain text. If not, each line is a paragraph."""
    redline: bool = False

    @property
    def source(self) -> str:
        """The text that `Document.to_source` points into."""
        return PAGE_BREAK.join(page.text for page in self.pages)


class Section(Struct, frozen=True):
    """A numbered or headed part. It runs to the end of its last subsection."""

    number: str
    """The full citation, such as `12.3(a)` or `Exhibit A, 2`; empty if there is none or it is in doubt."""
    heading: str
    start: int
    end: int
    depth: int


class Definition(Struct, frozen=True):
    """A defined term, and the span that defines it."""

    term: str
    start: int
    end: int


class Reference(Struct, frozen=True):
    """A cross-reference to the section with this number."""

    number: str
    start: int
    end: int


class Document(Struct, frozen=True, kw_only=True):
    """One contract's text, with its pages, sections and sentences.

    Page furniture is cut out of the text, so any span is a clean quote.
    """

    text: str
    sentences: tuple[Span, ...] = ()
    """In order and apart. They hold all the text but white space and the tables of contents."""
    sections: tuple[Section, ...] = ()
    """In order of their start, a parent before its children."""
    contents: tuple[Span, ...] = ()
    definitions: tuple[Definition, ...] = ()
    references: tuple[Reference, ...] = ()
    page_starts: tuple[int, ...] = ()
    """Empty where the format has no pages."""
    anchors: tuple[tuple[int, int], ...] = ((0, 0),)
    """Pairs of (offset in the text, offset in the source). The two run in step from each pair to the next."""
    english: bool = True

    def quote(self, start: int, end: int) -> str:
        """The words of a span, with line breaks and runs of white space as single spaces."""
        if not 0 <= start <= end <= len(self.text):
            raise ValueError(f"The span {start}-{end} is outside a text of {len(self.text)} characters.")
        return " ".join(self.text[start:end].split())

    def page_at(self, offset: int) -> int | None:
        """The page, counted from 1."""
        return bisect_right(self.page_starts, offset) or None

    def sections_at(self, offset: int) -> list[Section]:
        """The sections that hold an offset, outermost first."""
        holding = []
        for index in reversed(range(bisect_right(self.sections, offset, key=lambda section: section.start))):
            section = self.sections[index]
            if offset < section.end:
                holding.append(section)
            if section.depth == 0:
                break
        return holding[::-1]

    def citation_at(self, offset: int) -> str | None:
        """The number of the innermost numbered section that holds an offset."""
        return next(
            (section.number for section in reversed(self.sections_at(offset)) if section.number), None
        )

    def sentences_in(self, start: int, end: int) -> range:
        """The indices of the sentences that overlap a span."""
        first = bisect_right(self.sentences, start, key=itemgetter(1))
        return range(
            first, bisect_right(self.sentences, end - 1, key=itemgetter(0)) if end > start else first
        )

    def to_source(self, offset: int) -> int:
        """Where an offset of the text lies in `Reading.source`."""
        return self._carry(offset, 0, 1)

    def from_source(self, offset: int) -> int:
        """Where an offset of the source lies in the text. One inside a cut goes to the cut's place."""
        return min(self._carry(offset, 1, 0), len(self.text))

    def _carry(self, offset: int, here: int, there: int) -> int:
        index = max(bisect_right(self.anchors, offset, key=itemgetter(here)) - 1, 0)
        moved = self.anchors[index][there] + max(offset - self.anchors[index][here], 0)
        return min(moved, self.anchors[index + 1][there]) if index + 1 < len(self.anchors) else moved
