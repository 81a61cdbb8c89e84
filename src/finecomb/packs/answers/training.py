"""Training the default method: terms first, then a blend of their held-out scores with the other signals."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from finecomb.field import Field
from finecomb.learning.arrays import Bools, Floats, Ints
from finecomb.learning.folds import assign_folds
from finecomb.learning.sparse import Rows, Vocabulary, offsets
from finecomb.packs.answers.choices import Choices, choices_in
from finecomb.packs.answers.default import DefaultQuestion
from finecomb.packs.answers.evidence import evidence_topics
from finecomb.packs.answers.excerpt import Excerpt, Reader
from finecomb.packs.answers.learners import LEARNERS, fit_blend, fit_terms, log_odds
from finecomb.packs.answers.phrases import known_phrases
from finecomb.packs.answers.signals import Signals
from finecomb.packs.answers.terms import WIDTH, symbols, wording
from finecomb.record import Answer, Record

FOLDS = 5
FAVOUR = np.float32(np.log(30))
"""For terms that the question's own title, description or choices use."""
TERMS_PRIOR = (0.5, 10.0)
LEAN = 0.3
"""How far the decision leans toward rare choices: 0 is not at all, and 1 as if all were equally common."""
LEAST_WEIGHT = 1e-3


class _Lesson(NamedTuple):
    excerpt: Excerpt
    answer: Answer
    reader: Reader


class _Terms(NamedTuple):
    keys: Ints
    weights: Floats
    """For each choice, term and learner. The bias follows the last term."""
    held_out: Floats
    """For each choice, lesson and learner, the score from weights that were fitted without it."""


def train_question(
    question: Field, labelled: Sequence[tuple[Record, Reader]], *, seed: int
) -> DefaultQuestion | None:
    """None if no document has evidence to learn from."""
    read, marked, silence_was_right = [], [], []
    for record, reader in labelled:
        answer, columns = record.answers[question.id], evidence_topics(question, reader.scores)
        if excerpt := reader.excerpt(columns):
            read.append(_Lesson(excerpt, answer, reader))
        else:
            silence_was_right.append(answer.choices == (question.silent,))
        if excerpt := reader.marked(record, answer, columns):
            marked.append(_Lesson(excerpt, answer, reader))
    if not read and not marked:
        return None
    choices = choices_in(question, (record.answers[question.id] for record, _ in labelled))
    terms = _fit_terms(question, choices, read + marked, seed)

    # The blend learns from what a review would read, since marked evidence is cleaner than that ever is.
    lessons = read or marked
    cues = (f"{question.id}={name}" for name in choices.names)
    signals = Signals(
        tuple(phrase for phrase in known_phrases(question.id) if phrase.choice in choices.names),
        tuple(key for key in cues if all(key in reader.scores.cues for _, reader in labelled)),
    )
    pooled = [
        signals.pooled(excerpt, signals.by_sentence(excerpt, each.scores)) for excerpt, _, each in lessons
    ]
    targets = choices.targets([lesson.answer for lesson in lessons])
    blends = []
    for choice, chosen in enumerate(targets.T):
        priors = np.vstack([[TERMS_PRIOR] * LEARNERS, signals.priors(choices, choice)])
        blends.append(
            fit_blend(np.hstack([terms.held_out[choice, : len(lessons)], pooled]), chosen, *priors.T)
        )
    blend = np.column_stack(blends).astype(np.float32)

    # Both stages are linear, so they fold into one weight a term.
    merged = np.einsum("ctl,lc->tc", terms.weights, blend[:LEARNERS])
    kept = np.abs(merged[:-1]).max(axis=1) > LEAST_WEIGHT
    return DefaultQuestion(
        question=question,
        choices=choices,
        keys=terms.keys[kept],
        term_weights=merged[:-1][kept].astype(np.float16),
        signals=_with_precisions(signals, choices, np.array(pooled), targets),
        signal_weights=blend[LEARNERS:-1],
        bias=blend[-1] + merged[-1],
        lean=(-LEAN * log_odds(targets)).astype(np.float32),
        silent_confidence=round((sum(silence_was_right) + 1) / (len(silence_was_right) + 2), 4),
    )


def _with_precisions(signals: Signals, choices: Choices, pooled: Floats, targets: Bools) -> Signals:
    """A phrase that never matched gets two in three, since it was written to be right."""
    phrases = []
    for phrase, strengths in zip(signals.phrases, pooled.T, strict=False):
        right = targets[strengths > 0, choices.names.index(phrase.choice)]
        phrases.append(replace(phrase, precision=round(float(right.sum() + 1) / (len(right) + 1.5), 4)))
    return replace(signals, phrases=tuple(phrases))


def _fit_terms(question: Field, choices: Choices, lessons: Sequence[_Lesson], seed: int) -> _Terms:
    excerpts = [lesson.excerpt for lesson in lessons]
    rows = Rows(
        offsets([len(excerpt.terms) for excerpt in excerpts]),
        np.concatenate([excerpt.terms for excerpt in excerpts]),
        WIDTH,
        np.concatenate([excerpt.weights[excerpt.owners] for excerpt in excerpts]),
    )
    vocabulary = Vocabulary.of(rows, min_count=2)
    own_words = [symbols(text.lower()) for text in (question.title, question.description, *choices.names)]
    favour = FAVOUR * np.isin(vocabulary.keys, wording(own_words)[0])
    folds = assign_folds([lesson.reader.identity for lesson in lessons], FOLDS, seed)
    targets = choices.targets([lesson.answer for lesson in lessons])
    return _Terms(vocabulary.keys, *_cross_fit(vocabulary.encode(rows).to_scipy(), targets, favour, folds))


def _cross_fit(rows: Any, targets: Bools, favour: Floats, folds: Ints) -> tuple[Floats, Floats]:
    """The weights averaged over the folds, and the scores of the rows that each fold held out."""
    count, numbers = targets.shape[1], np.unique(folds)
    weights = np.zeros((count, rows.shape[1] + 1, LEARNERS), np.float32)
    held_out = np.zeros((count, rows.shape[0], LEARNERS), np.float32)
    mirrored = count == 2 and (targets[:, 0] != targets[:, 1]).all()
    for fold in numbers:
        seen, unseen = rows[folds != fold], rows[folds == fold]
        for choice in range(1 if mirrored else count):
            fitted = fit_terms(seen, targets[folds != fold, choice], favour)
            weights[choice] += fitted / len(numbers)
            held_out[choice, folds == fold] = unseen @ fitted[:-1] + fitted[-1]
    if mirrored:
        weights[1], held_out[1] = -weights[0], -held_out[0]
    return weights, held_out
