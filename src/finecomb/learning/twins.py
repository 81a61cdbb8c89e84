"""Features that occur in exactly the same rows.

Most n-grams occur in one sentence only. Every trainer here gives such twins equal weights, so training one
feature in place of each set gives the same model from a fraction of the memory.
"""

from typing import NamedTuple

import numpy as np

from finecomb.learning.arrays import Floats, Ints, Offsets
from finecomb.learning.compiled import kernel
from finecomb.learning.sparse import Rows, renumber


class Twins(NamedTuple):
    rows: Rows
    """With one feature for each set, the commonest first so that they stay in the CPU's cache."""
    sets: Ints
    """The set of each original feature."""
    copies: Floats
    """The size of each set. A set's weight is the sum of its features' weights."""


def merge_twins(rows: Rows) -> Twins:
    """The rows must be binary, and numbered by a vocabulary."""
    if rows.values is not None:
        raise ValueError("Only binary features can be merged.")
    # A sum of random 64-bit numbers, one a row, tells sets of rows apart.
    marks = np.random.default_rng(0).integers(1 << 63, size=rows.height)
    signatures, counts = _sign(rows, marks)
    _, firsts, sets, copies = np.unique(
        signatures, return_index=True, return_inverse=True, return_counts=True
    )
    order = np.argsort(-counts[firsts], kind="stable")
    numbers = np.full(rows.width, -1, np.int32)
    numbers[firsts[order]] = np.arange(len(order))
    merged = renumber(rows, numbers[rows.indices], len(order))
    return Twins(merged, numbers[firsts][sets], copies[order].astype(np.float32))


@kernel
def _sign(rows: Rows, marks: Offsets) -> tuple[Offsets, Offsets]:
    sums = np.zeros((rows.width, 2), np.int64)
    for row in range(len(marks)):
        for entry in range(rows.indptr[row], rows.indptr[row + 1]):
            sums[rows.indices[entry], 0] += marks[row]
            sums[rows.indices[entry], 1] += 1
    return sums[:, 0], sums[:, 1]
