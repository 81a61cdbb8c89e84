"""Which of a part's numbers (`1.`, `1.1`, `2.`) are its own sections, and which count something else."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

Path = tuple[int, ...]

_OPEN_RUNS = 4
_LOOKAHEAD = 40


class Count(NamedTuple):
    """A number, and how it is set."""

    path: Path
    headed: bool
    weak: bool
    """It has no full stop, so it may be a quantity or a street number."""
    size: int
    """The characters up to the next number."""


@lru_cache(maxsize=4096)
def path_of(label: str) -> Path:
    """`4.01` is (4, 1), `16.0` is (16,), and `40A` falls between 40 and 40.1."""
    if label[-1].isalpha():
        return (*path_of(label[:-1]), 0, ord(label[-1]) - ord("A") + 1)
    path = tuple(map(int, label.split(".")))
    return path[:-1] if len(path) > 1 and path[-1] == 0 else path


@lru_cache(maxsize=4096)
def skipped(before: Path, after: Path) -> int | None:
    """How many numbers are missing between two, or None if the second does not come later."""
    if after <= before:
        return None
    level = next(
        (i for i, (one, two) in enumerate(zip(before, after, strict=False)) if one != two), len(before)
    )
    step = after[level] - (before[level] if level < len(before) else 0)
    return max(step - 1, 0) + sum(max(part - 1, 0) for part in after[level + 1 :])


def main_run(counts: Sequence[Count]) -> list[int]:
    """The indices of the numbers that count the sections."""
    runs = _runs(counts)
    if not runs:
        return []
    sizes = [sum(counts[index].size for index in run) for run in runs]
    # The first run is the body, unless it is a list of parties or recitals before a much longer one.
    for run, size in zip(runs, sizes, strict=True):
        headings = sum(counts[index].headed for index in run)
        if size >= max(sizes) / 2 or (headings >= 4 and size > 300 * len(run)):
            return run if len(run) > 1 or not counts[run[0]].weak else []
    return []


def _runs(counts: Sequence[Count]) -> list[list[int]]:
    runs: list[list[int]] = []
    recent: list[list[int]] = []
    for index, count in enumerate(counts):
        if count.weak and any(
            later.path == count.path and not later.weak for later in counts[index + 1 : index + 4]
        ):
            continue
        run = _next_in(counts, index, recent) or _after_gap(counts, index, recent)
        if run is None:
            if count.weak and not (count.headed and (count.path == (1,) or _continued(counts, index))):
                continue
            run = []
            runs.append(run)
        run.append(index)
        others = [other for other in recent if other is not run]
        if len(others) >= _OPEN_RUNS:
            others.remove(min(others, key=len))
        recent = [run, *others]
    return runs


def _next_in(counts: Sequence[Count], index: int, runs: list[list[int]]) -> list[int] | None:
    """The run in which this number comes next."""
    count = counts[index]
    fitting = [run for run in runs if skipped(counts[run[-1]].path, count.path) == 0]
    if count.weak and not count.headed:
        fitting = [run for run in fitting if counts[run[0]].weak]
    if len(fitting) < 2 or len(count.path) > 1:
        return fitting[0] if fitting else None
    # A list inside section 2 has reached its own 2. Whose is the 3?
    inner, outer = fitting[:2]
    for one, two in pairwise(counts[index : index + _LOOKAHEAD]):
        resumes = skipped(counts[outer[-1]].path, two.path) == 0 and skipped(one.path, two.path) != 0
        if resumes and two.path <= count.path:
            return inner
    alike = [run for run in (inner, outer) if counts[run[0]].headed == count.headed]
    return alike[0] if len(alike) == 1 else min(inner, outer)


def _after_gap(counts: Sequence[Count], index: int, runs: list[list[int]]) -> list[int] | None:
    """The run that this number carries on, after numbers that were left out or not seen."""
    count = counts[index]
    if count.weak and not (count.headed and _continued(counts, index)):
        return None
    for run in sorted(runs, key=len, reverse=True):
        last = counts[run[-1]].path
        gap = skipped(last, count.path)
        if gap is None:
            continue
        ahead = [later.path for later in counts[index + 1 : index + 4] if skipped(last, later.path) == 0]
        if ahead and (gap > 1 or ahead[0] <= count.path):
            continue
        if gap <= 2 or (_continued(counts, index) and count.path[0] - last[0] <= 3):
            return run
    return None


def _continued(counts: Sequence[Count], index: int) -> bool:
    return index + 1 < len(counts) and skipped(counts[index].path, counts[index + 1].path) == 0
