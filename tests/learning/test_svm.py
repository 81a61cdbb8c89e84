import numpy as np
from sklearn.svm import LinearSVC

from finecomb.learning.sparse import Rows
from finecomb.learning.svm import train_svms


def problem(seed=0, height=400, width=30):
    random = np.random.default_rng(seed)
    dense = (random.random((height, width)) * (random.random((height, width)) < 0.2)).astype(np.float32)
    targets = dense @ random.normal(size=(width, 2)) + random.normal(0, 0.3, (height, 2)) > 0.8
    indptr = np.append(0, np.cumsum((dense > 0).sum(axis=1)))
    return dense, Rows(indptr, np.nonzero(dense)[1].astype(np.int32), width, dense[dense > 0]), targets


def test_weights_agree_with_liblinear_on_features_scaled_by_their_gains():
    dense, rows, targets = problem()
    gains = np.random.default_rng(1).uniform(0.2, 2, (2, rows.width)).astype(np.float32)
    usable = np.ones_like(targets)
    usable[:100, 1] = False
    ours = train_svms(rows, targets, usable, gains, cost=0.5, jobs=2, seed=0)
    for column, scale in enumerate(np.sqrt(gains)):
        kept = usable[:, column]
        theirs = LinearSVC(C=0.5, fit_intercept=False, tol=1e-8).fit(
            dense[kept] * scale, targets[kept, column]
        )
        np.testing.assert_allclose(ours[:, column], theirs.coef_[0] * scale, atol=0.03)


def test_weights_are_the_same_for_any_number_of_jobs():
    _, rows, targets = problem(seed=2)
    gains = np.ones((2, rows.width), np.float32)
    one, three = (
        train_svms(rows, targets, targets | True, gains, cost=1, jobs=jobs, seed=0) for jobs in (1, 3)
    )
    np.testing.assert_array_equal(one, three)
