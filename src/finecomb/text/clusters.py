"""Clusters of words that contracts use alike, whose n-grams carry a phrase over to its paraphrases."""

from functools import cache, cached_property
from pathlib import Path

import numpy as np
from msgspec import Struct

from finecomb.learning.arrays import Bytes, Hashes
from finecomb.learning.sparse import Rows, Vocabulary
from finecomb.text.features import ngrams
from finecomb.text.tokens import Tokens

TABLE = Path(__file__).with_suffix(".npz")
CLUSTERS = 256
_SALT = 2018


class Clusters(Struct, frozen=True, dict=True):
    """A model keeps its own copy, so that a new table never changes what a saved pack finds."""

    words: Hashes
    """As in `Tokens.folded`."""
    clusters: Bytes

    def __post_init__(self) -> None:
        if self.words.ndim != 1 or self.words.shape != self.clusters.shape:
            raise ValueError("each word needs one cluster")

    def of(self, tokens: Tokens) -> Hashes:
        """Each token's cluster. Unknown words go to one more cluster for each shape."""
        places = self._vocabulary.find(tokens.folded.view(np.int32))
        symbols = tokens.shapes + np.uint32(CLUSTERS)
        known = places >= 0
        symbols[known] = self.clusters[places[known]]
        return symbols

    def ngrams(self, tokens: Tokens) -> Rows:
        """Each sentence's bigrams and trigrams of clusters."""
        return ngrams(self.of(tokens), tokens.bounds, orders=(2, 3), salt=_SALT)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.words.view(np.int32))


@cache
def shipped_clusters() -> Clusters:
    """The table that `scripts/build_clusters.py` made from unlabelled public filings."""
    with np.load(TABLE, allow_pickle=False) as table:
        return Clusters(table["words"], table["clusters"])
