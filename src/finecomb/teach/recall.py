"""Recall in one room, from verdicts on random samples of its found and not-found documents."""

import math
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from finecomb.learning.arrays import Offsets

_DRAWS = 20_000
_TAIL = 0.025
_TOO_WIDE = 0.6


class Stratum(NamedTuple):
    """The documents that were found, or those that were not, when a sample was drawn."""

    size: int
    read: int
    """Of the sample, in its order."""
    present: int
    """Of those read."""
    other_present: int = 0
    """Verdicts given outside that order. They are facts, but no evidence about the rest."""
    other_absent: int = 0

    @property
    def known(self) -> int:
        return self.present + self.other_present

    @property
    def unread(self) -> int:
        return self.size - self.read - self.other_present - self.other_absent


class Recall(Struct, frozen=True, kw_only=True):
    """Of the room's documents that have a topic, the share that the chart now shows, with a 95% interval."""

    recall: float
    low: float
    high: float
    missed: int
    """Documents that have the topic, and that nobody has found yet."""
    missed_low: int
    missed_high: int
    found: int
    """Documents that the chart shows, less the false hits to be expected among them."""
    read: int
    sentences: tuple[str, ...] = ()

    @property
    def vague(self) -> bool:
        """The interval is so wide that a best estimate would only mislead."""
        return self.high - self.low > _TOO_WIDE

    @property
    def percentages(self) -> tuple[int, int, int]:
        """Low, best and high, rounded so that 100% is never claimed unless it is so."""
        return math.floor(100 * self.low), math.floor(100 * self.recall), math.ceil(100 * self.high)


def estimate_recall(checked: int, found: Stratum, not_found: Stratum) -> Recall:
    """`checked` documents were known to have the topic before the draw, and are in neither stratum."""
    random = np.random.default_rng(0)
    sure = checked + found.known + not_found.known
    fewest_found, most_found = (sure + _unseen(found, random, high=high) for high in (False, True))
    fewest_missed, most_missed = (_unseen(not_found, random, high=high) for high in (False, True))
    shown, missed = sure + _expected(found, default=1), _expected(not_found, default=0)
    low = float(np.quantile(_share(fewest_found, most_missed), _TAIL, method="lower"))
    high = float(np.quantile(_share(most_found, fewest_missed), 1 - _TAIL, method="higher"))
    return Recall(
        recall=min(max(shown / (shown + missed) if missed else 1.0, low), high),
        low=low,
        high=high,
        missed=round(missed),
        missed_low=int(np.quantile(fewest_missed, _TAIL, method="lower")),
        missed_high=int(np.quantile(most_missed, 1 - _TAIL, method="higher")),
        found=round(shown),
        read=found.read + not_found.read,
    )


def _expected(stratum: Stratum, *, default: float) -> float:
    rate = stratum.present / stratum.read if stratum.read else default
    return min(max(rate * stratum.size - stratum.known, 0), stratum.unread)


def _unseen(stratum: Stratum, random: np.random.Generator, *, high: bool) -> Offsets:
    """Draws of how many unread documents have the topic.

    They are beta-binomial, with one more yes for the high side and one more no for the low. The quantiles of
    those are the exact hypergeometric bounds, which hold even when a sample shows no miss.
    """
    yes, no = stratum.present + high, stratum.read - stratum.present + (not high)
    rates = random.beta(yes, no, _DRAWS) if yes and no else np.full(_DRAWS, float(bool(yes)))
    rest = random.binomial(stratum.size - stratum.read, rates)
    return np.asarray((rest - stratum.other_present).clip(0, stratum.unread))


def _share(found: Offsets, missed: Offsets) -> np.ndarray:
    return np.where(missed > 0, found / np.maximum(found + missed, 1), 1.0)
