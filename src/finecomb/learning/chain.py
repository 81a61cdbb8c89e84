"""Many two-label linear chains over the same rows: scores, Viterbi and forward-backward.

With two labels only the difference between their weights matters, so a chain has one weight a feature, and
a row of the weight matrix serves every chain. The kernels take a block of sixteen chains at a time.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from finecomb.learning import lanes
from finecomb.learning.arrays import Bools, Floats, Ints, Offsets
from finecomb.learning.compiled import kernel
from finecomb.learning.lanes import LANES, every, exceeds, larger, load, store
from finecomb.learning.sparse import Rows, multiply, offsets, value_at

TRANSITIONS = 4
"""A block keeps its transitions as four rows: 0 to 0, 0 to 1, 1 to 0 and 1 to 1."""

CERTAIN = 25.0
"""Log-odds past this count as this, which keeps products of odds inside float32."""


class Sequences(NamedTuple):
    """What the chain trainers learn from. A sequence is a run of rows, such as a document's sentences."""

    rows: Rows
    bounds: Offsets | Ints
    """The first row of each sequence, and then the number of rows."""
    targets: Bools
    """For each row and chain."""
    reviewed: Bools
    """For each sequence and chain. A chain learns nothing from a sequence that was not reviewed for it."""
    copies: Floats | None = None
    """How many identical features each one stands for, after `twins.merge_twins`."""

    def take(self, wanted: Bools) -> "Sequences":
        """The sequences that are wanted, such as a fold's."""
        lengths = np.diff(self.bounds)
        rows = np.flatnonzero(np.repeat(wanted, lengths))
        bounds = offsets(lengths[wanted])
        return Sequences(self.rows.take(rows), bounds, self.targets[rows], self.reviewed[wanted], self.copies)


class Chains(NamedTuple):
    """Trained chains."""

    weights: Floats
    """For each feature and chain, the score of label 1 less that of label 0."""
    transitions: Floats
    """For each chain, the score of each label (rows) followed by each label (columns)."""

    def decode(self, rows: Rows, bounds: Offsets | Ints) -> Bools:
        """The labels on the best path, with a column a chain."""
        return best_paths(multiply(rows, self.weights), bounds, self.transitions)


def best_paths(scores: Floats, bounds: Offsets | Ints, transitions: Floats) -> Bools:
    """Viterbi, from each row's score in each chain."""
    return _by_blocks(_viterbi_each, scores, bounds, transitions).astype(np.bool_)


def marginals_of(scores: Floats, bounds: Offsets | Ints, transitions: Floats) -> Floats:
    """Forward-backward, from each row's score in each chain."""
    return _by_blocks(lambda *block: posterior(*block).marginals, scores, bounds, transitions)


def _by_blocks(
    work: Callable[[Floats, Offsets, Floats], Floats],
    scores: Floats,
    bounds: Offsets | Ints,
    transitions: Floats,
) -> Floats:
    edges, steps = checked_bounds(bounds, len(scores)), transitions.reshape(-1, TRANSITIONS).T
    results = np.empty(scores.shape, np.float32)
    for first in range(0, scores.shape[1], LANES):
        block = work(lanes.block(scores, first), edges, lanes.block(steps, first))
        results[:, first : first + LANES] = block[:, : scores.shape[1] - first]
    return results


class Posterior(NamedTuple):
    marginals: Floats
    normalisers: Floats
    """Their product over a sequence is its partition function, with the 0-to-0 transition scored as 0."""
    pairs: Floats
    """For each sequence, the expected count of each transition."""


def checked_bounds(bounds: Offsets | Ints, height: int) -> Offsets:
    """Kernels check nothing, so every way in passes through here."""
    edges = np.asarray(bounds, np.int64)
    if not len(edges) or edges[0] != 0 or edges[-1] != height or (edges[1:] < edges[:-1]).any():
        raise ValueError(f"The bounds of the sequences must rise from 0 to the {height} rows.")
    return edges


def posterior(scores: Floats, bounds: Offsets, transitions: Floats) -> Posterior:
    """Forward-backward over a block."""
    odds = np.clip(scores, -CERTAIN, CERTAIN)
    np.exp(odds, out=odds)
    factors = np.exp(np.clip(transitions - transitions[0], -CERTAIN, CERTAIN))
    return Posterior(*_forward_backward(odds, bounds, factors))


@kernel
def score_rows(rows: Rows, weights: Floats, start: int, end: int, scores: Floats) -> None:
    """Write the scores of a run of rows to the top of `scores`."""
    indptr, indices, _, values = rows
    for row in range(start, end):
        # Two sums, so that neither waits for the other. Unsigned places need no test for a negative index.
        even, odd = every(0), every(0)
        first, stop = np.uint64(indptr[row]), np.uint64(indptr[row + 1])
        for pair in range((stop - first) >> np.uint64(1)):
            entry = first + np.uint64(2 * pair)
            after = entry + np.uint64(1)
            even += load(weights, indices[entry]) * every(value_at(values, entry))
            odd += load(weights, indices[after]) * every(value_at(values, after))
        if (stop - first) & np.uint64(1):
            last = indptr[row + 1] - 1
            even += load(weights, indices[last]) * every(value_at(values, last))
        store(scores, row - start, even + odd)


@kernel
def spread_rows(rows: Rows, amounts: Floats, totals: Floats) -> None:
    """Add each row's amounts to the totals of its features: the transpose of `score_rows`."""
    indptr, indices, _, values = rows
    for row in range(len(indptr) - 1):
        amount = load(amounts, row)
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            feature = indices[entry]
            store(totals, feature, load(totals, feature) + amount * every(value_at(values, entry)))


@kernel
def viterbi(scores: Floats, transitions: Floats) -> None:
    """Replace one sequence's scores with the labels of its best path, as 0 or 1. A tie goes to 0."""
    if len(scores) == 0:
        return
    stay_out, enter = load(transitions, 0), load(transitions, 1)
    leave, stay_in = load(transitions, 2), load(transitions, 3)
    # How far the best path that ends in 1 is ahead of the best that ends in 0.
    lead = load(scores, 0)
    for row in range(1, len(scores)):
        lead = load(scores, row) + (larger(enter, lead + stay_in) - larger(stay_out, lead + leave))
        store(scores, row, lead)
    label = exceeds(lead, every(0))
    store(scores, len(scores) - 1, label)
    for row in range(len(scores) - 2, -1, -1):
        needed = label * (enter - stay_in) + (every(1) - label) * (stay_out - leave)
        label = exceeds(load(scores, row), needed)
        store(scores, row, label)


@kernel
def _viterbi_each(scores: Floats, bounds: Offsets, transitions: Floats) -> Floats:
    for sequence in range(len(bounds) - 1):
        viterbi(scores[bounds[sequence] : bounds[sequence + 1]], transitions)
    return scores


@kernel
def _forward_backward(odds: Floats, bounds: Offsets, factors: Floats) -> tuple[Floats, Floats, Floats]:
    """Filter forwards and smooth backwards, so that every number is a probability. Overwrites `odds`."""
    inside, outside, normalisers = odds, np.empty_like(odds), np.empty_like(odds)
    pairs = np.zeros((len(bounds) - 1, TRANSITIONS, LANES), np.float32)
    enter, leave, stay_in = load(factors, 1), load(factors, 2), load(factors, 3)
    for sequence in range(len(bounds) - 1):
        start, end = bounds[sequence], bounds[sequence + 1]
        to_out, to_in, now_out, now_in = every(1), every(1), every(0), every(0)
        for row in range(start, end):
            to_in *= load(odds, row)
            total = to_out + to_in
            now_out, now_in = to_out / total, to_in / total
            store(outside, row, now_out)
            store(inside, row, now_in)
            store(normalisers, row, total)
            to_out, to_in = now_out + now_in * leave, now_out * enter + now_in * stay_in
        counts = pairs[sequence]
        for row in range(end - 2, start - 1, -1):
            was_out, was_in = load(outside, row), load(inside, row)
            out_share = now_out / (was_out + was_in * leave)
            in_share = now_in / (was_out * enter + was_in * stay_in)
            shares = (
                was_out * out_share,
                was_out * enter * in_share,
                was_in * leave * out_share,
                was_in * stay_in * in_share,
            )
            for transition in range(TRANSITIONS):
                store(counts, transition, load(counts, transition) + shares[transition])
            now_out, now_in = shares[0] + shares[1], shares[2] + shares[3]
            store(inside, row, now_in / (now_out + now_in))
    return inside, normalisers, pairs
