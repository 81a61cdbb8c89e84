import numpy as np
import pytest
from scipy.sparse import csr_matrix

from finecomb.learning.balancing import balance


def classes_apart(sizes):
    """Each class lies on an axis of its own, between 1 and 2."""
    classes = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    lengths = np.random.default_rng(0).uniform(1, 2, (len(classes), 1))
    return csr_matrix((np.eye(len(sizes))[classes] * lengths).astype(np.float32)), classes


@pytest.mark.parametrize("method", ["random", "smote"])
@pytest.mark.parametrize("sizes", [(20, 1), (20, 2, 9), (6, 20), (7, 7)])
def test_classes_come_out_equal_with_the_real_rows_first(method, sizes):
    rows, classes = classes_apart(sizes)
    balanced, labels = balance(rows, classes, method=method, seed=0)
    assert np.bincount(labels).tolist() == [max(sizes)] * len(sizes)
    assert balanced.shape[0] == len(labels)
    assert (balanced[: len(classes)] != rows).nnz == 0


@pytest.mark.parametrize("rare", range(1, 9))
def test_smote_stays_between_the_members_of_its_class(rare):
    rows, classes = classes_apart((30, rare))
    made = balance(rows, classes, method="smote", seed=0)[0][len(classes) :].toarray()
    members = rows[classes == 1].data
    assert not made[:, 0].any()
    assert members.min() - 1e-6 <= made[:, 1].min() <= made[:, 1].max() <= members.max() + 1e-6
    assert (len(np.unique(made[:, 1])) > rare) == (rare > 1)


def test_no_balancing_adds_nothing():
    rows, classes = classes_apart((9, 2))
    assert balance(rows, classes, method="none", seed=0)[0].shape == rows.shape
