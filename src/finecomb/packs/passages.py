"""From sentence scores to a topic's passages, candidates and state."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from finecomb.document import Document
from finecomb.field import Field
from finecomb.learning.arrays import Bools, Floats
from finecomb.measures.candidates import MOST_CANDIDATES
from finecomb.packs.scores import Scores
from finecomb.packs.words import phrase_starts
from finecomb.record import Passage, State
from finecomb.text.tokens import Tokens

_CRITICAL_FROM = 0.02


class Findings(NamedTuple):
    passages: list[Passage]
    candidates: list[Passage]
    state: State


def from_sentences(scores: Scores, *, floor: float | None = None) -> dict[str, Findings]:
    """The findings of every topic."""
    document, confidence = scores.document, scores.confidence
    possible = confidence >= scores.possible
    found = _by_topic(scores.found, confidence)
    listed = _by_topic(possible if floor is None else confidence >= floor, confidence)
    findings, worth_a_look = {}, np.asarray(possible.any(axis=0))
    for topic, sure, likely, worth in zip(scores.topics, found, listed, worth_a_look, strict=True):
        best = sorted(likely.items(), key=itemgetter(1), reverse=True)[:MOST_CANDIDATES]
        candidates = [Passage.cited(document, *document.sentences[row], chance) for row, chance in best]
        findings[topic] = Findings(joined(document, sure), candidates, _state(bool(sure), worth))
    return findings


def _by_topic(chosen: Bools, confidence: Floats) -> list[dict[int, float]]:
    """For each topic, the confidence of its chosen sentences."""
    sentences: list[dict[int, float]] = [{} for _ in range(chosen.shape[1])]
    rows, columns = np.divmod(np.flatnonzero(chosen), len(sentences))
    for row, column, chance in zip(
        rows.tolist(), columns.tolist(), confidence[rows, columns].tolist(), strict=True
    ):
        sentences[column][row] = chance
    return sentences


def joined(document: Document, sentences: Mapping[int, float]) -> list[Passage]:
    """Adjacent sentences are one passage, as sure as its surest sentence."""
    passages = []
    for _, run in groupby(enumerate(sorted(sentences)), lambda pair: pair[1] - pair[0]):
        rows = [row for _, row in run]
        start, end = document.sentences[rows[0]].start, document.sentences[rows[-1]].end
        passages.append(Passage.cited(document, start, end, max(sentences[row] for row in rows)))
    return passages


def from_spans(spans: Sequence[Passage], *, floor: float | None = None) -> Findings:
    """The findings of a topic that is a name or a date, whose passages are shorter than a sentence."""
    found_from, possible_from = 0.4, 0.05
    ranked = sorted(spans, key=lambda span: -span.confidence)
    passages: list[Passage] = []
    for span in ranked:
        apart = all(span.end <= kept.start or kept.end <= span.start for kept in passages)
        if apart and span.confidence >= found_from:
            passages.append(span)
    candidates = [span for span in ranked if span.confidence >= (possible_from if floor is None else floor)]
    possible = any(span.confidence >= possible_from for span in spans)
    passages.sort(key=lambda span: span.start)
    return Findings(passages, candidates[:MOST_CANDIDATES], _state(bool(passages), possible))


def _state(found: bool, possible: bool) -> State:
    return "found" if found else "possible" if possible else "not-found"


def with_safeguards(scores: Scores, fields: Sequence[Field]) -> Scores:
    """Make possible what is faintly like a critical topic, and any sentence that plainly names its topic."""
    confidence, possible = scores.confidence.copy(), scores.possible.copy()
    for field in fields:
        if field.type == "topic" and field.id in scores.topics:
            column = scores.topics.index(field.id)
            if field.critical:
                possible[column] = min(possible[column], _CRITICAL_FROM)
            if rows := [row for phrase in field.phrases for row in _sentences_with(phrase, scores.tokens)]:
                confidence[rows, column] = np.maximum(confidence[rows, column], scores.possible[column])
    return replace(scores, confidence=confidence, possible=possible)


def _sentences_with(phrase: str, tokens: Tokens) -> list[int]:
    starts = phrase_starts(tokens.folded, phrase)
    return [int(row) - 1 for row in np.searchsorted(tokens.bounds, starts, side="right")]
