"""What a lawyer sees around a sentence: the headings above it, and the lead-in of its list."""

from typing import NamedTuple

import numpy as np

from finecomb.document import Document
from finecomb.learning.arrays import Ints

_LONGEST_LIST = 40


class Context(NamedTuple):
    """Each array has an entry a sentence."""

    headings: list[str]
    """The distinct chains of headings, starting with the empty one."""
    heading: Ints
    lead_in: Ints
    """The sentence that opens the list of which this one is an item, or -1."""
    section: Ints
    """The innermost section that has a heading, or -1."""
    paragraph: Ints
    """The innermost section, or -1."""


def context_of(document: Document) -> Context:
    starts = np.array([sentence.start for sentence in document.sentences], np.int32)
    heading = np.zeros(len(starts), np.int32)
    section, paragraph = np.full((2, len(starts)), -1, np.int32)
    chains = {"": 0}
    above: list[tuple[int, str]] = []
    ranges = np.searchsorted(starts, [(part.start, part.end) for part in document.sections]).tolist()
    for number, (part, (first, stop)) in enumerate(zip(document.sections, ranges, strict=True)):
        paragraph[first:stop] = number
        if part.heading:
            above = [*((end, words) for end, words in above if end > part.start), (part.end, part.heading)]
            chain = " / ".join(words for _, words in above[-2:])
            heading[first:stop], section[first:stop] = chains.setdefault(chain, len(chains)), number
    return Context(list(chains), heading, _lead_ins(document), section, paragraph)


def _lead_ins(document: Document) -> Ints:
    """A list runs from a sentence that stops short of a full stop to the next one that reaches it."""
    text = document.text
    lead_ins = np.full(len(document.sentences), -1, np.int32)
    opener = -1
    for number, (start, end) in enumerate(document.sentences):
        if opener >= 0 and number - opener <= _LONGEST_LIST:
            lead_ins[number] = opener
        if text[end - 1] == ":":
            opener = number
        elif "." in text[end - 2 : end]:
            # Items that are whole sentences go on while the next one starts with a bracketed marker.
            following = document.sentences[number + 1 : number + 2]
            if not following or text[following[0].start] != "(":
                opener = -1
        elif opener < 0 and end - start > 60:
            opener = number
    return lead_ins
