"""The default method's learners. Each tells one choice from the rest."""

from typing import Any

import numpy as np

from finecomb.learning.arrays import Bools, Doubles, Floats
from finecomb.learning.network import sigmoid

LEARNERS = 2

BOOSTED_TERMS = 600
ROUNDS = 30
STEP = 0.5
TEMPERATURE = 0.3
DAMPING = 2.0

RIDGE_TERMS = 2000
RIDGE_PENALTY = 0.3
RIDGE_SCALE = 3.0
"""Brings the ridge's scores to about the size of logits."""


def fit_terms(rows: Any, chosen: Bools, favour: Floats) -> Floats:
    """Two columns of weights, boosted and ridge, with a row for each term and then the bias.

    `favour` is the log of how much likelier than others each term is to matter.
    """
    fitted = np.zeros((rows.shape[1] + 1, LEARNERS), np.float32)
    if chosen.all() or not chosen.any():
        return fitted
    count, share = len(chosen), chosen.mean()
    mean = np.bincount(rows.indices, rows.data, rows.shape[1]) / count
    variance = np.bincount(rows.indices, rows.data**2, rows.shape[1]) / count - mean**2
    correlation = ((chosen - share) @ rows / count) ** 2 / (variance * share * (1 - share) + 1e-4)
    # A term that occurs once teaches nothing.
    usable = np.flatnonzero((np.bincount(rows.indices, minlength=rows.shape[1]) > 1) & (correlation > 1e-9))
    if not len(usable):
        return fitted
    ranked = usable[np.argsort(-(correlation * count / 2 + favour)[usable], kind="stable")[:RIDGE_TERMS]]
    dense, few = rows[:, ranked].toarray(), ranked[:BOOSTED_TERMS]
    balance = np.where(chosen, 0.5 / share, 0.5 / (1 - share))
    # Balancing adds no examples, so a rare choice must not look surer for it.
    effective = balance * 2 * np.sqrt(share * (1 - share))
    fitted[few, 0], fitted[-1, 0] = _boost(dense[:, : len(few)], chosen, effective, favour[few])
    # Stretching a term's column eases its penalty, so the ridge leans on the terms that correlate best.
    stretch = np.sqrt(correlation[ranked])
    stretch /= np.sqrt(stretch**2 @ variance[ranked])
    weights, fitted[-1, 1] = _ridge(dense * stretch.astype(np.float32), chosen, balance)
    fitted[ranked, 1] = weights * stretch
    return fitted


def _boost(rows: Floats, chosen: Bools, balance: Doubles, favour: Floats) -> tuple[Floats, float]:
    """Boost single terms, for where a few words decide.

    Each Newton step is shared among the terms by how much each would gain. With few examples many terms tie,
    and staking all on one of them would be chance.
    """
    rows = np.ascontiguousarray(rows)
    squares = rows**2
    weights, bias = np.zeros(rows.shape[1], np.float32), 0.0
    for _ in range(ROUNDS):
        chance = sigmoid(rows @ weights + bias)
        pull = (balance * (chosen - chance)).astype(np.float32)
        curve = (balance * chance * (1 - chance)).astype(np.float32) + 1e-9
        centre = curve @ rows / curve.sum()
        slope = pull @ rows - pull.sum() * centre
        newton = slope / (curve @ squares - curve.sum() * centre**2 + DAMPING)
        gain = slope * newton / (2 * TEMPERATURE) + favour
        shares = np.exp(gain - gain.max())
        step = STEP * newton * shares / shares.sum()
        weights += step
        bias += float(pull.sum() / curve.sum() - step @ centre)
    return weights, bias


def _ridge(rows: Floats, chosen: Bools, balance: Doubles) -> tuple[Floats, float]:
    """Least squares over many terms, for where the wording as a whole decides."""
    from sklearn.linear_model import Ridge

    model = Ridge(RIDGE_PENALTY).fit(rows, np.where(chosen, RIDGE_SCALE, -RIDGE_SCALE), balance)
    return model.coef_, float(model.intercept_)


def fit_blend(signals: Floats, chosen: Bools, prior: Doubles, firmness: Doubles) -> Doubles:
    """Logistic regression, with the bias last. Weights are drawn toward `prior`, for few examples."""
    centre = signals.mean(axis=0)
    rows = np.column_stack([signals - centre, np.ones(len(chosen))])
    prior = np.append(prior, log_odds(chosen))
    firmness = np.append(firmness, 0.1)
    weights = prior.copy()
    for _ in range(50):
        chance = sigmoid((rows @ weights).astype(np.float32))
        curvature = (rows.T * (chance * (1 - chance))) @ rows + np.diag(firmness)
        step = np.linalg.solve(curvature, rows.T @ (chosen - chance) - firmness * (weights - prior))
        longest = np.abs(step).max()
        weights += step / max(1, 2 * longest)
        if longest < 1e-4:
            break
    return np.append(weights[:-1], weights[-1] - weights[:-1] @ centre)


def log_odds(chosen: Bools) -> Any:
    """Of being chosen, for each column, with half an example added on each side."""
    return np.log((chosen.sum(axis=0) + 0.5) / ((~chosen).sum(axis=0) + 0.5))
