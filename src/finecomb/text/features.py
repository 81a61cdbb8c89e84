"""Binary hashed n-grams, a row a sentence."""

from collections.abc import Sequence

import numpy as np

from finecomb.learning.arrays import Hashes, Ints, Offsets
from finecomb.learning.compiled import kernel
from finecomb.learning.hashing import HASH_START, extend, scramble
from finecomb.learning.sparse import Rows
from finecomb.text.tokens import Tokens

BITS = 24


def word_ngrams(tokens: Tokens, *, orders: Sequence[int] = (1, 2), cased: bool = False) -> Rows:
    """The n-grams of each sentence's tokens, folded unless `cased`."""
    return ngrams(tokens.cased if cased else tokens.folded, tokens.bounds, orders=orders)


def ngrams(
    symbols: Hashes,
    bounds: Ints | Offsets,
    *,
    orders: Sequence[int] = (1, 2),
    bits: int = BITS,
    salt: int = 0,
) -> Rows:
    """A row for each run of symbols between bounds, holding each of its n-grams once.

    Another `salt` gives other features for the same symbols, such as a heading's words beside a sentence's.
    """
    if not 1 <= bits <= 31 or min(orders) < 1:
        raise ValueError(f"Bits must be 1 to 31 and orders at least 1, not {bits} and {tuple(orders)}.")
    edges = np.asarray(bounds, np.int64)
    if edges[0] < 0 or edges[-1] > len(symbols) or (edges[1:] < edges[:-1]).any():
        raise ValueError(f"Bounds must rise, from 0 to at most {len(symbols)}.")
    indptr, indices = _hash_ngrams(symbols, edges, np.array(orders, np.int64), (1 << bits) - 1, salt)
    return Rows(indptr, indices, 1 << bits)


@kernel
def _hash_ngrams(
    symbols: Hashes, bounds: Offsets, orders: Offsets, mask: int, salt: int
) -> tuple[Offsets, Ints]:
    indptr = np.zeros(len(bounds), np.int64)
    indices = np.empty(len(orders) * (bounds[-1] - bounds[0]), np.int32)
    longest = np.diff(bounds).max() if len(bounds) > 1 else 0
    size = 1024
    while size < 2 * len(orders) * longest:
        size *= 2
    # Where in `indices` a feature was last put. Earlier rows' entries count as empty, so it is never cleared.
    latest = np.full(size, -1, np.int64)
    count = 0
    for row in range(len(bounds) - 1):
        for order in orders:
            seed = extend(extend(HASH_START, salt), order)
            for first in range(bounds[row], bounds[row + 1] - order + 1):
                state = seed
                for at in range(first, first + order):
                    state = extend(state, symbols[at])
                feature = int(scramble(state)) & mask
                slot = feature & (size - 1)
                while latest[slot] >= indptr[row] and indices[latest[slot]] != feature:
                    slot = (slot + 1) & (size - 1)
                if latest[slot] < indptr[row]:
                    latest[slot], indices[count] = count, feature
                    count += 1
        indptr[row + 1] = count
    return indptr, indices[:count]
