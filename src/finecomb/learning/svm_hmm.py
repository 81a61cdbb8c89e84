"""The structural SVM over the chain, with SVM-hmm's objective.

That is half the squared weights, plus `c` times the mean over sequences of the hinge loss, where the true
path must lead every other by their number of differing labels. SVM-hmm solves it by cutting planes;
subgradient steps (Pegasos) reach the same optimum in the memory of the weights alone.
"""

import numpy as np

from finecomb.learning.arrays import Floats, Ints
from finecomb.learning.blocks import Block, shuffles, train_blocks
from finecomb.learning.chain import TRANSITIONS, Chains, Sequences, score_rows, viterbi
from finecomb.learning.compiled import kernel
from finecomb.learning.lanes import LANES, every, load, store
from finecomb.learning.updates import Difference, count_errors, path_difference


def train_svm_hmm(
    data: Sequences, *, c: float = 1.0, passes: int = 50, jobs: int = 1, seed: int = 0
) -> Chains:
    """The default `c` is the 2018 paper's."""
    orders = shuffles(len(data.reviewed), passes, seed)

    def train(block: Block) -> Floats:
        sums = block.new_weights()
        sizes = block.copies.copy()
        # A feature's weight is the difference of two, one for each label.
        sizes[:-TRANSITIONS] *= 2
        _train(block, orders, c, sizes, Difference.empty(len(sums), block.rows, block.bounds), sums)
        sums *= c / np.maximum(passes * block.reviewed.sum(axis=0), 1)
        return sums

    return train_blocks(data, train, jobs=jobs)


@kernel
def _train(block: Block, orders: Ints, c: float, sizes: Floats, difference: Difference, sums: Floats) -> None:
    """After t steps the weights are c / t times `sums`, so the loss is scaled up instead of them down."""
    rows, bounds, targets, reviewed, _ = block
    scratch = np.empty((np.diff(bounds).max() if len(reviewed) else 0, LANES), np.float32)
    errors, steps = np.empty((1, LANES), np.float32), np.zeros((1, LANES), np.float32)
    for sequence in orders.ravel():
        start, end = bounds[sequence], bounds[sequence + 1]
        store(steps, 0, load(steps, 0) + load(reviewed, sequence))
        loss = load(steps, 0) / every(c)
        worst = scratch[: end - start]
        score_rows(rows, sums, start, end, worst)
        for at in range(end - start):
            store(worst, at, load(worst, at) + loss * (every(1) - every(2) * load(targets, start + at)))
        viterbi(worst, sums[-TRANSITIONS:])
        count_errors(worst, targets[start:end], errors)
        for lane in range(LANES):
            if errors[0, lane] and reviewed[sequence, lane]:
                cells, amounts = path_difference(
                    difference, rows, start, targets[start:end, lane], worst[:, lane]
                )
                for at, cell in enumerate(cells):
                    sums[cell, lane] += sizes[cell] * amounts[at]
