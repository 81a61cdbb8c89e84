from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from finecomb.learning.chain import Chains, marginals_of
from finecomb.learning.sparse import multiply, offsets
from finecomb.learning.tagger import Tagger, best_path, train_tagger
from tests.learning.cases import as_two_labels, brute_force, rows_of

seeds = st.integers(0, 2**32 - 1)
lengths = st.lists(st.integers(0, 6), max_size=3)


@given(seeds, lengths, st.sampled_from([1, 16, 19]), st.booleans())
def test_two_label_chains_agree_with_brute_force(seed, lengths, count, binary):
    random = np.random.default_rng(seed)
    matrix = (random.random((sum(lengths), 7)) < 0.5) * (1.0 if binary else random.random((sum(lengths), 7)))
    chains = Chains(random.standard_normal((7, count), "f"), 2 * random.standard_normal((count, 2, 2), "f"))
    data = rows_of(matrix, binary=binary), offsets(lengths)
    best, marginals = (
        chains.decode(*data),
        marginals_of(multiply(data[0], chains.weights), data[1], chains.transitions),
    )
    for start, end in pairwise(offsets(lengths)):
        for chain in range(count):
            scores = as_two_labels(matrix[start:end] @ chains.weights[:, chain])
            path, chances = brute_force(scores, chains.transitions[chain])
            assert best[start:end, chain].tolist() == path.tolist()
            assert marginals[start:end, chain] == pytest.approx(chances[:, 1], abs=1e-5)


@given(seeds, lengths, st.integers(1, 4))
def test_tagger_agrees_with_brute_force(seed, lengths, labels):
    random = np.random.default_rng(seed)
    matrix = random.random((sum(lengths), 7)) < 0.5
    tagger = Tagger(random.standard_normal((7, labels), "f"), random.standard_normal((labels, labels), "f"))
    rows, bounds = rows_of(matrix), offsets(lengths)
    marginals = tagger.marginals(rows, bounds)
    for start, end in pairwise(bounds):
        path, chances = brute_force(matrix[start:end] @ tagger.weights, tagger.transitions)
        assert (
            best_path(multiply(rows, tagger.weights)[start:end], tagger.transitions).tolist() == path.tolist()
        )
        assert marginals[start:end] == pytest.approx(chances, abs=1e-5)


def test_extreme_scores_over_a_long_sequence_give_probabilities():
    random = np.random.default_rng(0)
    scores, transitions = (random.standard_normal(shape, "f") for shape in ((20_000, 16), (16, 2, 2)))
    marginals = marginals_of(400 * scores, offsets([20_000]), 50 * transitions)
    assert ((marginals >= 0) & (marginals <= 1)).all()


@pytest.mark.parametrize("bounds", [[], [0, 2], [0, 4], [1, 3], [0, 5, 3]])
def test_bounds_that_do_not_cover_the_rows_are_refused(bounds):
    chains = Chains(np.zeros((3, 1), "f"), np.zeros((1, 2, 2), "f"))
    with pytest.raises(ValueError, match="bounds"):
        chains.decode(rows_of(np.eye(3)), np.array(bounds))


def test_tagger_learns_labels_that_only_the_transitions_tell():
    labels = np.tile([0, 1, 2, 3, 0], 10).astype(np.int32)
    rows, bounds = rows_of(np.eye(3)[np.tile([0, 1, 2, 2, 0], 10)]), offsets([5] * 10)
    weights, transitions = train_tagger(rows, bounds, labels, 4)
    assert best_path(multiply(rows, weights)[:5], transitions).tolist() == labels[:5].tolist()


def test_tagger_refuses_a_label_out_of_range():
    with pytest.raises(ValueError, match="label from 0 to 1"):
        train_tagger(rows_of(np.eye(2)), offsets([2]), np.array([0, 2], np.int32), 2)
