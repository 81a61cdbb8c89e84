import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit

from finecomb.learning.sparse import Rows, offsets
from finecomb.measures.counts import Counts
from finecomb.packs.topics.taught import TaughtTopics, Wording
from finecomb.teach.accuracy import Accuracy
from finecomb.teach.fitting import _ascend


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(0, 2**32 - 1))
def test_the_ascent_reaches_the_optimum_that_scipy_finds(seed):
    random = np.random.default_rng(seed)
    held = random.random((15, 40)) < 0.2
    rows = Rows(
        offsets(held.sum(axis=1)), held.nonzero()[1].astype(np.int32), 40, np.ones(held.sum(), np.float32)
    )
    variances = random.uniform(0.1, 5, 40).astype(np.float32)
    truths, priors = random.random(15) < 0.4, random.uniform(-6, 3, 15).astype(np.float32)
    weights, intercept = _ascend(rows, variances, truths, priors, np.arange(15), 1.0)

    design, spread = np.column_stack([held, np.ones(15)]), np.append(variances, 1)

    def loss(point):
        logits = priors + design @ point
        value = (np.logaddexp(0, logits) - truths * logits).sum() + (point**2 / spread).sum() / 2
        return value, design.T @ (expit(logits) - truths) + point / spread

    best = minimize(loss, np.zeros(41), jac=True).x
    assert design @ np.append(weights, intercept) == pytest.approx(design @ best, abs=0.1)


def test_likely_passages_that_nobody_has_read_lower_a_perfect_recall():
    tested = Counts(10, 10, 10, 10)
    assert Accuracy.of(tested, np.zeros(9, np.float32)).recall == 1
    assert Accuracy.of(tested, np.tile(np.float32([0.2, 0.1, 0]), 50)).recall == pytest.approx(0.5)


def test_damaged_weights_are_refused_before_a_kernel_sees_them():
    with pytest.raises(ValueError, match="one weight"):
        Wording(np.zeros(3, np.int32), np.zeros(2, np.float32))
    with pytest.raises(ValueError, match="its weights"):
        TaughtTopics(("a",), ())
