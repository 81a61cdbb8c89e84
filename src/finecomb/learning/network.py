"""A small network that turns scores into probabilities, shared by several groups such as topics.

The logit is a linear part, one hidden layer that every group shares, and a linear part of each group's own.
Every weight has a Gaussian prior, so with few examples the network stays close to the caller's first guess.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from finecomb.learning.arrays import Bools, Floats, Ints, Offsets

_HIDDEN = 16
_STEPS = 100
_PRECISIONS = {"linear": 3.0, "hidden": 10.0, "hidden_offsets": 100.0, "output": 3.0, "own": 150.0}


class Cases(NamedTuple):
    """Rows in order of their group."""

    groups: Ints
    shared: Floats
    """Inputs that mean the same in every group. One of them should be constant."""
    own: Floats
    """Inputs that each group weighs in its own way."""

    def take(self, rows: Offsets) -> "Cases":
        return Cases(self.groups[rows], self.shared[rows], self.own[rows])


class Network(Struct, frozen=True):
    linear: Floats
    hidden: Floats
    hidden_offsets: Floats
    output: Floats
    own: Floats

    def __post_init__(self) -> None:
        if self.hidden.shape != (*self.linear.shape, *self.output.shape) or (
            self.hidden_offsets.shape != (len(self.own), len(self.output))
        ):
            raise ValueError("the network's arrays disagree in shape")

    def logits(self, cases: Cases) -> Floats:
        return self._forward(cases)[0]

    def _forward(self, cases: Cases) -> tuple[Floats, Floats]:
        active = np.tanh(cases.shared @ self.hidden + self.hidden_offsets[cases.groups])
        logits = cases.shared @ self.linear + active @ self.output
        for group, rows in _slices(cases.groups):
            logits[rows] += cases.own[rows] @ self.own[group]
        return logits, active


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.maximum(logits, -60))), np.float32)


def logit(probabilities: Floats, least: float = 1e-4) -> Floats:
    inside = probabilities.clip(least, 1 - least)
    return np.asarray(np.log(inside / (1 - inside)))


def train_network(cases: Cases, targets: Bools, *, groups: int, guess: Floats, seed: int) -> Network:
    """Maximise the posterior by L-BFGS. `guess` is the prior's mean for the linear part."""
    from scipy.optimize import minimize
    from threadpoolctl import threadpool_limits

    shapes = [guess.shape, (len(guess), _HIDDEN), (groups, _HIDDEN), (_HIDDEN,), (groups, cases.own.shape[1])]
    sizes = [int(np.prod(shape)) for shape in shapes]
    precision = np.repeat(list(_PRECISIONS.values()), sizes)
    mean = np.append(guess, np.zeros(sum(sizes[1:])))

    def unpack(flat: np.ndarray) -> Network:
        parts = np.split(flat.astype(np.float32), np.cumsum(sizes)[:-1])
        return Network(*(part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)))

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        network = unpack(flat)
        logits, active = network._forward(cases)
        loss = np.logaddexp(0, np.where(targets, -logits, logits)).sum(dtype=np.float64)
        errors = sigmoid(logits) - targets
        inner = np.outer(errors, network.output) * (1 - active * active)
        offsets, own = np.zeros_like(network.hidden_offsets), np.zeros_like(network.own)
        for group, rows in _slices(cases.groups):
            offsets[group], own[group] = inner[rows].sum(axis=0), errors[rows] @ cases.own[rows]
        parts = [errors @ cases.shared, cases.shared.T @ inner, offsets, errors @ active, own]
        pull = precision * (flat - mean)
        return loss + pull @ (flat - mean) / 2, np.concatenate([part.ravel() for part in parts]) + pull

    start = mean + np.random.default_rng(seed).normal(size=len(mean)) * np.repeat([0, 0.2, 0, 0.1, 0], sizes)
    # One thread, so that sums fall in one order on every machine's count of cores.
    with threadpool_limits(1):
        return unpack(minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}).x)


def _slices(groups: Ints) -> list[tuple[int, slice]]:
    edges = [*np.flatnonzero(np.diff(groups, prepend=-1)).tolist(), len(groups)]
    return [(int(groups[start]), slice(start, end)) for start, end in pairwise(edges)]
