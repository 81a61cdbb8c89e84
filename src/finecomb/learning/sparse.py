"""Sparse rows of features, and the vocabulary that numbers the hashed ones densely."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from finecomb.learning.arrays import Floats, Ints, Offsets
from finecomb.learning.compiled import kernel
from finecomb.learning.hashing import HASH_START, extend, scramble


class Rows(NamedTuple):
    """Compressed sparse rows. A row's indices are in no order, and below `width`."""

    indptr: Offsets
    indices: Ints
    width: int
    values: Floats | None = None
    """Without values, every feature that is present counts 1."""

    @property
    def height(self) -> int:
        return len(self.indptr) - 1

    def take(self, chosen: Ints | Offsets) -> "Rows":
        """The rows with these numbers, in this order."""
        starts, indptr = self.indptr[:-1][chosen], offsets(np.diff(self.indptr)[chosen])
        values = None if self.values is None else _copy_runs(self.values, starts, indptr)
        return Rows(indptr, _copy_runs(self.indices, starts, indptr), self.width, values)

    def to_scipy(self) -> Any:
        """A copy as a `csr_matrix`, for scikit-learn."""
        from scipy.sparse import csr_matrix

        matrix = csr_matrix((_values(self), self.indices, self.indptr), (self.height, self.width), copy=True)
        matrix.sum_duplicates()
        return matrix


def offsets(lengths: Sequence[int] | Ints | Offsets) -> Offsets:
    """Where runs of these lengths start when laid end to end, and then where the last one ends."""
    edges = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, dtype=np.int64, out=edges[1:])
    return edges


def stack(parts: Sequence[Rows]) -> Rows:
    """One part's rows after another's."""
    if not parts:
        return Rows(offsets([]), np.empty(0, np.int32), 0)
    indptr = offsets(np.concatenate([np.diff(part.indptr) for part in parts]))
    indices = np.concatenate([part.indices for part in parts])
    width = max(part.width for part in parts)
    if all(part.values is None for part in parts):
        return Rows(indptr, indices, width)
    return Rows(indptr, indices, width, np.concatenate([_values(part) for part in parts]))


def join(left: Rows, right: Rows) -> Rows:
    """Each row with the features of both sides, which share one space of hashes."""
    if left.height != right.height:
        raise ValueError(f"Cannot join {left.height} rows to {right.height}.")
    indptr, width = left.indptr + right.indptr, max(left.width, right.width)
    indices = _interleave(left.indptr, left.indices, right.indptr, right.indices)
    if left.values is None and right.values is None:
        return Rows(indptr, indices, width)
    return Rows(indptr, indices, width, _interleave(left.indptr, _values(left), right.indptr, _values(right)))


def multiply(rows: Rows, weights: Floats) -> Floats:
    """The product with a matrix that has a row a feature."""
    if len(weights) < rows.width:
        raise ValueError(f"Rows of {rows.width} features need as many weights, not {len(weights)}.")
    return multiply_range(rows, weights, 0, rows.height)


class Vocabulary:
    """Numbers hashed features by their place among `keys`. A model stores only the keys."""

    def __init__(self, keys: Ints) -> None:
        self.keys = keys
        self._slots = _fill_slots(keys.astype(np.int32, copy=False))

    @classmethod
    def of(cls, rows: Rows, *, min_count: int = 1) -> "Vocabulary":
        """The features that at least `min_count` rows hold, in rising order."""
        keys, counts = np.unique(rows.indices, return_counts=True)
        return cls(keys[counts >= min_count])

    def find(self, keys: Ints) -> Ints:
        """The place of each key, or -1."""
        return _find(self._slots, keys)

    def encode(self, rows: Rows) -> Rows:
        """The rows with features renumbered, and those outside the vocabulary left out."""
        return renumber(rows, self.find(rows.indices), len(self.keys))


def renumber(rows: Rows, indices: Ints, width: int) -> Rows:
    """The rows with a new index for each entry, less those that are negative. Takes over `indices`."""
    values = None if rows.values is None else rows.values[indices >= 0]
    return Rows(*_drop_negative(rows.indptr, indices), width, values)


def _values(rows: Rows) -> Floats:
    return np.ones(len(rows.indices), np.float32) if rows.values is None else rows.values


@kernel
def value_at(values: Floats | None, entry: int | np.uint64) -> np.float32:
    """An entry's value. The test for None is settled when the caller is compiled."""
    if values is None:
        return np.float32(1)
    return np.float32(values[entry])


@kernel
def multiply_range(rows: Rows, weights: Floats, start: int, end: int) -> Floats:
    """`multiply` for a run of rows, unchecked, for other kernels to call."""
    product = np.zeros((end - start, weights.shape[1]), np.float32)
    for row in range(start, end):
        for entry in range(rows.indptr[row], rows.indptr[row + 1]):
            feature, value = rows.indices[entry], value_at(rows.values, entry)
            for column in range(weights.shape[1]):
                product[row - start, column] += value * weights[feature, column]
    return product


@kernel
def _copy_runs(entries: Any, starts: Offsets, edges: Offsets) -> Any:
    copied = np.empty(edges[-1], entries.dtype)
    for row, start in enumerate(starts):
        for step in range(edges[row + 1] - edges[row]):
            copied[edges[row] + step] = entries[start + step]
    return copied


@kernel
def _interleave(left_edges: Offsets, left: Any, right_edges: Offsets, right: Any) -> Any:
    both = np.empty(len(left) + len(right), left.dtype)
    for row in range(len(left_edges) - 1):
        for entry in range(left_edges[row], left_edges[row + 1]):
            both[entry + right_edges[row]] = left[entry]
        for entry in range(right_edges[row], right_edges[row + 1]):
            both[entry + left_edges[row + 1]] = right[entry]
    return both


@kernel
def _drop_negative(indptr: Offsets, indices: Ints) -> tuple[Offsets, Ints]:
    edges = np.zeros_like(indptr)
    count = 0
    for row in range(len(indptr) - 1):
        for entry in range(indptr[row], indptr[row + 1]):
            index = indices[count] = indices[entry]
            count += index >= 0
        edges[row + 1] = count
    return edges, indices[:count]


@kernel
def _fill_slots(keys: Ints) -> Ints:
    """An open-addressed table of (key, place), at most half full."""
    size = 2
    while size < 2 * len(keys):
        size *= 2
    slots = np.full((size, 2), -1, np.int32)
    for place, key in enumerate(keys):
        slot = _probe(slots, key)
        slots[slot, 0], slots[slot, 1] = key, place
    return slots


@kernel
def _probe(slots: Ints, key: int) -> int:
    mask = len(slots) - 1
    slot = int(scramble(extend(HASH_START, key))) & mask
    while slots[slot, 0] != key and slots[slot, 1] >= 0:
        slot = (slot + 1) & mask
    return slot


@kernel
def _find(slots: Ints, keys: Ints) -> Ints:
    places = np.empty(len(keys), np.int32)
    for entry, key in enumerate(keys):
        places[entry] = slots[_probe(slots, key), 1]
    return places
