"""A rising curve from a model's score to the share of such scores that turn out right."""

import numpy as np
from msgspec import Struct

from finecomb.learning.arrays import Bools, Floats


class Curve(Struct, frozen=True):
    """Straight lines between points, and level beyond the ends."""

    scores: Floats
    shares: Floats

    def __post_init__(self) -> None:
        if self.scores.ndim != 1 or self.scores.shape != self.shares.shape or not len(self.scores):
            raise ValueError("a curve needs a share for each score")
        if not ((self.shares >= 0) & (self.shares <= 1)).all() or not np.isfinite(self.scores).all():
            raise ValueError("a curve's points are out of range")

    @classmethod
    def fit(cls, scores: Floats, truths: Bools) -> "Curve":
        """Isotonic regression, with a point in the middle of each level run so that the curve keeps ranks."""
        from scipy.optimize import isotonic_regression

        distinct, places, counts = np.unique(scores, return_inverse=True, return_counts=True)
        levels = isotonic_regression(np.bincount(places, truths) / counts, weights=counts)
        middles = np.add.reduceat(distinct * counts, levels.blocks[:-1]) / levels.weights
        # Half a case each way, so that a short run is never taken for certain.
        shares = (levels.x[levels.blocks[:-1]] * levels.weights + 0.5) / (levels.weights + 1)
        return cls(middles.astype(np.float32), np.maximum.accumulate(shares).astype(np.float32))

    def __call__(self, scores: Floats) -> Floats:
        return np.interp(scores, self.scores, self.shares).astype(np.float32)
