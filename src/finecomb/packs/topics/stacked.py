"""The default method: a sparse screen, an encoder where the pack has one, and a blend of their scores."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from finecomb.document import Document
from finecomb.learning.arrays import Bools, Floats, Ints
from finecomb.packs.scores import Scores
from finecomb.packs.topics.blend import Blend, Open, fit_blend
from finecomb.packs.topics.cases import cases_of
from finecomb.packs.topics.context import Context, context_of
from finecomb.packs.topics.encoder import UNSEEN, Encoder, view_of, with_cues, worth_reading
from finecomb.packs.topics.screen import Corpus, Screen, describe
from finecomb.packs.topics.targets import sentence_targets
from finecomb.record import Example
from finecomb.text.tokens import Tokens


class Screened(NamedTuple):
    """A document with the first stage's view of it."""

    document: Document
    tokens: Tokens
    context: Context
    view: Floats

    def open(self, *other_views: Floats) -> Open:
        return Open(len(self.view), *cases_of([self.view, *other_views], self.tokens, self.context))

    def scores(self, topics: Sequence[str], blend: Blend, pairs: Open) -> Scores:
        confidence = blend.confidence(pairs)
        found = blend.found(confidence)
        return Scores(self.document, self.tokens, tuple(topics), confidence, found, blend.possible_from)


class SecondOpinion(Struct, frozen=True):
    """An encoder, and the blend of its view with the screen's."""

    encoder: Encoder
    blend: Blend


class StackedTopics(Struct, frozen=True, tag="default"):
    topics: tuple[str, ...]
    screen: Screen
    blend: Blend
    second: SecondOpinion | None = None

    def __post_init__(self) -> None:
        blends = [self.blend, self.second.blend] if self.second else [self.blend]
        if {len(self.screen.scales), *(len(blend.found_from) for blend in blends)} != {len(self.topics)}:
            raise ValueError("the stages disagree on the number of topics")

    def score(self, document: Document, tokens: Tokens) -> Scores:
        context = context_of(document)
        view = self.screen.margins(describe(document.text, tokens, context)) + 1
        screened = Screened(document, tokens, context, view)
        if not self.second:
            return screened.scores(self.topics, self.blend, screened.open())
        encoder, first = self.second.encoder, self.blend.confidence(screened.open())
        rows = np.flatnonzero(worth_reading(first, self.blend.possible_from, self.topics)).tolist()
        logits = np.full((len(view), len(self.topics) + len(encoder.cues)), UNSEEN, np.float32)
        for row, read in zip(rows, encoder.logits(document.text, tokens, context, rows), strict=True):
            logits[row] = read
        pairs = screened.open(view_of(logits, view, self.topics))
        return with_cues(screened.scores(self.topics, self.second.blend, pairs), logits, encoder.cues)


class Study(NamedTuple):
    """Labelled documents, each screened by a model that was trained without its fold."""

    topics: tuple[str, ...]
    screen: Screen
    screened: list[Screened]
    targets: list[Bools]
    reviewed: Bools
    folds: Ints


def train(
    examples: Sequence[Example],
    tokens: Sequence[Tokens],
    topics: Sequence[str],
    *,
    jobs: int,
    seed: int,
    folds: Ints,
) -> tuple[StackedTopics, list[Scores]]:
    """The model, and each example's scores from one that was trained without its fold."""
    studied = study(examples, tokens, topics, jobs=jobs, seed=seed, folds=folds)
    blend, scores = blend_by_folds(studied, [each.open() for each in studied.screened], seed=seed)
    return StackedTopics(studied.topics, studied.screen, blend), scores


def study(
    examples: Sequence[Example],
    tokens: Sequence[Tokens],
    topics: Sequence[str],
    *,
    jobs: int,
    seed: int,
    folds: Ints,
) -> Study:
    documents = [example.document for example in examples]
    contexts = [context_of(document) for document in documents]
    rows = list(map(describe, (document.text for document in documents), tokens, contexts))
    corpus = Corpus(rows, *sentence_targets(examples, topics))
    screens = [corpus.fit(known, jobs=jobs, seed=seed) for known in training_sets(folds)]
    screened = [
        Screened(documents[number], tokens[number], contexts[number], screens[fold].margins(rows[number]) + 1)
        for number, fold in enumerate(folds)
    ]
    return Study(tuple(topics), screens[-1], screened, corpus.targets, corpus.reviewed, folds)


def blend_by_folds(studied: Study, pairs: Sequence[Open], *, seed: int) -> tuple[Blend, list[Scores]]:
    """The blend of all the documents, and each one's scores from a blend fitted without its fold."""

    def fit(known: list[int]) -> Blend:
        targets = [studied.targets[number] for number in known]
        return fit_blend([pairs[number] for number in known], targets, studied.reviewed[known], seed=seed)

    # One after another: each limits the whole process to one BLAS thread while it runs.
    blends = [fit(known) for known in training_sets(studied.folds)]
    scores = [
        screened.scores(studied.topics, blends[fold], opened)
        for screened, opened, fold in zip(studied.screened, pairs, studied.folds, strict=True)
    ]
    return blends[-1], scores


def training_sets(folds: Ints) -> list[list[int]]:
    """The documents outside each fold, and last all of them. A lone fold has only that last set."""
    count = int(folds.max()) + 1
    outside = [np.flatnonzero(folds != fold).tolist() for fold in range(count)] if count > 1 else []
    return [*outside, list(range(len(folds)))]
