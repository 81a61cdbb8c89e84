"""Small random problems, and the slow, plain answers to check kernels against."""

from itertools import product

import numpy as np

from finecomb.learning.chain import Sequences
from finecomb.learning.sparse import Rows, offsets


def rows_of(matrix, *, binary=True):
    row, column = np.nonzero(matrix)
    values = None if binary else matrix[row, column].astype(np.float32)
    return Rows(offsets(np.count_nonzero(matrix, axis=1)), column.astype(np.int32), matrix.shape[1], values)


def enumerate_paths(scores, transitions):
    """Every path through one sequence, with its score. `scores` has a column a label."""
    length, labels = scores.shape
    paths = np.array(list(product(range(labels), repeat=length)), int).reshape(labels**length, length)
    scores, transitions = scores.astype(float), transitions.astype(float)
    return paths, scores[np.arange(length), paths].sum(1) + transitions[paths[:, :-1], paths[:, 1:]].sum(1)


def brute_force(scores, transitions):
    """The best path, and each label's marginal."""
    paths, totals = enumerate_paths(scores, transitions)
    chances = np.exp(totals - np.logaddexp.reduce(totals))
    return paths[totals.argmax()], np.einsum("p,prl->rl", chances, np.eye(scores.shape[1])[paths])


def as_two_labels(scores):
    return np.column_stack([np.zeros_like(scores), scores])


def learnable(seed, *, sequences=40, length=12, chains=3, noise=0.0, width=60):
    """Chain k is on wherever feature k is. `noise` is the share of labels that are flipped."""
    random = np.random.default_rng(seed)
    matrix = random.random((sequences * length, width)) < 0.15
    matrix[:, -1] = True
    targets = matrix[:, :chains] ^ (random.random((len(matrix), chains)) < noise)
    reviewed = np.ones((sequences, chains), bool)
    return Sequences(rows_of(matrix), offsets([length] * sequences), targets, reviewed)
