"""How good a lesson's model is, in figures and in plain words."""

from collections import Counter

from msgspec import Struct

from finecomb.field import Field
from finecomb.measures.counts import Counts
from finecomb.packs.card import BAR_PRECISION, BAR_RECALL, ENOUGH_EXAMPLES
from finecomb.packs.topics.taught import POSSIBLE_FROM
from finecomb.teach.accuracy import Accuracy
from finecomb.teach.training import Trained

FIRST_GOAL = 30
"""Yeses. With fewer, a share of them is uncertain by more than about 15 points."""
_FEWEST_DOCUMENTS, _FEWEST_NOES = 3, 5

CAVEAT = (
    "These are estimates from chosen examples, and are often 15 points out. They cannot count wordings that"
    " are unlike every example."
)


class Standing(Struct, frozen=True, kw_only=True):
    yes: int = 0
    no: int = 0
    documents: int = 0
    """Those that hold a decision."""
    precision: float | None = None
    """Estimated for the whole room, as is `recall`. Absent until there are enough examples."""
    recall: float | None = None
    needed: int = FIRST_GOAL
    """How many more yeses to aim for."""
    training: bool = False
    """Newer figures are on their way."""
    can_apply: bool = False
    applied: bool = False
    """The chart shows what has been taught so far."""
    pack: str | None = None
    """Its folder, once there is one."""
    sentences: tuple[str, ...] = ()


def figures(trained: Trained) -> Accuracy | None:
    """None while they would be mostly chance."""
    documents = sum(each.yes > 0 for each in trained.decided.values())
    vouched = any(each.marks.complete for each in trained.decided.values())
    enough = trained.yes >= ENOUGH_EXAMPLES and documents >= _FEWEST_DOCUMENTS
    return trained.accuracy if enough and (trained.no >= _FEWEST_NOES or vouched) else None


def meets_bar(trained: Trained) -> bool:
    accuracy = figures(trained)
    return bool(
        accuracy
        and trained.yes >= FIRST_GOAL
        and accuracy.precision >= BAR_PRECISION
        and accuracy.recall >= BAR_RECALL
    )


def needed(trained: Trained) -> int:
    """Accuracy grows about evenly with each doubling of the examples, so the goals double."""
    goal = FIRST_GOAL
    while goal <= trained.yes:
        goal *= 2
    return 0 if meets_bar(trained) else goal - trained.yes


def in_words(field: Field, trained: Trained, *, correcting: bool) -> tuple[str, ...]:
    accuracy = figures(trained)
    words = _accuracy(accuracy) if accuracy else [_no_figures(trained)]
    if accuracy and correcting:
        words.append(f"Uncorrected, the pack {_tally(trained.learner.uncorrected())}.")
    if field.type == "question":
        words += _answers(field, trained)
    words.append(_advice(trained, correcting=correcting))
    return (*words, f"{CAVEAT} “What did we miss?” measures recall.") if accuracy else tuple(words)


def _accuracy(accuracy: Accuracy) -> list[str]:
    return [
        f"Across the room, expect it to find about {accuracy.recall:.0%} of the passages (recall), and about"
        f" {accuracy.precision:.0%} of its finds to be right (precision).",
        f"Tested on documents that it had not learned from, it {_tally(accuracy.tested)}.",
    ]


def _tally(counts: Counts) -> str:
    wrong = counts.found - counts.right
    return f"found {counts.hit} of your {counts.labelled} accepted passages, with {wrong} wrong"


def _no_figures(trained: Trained) -> str:
    if not trained.decided:
        return "Nothing has been decided yet. Answer a few proposals, or highlight a passage in any document."
    return (
        f"It is too early to measure. That takes {ENOUGH_EXAMPLES} yeses from {_FEWEST_DOCUMENTS} or more"
        f" documents, and {_FEWEST_NOES} noes."
    )


def _answers(question: Field, trained: Trained) -> list[str]:
    words = []
    if answers := trained.answers:
        words.append(
            f"Given the right passage, it chose your answer {answers.right} times in {answers.found}."
        )
    given = Counter(
        choice for each in trained.decided.values() if each.answer for choice in each.answer.choices
    )
    few = [f"“{choice}” ({given[choice]})" for choice in question.choices if given[choice] < ENOUGH_EXAMPLES]
    if few:
        words.append(
            f"Each choice needs about {ENOUGH_EXAMPLES} examples. These have fewer: {', '.join(few)}."
        )
    return words


def _advice(trained: Trained, *, correcting: bool) -> str:
    bar = f"{BAR_PRECISION:.0%} precision and {BAR_RECALL:.0%} recall"
    more = f"{needed(trained)} more {'yes' if needed(trained) == 1 else 'yeses'}"
    if meets_bar(trained):
        return f"That meets the usual bar for use, {bar}."
    if trained.no >= _FEWEST_NOES and all(spot.confidence < POSSIBLE_FROM for spot in trained.queue):
        return "Nothing left in the room looks likely. Search for other wordings, and highlight any you find."
    if correcting:
        return f"Even one correction carries over to passages like it. For firmer figures, aim for {more}."
    if trained.yes >= ENOUGH_EXAMPLES and figures(trained) is None and trained.no < _FEWEST_NOES:
        return "With yeses alone it finds too much. Answer some proposals, so that it learns where to stop."
    if trained.yes < FIRST_GOAL:
        return f"Aim for {more} before you rely on it."
    return f"That is short of the usual bar of {bar}. Aim for {more}: each doubling adds a few points."
