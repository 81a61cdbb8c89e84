"""Answers to questions with fixed choices, each with its evidence."""

from collections.abc import Sequence

from msgspec import Struct

from finecomb.field import Field
from finecomb.packs.answers import paper
from finecomb.packs.answers.evidence import silence
from finecomb.packs.scores import Scores
from finecomb.record import Answer, Record

__all__ = ["AnswerModel", "train_answers"]


class AnswerModel(Struct, frozen=True):
    questions: tuple[paper.PaperQuestion, ...] = ()
    unlearned: tuple[Field, ...] = ()
    """Questions for which no label had evidence to learn from."""

    def answer(self, scores: Scores) -> dict[str, Answer]:
        """An answer to every question, by its id."""
        answers = {model.question.id: model.answer(scores) for model in self.questions}
        return answers | {question.id: silence(question) for question in self.unlearned}


def train_answers(
    labels: Sequence[Record],
    scores: Sequence[Scores],
    questions: Sequence[Field],
    *,
    method: str = "default",
    seed: int = 0,
) -> AnswerModel:
    """Learn from each document's labels and its out-of-fold topic scores.

    Any `method` but `default` is one of the 2018 paper's, and goes with the 2019 paper's way to answer.
    """
    models, unlearned = [], []
    for question in questions:
        labelled = [pair for pair in zip(labels, scores, strict=True) if question.id in pair[0].answers]
        answers = [record.answers[question.id] for record, _ in labelled]
        model = paper.train_question(question, answers, [scored for _, scored in labelled], seed=seed)
        if model:
            models.append(model)
        else:
            unlearned.append(question)
    return AnswerModel(tuple(models), tuple(unlearned))
