"""Chains over hashed binary features, in the compact form that a pack stores."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from finecomb.learning import lanes
from finecomb.learning.arrays import Bools, Floats, Ints, Offsets
from finecomb.learning.chain import Chains, Sequences, best_paths, marginals_of
from finecomb.learning.compiled import kernel
from finecomb.learning.lanes import LANES, load, store
from finecomb.learning.sparse import Rows, Vocabulary, offsets
from finecomb.learning.twins import merge_twins

# A set of twins that adds less than this to a score is not stored.
_NEGLIGIBLE = 1e-3
# Common features have a weight in most chains, and are quicker to add as whole rows. Most have only a few.
_FULL = 8


class _Table(NamedTuple):
    runs: Ints
    """For each key, where its weights start and stop, or else its first row of `dense` and -1."""
    columns: NDArray[np.uint16]
    weights: Floats
    dense: Floats
    blocks: int
    """How many rows of `dense` hold one weight for each chain."""


class HashedChains(Struct, frozen=True, dict=True):
    """Twin features share a row of weights, and the rows are stored sparse."""

    keys: Ints
    """The hashed features that have a weight."""
    key_rows: Ints
    lengths: NDArray[np.uint16]
    """How many weights each row has."""
    columns: NDArray[np.uint16]
    weights: NDArray[np.float16]
    transitions: Floats

    def __post_init__(self) -> None:
        flat = (self.keys, self.key_rows, self.lengths, self.columns, self.weights)
        if any(array.ndim != 1 for array in flat) or self.transitions.shape[1:] != (2, 2):
            raise ValueError("a chain's arrays have the wrong shape")
        entries = {int(self.lengths.sum()), len(self.columns), len(self.weights)}
        if len(self.keys) != len(self.key_rows) or len(entries) > 1:
            raise ValueError("a chain's arrays differ in length")
        rows_exist = ((self.key_rows >= 0) & (self.key_rows < len(self.lengths))).all()
        if not rows_exist or (self.columns >= len(self.transitions)).any():
            raise ValueError("a chain's weights are out of range")
        if not (np.isfinite(self.weights).all() and np.isfinite(self.transitions).all()):
            raise ValueError("a chain's weights are not all numbers")

    @classmethod
    def fit(cls, data: Sequences, train: Callable[[Sequences], Chains]) -> "HashedChains":
        """Train on rows of hashed features, with any of the chain trainers."""
        vocabulary = Vocabulary.of(data.rows)
        twins = merge_twins(vocabulary.encode(data.rows))
        weights, transitions = train(data._replace(rows=twins.rows, copies=twins.copies))
        sets, columns = np.nonzero((weights >= _NEGLIGIBLE) | (weights <= -_NEGLIGIBLE))
        lengths = np.bincount(sets, minlength=len(weights))
        used = lengths[twins.sets] > 0
        return cls(
            keys=vocabulary.keys[used],
            key_rows=(np.cumsum(lengths > 0, dtype=np.int32) - 1)[twins.sets[used]],
            lengths=lengths[lengths > 0].astype(np.uint16),
            columns=columns.astype(np.uint16),
            weights=(weights[sets, columns] / twins.copies[sets]).astype(np.float16),
            transitions=np.ascontiguousarray(transitions),
        )

    def tag(self, rows: Rows, bounds: Offsets | Ints) -> tuple[Bools, Floats]:
        """The best path and the marginals, for rows of hashed features."""
        vocabulary, table = self._unpacked
        scores = _score(rows.indptr, vocabulary.find(rows.indices), table)[:, : len(self.transitions)]
        return best_paths(scores, bounds, self.transitions), marginals_of(scores, bounds, self.transitions)

    @cached_property
    def trained(self) -> Bools:
        """Which chains have any weight."""
        return np.bincount(self.columns, minlength=len(self.transitions)) > 0

    @cached_property
    def _unpacked(self) -> tuple[Vocabulary, _Table]:
        blocks, weights = -(-len(self.transitions) // LANES), self.weights.astype(np.float32)
        edges = offsets(self.lengths.astype(np.int32)).astype(np.int32)
        runs = np.column_stack([edges[:-1], edges[1:]])
        full = self.lengths >= _FULL
        count = int(full.sum())
        dense = lanes.zeros(count * blocks)
        _spread(runs[full], self.columns, weights, dense.reshape(count, blocks * LANES))
        runs[full, 0], runs[full, 1] = np.arange(count) * blocks, -1
        table = _Table(runs.take(self.key_rows, axis=0), self.columns, weights, dense, blocks)
        return Vocabulary(self.keys), table


@kernel
def _spread(runs: Ints, columns: NDArray[np.uint16], weights: Floats, dense: Floats) -> None:
    for row in range(len(runs)):
        for entry in range(runs[row, 0], runs[row, 1]):
            dense[row, columns[entry]] = weights[entry]


@kernel
def _score(indptr: Offsets, places: Ints, table: _Table) -> Floats:
    """Each row's sum of weights. `places` has each feature's place among the keys, or -1."""
    runs, columns, weights, dense, blocks = table
    scores = np.zeros((len(indptr) - 1, blocks * LANES), np.float32)
    sums = np.zeros((blocks, LANES), np.float32)
    # Fetched in a loop of their own, the cache misses overlap.
    firsts, stops = np.zeros(len(places), np.int32), np.zeros(len(places), np.int32)
    for entry, place in enumerate(places):
        if place >= 0:
            firsts[entry], stops[entry] = runs[place, 0], runs[place, 1]
    for row in range(len(scores)):
        sums[:] = 0
        for entry in range(indptr[row], indptr[row + 1]):
            first, stop = firsts[entry], stops[entry]
            if stop < 0:
                for block in range(blocks):
                    store(sums, block, load(sums, block) + load(dense, first + block))
            for at in range(first, stop):
                scores[row, columns[at]] += weights[at]
        for column in range(blocks * LANES):
            scores[row, column] += sums[column // LANES, column % LANES]
    return scores
