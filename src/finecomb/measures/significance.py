"""How far an average over topics can be trusted, by Student's t as in the 2018 paper."""

from collections.abc import Sequence
from math import sqrt
from statistics import stdev

from msgspec import Struct

from finecomb.measures.counts import mean


class Estimate(Struct, frozen=True):
    """A mean and its 95% interval. One value gives no interval."""

    mean: float
    low: float | None = None
    high: float | None = None


def estimate(values: Sequence[float]) -> Estimate:
    """The mean of some proportions, with its interval kept between 0 and 1."""
    from scipy.special import stdtrit

    centre = mean(values)
    if len(values) < 2:
        return Estimate(centre)
    margin = float(stdtrit(len(values) - 1, 0.975)) * stdev(values) / sqrt(len(values))
    return Estimate(centre, max(centre - margin, 0.0), min(centre + margin, 1.0))


def paired_t_test(first: Sequence[float], second: Sequence[float]) -> float | None:
    """The two-sided p-value of the differences' mean being zero. One pair gives none."""
    from scipy.special import stdtr

    differences = [one - other for one, other in zip(first, second, strict=True)]
    if len(differences) < 2:
        return None
    error = stdev(differences) / sqrt(len(differences))
    if not error:
        return 0.0 if differences[0] else 1.0
    return float(2 * stdtr(len(differences) - 1, -abs(mean(differences)) / error))
