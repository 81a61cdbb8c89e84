"""Logistic regression on each row alone, trained online in the manner of Vowpal Wabbit.

Each feature has its own falling rate (AdaGrad), and nothing is regularised. The result is a chain whose
transitions are zero, so it is decoded and stored like the others. A constant feature gives it a bias.
"""

import numpy as np

from finecomb.learning.arrays import Floats, Ints
from finecomb.learning.blocks import Block, shuffles, train_blocks
from finecomb.learning.chain import CERTAIN, Chains, Sequences, score_rows
from finecomb.learning.compiled import kernel
from finecomb.learning.lanes import LANES, every, load, root, store
from finecomb.learning.sparse import value_at

# A row whose every error is smaller changes nothing that matters, and after a few passes most rows are such.
_NEGLIGIBLE = 1e-4


def train_logistic(
    data: Sequences, *, rate: float = 0.5, passes: int = 50, jobs: int = 1, seed: int = 0
) -> Chains:
    """The default rate and passes are those that the 2018 paper gave Vowpal Wabbit."""
    orders = shuffles(len(data.reviewed), passes, seed)
    entries = (
        len(data.rows.indices) if data.copies is None else data.copies[data.rows.indices].sum(dtype=float)
    )
    # Longer rows take shorter steps, so that a score moves about as far whatever the features.
    step = rate * np.sqrt(data.rows.height / max(entries, 1))

    def train(block: Block) -> Floats:
        weights = block.new_weights()
        _train(block, orders, step, weights, block.new_weights())
        return weights

    return train_blocks(data, train, jobs=jobs)


@kernel
def _train(block: Block, orders: Ints, rate: float, weights: Floats, squares: Floats) -> None:
    rows, bounds, targets, reviewed, copies = block
    indptr, indices, _, values = rows
    errors = np.empty((1, LANES), np.float32)
    safe = -np.log(_NEGLIGIBLE)
    for sequence in orders.ravel():
        for row in range(bounds[sequence], bounds[sequence + 1]):
            score_rows(rows, weights, row, row + 1, errors)
            learning = False
            for lane in range(LANES):
                sign = 2 * targets[row, lane] - 1
                margin = max(sign * errors[0, lane], -CERTAIN)
                errors[0, lane] = 0
                if margin < safe and reviewed[sequence, lane]:
                    errors[0, lane] = sign / (1 + np.exp(margin))
                    learning = True
            if not learning:
                continue
            error = load(errors, 0)
            for entry in range(indptr[row], indptr[row + 1]):
                feature = indices[entry]
                slope = error * every(value_at(values, entry))
                total = load(squares, feature) + slope * slope
                store(squares, feature, total)
                moved = every(rate * copies[feature]) * slope / root(total + every(1e-20))
                store(weights, feature, load(weights, feature) + moved)
