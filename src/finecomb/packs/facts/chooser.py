"""A log-linear model that picks one of several candidates, or none, from the clues about each."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from msgspec import Struct

from finecomb.learning.arrays import Floats, Ints
from finecomb.learning.sparse import Rows, Vocabulary, multiply, offsets, stack

Clues = dict[str, float]
"""Named features and their strengths. Only the names' hashes are kept."""

_BITS, _SHARED_BY = 30, 3


class Contest(NamedTuple):
    """Candidates of which one is wanted. A value may be stated in several places, so several can be right."""

    clues: Sequence[Clues]
    right: Sequence[bool]


class Chooser(Struct, frozen=True, dict=True):
    keys: Ints
    weights: Floats

    def __post_init__(self) -> None:
        check_weights(self.keys, self.weights, ())

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.keys)

    def odds(self, clues: Sequence[Clues]) -> list[float]:
        """How many times likelier each candidate is than none at all."""
        logits = multiply(self._vocabulary.encode(_rows(clues)), self.weights.reshape(-1, 1))
        return list(np.exp(logits[:, 0].clip(-30, 30).astype(float)).tolist())


def check_weights(keys: Ints, weights: Any, columns: tuple[int, ...]) -> None:
    """Refuse a damaged model before a kernel indexes into it."""
    if keys.ndim != 1 or weights.shape != (len(keys), *columns) or not np.isfinite(weights).all():
        raise ValueError(f"a fact's weights of shape {weights.shape} do not fit its {keys.size} features")


def common_features(documents: Sequence[Ints], least: int) -> Vocabulary:
    """The features that several documents share, since the rest would only learn names by heart.

    With few documents, fewer need to share one.
    """
    keys, counts = np.unique(np.concatenate([np.unique(each) for each in documents]), return_counts=True)
    return Vocabulary(keys[counts >= min(least, 1 + len(documents) // 6)])


def train_chooser(documents: Sequence[Sequence[Contest]], *, penalty: float) -> Chooser:
    """Maximise the probability that goes to the right candidates, or to none where none is right."""
    from scipy.optimize import minimize

    contests = [contest for document in documents for contest in document if contest.clues]
    if not contests:
        return Chooser(np.zeros(0, np.int32), np.zeros(0, np.float32))
    parts = [_rows([clues for contest in document for clues in contest.clues]) for document in documents]
    vocabulary = common_features([part.indices for part in parts if part.height], _SHARED_BY)
    matrix = vocabulary.encode(stack(parts)).to_scipy().astype(float)
    sizes = [len(contest.clues) for contest in contests]
    firsts, owner = offsets(sizes)[:-1], np.repeat(np.arange(len(sizes)), sizes)
    right = np.array([flag for contest in contests for flag in contest.right])
    silent = ~np.logical_or.reduceat(right, firsts)

    def loss(weights: Any) -> tuple[float, Any]:
        odds = np.exp((matrix @ weights).clip(-60, 60))
        total, wanted = np.add.reduceat(odds, firsts) + 1, np.add.reduceat(odds * right, firsts) + silent
        slopes = odds / total[owner] - odds * right / wanted[owner]
        cost = np.log(total / wanted).sum() + penalty / 2 * weights @ weights
        return cost, matrix.T @ slopes + penalty * weights

    start = np.zeros(len(vocabulary.keys))
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 120, "ftol": 1e-6})
    return Chooser(vocabulary.keys, fitted.x.astype(np.float32))


def _rows(clues: Sequence[Clues]) -> Rows:
    names = "\0".join(chain.from_iterable(clues)).encode(errors="replace").split(b"\0")
    indptr = offsets([len(each) for each in clues])
    hashes = np.fromiter(map(crc32, names), np.uint32, indptr[-1]) >> (32 - _BITS)
    strengths = np.fromiter(chain.from_iterable(each.values() for each in clues), np.float32, indptr[-1])
    return Rows(indptr, hashes.astype(np.int32), 1 << _BITS, strengths)
