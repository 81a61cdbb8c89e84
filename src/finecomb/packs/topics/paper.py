"""The 2018 paper's five ways to find passages (Roegiest, Hudek and McNulty)."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from finecomb.document import Document
from finecomb.learning.arrays import Bools
from finecomb.learning.chain import Chains, Sequences
from finecomb.learning.folds import assign_folds
from finecomb.learning.hashed_chains import HashedChains
from finecomb.learning.isotonic import Curve
from finecomb.learning.lbfgs import train_lbfgs
from finecomb.learning.logistic import train_logistic
from finecomb.learning.passive_aggressive import train_pa
from finecomb.learning.sparse import Rows, join, offsets, stack
from finecomb.learning.svm_hmm import train_svm_hmm
from finecomb.packs.scores import Scores
from finecomb.packs.topics.targets import sentence_targets
from finecomb.record import Example
from finecomb.text.clusters import Clusters, shipped_clusters
from finecomb.text.features import word_ngrams
from finecomb.text.tokens import Tokens

_POSSIBLE = 0.05
_LEAST_TO_CALIBRATE = 10
UNCALIBRATED = Curve(np.array([0, 1, 1.5, 2], np.float32), np.array([0, 0.02, 0.5, 0.9], np.float32))
"""For labels too few to measure a curve on: the best path's labels count as likely, the rest not."""


class Method(NamedTuple):
    train: Callable[..., Chains]
    tuned: bool
    """Its features are the paper's tuned ones, which add n-grams of word clusters."""
    bias: bool
    """It has a constant feature. A chain's transitions do that job."""


METHODS = {
    "crf-pa": Method(train_pa, tuned=True, bias=False),
    "crf-lbfgs": Method(train_lbfgs, tuned=True, bias=False),
    "svm-hmm": Method(train_svm_hmm, tuned=True, bias=False),
    "logistic-tuned": Method(train_logistic, tuned=True, bias=True),
    "logistic-plain": Method(train_logistic, tuned=False, bias=True),
}


class Features(Struct, frozen=True):
    """Binary unigrams and bigrams of a sentence's words with their case, and what a method adds."""

    clusters: Clusters | None = None
    bias: bool = False

    @classmethod
    def of(cls, method: Method) -> "Features":
        return cls(shipped_clusters() if method.tuned else None, method.bias)

    def rows(self, tokens: Tokens) -> Rows:
        rows = word_ngrams(tokens, cased=True)
        if self.clusters:
            rows = join(rows, self.clusters.ngrams(tokens))
        if self.bias:
            constant = np.full(rows.height, rows.width, np.int32)
            rows = join(rows, Rows(np.arange(rows.height + 1, dtype=np.int64), constant, rows.width + 1))
        return rows

    def sequences(
        self, examples: Sequence[Example], tokens: Sequence[Tokens], topics: Sequence[str]
    ) -> Sequences:
        bounds = offsets([len(example.document.sentences) for example in examples])
        return Sequences(
            stack([self.rows(each) for each in tokens]), bounds, *sentence_targets(examples, topics)
        )


class PaperTopics(Struct, frozen=True, dict=True, tag="paper"):
    """A chain for each topic. What is found is the best path, as in the paper, whatever its confidence."""

    topics: tuple[str, ...]
    features: Features
    chains: HashedChains
    calibration: Curve = UNCALIBRATED
    """From a marginal, plus 1 on the best path, to a confidence. Margins make poor probabilities."""

    def __post_init__(self) -> None:
        if len(self.topics) != len(self.chains.transitions):
            raise ValueError("each topic needs one chain")

    def score(self, document: Document, tokens: Tokens) -> Scores:
        rows = self.features.rows(tokens)
        found, marginals = self.chains.tag(rows, offsets([rows.height]))
        possible = np.full(len(self.topics), _POSSIBLE, np.float32)
        # A chain with no weights has even odds everywhere, which says nothing.
        confidence = np.maximum(self.calibration(marginals + found) * self.chains.trained, found * possible)
        return Scores(document, tokens, self.topics, confidence, found, possible)


def train(
    examples: Sequence[Example],
    tokens: Sequence[Tokens],
    topics: Sequence[str],
    *,
    method: str = "crf-pa",
    jobs: int = 1,
    seed: int = 0,
) -> PaperTopics:
    """Train at the paper's settings. The weights are the same for any number of jobs."""
    features = Features.of(METHODS[method])
    trainer = partial(METHODS[method].train, jobs=jobs, seed=seed)
    data = features.sequences(examples, tokens, topics)
    held = assign_folds([example.document.text for example in examples], 3, seed) == 0
    calibration = _calibrate(data, held, trainer)
    return PaperTopics(tuple(topics), features, HashedChains.fit(data, trainer), calibration)


def _calibrate(data: Sequences, held: Bools, trainer: Callable[[Sequences], Chains]) -> Curve:
    """One curve for all topics, from documents that a second model was trained without."""
    known, unseen = data.take(~held), data.take(held)
    # A topic that the second model never saw has no marginals to speak of.
    counted = np.repeat(unseen.reviewed & known.targets.any(axis=0), np.diff(unseen.bounds), axis=0)
    if unseen.targets[counted].sum() < _LEAST_TO_CALIBRATE:
        return UNCALIBRATED
    found, marginals = HashedChains.fit(known, trainer).tag(unseen.rows, unseen.bounds)
    return Curve.fit((marginals + found)[counted], unseen.targets[counted])
