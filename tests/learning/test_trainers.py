from itertools import pairwise

import numpy as np
import pycrfsuite
import pytest

from finecomb.learning import lanes
from finecomb.learning.blocks import train_blocks
from finecomb.learning.chain import Sequences
from finecomb.learning.lbfgs import Likelihood, train_lbfgs
from finecomb.learning.logistic import train_logistic
from finecomb.learning.passive_aggressive import train_pa
from finecomb.learning.sparse import offsets
from finecomb.learning.svm_hmm import train_svm_hmm
from finecomb.learning.tagger import train_tagger
from finecomb.learning.twins import merge_twins
from tests.learning.cases import as_two_labels, enumerate_paths, learnable, rows_of

every_trainer = pytest.mark.parametrize("train", [train_pa, train_lbfgs, train_svm_hmm, train_logistic])


def crfsuite_weights(data, labels, algorithm, settings, folder):
    """CRFsuite's weights for each feature and label, and its transitions."""
    trainer = pycrfsuite.Trainer(algorithm, settings, verbose=False)
    items = [row.astype(str).tolist() for row in np.split(data.rows.indices, data.rows.indptr[1:-1])]
    for start, end in pairwise(data.bounds):
        trainer.append(items[start:end], labels[start:end].astype(int).astype(str).tolist())
    trainer.train(str(folder / "model"))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(folder / "model"))
    info, count = tagger.info(), int(labels.max()) + 1
    weights, transitions = np.zeros((data.rows.width, count)), np.zeros((count, count))
    for table, found in ((weights, info.state_features), (transitions, info.transitions)):
        for (row, column), weight in found.items():
            table[int(row), int(column)] = weight
    return weights, transitions


@every_trainer
def test_a_trainer_learns_a_rule_that_holds_on_new_sequences(train):
    unseen = learnable(1)
    assert (train(learnable(0)).decode(unseen.rows, unseen.bounds) == unseen.targets).mean() > 0.98


@every_trainer
def test_weights_are_the_same_for_any_number_of_jobs(train):
    data = learnable(0, chains=35, noise=0.05, sequences=8)
    one, three = train(data, jobs=1), train(data, jobs=3)
    assert np.array_equal(one.weights, three.weights)
    assert np.array_equal(one.transitions, three.transitions)


@every_trainer
def test_a_chain_is_the_same_whatever_is_trained_beside_it(train):
    data = learnable(0, chains=5, noise=0.05, sequences=8)
    alone = data._replace(targets=data.targets[:, 3:4], reviewed=data.reviewed[:, 3:4])
    assert np.array_equal(train(data).weights[:, 3], train(alone).weights[:, 0])


@every_trainer
def test_unreviewed_sequences_teach_nothing(train):
    data = learnable(0)
    data.reviewed[:20, 0] = False
    scrambled = data.targets.copy()
    scrambled[: data.bounds[20], 0] ^= True
    assert np.array_equal(train(data).weights, train(data._replace(targets=scrambled)).weights)


@every_trainer
def test_merging_twins_gives_the_same_model(train):
    data = learnable(0, sequences=6, width=12)
    matrix = data.rows.to_scipy().toarray()[:, [*range(12), 0, 0, 7]]
    twins = merge_twins(rows_of(matrix))
    merged = train(data._replace(rows=twins.rows, copies=twins.copies), passes=3)
    shared_out = (merged.weights / twins.copies[:, None])[twins.sets]
    assert twins.rows.width == 12
    assert shared_out == pytest.approx(train(data._replace(rows=rows_of(matrix)), passes=3).weights, abs=2e-3)


@every_trainer
@pytest.mark.parametrize("lengths", [[], [0], [0, 3, 0]])
def test_empty_sequences_and_absent_labels_train_a_chain_that_finds_nothing(train, lengths):
    rows, bounds = rows_of(np.ones((sum(lengths), 2))), offsets(lengths)
    chains = train(
        Sequences(rows, bounds, np.zeros((rows.height, 1), bool), np.ones((len(lengths), 1), bool))
    )
    assert np.isfinite(chains.weights).all()
    assert not chains.decode(rows, bounds).any()


@every_trainer
def test_feature_values_can_decide(train):
    amounts = np.random.default_rng(0).choice([0.2, 2.0], 200)
    rows, bounds = rows_of(np.column_stack([amounts, np.ones(200)]), binary=False), offsets([10] * 20)
    data = Sequences(rows, bounds, amounts[:, None] > 1, np.ones((20, 1), bool))
    assert np.array_equal(train(data).decode(rows, bounds), data.targets)


def test_the_likelihood_and_its_gradient_match_enumeration_and_finite_differences():
    data = learnable(0, sequences=4, length=5, chains=1, noise=0.2, width=8)
    matrix, random = data.rows.to_scipy().toarray(), np.random.default_rng(0)

    def check(block):
        objective = Likelihood(block)

        def exact(point):
            weights, loss = point * objective.scale[:, 0], point @ point
            for start, end in pairwise(data.bounds):
                scores = as_two_labels(matrix[start:end] @ weights[:-4])
                paths, totals = enumerate_paths(scores, weights[-4:].reshape(2, 2))
                loss += np.logaddexp.reduce(totals) - totals[(paths == data.targets[start:end, 0]).all(1)][0]
            return loss

        point, gradient = random.standard_normal(12), block.new_weights()
        loss = objective(lanes.block(point[:, None], 0), gradient)
        numerical = [(exact(point + nudge) - exact(point - nudge)) / 2e-5 for nudge in 1e-5 * np.eye(12)]
        assert loss[0] == pytest.approx(exact(point), rel=1e-5)
        assert gradient[:, 0] == pytest.approx(numerical, abs=1e-3)
        return gradient

    train_blocks(data, check, jobs=1)


def test_lbfgs_reaches_crfsuites_weights(tmp_path):
    data = learnable(0, chains=1, noise=0.03, sequences=6, width=150)
    weights, transitions = crfsuite_weights(data, data.targets[:, 0], "lbfgs", {}, tmp_path)
    chains = train_lbfgs(data)
    assert chains.weights[:, 0] == pytest.approx(weights[:, 1] - weights[:, 0], abs=0.01)
    assert chains.transitions[0] == pytest.approx(transitions, abs=0.01)


def test_pa_takes_crfsuites_steps(tmp_path):
    # With one sequence the shuffle plays no part. CRFsuite's ties go to the label that it meets first.
    data = learnable(0, chains=1, noise=0.1, sequences=1, length=60, width=80)
    data.targets[0] = False
    settings = {"c": 0.1, "type": 2, "max_iterations": 10}
    weights, transitions = crfsuite_weights(data, data.targets[:, 0], "pa", settings, tmp_path)
    chains = train_pa(data, passes=10)
    assert chains.weights[:, 0] == pytest.approx(weights[:, 1] - weights[:, 0], abs=1e-4)
    assert chains.transitions[0] == pytest.approx(transitions, abs=1e-4)


def test_the_tagger_takes_crfsuites_steps(tmp_path):
    data = learnable(0, chains=2, sequences=1, length=60, width=80)
    labels = data.targets.sum(axis=1).astype(np.int32)
    labels[:3] = 0, 1, 2
    every_pair = {"feature.possible_states": True, "feature.possible_transitions": True}
    settings = {"c": 0.1, "type": 2, "max_iterations": 10, **every_pair}
    weights, transitions = crfsuite_weights(data, labels, "pa", settings, tmp_path)
    tagger = train_tagger(data.rows, data.bounds, labels, 3, passes=10)
    assert tagger.weights == pytest.approx(weights, abs=1e-4)
    assert tagger.transitions == pytest.approx(transitions, abs=1e-4)


def test_svm_hmm_reaches_the_optimum_of_the_quadratic_program():
    from scipy.optimize import LinearConstraint, minimize

    data = learnable(0, sequences=3, length=4, chains=1, noise=0.2, width=6)
    matrix = data.rows.to_scipy().toarray()
    # The variables are 6 weights for each label, 4 transitions and 3 slacks; there is a constraint a path.
    constraints, losses = [], []
    for sequence, (start, end) in enumerate(pairwise(data.bounds)):
        paths, _ = enumerate_paths(np.zeros((4, 2)), np.zeros((2, 2)))
        right, rows = data.targets[start:end, 0].astype(int), matrix[start:end]
        features = [
            np.r_[(1 - path) @ rows, path @ rows, np.bincount(2 * path[:-1] + path[1:], minlength=4)]
            for path in (right, *paths)
        ]
        constraints += [np.r_[features[0] - other, np.eye(3)[sequence]] for other in features[1:]]
        losses += (paths != right).sum(1).tolist()
    best = minimize(
        lambda x: x[:16] @ x[:16] / 2 + x[16:].mean(),
        np.zeros(19),
        constraints=LinearConstraint(np.array(constraints), losses),
    ).x
    chains = train_svm_hmm(data, passes=3000)
    assert chains.weights[:, 0] == pytest.approx(best[6:12] - best[:6], abs=0.01)
    assert chains.transitions.ravel() == pytest.approx(best[12:16], abs=0.01)
