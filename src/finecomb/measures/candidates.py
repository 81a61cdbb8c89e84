"""Measures of ranked candidates: CUAD's precision-recall curve, and how well confidence is calibrated."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from finecomb.measures.topics import joined, overlapping
from finecomb.record import Example, Passage, Record

MOST_CANDIDATES = 20
THRESHOLDS = (*(step / 100 for step in range(99, 0, -1)), 0.001, 0.0)

_CUAD_PUNCTUATION = str.maketrans("/", " ", ".,;:")


class Curve(Struct, frozen=True):
    """From no recall, through each of `THRESHOLDS`. A precision is the best at that or a higher recall."""

    recall: tuple[float, ...]
    precision: tuple[float, ...]

    @property
    def area(self) -> float:
        return float(np.trapezoid(self.precision, self.recall))

    def precision_at(self, recall: float) -> float:
        """Zero where that recall is never reached."""
        points = zip(self.recall, self.precision, strict=True)
        return next((precision for reached, precision in points if reached >= recall), 0.0)


class Matches(NamedTuple):
    """For each label, the confidence of its best candidate; and that of each candidate that matches none."""

    labels: list[float]
    false: list[float]


def quotes_match(candidate: str, label: str, *, parties: bool = False) -> bool:
    """CUAD's rule: half the words in common, or, for parties, the label inside the candidate."""
    own, theirs = _words(candidate), _words(label)
    return 2 * len(own & theirs) >= len(own | theirs) or (parties and label in candidate)


def match_candidates(
    examples: Sequence[Example], results: Sequence[Record], topics: Iterable[str]
) -> dict[str, Matches]:
    matches = {topic: Matches([], []) for topic in topics}
    for topic, text, labels, candidates in _reviewed(examples, results, matches):
        quotes = [text[label.start : label.end] for label in labels]
        best = [0.0] * len(quotes)
        # A text counts once, at its highest confidence, as in CUAD's own script.
        texts = {text[each.start : each.end]: each.confidence for each in reversed(candidates)}
        for candidate, confidence in texts.items():
            matched = [
                index
                for index, quote in enumerate(quotes)
                if quotes_match(candidate, quote, parties=topic == "parties")
            ]
            for index in matched:
                best[index] = max(best[index], confidence)
            if not matched:
                matches[topic].false.append(confidence)
        matches[topic].labels.extend(best)
    return matches


def pooled_curve(matches: Iterable[Matches]) -> Curve:
    """The curve of one topic's matches, or of several topics' together."""
    listed = list(matches)
    labels = [confidence for each in listed for confidence in each.labels]
    true = _above_thresholds(labels)
    false = _above_thresholds([confidence for each in listed for confidence in each.false])
    recall = np.append(0.0, true / max(len(labels), 1))
    precision = np.append(1.0, true / np.maximum(true + false, 1))
    return Curve(tuple(recall.tolist()), tuple(np.maximum.accumulate(precision[::-1])[::-1].tolist()))


def cuad_curve(examples: Sequence[Example], results: Sequence[Record], topics: Iterable[str]) -> Curve:
    """CUAD's AUPR is this curve's `area`. The results need a floor of 0, or it stops short."""
    return pooled_curve(match_candidates(examples, results, topics).values())


def calibration_error(
    examples: Sequence[Example], results: Sequence[Record], topics: Iterable[str], *, floor: float = 0.1
) -> float | None:
    """The mean gap between confidence and the share of candidates that are right, over ten equal bins.

    One is right if it overlaps a label or has its words, since a name or a date may be labelled at another
    of its occurrences. Only candidates above `floor` count. With none, there is no figure.
    """
    confidences, right = [], []
    for topic, text, labels, candidates in _reviewed(examples, results, topics):
        spans = joined(text, labels)
        quotes = [text[label.start : label.end] for label in labels]
        for candidate in candidates:
            if candidate.confidence > floor:
                confidences.append(candidate.confidence)
                own, parties = text[candidate.start : candidate.end], topic == "parties"
                overlaps = bool(overlapping(spans, candidate.start, candidate.end))
                right.append(overlaps or any(quotes_match(own, quote, parties=parties) for quote in quotes))
    if not confidences:
        return None
    confidence = np.array(confidences)
    bins = np.minimum(confidence * 10, 9).astype(np.intp)
    return float(np.abs(np.bincount(bins, weights=confidence - np.array(right))).sum() / len(confidence))


def _reviewed(
    examples: Sequence[Example], results: Sequence[Record], topics: Iterable[str]
) -> Iterator[tuple[str, str, list[Passage], list[Passage]]]:
    """Each reviewed topic of each document, with the text, the labels and the candidates, best first."""
    listed = list(topics)
    for (document, labels), result in zip(examples, results, strict=True):
        for topic in listed:
            if topic in labels.passages:
                ranked = sorted(result.candidates.get(topic, ()), key=lambda each: -each.confidence)
                yield topic, document.text, labels.passages[topic], ranked[:MOST_CANDIDATES]


@lru_cache(maxsize=256)
def _words(text: str) -> frozenset[str]:
    return frozenset(text.lower().translate(_CUAD_PUNCTUATION).split())


def _above_thresholds(confidences: list[float]) -> NDArray[np.intp]:
    return len(confidences) - np.searchsorted(np.sort(confidences), THRESHOLDS, side="right")
