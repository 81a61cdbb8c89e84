"""The part of a document that the default method reads for a question."""

import re
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from finecomb.document import Document
from finecomb.learning.arrays import Floats, Ints, Offsets
from finecomb.learning.sparse import Rows
from finecomb.packs.answers.evidence import found_sentences, marked_sentences, relevance
from finecomb.packs.answers.terms import bigrams, symbols, wording
from finecomb.packs.scores import Scores
from finecomb.record import Answer, Record

MOST_EVIDENCE = 10
POWER = 0.5
LEAST_WEIGHT = 0.12
NEARBY = {-1: 0.4, 0: 1.0, 1: 0.7, 2: 0.4}
"""What a sentence counts for by its distance from the evidence. An exception tends to follow its rule."""
SAME_CLAUSE = 0.5
"""The least that the rest of the evidence's clause counts for, up to `REACH` sentences away."""
OTHER_CLAUSE = 0.4
"""What is left of a neighbour's share when it lies in another clause."""
REACH = 8
LONGEST_LIST = 16

_ITEM = re.compile(r"\(?(?:[a-zA-Z]|[ivx]+|\d{1,2})\)|[a-z]")
_UNFINISHED = re.compile(r"(?:[:;,]|\b(?:and|or))$")


class Excerpt(NamedTuple):
    """Evidence and its surroundings, in the order of the text."""

    sentences: Offsets
    confidence: Floats
    weights: Floats
    """How much each sentence counts: 1 for the likeliest evidence."""
    texts: list[str]
    """Lower-cased, and an item of a list with its lead-in."""
    terms: Ints
    owners: Ints
    """For each term, the place in the excerpt of the weightiest sentence that holds it."""


class Reader:
    """Reads one document's excerpts, each once however many questions share it."""

    def __init__(self, scores: Scores) -> None:
        self.scores = scores
        self._excerpts: dict[tuple[int, ...], Excerpt | None] = {}

    @cached_property
    def identity(self) -> str:
        """Short, and the same for copies of a text."""
        return blake2b(self.scores.tokens.cased.tobytes(), digest_size=16).hexdigest()

    @cached_property
    def bigrams(self) -> Rows:
        return bigrams(self.scores.tokens)

    def excerpt(self, columns: list[int]) -> Excerpt | None:
        """Around the evidence of these topics. None where no sentence is even possible evidence."""
        key, scores = tuple(columns), self.scores
        if key not in self._excerpts:
            possible = (scores.confidence[:, columns] >= scores.possible[columns]).any()
            present = possible or found_sentences(scores, columns).any()
            confidence = relevance(scores, columns)
            self._excerpts[key] = self._read(confidence, spread=bool(columns)) if present else None
        return self._excerpts[key]

    def marked(self, labels: Record, answer: Answer, columns: list[int]) -> Excerpt | None:
        """Around the evidence that the labels mark, if they do."""
        topics = [self.scores.topics[column] for column in columns]
        passages = answer.evidence or [each for topic in topics for each in labels.passages.get(topic, ())]
        marked = marked_sentences(self.scores.document, passages)
        if not marked.any() or (not columns and marked.all()):
            return None
        return self._read(marked.astype(np.float32), spread=True)

    def _read(self, confidence: Floats, *, spread: bool) -> Excerpt:
        weights = _spread(self.scores.document, confidence) if spread else confidence
        sentences = np.flatnonzero(weights)
        texts = [_with_lead_in(self.scores.document, sentence).lower() for sentence in sentences.tolist()]
        terms, owners = wording([symbols(text) for text in texts])
        terms, owners = _strongest(terms, owners, weights[sentences])
        return Excerpt(sentences, confidence[sentences], weights[sentences], texts, terms, owners)


def _strongest(terms: Ints, owners: Ints, weights: Floats) -> tuple[Ints, Ints]:
    """Each term once, with the weightiest sentence that holds it."""
    order = np.argsort(-weights, kind="stable")
    entries = np.sort(terms.astype(np.int64) << 32 | np.argsort(order)[owners])
    first = entries[np.diff(entries >> 32, prepend=-1) != 0]
    return (first >> 32).astype(np.int32), order[first & 0xFFFFFFFF].astype(np.int32)


def _spread(document: Document, confidence: Floats) -> Floats:
    """A weight for each sentence, from the best evidence to its neighbours and the rest of its clause."""
    weights = np.zeros_like(confidence)
    best = np.argsort(-confidence, kind="stable")[:MOST_EVIDENCE]
    strengths = ((confidence[best] + 1e-6) / (confidence[best[0]] + 1e-6)) ** POWER
    for sentence, strength in zip(best.tolist(), strengths.tolist(), strict=True):
        if strength < LEAST_WEIGHT:
            break
        clause = _clause(document, sentence)
        for near in range(max(sentence - REACH, 0), min(sentence + REACH + 1, len(weights))):
            share = NEARBY.get(near - sentence, 0)
            if clause and near != sentence:
                share = max(share, SAME_CLAUSE) if near in clause else share * OTHER_CLAUSE
            weights[near] = max(weights[near], share * strength)
    weights[weights < LEAST_WEIGHT] = 0
    return weights


def _clause(document: Document, sentence: int) -> range | None:
    """The sentences of the innermost section that has a heading or is no mere item, if it is short."""
    for section in reversed(document.sections_at(document.sentences[sentence].start)):
        if section.heading or not section.number.endswith(")"):
            clause = document.sentences_in(section.start, section.end)
            return clause if len(clause) <= 2 * REACH else None
    return None


def _with_lead_in(document: Document, sentence: int) -> str:
    """A long list is split into sentences, and an item means little without the words that lead to it."""
    text = document.quote(*document.sentences[sentence])
    in_list, opening = bool(_ITEM.match(text)), ""
    for start, end in reversed(document.sentences[max(sentence - LONGEST_LIST, 0) : sentence]):
        unfinished = _UNFINISHED.search(document.text, max(start, end - 5), end)
        if not unfinished and not (in_list and _ITEM.match(document.text, start)):
            break
        earlier = document.quote(start, end)
        if unfinished and ":" in earlier:
            text, opening = f"{earlier.rpartition(':')[0]}: {text}", ""
            in_list = bool(_ITEM.match(earlier))
        elif unfinished and not _ITEM.match(earlier):
            opening = f"{earlier} "
    return opening + text
