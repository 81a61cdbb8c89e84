"""A score is counts that add up. Ratios come last."""

from collections.abc import Iterable
from statistics import fmean

from msgspec import Struct


class Counts(Struct, frozen=True):
    """`right` and `hit` differ only for passages, where one found passage can hit several labels."""

    found: int = 0
    right: int = 0
    """Of those found."""
    labelled: int = 0
    hit: int = 0
    """Of those labelled."""

    @classmethod
    def of_sets(cls, found: set[int], labelled: set[int]) -> "Counts":
        both = len(found & labelled)
        return cls(len(found), both, len(labelled), both)

    @classmethod
    def of_one(cls, found: bool, labelled: bool) -> "Counts":
        both = int(found and labelled)
        return cls(int(found), both, int(labelled), both)

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.found + other.found,
            self.right + other.right,
            self.labelled + other.labelled,
            self.hit + other.hit,
        )

    @property
    def exact(self) -> bool:
        return self.hit == self.labelled and self.right == self.found

    @property
    def precision(self) -> float:
        return ratio(self.right, self.found)

    @property
    def recall(self) -> float:
        return ratio(self.hit, self.labelled)

    @property
    def f1(self) -> float:
        return ratio(2 * self.precision * self.recall, self.precision + self.recall)


def ratio(part: float, whole: float) -> float:
    """Zero where there is nothing to divide by, so that finding nothing never scores well."""
    return part / whole if whole else 0.0


def mean(values: Iterable[float]) -> float:
    listed = list(values)
    return fmean(listed) if listed else 0.0
