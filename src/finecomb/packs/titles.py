"""What a document calls itself."""

from collections.abc import Iterator
from itertools import pairwise

from finecomb.learning.arrays import Hashes
from finecomb.packs.words import hashes_of, phrase_starts
from finecomb.text.tokens import Shape, Tokens, hash_word

OPENING = 400
"""The tokens in which a title may stand."""

_HEADS = (
    "agreement contract lease sublease amendment addendum plan note indenture guaranty eula nda "
    "license licence"
)
_JOINS = "and of to the for no & , - . / #"
# These also start many an ordinary sentence, so they count only in a caption.
_PAPERS = (
    "letter offer order deed guarantee consent waiver release assignment understanding undertaking "
    "facility terms quotation sow mou"
)
_PAPER_PHRASES = "statement of work", "term sheet", "bill of sale", "power of attorney"
_UNTITLED = (Shape.LOWER, Shape.MARK)
_LONGEST = 14


def titles(tokens: Tokens) -> Iterator[Hashes]:
    """Runs of capitalised words that hold `Agreement` or the like, and open a sentence or follow `This`."""
    words, shapes = tokens.folded[:OPENING].tolist(), tokens.shapes[:OPENING].tolist()
    heads, joins, this = hashes_of(_HEADS), hashes_of(_JOINS), hash_word("this")
    openers = set(tokens.bounds[:OPENING].tolist())
    first = 0
    for stop, word in enumerate([*words, this]):
        ends = word == this or (shapes[stop] in _UNTITLED and word not in joins and word not in heads)
        if ends or stop in openers:
            places = [place for place in range(first, stop) if words[place] in heads]
            stands_out = (
                places and shapes[first] != Shape.LOWER and (first in openers or words[first - 1] == this)
            )
            # A filing's plea for "Confidential Treatment" is no title.
            if stands_out and hash_word("treatment") not in words[first:stop]:
                # "License and Supply Agreement" goes on past its first such word.
                last = next((place for place in places if words[place] == hash_word("agreement")), places[-1])
                yield tokens.folded[max(first, last - _LONGEST) : last + 1]
            first = stop + ends


def captions(tokens: Tokens) -> Iterator[slice]:
    """The tokens of short lines that name the paper, such as `SIDE LETTER` or `Re: Offer of Employment`."""
    for first, stop in pairwise(tokens.bounds[tokens.bounds <= OPENING].tolist()):
        words = tokens.folded[first:stop].tolist()
        # A greeting ends with a comma, so the next line is part of its sentence.
        if words[:1] == [hash_word("dear")] and hash_word(",") in words:
            greeting = words.index(hash_word(",")) + 1
            first, words = first + greeting, words[greeting:]
        subject = words[:2] == [hash_word("re"), hash_word(":")]
        numbered = words[:2] == [hash_word("1"), hash_word(".")] or hashes_of("article section") & {
            *words[:1]
        }
        # Once the clauses have begun, such a line is only a heading.
        if numbered or (not subject and (tokens.shapes[first:stop] == Shape.LOWER).sum() > _LONGEST):
            return
        # What follows these words names the parties or a day.
        length = next((at for at, word in enumerate(words) if word in hashes_of("between dated")), len(words))
        line = slice(first + 2 * subject, first + length)
        if 0 < line.stop - line.start <= _LONGEST and (subject or _names_a_paper(tokens, line)):
            yield line


def _names_a_paper(tokens: Tokens, line: slice) -> bool:
    words = tokens.folded[line]
    if not hashes_of(f"{_JOINS} as in").issuperset(words[tokens.shapes[line] == Shape.LOWER].tolist()):
        return False
    phrased = any(len(phrase_starts(words, phrase)) for phrase in _PAPER_PHRASES)
    return phrased or not hashes_of(f"{_HEADS} {_PAPERS}").isdisjoint(words.tolist())
