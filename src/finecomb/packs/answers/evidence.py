"""Which sentences bear on a question."""

from collections.abc import Iterable

import numpy as np

from finecomb.document import Document
from finecomb.field import Field
from finecomb.learning.arrays import Bools, Floats
from finecomb.packs.passages import joined
from finecomb.packs.scores import Scores
from finecomb.record import Answer, Passage


def evidence_topics(question: Field, scores: Scores) -> list[int]:
    """The columns that hold a question's evidence. With none, the whole document is its evidence."""
    wanted = (*question.evidence, question.id)
    return [column for column, topic in enumerate(scores.topics) if topic in wanted]


def found_sentences(scores: Scores, columns: list[int]) -> Bools:
    if not columns:
        return np.ones(len(scores.document.sentences), np.bool_)
    return np.asarray(scores.found[:, columns].any(axis=1))


def relevance(scores: Scores, columns: list[int]) -> Floats:
    """For each sentence, the confidence that it is evidence."""
    if not columns:
        return np.ones(len(scores.document.sentences), np.float32)
    return np.asarray(scores.confidence[:, columns].max(axis=1))


def marked_sentences(document: Document, passages: Iterable[Passage]) -> Bools:
    marked = np.zeros(len(document.sentences), np.bool_)
    for passage in passages:
        marked[document.sentences_in(passage.start, passage.end)] = True
    return marked


def cite(document: Document, sentences: Iterable[int], confidence: Floats) -> tuple[Passage, ...]:
    """Sentences as passages, in the order of the text, with neighbours joined."""
    return tuple(joined(document, {int(row): float(confidence[row]) for row in sentences}))


def silence(question: Field, confidence: float = 0.5) -> Answer:
    """The answer where nothing bears on the question: never a guess."""
    return Answer((question.silent,), confidence) if question.silent else Answer((), 0.0)
