"""Averaged passive-aggressive training (PA-II), as CRFsuite does it. The defaults are the 2018 paper's."""

import numpy as np

from finecomb.learning.arrays import Floats, Ints, Offsets
from finecomb.learning.blocks import Block, observed_weights, shuffles, train_blocks
from finecomb.learning.chain import TRANSITIONS, Chains, Sequences, score_rows, viterbi
from finecomb.learning.compiled import kernel
from finecomb.learning.lanes import LANES
from finecomb.learning.updates import Difference, count_errors, path_difference


def train_pa(data: Sequences, *, c: float = 0.1, passes: int = 100, jobs: int = 1, seed: int = 0) -> Chains:
    """`c` is how aggressive an update may be."""
    orders = shuffles(len(data.reviewed), passes, seed)

    def train(block: Block) -> Floats:
        weights, lag = block.new_weights(), block.new_weights()
        difference = Difference.empty(len(weights), block.rows, block.bounds)
        _train(block, orders, c, observed_weights(block), difference, weights, lag)
        return average(weights, lag, orders.size)

    return train_blocks(data, train, jobs=jobs)


def average(weights: Floats, lag: Floats, steps: int) -> Floats:
    """The mean of the weights over all steps, in place. `lag` sums each change times its step's number."""
    lag /= steps + 1
    weights -= lag
    return weights


@kernel
def update(
    change: tuple[Offsets, Floats],
    errors: float,
    c: float,
    step: int,
    sizes: Floats,
    weights: Floats,
    lag: Floats,
) -> None:
    """Move just far enough that the true path leads by the root of the errors, softened by `c`.

    `sizes` says how many of the model's weights each cell stands for.
    """
    cells, amounts = change
    cost, norm = np.sqrt(np.float64(errors)), 0.0
    for at, cell in enumerate(cells):
        cost -= weights[cell] * amounts[at]
        norm += sizes[cell] * amounts[at] * amounts[at]
    rate = cost / (norm + 0.5 / c)
    for at, cell in enumerate(cells):
        moved = rate * sizes[cell] * amounts[at]
        weights[cell] += moved
        lag[cell] += step * moved


@kernel
def _train(
    block: Block, orders: Ints, c: float, sizes: Floats, difference: Difference, weights: Floats, lag: Floats
) -> None:
    rows, bounds, targets, reviewed, _ = block
    scratch = np.empty((np.diff(bounds).max() if len(reviewed) else 0, LANES), np.float32)
    errors = np.empty((1, LANES), np.float32)
    step = 0
    for order in orders:
        settled = True
        for sequence in order:
            step += 1
            start, end = bounds[sequence], bounds[sequence + 1]
            predicted = scratch[: end - start]
            score_rows(rows, weights, start, end, predicted)
            viterbi(predicted, weights[-TRANSITIONS:])
            count_errors(predicted, targets[start:end], errors)
            for lane in range(LANES):
                if errors[0, lane] and reviewed[sequence, lane]:
                    settled = False
                    change = path_difference(
                        difference, rows, start, targets[start:end, lane], predicted[:, lane]
                    )
                    update(change, errors[0, lane], c, step, sizes[:, lane], weights[:, lane], lag[:, lane])
        # After a pass with no error the weights never change again, and `average` counts the steps left.
        if settled:
            break
