"""One linear chain with any number of labels, for tagging tokens."""

from typing import NamedTuple

import numpy as np

from finecomb.learning.arrays import Doubles, Floats, Ints, Offsets
from finecomb.learning.blocks import shuffles
from finecomb.learning.chain import checked_bounds
from finecomb.learning.compiled import kernel
from finecomb.learning.passive_aggressive import average, update
from finecomb.learning.sparse import Rows, multiply, multiply_range
from finecomb.learning.updates import Difference, gather, note, note_row


class Tagger(NamedTuple):
    weights: Floats
    """For each feature and label."""
    transitions: Floats
    """The score of each label (rows) followed by each label (columns)."""

    def marginals(self, rows: Rows, bounds: Offsets | Ints, *, sharpness: float = 1.0) -> Floats:
        """The probability of each label at each row, with every score multiplied by `sharpness`.

        Passive-aggressive training sets margins, not odds, so its marginals are too flat as they come.
        """
        scores = multiply(rows, self.weights).astype(np.float64)
        odds = np.exp(sharpness * (scores - scores.max(axis=1, keepdims=True)))
        factors = np.exp(sharpness * (self.transitions.astype(np.float64) - self.transitions.max()))
        return _forward_backward(odds, checked_bounds(bounds, rows.height), factors).astype(np.float32)


def train_tagger(
    rows: Rows,
    bounds: Offsets | Ints,
    labels: Ints,
    label_count: int,
    *,
    c: float = 0.1,
    passes: int = 20,
    seed: int = 0,
) -> Tagger:
    """Train by averaged passive-aggressive updates. `labels` has one for each row."""
    edges = checked_bounds(bounds, rows.height)
    if len(labels) != rows.height or ((labels < 0) | (labels >= label_count)).any():
        raise ValueError(f"Each of the {rows.height} rows needs a label from 0 to {label_count - 1}.")
    # The transitions are the last rows, so that one update serves both.
    weights = np.zeros((rows.width + label_count, label_count), np.float32)
    lag = np.zeros_like(weights)
    orders = shuffles(len(edges) - 1, passes, seed)
    difference = Difference.empty(weights.size, rows, edges)
    _train(rows, edges, labels.astype(np.int32), orders, c, difference, weights, lag)
    average(weights, lag, orders.size)
    return Tagger(weights[: rows.width], weights[rows.width :])


@kernel
def _train(
    rows: Rows,
    bounds: Offsets,
    labels: Ints,
    orders: Ints,
    c: float,
    difference: Difference,
    weights: Floats,
    lag: Floats,
) -> None:
    stride = weights.shape[1]
    sizes = np.broadcast_to(np.ones(1, np.float32), (weights.size,))
    for step, sequence in enumerate(orders.ravel()):
        start, end = bounds[sequence], bounds[sequence + 1]
        right = labels[start:end]
        taken = best_path(multiply_range(rows, weights, start, end), weights[rows.width :])
        count = errors = 0
        for at in range(end - start):
            if right[at] != taken[at]:
                errors += 1
                count = note_row(difference, count, rows, start + at, 1.0, stride, right[at])
                count = note_row(difference, count, rows, start + at, -1.0, stride, taken[at])
            if at > 0 and (right[at] != taken[at] or right[at - 1] != taken[at - 1]):
                count = note(difference, count, (rows.width + right[at - 1]) * stride + right[at], 1.0)
                count = note(difference, count, (rows.width + taken[at - 1]) * stride + taken[at], -1.0)
        if errors:
            update(gather(difference, count), errors, c, step + 1, sizes, weights.ravel(), lag.ravel())


@kernel
def best_path(scores: Floats, transitions: Floats) -> Ints:
    """Viterbi over one sequence. Overwrites `scores`. A tie goes to the lower label."""
    length, label_count = scores.shape
    path, came_from = np.empty(length, np.int32), np.empty(scores.shape, np.int32)
    for row in range(1, length):
        for label in range(label_count):
            best, best_score = 0, scores[row - 1, 0] + transitions[0, label]
            for before in range(1, label_count):
                score = scores[row - 1, before] + transitions[before, label]
                if score > best_score:
                    best, best_score = before, score
            came_from[row, label] = best
            scores[row, label] += best_score
    for row in range(length - 1, -1, -1):
        path[row] = scores[row].argmax() if row == length - 1 else came_from[row + 1, path[row + 1]]
    return path


@kernel
def _forward_backward(odds: Doubles, bounds: Offsets, factors: Doubles) -> Doubles:
    """Filter forwards and smooth backwards, in place."""
    label_count = odds.shape[1]
    arriving = np.zeros_like(odds)
    for sequence in range(len(bounds) - 1):
        start, end = bounds[sequence], bounds[sequence + 1]
        for row in range(start, end):
            total = 0.0
            for label in range(label_count):
                if row > start:
                    for before in range(label_count):
                        arriving[row, label] += odds[row - 1, before] * factors[before, label]
                    odds[row, label] *= arriving[row, label]
                total += odds[row, label]
            for label in range(label_count):
                odds[row, label] /= total
        for row in range(end - 2, start - 1, -1):
            for label in range(label_count):
                onward = 0.0
                for after in range(label_count):
                    onward += factors[label, after] * odds[row + 1, after] / arriving[row + 1, after]
                odds[row, label] *= onward
    return odds
