"""The 2019 paper's ways to even out the classes of a training set."""

from typing import Any, Literal

import numpy as np

from finecomb.learning.arrays import Ints

Balancing = Literal["none", "random", "smote"]

NEIGHBOURS = 6


def balance(rows: Any, classes: Ints, *, method: Balancing, seed: int) -> tuple[Any, Ints]:
    """Add rows after those of a SciPy CSR matrix, until every class is as large as the largest."""
    from scipy.sparse import vstack

    if method == "none":
        return rows, classes
    names, counts = np.unique(classes, return_counts=True)
    blocks, labels = [rows], [classes]
    for name, lacking in zip(names, counts.max() - counts, strict=True):
        if lacking:
            generate = _smote if method == "smote" else _random
            blocks.append(generate(rows, classes == name, int(lacking), seed + int(name)))
            labels.append(np.full(lacking, name, classes.dtype))
    return vstack(blocks, format="csr"), np.concatenate(labels)


def _smote(rows: Any, members: Any, count: int, seed: int) -> Any:
    """The paper's equation 4: points between a member and one of its nearest neighbours in the class."""
    from imblearn.over_sampling import SMOTE

    size = int(members.sum())
    if size == 1:
        return rows[np.repeat(np.flatnonzero(members), count)]
    # One class at a time, so that a tiny class does not lower the neighbours of the others.
    smote = SMOTE(
        sampling_strategy={1: size + count}, k_neighbors=min(NEIGHBOURS, size - 1), random_state=seed
    )
    return smote.fit_resample(rows.astype(np.float32), members.astype(np.int32))[0][-count:]


def _random(rows: Any, members: Any, count: int, seed: int) -> Any:
    """Noise that knows nothing of the class: unit vectors, as sparse as the real rows, on random terms."""
    from scipy.sparse import random_array
    from sklearn.preprocessing import normalize

    density = rows.nnz / (rows.shape[0] * rows.shape[1])
    shape = (count, rows.shape[1])
    return normalize(random_array(shape, density=density, format="csr", dtype=np.float32, random_state=seed))
