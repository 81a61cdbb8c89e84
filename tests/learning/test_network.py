import numpy as np

from finecomb.learning.network import Cases, sigmoid, train_network

GUESS = np.array([-1, 2, 0], np.float32)


def cases(count, seed):
    random = np.random.default_rng(seed)
    shared = np.column_stack([np.ones(count), random.normal(size=(count, 2))]).astype(np.float32)
    groups = np.sort(random.integers(2, size=count)).astype(np.int32)
    chances = sigmoid(2 * np.abs(shared[:, 1]) + shared[:, 2] - 3 + 1.5 * groups)
    return Cases(groups, shared, 3 * shared[:, :1]), random.random(count) < chances, chances


def test_it_recovers_the_true_probabilities_of_a_curved_rule_that_differs_by_group():
    known, targets, _ = cases(8000, seed=0)
    unseen, _, chances = cases(2000, seed=1)
    network = train_network(known, targets, groups=2, guess=GUESS, seed=0)
    assert np.abs(sigmoid(network.logits(unseen)) - chances).mean() < 0.04


def test_with_no_examples_it_is_the_first_guess():
    nothing, targets, _ = cases(0, seed=0)
    unseen, _, _ = cases(50, seed=1)
    network = train_network(nothing, targets, groups=2, guess=GUESS, seed=0)
    np.testing.assert_allclose(network.logits(unseen), unseen.shared @ GUESS, atol=0.01)
