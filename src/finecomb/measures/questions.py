"""Answers against labelled ones."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import Struct

from finecomb.measures.counts import Counts, mean, ratio
from finecomb.record import Answer, Example, Record


class QuestionScore(Struct, frozen=True):
    documents: int
    right: int
    """Answers with exactly the labelled choices."""
    choices: dict[str, Counts]
    """Every choice that was labelled or given."""
    confusion: dict[str, dict[str, int]]
    """How often each labelled answer met each given one. Several choices are joined by `;`."""

    @property
    def accuracy(self) -> float:
        return ratio(self.right, self.documents)

    @property
    def precision(self) -> float:
        return mean(counts.precision for counts in self.choices.values())

    @property
    def recall(self) -> float:
        return mean(counts.recall for counts in self.choices.values())

    @property
    def f1(self) -> float:
        """Macro F1: each choice weighs the same, however rare."""
        return mean(counts.f1 for counts in self.choices.values())


def score_choices(labelled: Iterable[Collection[str]], given: Iterable[Collection[str]]) -> QuestionScore:
    """One question's score, from each document's choices. No answer is a wrong answer."""
    pairs = Counter(zip(map(frozenset, labelled), map(frozenset, given), strict=True))
    choices: dict[str, Counts] = {}
    confusion: dict[str, dict[str, int]] = {}
    for (label, answer), times in pairs.items():
        confusion.setdefault(";".join(sorted(label)), {})[";".join(sorted(answer))] = times
        for choice in label | answer:
            both = times * (choice in label and choice in answer)
            counts = Counts(times * (choice in answer), both, times * (choice in label), both)
            choices[choice] = choices.get(choice, Counts()) + counts
    right = sum(times for (label, answer), times in pairs.items() if label == answer)
    return QuestionScore(pairs.total(), right, dict(sorted(choices.items())), dict(sorted(confusion.items())))


def measure_questions(
    examples: Sequence[Example], results: Sequence[Record], questions: Iterable[str]
) -> dict[str, QuestionScore]:
    """Each question's score over the documents that have a labelled answer to it."""
    scores = {}
    for question in questions:
        pairs = [
            (labels.answers[question].choices, result.answers.get(question, Answer(())).choices)
            for (_, labels), result in zip(examples, results, strict=True)
            if question in labels.answers
        ]
        scores[question] = score_choices([label for label, _ in pairs], [answer for _, answer in pairs])
    return scores


def contractnli_measures(scores: Mapping[str, QuestionScore]) -> dict[str, float]:
    """Accuracy and the F1 of `yes` and of `no`, each averaged over the questions where it is labelled."""
    measures = {"accuracy": mean(score.accuracy for score in scores.values() if score.documents)}
    for choice in ("yes", "no"):
        counts = [score.choices.get(choice, Counts()) for score in scores.values()]
        measures[f"f1_{choice}"] = mean(each.f1 for each in counts if each.labelled)
    return measures
