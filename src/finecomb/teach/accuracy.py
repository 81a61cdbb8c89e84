"""Precision and recall from examples that the model chose itself."""

from typing import NamedTuple

import numpy as np

from finecomb.learning.arrays import Floats
from finecomb.measures.counts import Counts, ratio
from finecomb.packs.topics.taught import FOUND_FROM

_WORTH_COUNTING = 0.03
"""Lower confidences are too high by far, and too many, to be added up."""


class Accuracy(NamedTuple):
    """Cross-validation, completed with the rest of the room: each unread passage, as far as it is likely.

    Alone it flatters recall, since it tests only on passages that were likely enough to be proposed.
    """

    tested: Counts
    """Decided passages, each judged by a model that saw nothing of its document."""
    unread_found: int
    unread_right: float
    """Expected, as is `unread_missed`."""
    unread_missed: float

    @classmethod
    def of(cls, tested: Counts, confidence: Floats) -> "Accuracy":
        """`confidence` is that of the room's sentences in order, with 0 for decided ones."""
        padded = np.pad(confidence, 1)
        # A passage counts once, by its best sentence.
        peaks = confidence[(confidence >= padded[:-2]) & (confidence > padded[2:])]
        found, missed = peaks[peaks >= FOUND_FROM], peaks[(peaks >= _WORTH_COUNTING) & (peaks < FOUND_FROM)]
        return cls(tested, len(found), float(found.sum()), float(missed.sum()))

    @property
    def precision(self) -> float:
        return ratio(self.tested.right + self.unread_right, self.tested.found + self.unread_found)

    @property
    def recall(self) -> float:
        expected = self.tested.labelled + self.unread_right + self.unread_missed
        return ratio(self.tested.hit + self.unread_right, expected)

    @property
    def f1(self) -> float:
        return ratio(2 * self.precision * self.recall, self.precision + self.recall)
