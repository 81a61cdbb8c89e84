"""A deal's corrections to another pack's topics: a small shift on top of that pack's own scores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import Struct

from finecomb.learning.arrays import Floats
from finecomb.learning.network import logit, sigmoid
from finecomb.measures.candidates import MOST_CANDIDATES
from finecomb.packs.scores import Scores
from finecomb.packs.topics.taught import FOUND_FROM, Wording, features
from finecomb.record import Passage, Record

LEAST_CONFIDENCE = 0.002
"""A pack that is less sure than this has simply ruled the sentence out."""
_IGNORED, _WHOLE = 1.0, 3.0
"""A small shift comes from a few shared words. It is dropped, so unrelated sentences stay as they were."""


class Correction(Struct, frozen=True):
    topic: str
    wording: Wording


def corrected(scores: Scores, corrections: Sequence[Correction]) -> Scores:
    """What the pack had as found or possible never falls below possible, so a correction hides nothing."""
    corrections = [each for each in corrections if each.topic in scores.topics]
    if not corrections:
        return scores
    rows = features(scores.document, scores.tokens)
    confidence, found = scores.confidence.copy(), scores.found.copy()
    for correction in corrections:
        column = scores.topics.index(correction.topic)
        before, was_found, possible = confidence[:, column], found[:, column], scores.possible[column]
        shift = shift_of(correction.wording.logits(rows))
        after = np.where(shift == 0, before, sigmoid(logits_of(before) + shift))
        sure = after >= FOUND_FROM
        confidence[:, column] = np.maximum(after, np.where(was_found | (before >= possible), possible, 0))
        found[:, column] = np.where(shift > 0, was_found | sure, was_found & (sure | (shift == 0)))
    return replace(scores, confidence=confidence, found=found)


def shift_of(logits: Floats) -> Floats:
    return np.asarray(logits * ((np.abs(logits) - _IGNORED) / (_WHOLE - _IGNORED)).clip(0, 1))


def logits_of(confidence: Floats) -> Floats:
    return logit(confidence, LEAST_CONFIDENCE)


def leads(own: Scores, record: Record, corrections: Sequence[Correction]) -> dict[str, list[Passage]]:
    """`Record.leads`, from a pack's uncorrected scores. They spare teaching from running the pack again."""
    changed = {correction.topic for correction in corrections}
    found = {}
    for column, topic in enumerate(own.topics):
        if topic in changed or not record.candidates[topic]:
            confidence = own.confidence[:, column]
            rows = np.flatnonzero(confidence > LEAST_CONFIDENCE)
            best = rows[np.argsort(-confidence[rows])[: 2 * MOST_CANDIDATES if topic in changed else 1]]
            if len(best) or topic in changed:
                found[topic] = [
                    Passage(*own.document.sentences[row], round(float(confidence[row]), 4))
                    for row in map(int, best)
                ]
    return found


def own_view(record: Record, topic: str) -> list[Passage]:
    """What is stored of a pack's uncorrected confidence. Of two that overlap, the later is the more exact."""
    if topic in record.leads:
        return record.leads[topic]
    return [*record.passages.get(topic, ()), *record.candidates.get(topic, ())]
