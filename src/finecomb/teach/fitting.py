"""Logistic regression from a handful of yeses and noes, around a prior logit for each sentence.

The prior is what lets unread sentences stay unlabelled: one that is like no yes keeps its low prior, with no
need to be called a negative. It is fitted by coordinate ascent on the dual, which few rows make quick.
"""

import numpy as np

from finecomb.learning.arrays import Bools, Floats, Ints, Offsets
from finecomb.learning.compiled import kernel
from finecomb.learning.sparse import Rows, Vocabulary, value_at
from finecomb.packs.topics.taught import Wording, damping
from finecomb.teach.room import Rarity

_SHARED_GAIN = 1.5
_MOST_PASSES = 60
_SETTLED = 0.02


def fit_wording(
    rows: Rows, truths: Bools, priors: Floats, rarity: Rarity, *, named: Ints, freedom: float, intercept: bool
) -> Wording:
    """`freedom` is the prior variance of a typical sentence's logit. The description holds `named`."""
    vocabulary = Vocabulary.of(rows)
    numbered = vocabulary.encode(rows)._replace(values=np.repeat(damping(rows), np.diff(rows.indptr)))
    variances = _variances(numbered, truths, vocabulary, rarity, named) * np.float32(freedom)
    order = np.random.default_rng(0).permutation(rows.height)
    weights, offset = _ascend(numbered, variances, truths, priors, order, float(intercept))
    kept = weights != 0
    return Wording(vocabulary.keys[kept], weights[kept], offset)


def _variances(rows: Rows, truths: Bools, vocabulary: Vocabulary, rarity: Rarity, named: Ints) -> Floats:
    """A weight may grow the more, the rarer its feature is in the room and the more yeses share it."""
    plain = rarity.variances(vocabulary.keys, named)
    shared = np.bincount(rows.take(np.flatnonzero(truths)).indices, minlength=rows.width)
    by_chance = 2 + 3 * rarity.shares(vocabulary.keys) * truths.sum()
    gained = plain * (1 + _SHARED_GAIN * np.log(np.maximum((shared + 1) / by_chance, 1)))
    scale = plain[rows.indices].sum() / max(gained[rows.indices].sum(), 1e-9)
    return np.asarray(gained * scale, np.float32)


@kernel
def _ascend(
    rows: Rows, variances: Floats, truths: Bools, priors: Floats, order: Offsets, intercept_variance: float
) -> tuple[Floats, float]:
    """At the optimum each row's dual is its error. A step makes that so for one row."""
    weights, duals, intercept = np.zeros(rows.width, np.float32), np.zeros(len(truths)), 0.0
    for _ in range(_MOST_PASSES):
        largest = 0.0
        for row in order:
            logit, square = priors[row] + intercept, intercept_variance
            for entry in range(rows.indptr[row], rows.indptr[row + 1]):
                feature, value = rows.indices[entry], value_at(rows.values, entry)
                logit += weights[feature] * value
                square += variances[feature] * value * value
            change = _dual(logit - duals[row] * square, square, truths[row]) - duals[row]
            if abs(change) * square < _SETTLED / 4:
                continue
            largest = max(largest, abs(change) * square)
            duals[row] += change
            intercept += change * intercept_variance
            for entry in range(rows.indptr[row], rows.indptr[row + 1]):
                feature = rows.indices[entry]
                weights[feature] += change * variances[feature] * value_at(rows.values, entry)
        if largest < _SETTLED:
            break
    return weights, intercept


@kernel
def _dual(others: float, square: float, truth: bool) -> float:
    """Solve dual = truth - sigmoid(others + dual * square) by Newton's method."""
    # From a logit of 0, where the sigmoid turns, the steps close in from one side.
    dual = min(max(-others / (square + 1e-9), truth - 1.0), truth + 0.0)
    for _ in range(20):
        chance = 1 / (1 + np.exp(-others - dual * square))
        step = (truth - chance - dual) / (1 + square * chance * (1 - chance))
        dual += step
        if abs(step) < 1e-6:
            break
    return dual
