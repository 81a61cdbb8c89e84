"""A taught question: its evidence is a taught topic, and its answers are learned as any pack's are."""

from collections.abc import Mapping

import numpy as np

from finecomb.deal import Deal
from finecomb.field import Field
from finecomb.learning.folds import assign_folds
from finecomb.measures.counts import Counts
from finecomb.packs.answers import AnswerModel, train_answers
from finecomb.packs.card import ENOUGH_EXAMPLES
from finecomb.packs.scores import Scores
from finecomb.packs.topics.taught import TaughtTopics, Wording
from finecomb.packs.training import chosen
from finecomb.record import Record
from finecomb.teach.decided import Decided
from finecomb.text.tokens import tokenise

_FOLDS = 3


def learn_answers(
    deal: Deal, question: Field, wording: Wording, decided: Mapping[str, Decided]
) -> AnswerModel:
    return train_answers(*_answered(deal, question, wording, decided), [question])


def check_answers(
    deal: Deal, question: Field, wording: Wording, decided: Mapping[str, Decided]
) -> Counts | None:
    """How many held-out answers are right once their evidence has been found. None with too few."""
    if sum(each.answer is not None for each in decided.values()) < ENOUGH_EXAMPLES:
        return None
    labels, scores = _answered(deal, question, wording, decided)
    folds = assign_folds([each.document.text for each in scores], _FOLDS, 0)
    right = 0
    for fold in np.unique(folds):
        model = train_answers(chosen(labels, folds != fold), chosen(scores, folds != fold), [question])
        for label, scored in chosen(zip(labels, scores, strict=True), folds == fold):
            right += set(model.answer(scored)[question.id].choices) == set(label.answers[question.id].choices)
    return Counts(len(labels), right, len(labels), right)


def _answered(
    deal: Deal, question: Field, wording: Wording, decided: Mapping[str, Decided]
) -> tuple[list[Record], list[Scores]]:
    topics = TaughtTopics((question.id,), (wording,))
    labels, scores = [], []
    for each in decided.values():
        if each.answer:
            name = each.decisions[0][0]
            document = deal.document(name)
            labels.append(Record(name=name, answers={question.id: each.answer}))
            scores.append(topics.score(document, tokenise(document)))
    return labels, scores
