"""The hash behind every token and feature. Saved packs depend on it, so it must not change."""

import numpy as np

from finecomb.learning.compiled import kernel

HASH_START = np.uint64(0xCBF29CE484222325)
_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


@kernel
def extend(state: np.uint64, symbol: int) -> np.uint64:
    """The state of a hash after one more symbol."""
    return (state ^ np.uint64(symbol)) * _ODD


@kernel
def scramble(state: np.uint64) -> np.uint32:
    """The finished hash, in which every bit depends on every symbol."""
    return np.uint32(((state ^ (state >> _HALF)) * _ODD) >> _HALF)
