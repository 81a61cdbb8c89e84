"""The default method's first stage: a linear SVM a topic, over a sentence's words and those around it."""

from collections.abc import Sequence
from functools import cached_property, reduce

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from finecomb.learning.arrays import Bools, Bytes, Floats, Hashes, Ints
from finecomb.learning.compiled import kernel
from finecomb.learning.hashing import HASH_START, extend, scramble
from finecomb.learning.sparse import Rows, Vocabulary, join, multiply, offsets, renumber, stack
from finecomb.learning.svm import train_svms
from finecomb.packs.topics.context import Context
from finecomb.text.features import BITS, ngrams
from finecomb.text.tokens import Shape, Tokens, tokenise_text

_COST = 0.5
_STEM = 5
_STRETCH = 6
"""A long section gives context this many sentences at a time."""
_CONSTANT = 0
_TYPICAL_RARITY = 6.0


class Screen(Struct, frozen=True, dict=True):
    keys: Ints
    weights: NDArray[np.int8]
    scales: Floats
    """What one step of each topic's weights is worth."""
    intercepts: Floats

    def __post_init__(self) -> None:
        if self.weights.shape != (*self.keys.shape, *self.scales.shape) or self.weights.ndim != 2:
            raise ValueError("the screen's arrays disagree in shape")

    @cached_property
    def _ready(self) -> tuple[Vocabulary, Floats]:
        return Vocabulary(self.keys), self.weights * self.scales

    def margins(self, rows: Rows) -> Floats:
        """For each sentence and topic. A plain negative lies near -1, and a plain positive above 0."""
        vocabulary, weights = self._ready
        return multiply(vocabulary.encode(rows), weights) + self.intercepts


def describe(text: str, tokens: Tokens, context: Context) -> Rows:
    """Each sentence's features: its words and stems, its headings, its list's lead-in and its section."""
    stems, bounds = stems_of(text, tokens)
    headings = tokenise_text(joined := " ".join(context.headings))
    heading_stems, _ = stems_of(joined, headings)
    heading_starts = offsets([len(heading) + 1 for heading in context.headings])
    heading_bounds = np.searchsorted(headings.starts[headings.shapes != Shape.MARK], heading_starts)

    numbers = np.arange(len(context.section))
    opens = np.diff(context.section, prepend=-2) != 0
    opens |= (numbers - np.maximum.accumulate(numbers * opens)) % _STRETCH == 0
    stretches = np.append(bounds[:-1][opens], bounds[-1])

    blocks = [
        _weigh(ngrams(tokens.folded, tokens.bounds), 0.7, 50),
        _weigh(ngrams(stems, bounds, salt=1), 0.7, 40),
        _weigh(ngrams(heading_stems, heading_bounds, salt=2), 0.3, 6).take(context.heading),
        _weigh(ngrams(stems, np.append(0, bounds), orders=(1,), salt=3), 0.15, 20).take(context.lead_in + 1),
        _weigh(ngrams(stems, stretches, orders=(1,), salt=4), 0.45, 70).take(np.cumsum(opens) - 1),
    ]
    return reduce(join, blocks)


def _weigh(rows: Rows, weight: float, typical: int) -> Rows:
    """Damp long rows only a little: scaling rows to one length makes short sentences look too sure."""
    counts = np.diff(rows.indptr)
    values = (weight / np.sqrt((counts + 2 * typical) / 3)).astype(np.float32)
    return rows._replace(values=np.repeat(values, counts))


def stems_of(text: str, tokens: Tokens) -> tuple[Hashes, Ints]:
    """The first letters of each word, without the marks, and where each sentence's start."""
    words = tokens.shapes != Shape.MARK
    letters = np.frombuffer(text.encode("ascii", "replace"), np.uint8)
    stems = _hash_stems(letters, tokens.starts, tokens.ends, tokens.folded, tokens.shapes)
    return stems[words], np.append(0, np.cumsum(words))[tokens.bounds]


@kernel
def _hash_stems(letters: Bytes, starts: Ints, ends: Ints, folded: Hashes, shapes: Bytes) -> Hashes:
    stems = folded.copy()
    for token in range(len(starts)):
        if shapes[token] <= Shape.UPPER.value:
            state = HASH_START
            for at in range(starts[token], min(ends[token], starts[token] + _STEM)):
                state = extend(state, letters[at] | 32)
            stems[token] = scramble(state)
    return stems


class Corpus:
    """Documents' features, numbered once so that a screen can be fitted to any subset of them."""

    def __init__(self, described: Sequence[Rows], targets: Bools, reviewed: Bools) -> None:
        holders = np.zeros(1 << BITS, np.int32)
        for rows in described:
            holders[rows.indices] += 1
        # To save memory only: a fold trains on about half the documents or more, and would drop these too.
        self.keys = np.flatnonzero(holders >= _fewest_holders(len(described) // 2)).astype(np.int32)
        vocabulary = Vocabulary(self.keys)
        self.parts = [_with_constant(vocabulary.encode(rows)) for rows in described]
        self.targets = np.split(targets, offsets([rows.height for rows in described])[1:-1])
        self.reviewed = reviewed

    def fit(self, documents: Sequence[int], *, jobs: int, seed: int) -> Screen:
        """A screen that knows nothing of the other documents: vocabulary and rarity come from these alone."""
        holders = np.zeros(len(self.keys) + 1, np.int32)
        for number in documents:
            holders[self.parts[number].indices] += 1
        kept = holders >= _fewest_holders(len(documents))
        kept[_CONSTANT] = True
        numbers = np.where(kept, np.cumsum(kept) - 1, -1).astype(np.int32)
        parts = [self.parts[number] for number in documents]
        rows = stack([renumber(part, numbers[part.indices], int(kept.sum())) for part in parts])
        targets = np.concatenate([self.targets[number] for number in documents])
        usable = np.repeat(self.reviewed[documents], [part.height for part in parts], axis=0)
        gains = _gains(rows, targets & usable)
        weights = train_svms(rows, targets, usable, gains, cost=_COST, jobs=jobs, seed=seed)
        # A topic that none of these documents was reviewed for must not look half likely everywhere.
        weights[_CONSTANT, ~usable.any(axis=0)] = -1
        return _quantised(self.keys[kept[1:]], weights[1:], weights[_CONSTANT])


def _fewest_holders(documents: int) -> int:
    """A feature of one contract among many is mostly a party's name."""
    return 1 if documents < 40 else 2


def _with_constant(rows: Rows) -> Rows:
    count = rows.height
    constant = Rows(np.arange(count + 1), np.zeros(count, np.int32), 1, np.ones(count, np.float32))
    return join(constant, rows._replace(indices=rows.indices + 1, width=rows.width + 1))


def _gains(rows: Rows, positives: Bools) -> Floats:
    """A weight grows more freely the rarer its feature, and the more its count in the topic surprises."""
    counts = np.bincount(rows.indices, minlength=rows.width) + 1
    rarity = (np.log((rows.height + 1) / counts) + 1) / _TYPICAL_RARITY
    gains = np.empty((positives.shape[1], rows.width), np.float32)
    for column, positive in enumerate(positives.T):
        seen = np.bincount(rows.take(np.flatnonzero(positive)).indices, minlength=rows.width)
        expected = counts * positive.sum() / (rows.height + 1)
        gains[column] = rarity**2 * (0.3 + np.abs(np.log((seen + 1) / (expected + 1))))
    gains[:, _CONSTANT] = 0.5
    return gains


def _quantised(keys: Ints, weights: Floats, intercepts: Floats) -> Screen:
    scales = np.maximum(np.abs(weights).max(axis=0, initial=0), 1e-6) / np.float32(127)
    steps = np.rint(weights / scales).astype(np.int8)
    used = steps.any(axis=1)
    return Screen(keys[used], steps[used], scales, intercepts.copy())
