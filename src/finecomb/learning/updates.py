"""The sparse difference between a true path's features and a predicted one's, which online trainers add."""

from typing import NamedTuple

import numpy as np

from finecomb.learning.arrays import Floats, Offsets
from finecomb.learning.compiled import kernel
from finecomb.learning.lanes import every, load, store
from finecomb.learning.sparse import Rows, value_at


class Difference(NamedTuple):
    """Scratch space, reused for every update. A cell is the place of one weight."""

    pending: Floats
    """By cell; all zeros between updates."""
    cells: Offsets
    amounts: Floats

    @classmethod
    def empty(cls, weights: int, rows: Rows, bounds: Offsets) -> "Difference":
        """With room for both paths through the longest sequence."""
        most = 2 * int((np.diff(rows.indptr[bounds]) + np.diff(bounds)).max(initial=0))
        return cls(np.zeros(weights, np.float32), np.empty(most, np.int64), np.empty(most, np.float32))


@kernel
def note(difference: Difference, count: int, cell: int, amount: float) -> int:
    """Add to one cell. Takes and returns the number of cells listed so far."""
    difference.pending[cell] += amount
    difference.cells[count] = cell
    return count + 1


@kernel
def note_row(
    difference: Difference, count: int, rows: Rows, row: int, sign: float, stride: int, label: int
) -> int:
    """Add a row's features for one label, where each feature has `stride` cells."""
    pending, cells, _ = difference
    indptr, indices, _width, values = rows
    for entry in range(indptr[row], indptr[row + 1]):
        cells[count] = indices[entry] * stride + label
        pending[cells[count]] += sign * value_at(values, entry)
        count += 1
    return count


@kernel
def gather(difference: Difference, count: int) -> tuple[Offsets, Floats]:
    """Each cell that did not cancel out, once, with its amount."""
    pending, cells, amounts = difference
    kept = 0
    for listed in range(count):
        cell = cells[listed]
        if pending[cell] != 0:
            cells[kept], amounts[kept] = cell, pending[cell]
            pending[cell] = 0
            kept += 1
    return cells[:kept], amounts[:kept]


@kernel
def count_errors(predicted: Floats, targets: Floats, errors: Floats) -> None:
    """Write the number of wrong labels in each lane to the one row of `errors`."""
    total = every(0)
    for row in range(len(predicted)):
        miss = load(targets, row) - load(predicted, row)
        total += miss * miss
    store(errors, 0, total)


@kernel
def path_difference(
    difference: Difference, rows: Rows, start: int, targets: Floats, predicted: Floats
) -> tuple[Offsets, Floats]:
    """The difference for one two-label chain, over a sequence that begins at row `start`."""
    count = 0
    for at in range(len(targets)):
        if targets[at] != predicted[at]:
            count = note_row(difference, count, rows, start + at, targets[at] - predicted[at], 1, 0)
        if at > 0:
            right, taken = int(2 * targets[at - 1] + targets[at]), int(2 * predicted[at - 1] + predicted[at])
            if right != taken:
                count = note(difference, count, rows.width + right, 1.0)
                count = note(difference, count, rows.width + taken, -1.0)
    return gather(difference, count)
