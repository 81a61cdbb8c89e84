"""Word vectors by skip-gram with negative sampling (word2vec)."""

import numpy as np

from finecomb.learning.arrays import Floats, Ints
from finecomb.learning.compiled import kernel

_WINDOW = 5
_NEGATIVES = 5
_RATE = 0.025
# Words that make up more than this share of the text are skipped more and more often.
_COMMON = 1e-3


def word2vec(words: Ints, *, dimensions: int = 64, passes: int = 10, seed: int = 0) -> Floats:
    """A unit vector for each word of a running text, whose words are numbered from 0."""
    random = np.random.default_rng(seed)
    shares = np.bincount(words) / len(words)
    noise = shares**0.75 / (shares**0.75).sum()
    vectors = (random.random((len(shares), dimensions), np.float32) - 0.5) / dimensions
    contexts = np.zeros_like(vectors)
    for done in range(passes):
        kept = words[random.random(len(words)) < np.sqrt(_COMMON / shares[words])]
        reaches = random.integers(1, _WINDOW + 1, len(kept), np.int32)
        decoys = random.choice(len(shares), (len(kept), _NEGATIVES), p=noise).astype(np.int32)
        _pass(kept, reaches, decoys, _RATE * (1 - done / passes), vectors, contexts)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


@kernel
def _pass(words: Ints, reaches: Ints, decoys: Ints, rate: float, vectors: Floats, contexts: Floats) -> None:
    """Teach each neighbour's vector to tell the word from its decoys."""
    for at, word in enumerate(words):
        for near in range(max(at - reaches[at], 0), min(at + reaches[at] + 1, len(words))):
            if near != at:
                _nudge(vectors[words[near]], contexts[word], 1.0, rate)
                for decoy in decoys[at]:
                    if decoy != word:
                        _nudge(vectors[words[near]], contexts[decoy], 0.0, rate)


@kernel
def _nudge(vector: Floats, context: Floats, truth: float, rate: float) -> None:
    step = np.float32(rate * (truth - 1 / (1 + np.exp(-np.dot(vector, context)))))
    for axis in range(len(vector)):
        vector[axis], context[axis] = vector[axis] + step * context[axis], context[axis] + step * vector[axis]
