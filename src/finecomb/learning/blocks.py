"""What every chain trainer shares: chains are trained sixteen to a block, and blocks on threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from finecomb.learning import lanes
from finecomb.learning.arrays import Floats, Ints, Offsets
from finecomb.learning.chain import TRANSITIONS, Chains, Sequences, checked_bounds, spread_rows
from finecomb.learning.compiled import kernel
from finecomb.learning.lanes import LANES
from finecomb.learning.sparse import Rows


class Block(NamedTuple):
    """`Sequences` for sixteen chains, as floats. Its weights have a row a feature, then the transitions."""

    rows: Rows
    bounds: Offsets
    targets: Floats
    reviewed: Floats
    copies: Floats
    """For each row of the weights."""

    def new_weights(self) -> Floats:
        return lanes.zeros(self.rows.width + TRANSITIONS)

    def reviewed_rows(self) -> Floats:
        return np.repeat(self.reviewed, np.diff(self.bounds), axis=0)


def train_blocks(data: Sequences, train: Callable[[Block], Floats], *, jobs: int) -> Chains:
    """Train each block on its own, so that the weights are the same for any number of jobs."""
    rows, bounds, count = data.rows, checked_bounds(data.bounds, data.rows.height), data.targets.shape[1]
    if len(data.targets) != rows.height or data.reviewed.shape != (len(bounds) - 1, count):
        raise ValueError("Targets need a row for each row of features, and reviewed one for each sequence.")
    copies = np.ones(rows.width + TRANSITIONS, np.float32)
    if data.copies is not None:
        copies[: rows.width] = data.copies
    weights = np.empty((rows.width + TRANSITIONS, count), np.float32)

    def run(first: int) -> None:
        block = Block(
            rows, bounds, lanes.block(data.targets, first), lanes.block(data.reviewed, first), copies
        )
        weights[:, first : first + LANES] = train(block)[:, : count - first]

    with ThreadPoolExecutor(max(jobs, 1)) as pool:
        list(pool.map(run, range(0, count, LANES)))
    return Chains(weights[: rows.width], weights[rows.width :].T.reshape(count, 2, 2))


def shuffles(count: int, passes: int, seed: int) -> Ints:
    """The order of the sequences in each pass."""
    return np.random.default_rng(seed).permuted(
        np.tile(np.arange(count, dtype=np.int32), (passes, 1)), axis=1
    )


def observed_weights(block: Block) -> Floats:
    """How many of a CRF's weights each of the block's stands for.

    As in CRFsuite, a feature has a weight for each label that it was seen with, and so has a transition.
    """
    reviewed = block.reviewed_rows()
    counts, others = block.new_weights(), block.new_weights()
    present = block.rows._replace(values=None)
    spread_rows(present, block.targets * reviewed, counts)
    spread_rows(present, (1 - block.targets) * reviewed, others)
    counts[-TRANSITIONS:] = count_transitions(block.targets, block.bounds, block.reviewed)
    np.minimum(counts, 1, out=counts)
    counts += np.minimum(others, 1, out=others)
    counts *= block.copies[:, None]
    return counts


@kernel
def count_transitions(targets: Floats, bounds: Offsets, reviewed: Floats) -> Offsets:
    """How often each transition occurs in each chain's reviewed sequences."""
    counts = np.zeros((TRANSITIONS, LANES), np.int64)
    for sequence in range(len(bounds) - 1):
        for row in range(bounds[sequence] + 1, bounds[sequence + 1]):
            for lane in range(LANES):
                transition = int(2 * targets[row - 1, lane] + targets[row, lane])
                counts[transition, lane] += int(reviewed[sequence, lane])
    return counts
