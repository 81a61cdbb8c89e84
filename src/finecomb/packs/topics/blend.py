"""The default method's second stage: calibrated confidence, whole passages, and each topic's thresholds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from finecomb.learning.arrays import Bools, Floats, Ints
from finecomb.learning.chain import best_paths
from finecomb.learning.network import Cases, Network, logit, sigmoid, train_network
from finecomb.learning.sparse import offsets
from finecomb.packs.topics.cases import first_guess

_RECALL_WEIGHT = 1.6
"""The squared beta of the F measure that `found` aims at."""
_FOUND_RANGE = 0.1, 0.45
_JOIN = 0.5
"""The log odds that a sentence gains from a found neighbour. More makes passages whole, but less tight."""
_POSSIBLE_RECALL = 0.96
_POSSIBLE_RANGE = 0.01, 0.15


class Open(NamedTuple):
    """A document's open pairs of sentence and topic."""

    sentences: int
    rows: Ints
    cases: Cases


class Blend(Struct, frozen=True):
    network: Network
    found_from: Floats
    possible_from: Floats

    def __post_init__(self) -> None:
        if not self.found_from.shape == self.possible_from.shape == (len(self.network.own),):
            raise ValueError("each topic needs its thresholds")

    def confidence(self, pairs: Open) -> Floats:
        return _confidence(self.network, pairs)

    def found(self, confidence: Floats) -> Bools:
        """The best path of a chain over the confidences, so that a passage comes whole and without gaps."""
        transitions = np.tile(np.array([[0, 0], [0, _JOIN]], np.float32), (len(self.found_from), 1, 1))
        return best_paths(logit(confidence) - logit(self.found_from), offsets([len(confidence)]), transitions)


def fit_blend(pairs: Sequence[Open], targets: Sequence[Bools], reviewed: Bools, *, seed: int) -> Blend:
    """Learn from documents whose views came from models that never saw them."""
    cases = Cases(*map(np.concatenate, zip(*(each.cases for each in pairs), strict=True)))
    truths = np.concatenate(
        [truth[each.rows, each.cases.groups] for each, truth in zip(pairs, targets, strict=True)]
    )
    usable = np.flatnonzero(
        np.concatenate([row[each.cases.groups] for each, row in zip(pairs, reviewed, strict=True)])
    )
    usable = usable[np.argsort(cases.groups[usable], kind="stable")]
    network = train_network(
        cases.take(usable),
        truths[usable],
        groups=reviewed.shape[1],
        guess=first_guess(cases.shared.shape[1]),
        seed=seed,
    )
    confidences = [_confidence(network, each) * row for each, row in zip(pairs, reviewed, strict=True)]
    best = np.array([confidence.max(axis=0, initial=0) for confidence in confidences])
    sentences = np.concatenate(confidences)
    found_from = [_found_from(column[column > 0]) for column in sentences.T]
    possible_from = np.minimum([_possible_from(column) for column in best.T], found_from)
    return Blend(network, np.array(found_from, np.float32), possible_from.astype(np.float32))


def _confidence(network: Network, pairs: Open) -> Floats:
    confidence = np.zeros((pairs.sentences, len(network.own)), np.float32)
    confidence[pairs.rows, pairs.cases.groups] = sigmoid(network.logits(pairs.cases))
    return confidence


def _found_from(confidences: Floats) -> float:
    """The threshold with the best expected F measure. A rare topic's actual counts are too noisy."""
    ranked = np.sort(np.append(confidences, _FOUND_RANGE[0]))[::-1]
    hits = np.cumsum(ranked)
    measure = hits / (_RECALL_WEIGHT * hits[-1] + np.arange(1, len(ranked) + 1))
    return float(np.clip(measure.max(), *_FOUND_RANGE))


def _possible_from(best: Floats) -> float:
    """The threshold on a document's best sentence that is expected to keep nearly all that have the topic."""
    ranked = np.sort(best)[::-1]
    hits = np.cumsum(ranked)
    return float(np.clip(ranked[np.searchsorted(hits, _POSSIBLE_RECALL * hits[-1])], *_POSSIBLE_RANGE))
