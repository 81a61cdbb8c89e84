"""The hashed terms that answers are learned from."""

import numpy as np

from finecomb.learning.arrays import Hashes, Ints
from finecomb.learning.sparse import Rows, offsets
from finecomb.text.tokens import Tokens

WIDTH = 1 << 31


def bigrams(tokens: Tokens) -> Rows:
    """Each sentence's words and pairs of neighbours, as often as they occur."""
    following = np.roll(tokens.folded, -1)
    following[tokens.bounds[1:][np.diff(tokens.bounds) > 0] - 1] = 0
    terms = np.column_stack([tokens.folded, _pair(tokens.folded, following)])
    return Rows(offsets(2 * np.diff(tokens.bounds)), _keys(terms.ravel()), WIDTH)


def _pair(left: Hashes, right: Hashes) -> Hashes:
    mixed = (left ^ (left >> 15)) * np.uint32(0x9E3779B1) + right
    return np.asarray(mixed * np.uint32(0x85EBCA6B), np.uint32)


def _keys(terms: Hashes) -> Ints:
    return (terms >> 1).astype(np.int32)
