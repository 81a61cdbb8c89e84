"""Finding a quote in its document, however it was retyped."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from finecomb.document import Document, Span

ANCHOR = 30
"""The letters at each end that place a quote whose middle differs, as when a page's footer was copied in."""

SIMILARITY = 0.85
"""The share of words that such a quote must still have in common with the text."""

_OMISSION = re.compile(r"\[?(?:…|\.\s?\.\s?\.)\]?|<omitted>")
_CITATION = re.compile(r"\s*[(\[](?:pp?\.|pages?\b|section\b|§)[^\[\]]{1,40}[)\]]\W*$", re.IGNORECASE)


class _Squeezing(dict[int, str]):
    """A table for `str.translate` that keeps only letters and digits, without case, accents or ligatures."""

    def __missing__(self, code: int) -> str:
        kept = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", chr(code)).casefold()))
        return self.setdefault(code, kept)


_SQUEEZING = _Squeezing()


def squeeze(text: str) -> str:
    return text.translate(_SQUEEZING)


class QuoteFinder:
    """Matches on letters and digits alone, so spacing, hyphens, case and quotation marks are free."""

    def __init__(self, document: Document) -> None:
        self.document = document

    def find(self, quote: str) -> list[Span]:
        """A span for each part between omissions or lines, or nothing unless all of it can be placed."""
        whole = Span(0, len(self.document.text))
        for wording in dict.fromkeys((quote, _CITATION.sub("", quote))):
            if span := self.find_within(wording, whole):
                return [span]
        for parts in (_OMISSION.split(quote), re.split(r"\n\s*\n", quote), quote.splitlines()):
            if spans := self._find_parts([_CITATION.sub("", part) for part in parts if squeeze(part)]):
                return spans
        return [span] if (span := self._find_by_ends(_CITATION.sub("", quote))) else []

    def find_within(self, quote: str, within: Span) -> Span | None:
        """The first occurrence as whole words. An exact one is preferred, and one in the contents is not."""
        letters, text = squeeze(quote), self.document.text
        if not letters:
            return None
        at, stop = np.searchsorted(self._offsets, within).tolist()
        best: tuple[int, Span] | None = None
        while (at := self._letters.find(letters, at, stop)) >= 0:
            span = self._span(at, at + len(letters), quote)
            at += 1
            cut = text[max(span.start - 1, 0) : span.start + 1], text[span.end - 1 : span.end + 1]
            if len(letters) < ANCHOR and any(len(pair) == 2 and pair.isalnum() for pair in cut):
                continue
            listed = any(start <= span.start < end for start, end in self.document.contents)
            faults = 2 * listed + (text[span.start : span.end].split() != quote.split())
            if not faults:
                return span
            if best is None or faults < best[0]:
                best = faults, span
        return best[1] if best else None

    def _find_parts(self, parts: list[str]) -> list[Span]:
        """Each part after the one before or, if it is too long to match by chance, anywhere."""
        spans: list[Span] = []
        length = len(self.document.text)
        for part in parts:
            span = self.find_within(part, Span(spans[-1].end if spans else 0, length))
            if span is None and len(squeeze(part)) >= ANCHOR:
                span = self.find_within(part, Span(0, length))
            if span is None:
                return []
            spans.append(span)
        return spans

    def _find_by_ends(self, quote: str) -> Span | None:
        letters = squeeze(quote)
        if len(letters) < 3 * ANCHOR:
            return None
        head, tail, slack = letters[:ANCHOR], letters[-ANCHOR:], len(letters) // 4
        start = -1
        while (start := self._letters.find(head, start + 1)) >= 0:
            expected = start + len(letters)
            end = self._letters.find(tail, expected - ANCHOR - slack, expected + slack)
            if end >= 0:
                span = self._span(start, end + ANCHOR, quote)
                theirs, ours = ([*map(squeeze, each.split())] for each in (quote, self.document.quote(*span)))
                if SequenceMatcher(None, theirs, ours, autojunk=False).ratio() >= SIMILARITY:
                    return span
        return None

    def _span(self, first: int, stop: int, quote: str) -> Span:
        """From letters back to the text, with the brackets and stops that the quote has at its ends."""
        text, quote = self.document.text, quote.strip()
        start, end = int(self._offsets[first]), int(self._offsets[stop - 1]) + 1
        for mark in reversed(quote[: _marks(quote)]):
            start -= start > 0 and _alike(text[start - 1], mark)
        for mark in quote[len(quote) - _marks(quote[::-1]) :]:
            end += end < len(text) and _alike(text[end], mark)
        return Span(start, end)

    @cached_property
    def _letters(self) -> str:
        return squeeze(self.document.text)

    @cached_property
    def _offsets(self) -> NDArray[np.intp]:
        """Where each of the letters lies in the text."""
        codes = np.frombuffer(self.document.text.encode("utf-32-le", "surrogatepass"), np.uint32)
        distinct, places = np.unique(codes, return_inverse=True)
        lengths = np.array([len(_SQUEEZING[code]) for code in distinct.tolist()], np.intp)
        return np.repeat(np.arange(len(codes)), lengths[places])


def _marks(text: str) -> int:
    """How many characters come before the first letter or digit."""
    return next(index for index, character in enumerate(text) if _SQUEEZING[ord(character)])


def _alike(first: str, second: str) -> bool:
    return first == second or {first, second} <= set("\"“”'‘’")
