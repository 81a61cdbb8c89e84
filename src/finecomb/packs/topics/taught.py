"""Topics taught inside a deal: a weight for each stem, pair of stems and heading word."""

from functools import cached_property
from itertools import pairwise

import numpy as np
from msgspec import Struct

from finecomb.document import Document, Span
from finecomb.learning.arrays import Bools, Floats, Ints
from finecomb.learning.network import sigmoid
from finecomb.learning.sparse import Rows, Vocabulary, join, multiply, offsets
from finecomb.packs.scores import Scores
from finecomb.packs.topics.context import context_of
from finecomb.packs.topics.screen import stems_of
from finecomb.text.features import ngrams
from finecomb.text.tokens import Tokens, tokenise

_BITS = 20
PAIRS = 1 << _BITS
"""The features from this one up are pairs of stems."""
WIDTH = 2 * PAIRS
FOUND_FROM, POSSIBLE_FROM = 0.3, 0.05

_TYPICAL_FEATURES = 48
# Teaching's prior blurs its logits. This line undoes that on contracts that it has not seen.
_SLOPE, _OFFSET = 1.2, 0.55


class Wording(Struct, frozen=True, dict=True):
    """What a sentence's features add to its logit."""

    keys: Ints
    weights: Floats
    intercept: float = 0.0

    def __post_init__(self) -> None:
        if self.keys.ndim != 1 or self.keys.shape != self.weights.shape:
            raise ValueError("each feature needs one weight")

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.keys)

    def logits(self, rows: Rows) -> Floats:
        sums = multiply(self._vocabulary.encode(rows), self.weights[:, None])[:, 0]
        return sums * damping(rows) + np.float32(self.intercept)


class TaughtTopics(Struct, frozen=True, tag="taught"):
    topics: tuple[str, ...] = ()
    wordings: tuple[Wording, ...] = ()

    def __post_init__(self) -> None:
        if len(self.topics) != len(self.wordings):
            raise ValueError("each topic needs its weights")

    def score(self, document: Document, tokens: Tokens) -> Scores:
        confidence = np.zeros((len(document.sentences), len(self.topics)), np.float32)
        if self.topics:
            rows = features(document, tokens)
            for column, wording in enumerate(self.wordings):
                confidence[:, column] = calibrated(wording.logits(rows))
        found: Bools = confidence >= FOUND_FROM
        possible = np.full(len(self.topics), POSSIBLE_FROM, np.float32)
        return Scores(document, tokens, self.topics, confidence, found, possible)


def calibrated(logits: Floats) -> Floats:
    return sigmoid(logits * np.float32(_SLOPE) + np.float32(_OFFSET))


def features(document: Document, tokens: Tokens) -> Rows:
    """A row a sentence. They are few and have no values, so that a whole room's fit in memory."""
    stems, bounds = stems_of(document.text, tokens)
    pairs = ngrams(stems, bounds, orders=(2,), bits=_BITS)
    context = context_of(document)
    edges = offsets([len(heading) + 1 for heading in context.headings]).tolist()
    spans = tuple(Span(start, following - 1) for start, following in pairwise(edges))
    headings = Document(text=" ".join(context.headings), sentences=spans)
    above = ngrams(*stems_of(headings.text, tokenise(headings)), orders=(1,), bits=_BITS, salt=1)
    words = join(ngrams(stems, bounds, orders=(1,), bits=_BITS), above.take(context.heading))
    return join(words, Rows(pairs.indptr, pairs.indices + PAIRS, WIDTH))


def damping(rows: Rows) -> Floats:
    """What each row's features count for. Scaling rows to one length would make short ones look too sure."""
    return np.asarray(1 / np.sqrt(np.diff(rows.indptr) + _TYPICAL_FEATURES), np.float32)
