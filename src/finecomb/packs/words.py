"""Looking for known words among a document's folded tokens."""

from collections.abc import Iterable

import numpy as np

from finecomb.learning.arrays import Bools, Hashes, Offsets
from finecomb.text.tokens import hash_word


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
