"""The default method: the terms of an excerpt and its other signals, blended into a chance for each choice."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from finecomb.field import Field
from finecomb.learning.arrays import Bools, Floats, Ints, Offsets
from finecomb.learning.folds import assign_folds
from finecomb.learning.sparse import Rows, Vocabulary, offsets
from finecomb.packs.answers.choices import UNSURE_BELOW, Choices, choices_in
from finecomb.packs.answers.evidence import cite, evidence_topics, found_sentences, relevance, silence
from finecomb.packs.answers.excerpt import Excerpt, Reader
from finecomb.packs.answers.learners import fit_blend, fit_terms, log_odds, sigmoid
from finecomb.packs.answers.phrases import known_phrases
from finecomb.packs.answers.signals import Signals
from finecomb.packs.answers.terms import WIDTH, symbols, wording
from finecomb.record import Answer, Record

FOLDS = 5
FAVOUR = float(np.log(30))
"""For terms that the question's own title, description or choices use."""
TERMS_PRIOR = (0.4, 10.0)
BALANCE = 0.4
"""How far the decision leans toward rare choices: 0 is not at all, and 1 as if all were equally common."""
DECIDING_SHARE = 0.5
MOST_DECIDING = 3
AUG = True


class DefaultQuestion(Struct, frozen=True, dict=True, kw_only=True, tag="default"):
    question: Field
    choices: Choices
    keys: Ints
    term_weights: NDArray[np.float16]
    signals: Signals
    signal_weights: Floats
    bias: Floats
    lean: Floats
    """Added to each choice's logit for the decision alone, so that confidences stay probabilities."""
    silent_confidence: float

    def __post_init__(self) -> None:
        count = len(self.choices.names)
        arrays = self.keys, self.term_weights, self.signal_weights, self.bias, self.lean
        shapes = (self.keys.size,), (self.keys.size, count), (self.signals.count, count), (count,), (count,)
        if tuple(array.shape for array in arrays) != shapes:
            raise ValueError(f"The weights of the question {self.question.id} are damaged.")

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.keys)

    def answer(self, reader: Reader) -> Answer:
        scores = reader.scores
        columns = evidence_topics(self.question, scores)
        excerpt = reader.excerpt(columns)
        if excerpt is None:
            return silence(self.question, self.silent_confidence)
        logits, votes = self._weigh(excerpt, reader)
        picked = self.choices.pick(sigmoid(logits + self.lean))
        chances = sigmoid(logits) + 1e-9
        if not self.choices.multiple and len(chances) > 1:
            chances /= chances.sum()
        confidence, names = self.choices.confidence(chances, picked), self.choices.named(picked)

        found = found_sentences(scores, columns)[excerpt.sentences]
        silent = names == silence(self.question).choices
        cited = np.flatnonzero(found) if columns else np.zeros(0, np.int64)
        if not silent:
            cited = np.concatenate([cited, _deciding(votes[:, picked])])
            cited = cited if len(cited) else excerpt.weights.argmax(keepdims=True)
        evidence = cite(scores.document, excerpt.sentences[cited], relevance(scores, columns))
        # Labels that all agree teach nothing about telling choices apart.
        unsure = confidence < UNSURE_BELOW or len(chances) == 1 or not (silent or found.any())
        return Answer(names, round(confidence, 4), evidence, unsure)

    def _weigh(self, excerpt: Excerpt, reader: Reader) -> tuple[Floats, Floats]:
        """Each choice's logit, and what each sentence adds to it."""
        by_sentence = self.signals.by_sentence(excerpt, reader.scores)
        pooled = self.signals.pooled(excerpt, by_sentence)
        places = self.vocabulary.find(excerpt.terms)
        owners = excerpt.owners[places >= 0]
        by_term = self.term_weights[places[places >= 0]] * excerpt.weights[owners, None]
        by_signal = pooled[:, None] * self.signal_weights
        votes = np.column_stack([np.bincount(owners, column, len(by_sentence)) for column in by_term.T])
        votes = votes.astype(np.float32)
        np.add.at(votes, by_sentence.argmax(axis=0), by_signal[: by_sentence.shape[1]])
        return by_term.sum(axis=0) + by_signal.sum(axis=0) + self.bias, votes


def _deciding(votes: Floats) -> Offsets:
    """For each column, the few rows that did most for it."""
    best = np.argsort(-votes, axis=0, kind="stable")[:MOST_DECIDING]
    theirs = np.take_along_axis(votes, best, axis=0)
    return np.asarray(best[(theirs > 0) & (theirs >= DECIDING_SHARE * theirs[0])])


class _Lesson(NamedTuple):
    excerpt: Excerpt
    answer: Answer
    reader: Reader
    marked: bool


def train_question(
    question: Field, labels: Sequence[Record], readers: Sequence[Reader], *, seed: int
) -> DefaultQuestion | None:
    """None if no document has evidence to learn from."""
    lessons, silent = [], []
    for record, reader in zip(labels, readers, strict=True):
        answer = record.answers[question.id]
        columns = evidence_topics(question, reader.scores)
        if excerpt := reader.excerpt(columns):
            lessons.append(_Lesson(excerpt, answer, reader, False))
        else:
            silent.append(answer.choices == (question.silent,))
        if AUG and (marked := reader.marked(record, answer, columns)):
            lessons.append(_Lesson(marked, answer, reader, True))
    if not lessons:
        return None
    choices = choices_in(question, [lesson.answer for lesson in lessons])
    targets = choices.targets([lesson.answer for lesson in lessons])
    keys, rows = _term_rows([lesson.excerpt for lesson in lessons])
    own_words = [symbols(text.lower()) for text in (question.title, question.description, *choices.names)]
    favour = np.float32(FAVOUR) * np.isin(keys, wording(own_words)[0])
    folds = assign_folds([lesson.reader.identity for lesson in lessons], FOLDS, seed)
    fitted, held_out = _cross_fit(rows, targets, favour, folds)

    # The blend learns only from what a review would have read, unless that is nothing.
    real = np.array([not lesson.marked for lesson in lessons])
    real |= not real.any()
    cues = [f"{question.id}={name}" for name in choices.names]
    signals = Signals(
        tuple(phrase for phrase in known_phrases(question.id) if phrase.choice in choices.names),
        tuple(key for key in cues if all(key in reader.scores.cues for reader in readers)),
    )
    pooled = np.array(
        [
            signals.pooled(excerpt, signals.by_sentence(excerpt, reader.scores))
            for (excerpt, _, reader, _), used in zip(lessons, real, strict=True)
            if used
        ]
    )
    terms, others, bias = [], [], []
    for choice, chosen in enumerate(targets[real].T):
        priors = np.vstack([TERMS_PRIOR, TERMS_PRIOR, signals.priors(choices, choice)])
        blend, offset = fit_blend(np.hstack([held_out[choice, real], pooled]), chosen, *priors.T)
        merged = fitted[choice] @ blend[:2]
        terms.append(merged[:-1])
        others.append(blend[2:])
        bias.append(offset + merged[-1])
    term_weights = np.column_stack(terms).astype(np.float16)
    kept = np.abs(term_weights).max(axis=1) > 1e-3
    return DefaultQuestion(
        question=question,
        choices=choices,
        keys=keys[kept],
        term_weights=term_weights[kept],
        signals=signals,
        signal_weights=np.column_stack(others).astype(np.float32),
        bias=np.array(bias, np.float32),
        lean=(-BALANCE * log_odds(targets[real])).astype(np.float32),
        silent_confidence=round((sum(silent) + 1) / (len(silent) + 2), 4),
    )


def _term_rows(excerpts: Sequence[Excerpt]) -> tuple[Ints, Any]:
    """The terms that recur, and a CSR matrix of them with a row an excerpt."""
    rows = Rows(
        offsets([len(excerpt.terms) for excerpt in excerpts]),
        np.concatenate([excerpt.terms for excerpt in excerpts]),
        WIDTH,
        np.concatenate([excerpt.weights[excerpt.owners] for excerpt in excerpts]),
    )
    vocabulary = Vocabulary.of(rows, min_count=2)
    return vocabulary.keys, vocabulary.encode(rows).to_scipy()


def _cross_fit(rows: Any, targets: Bools, favour: Floats, folds: Ints) -> tuple[Floats, Floats]:
    """For each choice, the learners' weights averaged over the folds, and their scores on held-out rows."""
    count = targets.shape[1]
    fitted = np.zeros((count, rows.shape[1] + 1, 2), np.float32)
    held_out = np.zeros((count, rows.shape[0], 2), np.float32)
    mirrored = count == 2 and (targets[:, 0] != targets[:, 1]).all()
    for fold in np.unique(folds):
        seen, unseen = rows[folds != fold], rows[folds == fold]
        for choice in range(1 if mirrored else count):
            weights = fit_terms(seen, targets[folds != fold, choice], favour)
            fitted[choice] += weights / len(np.unique(folds))
            held_out[choice, folds == fold] = unseen @ weights[:-1] + weights[-1]
    if mirrored:
        fitted[1], held_out[1] = -fitted[0], -held_out[0]
    return fitted, held_out
