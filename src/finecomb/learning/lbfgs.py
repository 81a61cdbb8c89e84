"""L-BFGS training with CRFsuite's objective: the summed negative log-likelihood plus the squared weights."""

from collections import deque
from collections.abc import Callable

import numpy as np

from finecomb.learning import lanes
from finecomb.learning.arrays import Doubles, Floats
from finecomb.learning.blocks import Block, count_transitions, observed_weights, train_blocks
from finecomb.learning.chain import (
    CERTAIN,
    TRANSITIONS,
    Chains,
    Sequences,
    posterior,
    score_rows,
    spread_rows,
)
from finecomb.learning.compiled import kernel
from finecomb.learning.lanes import LANES, every, load, store

MEMORIES = 6
_SUFFICIENT_DECREASE = 1e-4
# A chain has converged when this many steps gained less than this share of its loss.
_PATIENCE, _TOLERANCE = 10, 1e-5
_CHUNK = 512
_ZERO, _ONE = np.zeros(LANES), np.ones(LANES)

# For each remembered step: the step, the change in the gradient, and one over their product.
Memory = deque[tuple[Floats, Floats, Doubles]]


def train_lbfgs(data: Sequences, *, passes: int = 100, jobs: int = 1, seed: int = 0) -> Chains:
    """Each pass evaluates the gradient once. Nothing is random, so `seed` changes nothing."""

    def train(block: Block) -> Floats:
        objective = Likelihood(block)
        return objective.scale * minimise(objective, block.new_weights(), passes)

    return train_blocks(data, train, jobs=jobs)


class Likelihood:
    """A block's objective. The weights are `scale` times the point that it is called on."""

    def __init__(self, block: Block) -> None:
        self.block = block
        self.scale = np.sqrt(observed_weights(block))
        self._reviewed = block.reviewed_rows()
        self._true_pairs = count_transitions(block.targets, block.bounds, block.reviewed)
        self._weights, self._scores = block.new_weights(), lanes.zeros(block.rows.height)

    def __call__(self, point: Floats, gradient: Floats) -> Doubles:
        """Return each chain's loss, and write its gradient."""
        rows, bounds, targets, reviewed, _ = self.block
        weights, scores = np.multiply(point, self.scale, out=self._weights), self._scores
        transitions = weights[-TRANSITIONS:] - weights[-TRANSITIONS]
        score_rows(rows, weights, 0, rows.height, scores)
        marginals, normalisers, pairs = posterior(scores, bounds, transitions)

        # The middle term gives back what `posterior` clipped.
        surprise = np.log(normalisers) + np.maximum(scores - CERTAIN, 0) - scores * targets
        loss = _dot(surprise, self._reviewed)
        loss -= (self._true_pairs * transitions).sum(axis=0)

        gradient[:] = 0
        spread_rows(rows, (marginals - targets) * self._reviewed, gradient)
        excess = (pairs * reviewed[:, None]).sum(axis=0, dtype=np.float64) - self._true_pairs
        # The counts sum to a constant, and the largest is too large for float32 to tell from its true value.
        excess[0] = -excess[1:].sum(axis=0)
        gradient[-TRANSITIONS:] = excess
        gradient *= self.scale
        _combine(_ONE, gradient, 2 * _ONE, point, gradient, point)
        return loss + _dot(point, point)


def minimise(objective: Callable[[Floats, Floats], Doubles], point: Floats, passes: int) -> Floats:
    """Minimise sixteen strictly convex functions at once.

    There is no line search, which would leave fifteen lanes waiting for one. A lane whose trial step fails
    stays where it is, keeps the curvature that the step showed, and tries half as far.
    """
    gradient, trial, trial_gradient = (lanes.zeros(len(point)) for _ in range(3))
    loss = objective(point, gradient)
    memory: Memory = deque()
    curvature, reach = _reciprocal(np.sqrt(_dot(gradient, gradient))), np.ones(LANES)
    active, losses = np.ones(LANES, np.bool_), [loss]
    for _pass in range(passes):
        _two_loops(gradient, memory, curvature, trial)
        if len(memory) == MEMORIES:
            step, turn, _ = memory.popleft()
        else:
            step, turn = lanes.zeros(len(point)), lanes.zeros(len(point))
        slope = _combine(-reach * active, trial, _ZERO, trial, step, gradient)
        np.add(point, step, out=trial)
        trial_loss = objective(trial, trial_gradient)
        bend = _combine(_ONE, trial_gradient, -_ONE, gradient, turn, step)
        memory.append((step, turn, _reciprocal(bend)))
        curvature = np.where(bend > 0, bend * _reciprocal(_dot(turn, turn)), curvature)

        accepted = trial_loss <= loss + _SUFFICIENT_DECREASE * np.minimum(slope, 0)
        if not accepted.all():
            taken = accepted.astype(np.float64)
            _combine(taken, trial, 1 - taken, point, trial, trial)
            _combine(taken, trial_gradient, 1 - taken, gradient, trial_gradient, trial_gradient)
        point, trial, gradient, trial_gradient = trial, point, trial_gradient, gradient
        loss, reach = np.where(accepted, trial_loss, loss), np.where(accepted, 1, reach / 2)
        losses.append(loss)
        if len(losses) > _PATIENCE:
            active &= losses[-1 - _PATIENCE] - loss > _TOLERANCE * loss
        if not active.any():
            break
    return point


def _two_loops(gradient: Floats, memory: Memory, curvature: Doubles, out: Floats) -> None:
    """Write the gradient times the estimated inverse Hessian. Each sweep takes the next one's product."""
    if not memory:
        _combine(curvature, gradient, _ZERO, gradient, out, out)
        return
    steps, turns, inverses = zip(*memory, strict=True)
    shares = np.zeros((len(memory), LANES))
    current, product = gradient, _dot(steps[-1], gradient)
    for at in reversed(range(len(memory))):
        shares[at] = inverses[at] * product
        scale, upcoming = (_ONE, steps[at - 1]) if at else (curvature, turns[0])
        current, product = out, _combine(scale, current, -scale * shares[at], turns[at], out, upcoming)
    for at in range(len(memory)):
        upcoming = turns[at + 1] if at + 1 < len(memory) else out
        product = _combine(_ONE, out, shares[at] - inverses[at] * product, steps[at], out, upcoming)


def _reciprocal(numbers: Doubles) -> Doubles:
    """Zero for a lane that did not move."""
    return np.divide(1, numbers, out=np.zeros(LANES), where=numbers > 1e-20)


@kernel
def _combine(a: Doubles, x: Floats, b: Doubles, y: Floats, out: Floats, other: Floats) -> Doubles:
    """Write a x + b y to `out`, and return its product with `other`: one sweep of memory for both."""
    factors = np.stack((a, b)).astype(np.float32)
    times_x, times_y = load(factors, 0), load(factors, 1)
    total = np.zeros(LANES)
    for start in range(0, len(x), _CHUNK):
        end = min(start + _CHUNK, len(x))
        partial = every(0)
        for row in range(start, end):
            value = times_x * load(x, row) + times_y * load(y, row)
            store(out, row, value)
            partial += value * load(other, row)
        store(factors, 0, partial)
        total += factors[0]
    return total


@kernel
def _dot(x: Floats, y: Floats) -> Doubles:
    """Each lane's product, summed in chunks so that float32 loses little."""
    total, chunk = np.zeros(LANES), np.empty((1, LANES), np.float32)
    for start in range(0, len(x), _CHUNK):
        partial = every(0)
        for row in range(start, min(start + _CHUNK, len(x))):
            partial += load(x, row) * load(y, row)
        store(chunk, 0, partial)
        total += chunk[0]
    return total
