"""Linear support vector machines for many rare classes, by dual coordinate descent (Hsieh et al., 2008).

Nearly every row is an easy negative, so each class descends over its own small working set, and one shared
pass over all the rows renews every class's set.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from finecomb.learning.arrays import Bools, Floats, Offsets
from finecomb.learning.compiled import kernel
from finecomb.learning.sparse import Rows, multiply_range, value_at

_ROUNDS = 4
_PASSES = 4
_FIRST_NEGATIVES = 3000


def train_svms(
    rows: Rows, targets: Bools, usable: Bools, gains: Floats, *, cost: float, jobs: int, seed: int
) -> Floats:
    """Weights with a row a feature and a column a class, under the squared hinge loss.

    `targets` and `usable` have a row for each of `rows`. A class learns from its usable rows alone. `gains`
    has a row a class: how freely each feature's weight may grow, which is the same as scaling the feature by
    its square root. There is no intercept: give the rows a constant feature.
    """
    height, classes = targets.shape
    weights = np.zeros((classes, rows.width), np.float32)
    duals = np.zeros((classes, height), np.float32)
    signs = np.where(targets.T, np.float32(1), np.float32(-1))
    randoms = [np.random.default_rng([seed, column]) for column in range(classes)]

    def descend(column: int, wanted: Bools) -> None:
        working = np.flatnonzero((wanted | (duals[column] > 0)) & usable[:, column])
        order = np.concatenate([randoms[column].permutation(working) for _ in range(_PASSES)])
        _descend(rows, gains[column], signs[column], order, cost, duals[column], weights[column])

    def margins() -> Floats:
        by_feature = np.ascontiguousarray(weights.T)
        edges = np.linspace(0, height, jobs + 1).astype(int)
        parts = pool.map(lambda start, end: multiply_range(rows, by_feature, start, end), edges, edges[1:])
        return np.asarray(np.concatenate(list(parts)).T * signs)

    sample = np.random.default_rng(seed).random(height) * height < _FIRST_NEGATIVES
    with ThreadPoolExecutor(jobs) as pool:
        for round_ in range(_ROUNDS):
            wanted = margins() < 1 if round_ else targets.T | sample
            list(pool.map(descend, range(classes), wanted))
    return np.ascontiguousarray(weights.T)


@kernel
def _descend(
    rows: Rows, gains: Floats, signs: Floats, order: Offsets, cost: float, duals: Floats, weights: Floats
) -> None:
    ridge = 0.5 / cost
    for row in order:
        score = square = np.float32(0)
        for entry in range(rows.indptr[row], rows.indptr[row + 1]):
            feature, value = rows.indices[entry], value_at(rows.values, entry)
            score += weights[feature] * value
            square += gains[feature] * value * value
        gradient = signs[row] * score - 1 + ridge * duals[row]
        change = np.float32(max(-gradient / (square + ridge), -duals[row]))
        if change != 0:
            duals[row] += change
            for entry in range(rows.indptr[row], rows.indptr[row + 1]):
                feature = rows.indices[entry]
                weights[feature] += change * signs[row] * gains[feature] * value_at(rows.values, entry)
