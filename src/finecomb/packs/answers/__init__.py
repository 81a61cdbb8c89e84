"""Answers to questions with fixed choices, each with its evidence."""

from collections.abc import Sequence

from msgspec import Struct

from finecomb.field import Field
from finecomb.packs.answers import default, paper, training
from finecomb.packs.answers.excerpt import Reader
from finecomb.packs.scores import Scores
from finecomb.record import Answer, Record

__all__ = ["AnswerModel", "train_answers"]


class AnswerModel(Struct, frozen=True):
    questions: tuple[default.DefaultQuestion | paper.PaperQuestion, ...] = ()
    unlearned: tuple[str, ...] = ()
    """Questions for which no label had evidence to learn from."""

    def answer(self, scores: Scores) -> dict[str, Answer]:
        """An answer to every question, by its id."""
        reader = Reader(scores)
        answers = {model.question.id: model.answer(reader) for model in self.questions}
        # Not the choice for silence: the contract may say plenty that we could not learn to read.
        return answers | dict.fromkeys(self.unlearned, Answer((), 0.0, unsure=True))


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
    train = training.train_question if method == "default" else paper.train_question
    readers = [Reader(scored) for scored in scores]
    models, unlearned = [], []
    for question in questions:
        labelled = [pair for pair in zip(labels, readers, strict=True) if question.id in pair[0].answers]
        if model := train(question, labelled, seed=seed):
            models.append(model)
        else:
            unlearned.append(question.id)
    return AnswerModel(tuple(models), tuple(unlearned))
