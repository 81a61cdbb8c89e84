"""Chains over hashed binary features, in the compact form that a pack stores."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from finecomb.learning.arrays import Bools, Floats, Ints, Offsets
from finecomb.learning.chain import Chains, Sequences
from finecomb.learning.sparse import Rows, Vocabulary, renumber
from finecomb.learning.twins import merge_twins

# A set of twins that adds less than this to a score is not stored.
_NEGLIGIBLE = 1e-3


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
        if len(self.keys) != len(self.key_rows) or not self.lengths.sum() == len(self.columns) == len(
            self.weights
        ):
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
        vocabulary, key_rows, chains = self._unpacked
        return chains.tag(renumber(rows, key_rows[vocabulary.find(rows.indices)], len(self.lengths)), bounds)

    @cached_property
    def trained(self) -> Bools:
        """Which chains have any weight."""
        return np.bincount(self.columns, minlength=len(self.transitions)) > 0

    @cached_property
    def _unpacked(self) -> tuple[Vocabulary, Ints, Chains]:
        weights = np.zeros((len(self.lengths), len(self.transitions)), np.float32)
        weights[np.repeat(np.arange(len(self.lengths)), self.lengths), self.columns] = self.weights
        # An unknown key's place is -1, which picks the -1 put at the end.
        key_rows = np.append(self.key_rows, np.int32(-1))
        return Vocabulary(self.keys), key_rows, Chains(weights, self.transitions)
