"""The hashed terms that answers are learned from."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, groupby

import numpy as np

from finecomb.learning.arrays import Hashes, Ints
from finecomb.learning.sparse import Rows, offsets
from finecomb.text.tokens import Tokens

WIDTH = 1 << 31
LONGEST_RUN = 3
FURTHEST_PAIR = 4
SCOPE_WORDS = 20

_WORD = re.compile(r"[^\W_]+|%")
_ENDING = re.compile(r"(?<=...)(?:ly|ies|ing|ed|es|s|e|y)$")
_COUNTING = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: str(number) for number, word in enumerate(_COUNTING.split(), 1)} | {"percent": "%"}


def bigrams(tokens: Tokens) -> Rows:
    """Each sentence's words and pairs of neighbours, as often as they occur."""
    following = np.roll(tokens.folded, -1)
    following[tokens.bounds[1:][np.diff(tokens.bounds) > 0] - 1] = 0
    terms = np.column_stack([tokens.folded, _pair(tokens.folded, following)])
    return Rows(offsets(2 * np.diff(tokens.bounds)), _keys(terms.ravel()), WIDTH)


def _pair(left: Hashes, right: Hashes | np.uint32) -> Hashes:
    mixed = (left ^ (left >> 15)) * np.uint32(0x9E3779B1) + right
    return np.asarray(mixed * np.uint32(0x85EBCA6B), np.uint32)


def _keys(terms: Hashes) -> Ints:
    return (terms >> 1).astype(np.int32)


def symbols(sentence: str) -> list[int]:
    """The hashed stems of a lower-cased sentence. A number that is written twice, `four (4)`, counts once."""
    return [symbol for symbol, _ in groupby(map(_symbol, _WORD.findall(sentence)))]


def wording(sentences: Sequence[Sequence[int]]) -> tuple[Ints, Ints]:
    """The terms of some sentences' symbols, and the sentence that each is in.

    They are runs of up to three stems, pairs a few words apart, and each stem with the negation or exception
    that governs it: "may assign" and "neither party may assign" then differ in `assign` itself.
    """
    stems = np.fromiter(chain.from_iterable(sentences), np.uint32)
    owners = np.repeat(np.arange(len(sentences), dtype=np.int32), [len(each) for each in sentences])
    parts = [(stems, owners)]
    run = stems
    for gap in range(1, max(LONGEST_RUN, FURTHEST_PAIR + 1)):
        inside = owners[:-gap] == owners[gap:]
        if gap < LONGEST_RUN:
            run = _pair(run[:-1], stems[gap:])
            parts.append((run[inside], owners[gap:][inside]))
        if gap <= FURTHEST_PAIR:
            parts.append((_pair(~stems[:-gap], stems[gap:])[inside], owners[gap:][inside]))
    places = np.arange(len(stems))
    for scope, openers in enumerate(_SCOPES):
        opens = (stems[:, None] == openers).any(axis=1)
        opener = np.maximum.accumulate(np.where(opens, places, -SCOPE_WORDS))
        governed = (places - opener < SCOPE_WORDS) & (owners[np.maximum(opener, 0)] == owners)
        parts.append((_pair(stems[governed], np.uint32(scope)), owners[governed]))
    return _keys(np.concatenate([terms for terms, _ in parts])), np.concatenate([place for _, place in parts])


@lru_cache(maxsize=1 << 16)
def _symbol(word: str) -> int:
    word = _NUMBERS.get(word, word)
    return zlib.crc32((_ENDING.sub("", word)[:7] if word.isalpha() else word).encode(errors="replace"))


_SCOPES = [
    np.array(symbols(words), np.uint32)
    for words in (
        "not no nor neither never cannot without",
        "except unless provided however notwithstanding save",
    )
]
