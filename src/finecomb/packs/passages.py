"""From sentence scores to a topic's passages, candidates and state."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from finecomb.field import Field
from finecomb.packs.scores import Scores
from finecomb.record import Passage, State
from finecomb.text.tokens import Tokens, tokenise_text

MOST_CANDIDATES = 20
_CRITICAL_FROM = 0.02


class Findings(NamedTuple):
    passages: list[Passage]
    candidates: list[Passage]
    state: State


def from_sentences(scores: Scores, column: int, *, floor: float | None = None) -> Findings:
    """Adjacent found sentences are one passage, as sure as its surest sentence."""
    document, confidence = scores.document, scores.confidence[:, column]
    possible = scores.possible[column]
    passages = []
    if scores.found[:, column].any():
        edges = np.flatnonzero(np.diff(scores.found[:, column], prepend=False, append=False))
        for first, stop in edges.reshape(-1, 2).tolist():
            start, end = document.sentences[first].start, document.sentences[stop - 1].end
            passages.append(Passage.cited(document, start, end, float(confidence[first:stop].max())))
    rows = np.flatnonzero(confidence >= (possible if floor is None else floor))
    rows = rows[np.argsort(-confidence[rows], kind="stable")[:MOST_CANDIDATES]]
    candidates = [Passage.cited(document, *document.sentences[row], float(confidence[row])) for row in rows]
    return Findings(passages, candidates, _state(bool(passages), bool((confidence >= possible).any())))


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
            if rows := [row for phrase in field.phrases for row in sentences_with(phrase, scores.tokens)]:
                confidence[rows, column] = np.maximum(confidence[rows, column], scores.possible[column])
    return replace(scores, confidence=confidence, possible=possible)


def sentences_with(phrase: str, tokens: Tokens) -> list[int]:
    """The sentences in which a phrase starts, whatever its case or line breaks."""
    words = tokenise_text(phrase).folded
    starts = np.arange(max(len(tokens.folded) - len(words) + 1, 0))
    for step, word in enumerate(words):
        starts = starts[tokens.folded[starts + step] == word]
    return [int(row) - 1 for row in np.searchsorted(tokens.bounds, starts, side="right")]
