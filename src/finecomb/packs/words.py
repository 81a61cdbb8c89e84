"""Looking for known words among a document's folded tokens."""

from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np

from finecomb.learning.arrays import Bools, Hashes, Offsets
from finecomb.text.tokens import hash_word, tokenise_text


@cache
def hashes_of(words: str) -> frozenset[int]:
    """The folded tokens of a list of words with spaces between."""
    return frozenset(map(hash_word, words.split()))


def among(folded: Hashes, words: Iterable[str]) -> Bools:
    """Which tokens are one of a few words."""
    found = np.zeros(len(folded), np.bool_)
    for word in words:
        found |= folded == hash_word(word)
    return found


def starts_of(folded: Hashes, run: Hashes) -> Offsets:
    """Everywhere that a run of tokens starts. An empty run starts nowhere."""
    if not 0 < len(run) <= len(folded):
        return np.zeros(0, np.int64)
    starts = np.flatnonzero(folded[: len(folded) - len(run) + 1] == run[0])
    for step in range(1, len(run)):
        starts = starts[folded[starts + step] == run[step]]
    return starts


def phrase_starts(folded: Hashes, phrase: str) -> Offsets:
    """Everywhere that a phrase starts, whatever its case or line breaks."""
    return starts_of(folded, _folded(phrase))


@lru_cache(maxsize=1024)
def _folded(phrase: str) -> Hashes:
    return tokenise_text(phrase).folded
