"""The 2019 paper's method: the evidence's bigram TF-IDF, balanced by SMOTE, then logistic regression."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from finecomb.field import Field
from finecomb.learning.arrays import Floats, Ints
from finecomb.learning.balancing import Balancing, balance
from finecomb.learning.sparse import Rows, Vocabulary, stack
from finecomb.packs.answers.choices import Choices, choices_in
from finecomb.packs.answers.evidence import (
    cite,
    evidence_topics,
    found_sentences,
    marked_sentences,
    relevance,
    silence,
)
from finecomb.packs.answers.excerpt import Reader
from finecomb.record import Answer, Record

NEVER = -30.0
"""The bias of a choice that no evidence was labelled with."""


class TfIdf(Struct, frozen=True, dict=True):
    """The paper's equations 1 and 2, scaled to unit length."""

    keys: Ints
    idf: NDArray[np.float16]

    def __post_init__(self) -> None:
        if self.keys.ndim != 1 or self.idf.shape != self.keys.shape:
            raise ValueError("A question's vocabulary is damaged.")

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.keys)

    def weigh(self, terms: Rows) -> Rows:
        rows, places, counts = _count(self.vocabulary.encode(terms))
        values = counts * self.idf[places].astype(np.float32)
        values /= np.sqrt(np.bincount(rows, values**2))[rows]
        indptr = np.searchsorted(rows, np.arange(terms.height + 1))
        return Rows(indptr, places, len(self.keys), values.astype(np.float32))


def fit_tfidf(sentences: Rows, *, min_count: int = 1) -> TfIdf:
    keys, frequency = np.unique(_count(sentences)[1], return_counts=True)
    idf = np.log((1 + sentences.height) / (1 + frequency)) + 1
    return TfIdf(keys[frequency >= min_count], idf[frequency >= min_count].astype(np.float16))


def _count(terms: Rows) -> tuple[Any, Ints, Any]:
    """The row, term and count of each distinct entry."""
    rows = np.repeat(np.arange(terms.height, dtype=np.int64), np.diff(terms.indptr))
    entries, counts = np.unique(rows << 32 | terms.indices, return_counts=True)
    return entries >> 32, (entries & 0xFFFFFFFF).astype(np.int32), counts


class Classifier(Struct, frozen=True):
    """Chooses from the evidence's terms, which come as a row a sentence."""

    choices: Choices
    tfidf: TfIdf
    weights: NDArray[np.float16]
    bias: Floats

    def __post_init__(self) -> None:
        count = len(self.choices.names)
        if self.weights.shape != (len(self.tfidf.keys), count) or self.bias.shape != (count,):
            raise ValueError("A question's weights are damaged.")

    def probabilities(self, evidence: Rows) -> Floats:
        """The paper's equation 5."""
        vector = self.tfidf.weigh(_as_one(evidence))
        assert vector.values is not None
        return self.choices.probabilities(vector.values @ self.weights[vector.indices] + self.bias)


def fit_classifier(
    evidence: Sequence[Rows], answers: Sequence[Answer], choices: Choices, *, balancing: Balancing, seed: int
) -> Classifier:
    targets = choices.targets(answers)
    tfidf = fit_tfidf(stack(evidence))
    rows = tfidf.weigh(stack([_as_one(terms) for terms in evidence])).to_scipy()
    if choices.multiple:
        both = [_regress(rows, column.astype(np.int32), 2, balancing, seed) for column in targets.T]
        fitted = np.column_stack([pair[:, 1] - pair[:, 0] for pair in both])
    else:
        fitted = _regress(rows, targets.argmax(axis=1).astype(np.int32), len(choices.names), balancing, seed)
    return Classifier(choices, tfidf, fitted[:-1].astype(np.float16), fitted[-1])


def _regress(rows: Any, classes: Ints, count: int, balancing: Balancing, seed: int) -> Floats:
    """A column a class, and a row a term followed by the bias."""
    from sklearn.linear_model import LogisticRegression

    fitted = np.zeros((rows.shape[1] + 1, count), np.float32)
    if (classes == classes[0]).all():
        fitted[-1, classes[0]] = np.log(len(classes) + 1)
        return fitted
    model = LogisticRegression(max_iter=1000).fit(*balance(rows, classes, method=balancing, seed=seed))
    fitted[-1, np.setdiff1d(np.arange(count), classes)] = NEVER
    # Of two classes, scikit-learn gives the weights of the second alone.
    fitted[:, model.classes_[-len(model.coef_) :]] = np.vstack([model.coef_.T, model.intercept_])
    return fitted


def _as_one(sentences: Rows) -> Rows:
    return Rows(sentences.indptr[[0, -1]], sentences.indices, sentences.width)


class PaperQuestion(Struct, frozen=True, tag="paper"):
    question: Field
    classifier: Classifier

    def answer(self, reader: Reader) -> Answer:
        scores = reader.scores
        columns = evidence_topics(self.question, scores)
        found = found_sentences(scores, columns)
        if not found.any():
            return silence(self.question)
        choices = self.classifier.choices
        probabilities = self.classifier.probabilities(reader.bigrams.take(np.flatnonzero(found)))
        picked = choices.pick(probabilities)
        confidence = choices.confidence(probabilities, picked)
        evidence = cite(scores.document, np.flatnonzero(found), relevance(scores, columns))
        return Answer(choices.named(picked), round(confidence, 4), evidence, choices.doubtful(confidence))


def train_question(
    question: Field, labelled: Sequence[tuple[Record, Reader]], *, seed: int
) -> PaperQuestion | None:
    """Learn from the marked evidence, or else from the found. None if there is neither."""
    evidence, kept = [], []
    for record, reader in labelled:
        answer, scored = record.answers[question.id], reader.scores
        sentences = marked_sentences(scored.document, answer.evidence)
        if not sentences.any():
            sentences = found_sentences(scored, evidence_topics(question, scored))
        if sentences.any():
            evidence.append(reader.bigrams.take(np.flatnonzero(sentences)))
            kept.append(answer)
    if not kept:
        return None
    choices = choices_in(question, (record.answers[question.id] for record, _ in labelled))
    return PaperQuestion(question, fit_classifier(evidence, kept, choices, balancing="smote", seed=seed))
