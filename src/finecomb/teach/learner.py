"""From marked sentences to a model, its cross-validated figures, and the sentences to ask about next."""

from collections.abc import Mapping
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from finecomb.document import Document, Section, Span
from finecomb.field import Field
from finecomb.learning.arrays import Bools, Floats, Ints, Offsets
from finecomb.learning.folds import assign_folds
from finecomb.learning.network import sigmoid
from finecomb.learning.sparse import Rows, multiply, offsets, stack
from finecomb.measures.counts import Counts
from finecomb.packs import corrections
from finecomb.packs.topics import taught
from finecomb.packs.topics.taught import WIDTH, Wording, damping
from finecomb.packs.training import FOLDS
from finecomb.teach.accuracy import Accuracy
from finecomb.teach.fitting import fit_wording
from finecomb.teach.room import Room, Sentences

_PRIOR = -6.0
"""The logit of a sentence that is like no example: about one sentence in 400 belongs to a topic."""
_FREEDOM, _CORRECTING_FREEDOM = 60.0, 30.0
_MOST_IMPLIED = 5000
_SURE_YES = 3.0
"""A likely yes teaches less than an equally likely no, being often a copy of an earlier one."""
_QUEUE = 200


class Marks(NamedTuple):
    """What people have decided of one document's sentences."""

    yes: Bools
    no: Bools
    complete: bool = False
    """Someone has vouched for the whole document, which implies a no for every other sentence."""


class Spot(NamedTuple):
    key: str
    sentence: int
    confidence: float


class _Examples(NamedTuple):
    rows: Rows
    truths: Bools
    priors: Floats
    implied: Bools
    documents: Ints
    passages: Offsets
    """Adjacent sentences with the same truth share a number."""

    def take(self, wanted: Bools) -> "_Examples":
        columns: list[Any] = [column[wanted] for column in self[1:]]
        return _Examples(self.rows.take(np.flatnonzero(wanted)), *columns)


class Learner:
    """One topic's model, fitted on construction. With `base`, a pack's own logits, it corrects that pack."""

    def __init__(
        self, field: Field, room: Room, marks: Mapping[str, Marks], base: Mapping[str, Floats] | None = None
    ) -> None:
        self._field, self._room, self._marks, self._base = field, room, marks, base
        self._described = _described(field)
        self._examples = self._hardest(self._gather())
        self.wording = self._fit(self._examples)

    def confidence(self, logits: Floats) -> Floats:
        return taught.calibrated(logits) if self._base is None else sigmoid(logits)

    def accuracy(self) -> Accuracy:
        logits = np.concatenate([np.empty(0, np.float32), *self._open.values()])
        return Accuracy.of(self._cross_validate(), self.confidence(logits))

    def uncorrected(self) -> Counts:
        """The decided passages, judged by the pack alone."""
        return self._count(self._examples.priors)

    def most_telling(self, skipped: frozenset[str] = frozenset()) -> list[Spot]:
        """The undecided sentences that are nearest to an even chance, outside the skipped documents."""
        scored = {key: logits for key, logits in self._open.items() if key not in skipped}
        if not scored:
            return []
        keys, edges = list(scored), offsets([len(logits) for logits in scored.values()])
        logits = np.concatenate(list(scored.values()))
        distances = np.where(logits > 0, _SURE_YES * logits, -logits)
        best = np.argpartition(distances, _QUEUE)[:_QUEUE] if len(logits) > _QUEUE else np.arange(len(logits))
        best = best[np.lexsort((best, distances[best]))]
        best = best[np.isfinite(logits[best])]
        owners = np.searchsorted(edges, best, side="right") - 1
        places = owners.tolist(), (best - edges[owners]).tolist(), self.confidence(logits[best]).tolist()
        return [Spot(keys[owner], *rest) for owner, *rest in zip(*places, strict=True)]

    def best_of_each(self) -> list[Spot]:
        """Each document's likeliest undecided sentence, the likeliest first."""
        # Where a pack has ruled every sentence out, likeness to the description breaks the tie.
        hints = Learner(self._field, self._room, {})
        ranked = []
        for key, logits in self._open.items():
            order = logits + np.float32(0.05) * hints._open[key]
            if np.isfinite(order).any():
                best = int(order.argmax())
                ranked.append((-order[best], Spot(key, best, float(self.confidence(logits)[best]))))
        return [spot for _, spot in sorted(ranked)]

    @cached_property
    def _open(self) -> dict[str, Floats]:
        """The room's logits, with minus infinity for a sentence that has been decided."""
        wording, scored = self.wording, {}
        # A table with a place for every feature is several times quicker than a vocabulary.
        table = np.zeros((WIDTH, 1), np.float32)
        table[wording.keys, 0] = wording.weights
        for key, (rows, _) in self._room.sentences.items():
            marks = self._marks.get(key)
            if marks and marks.complete:
                scored[key] = np.full(rows.height, -np.inf, np.float32)
                continue
            logits = multiply(rows, table)[:, 0] * damping(rows) + np.float32(wording.intercept)
            if self._base is not None:
                logits = self._base[key] + corrections.shift_of(logits)
            if marks:
                logits[marks.yes | marks.no] = -np.inf
            scored[key] = logits
        return scored

    def _gather(self) -> _Examples:
        parts = [_no_examples()]
        for number, (key, (yes, no, complete)) in enumerate(self._marks.items()):
            chosen = np.flatnonzero(yes | no | complete)
            priors = np.full(len(yes), _PRIOR, np.float32) if self._base is None else self._base[key]
            runs = np.cumsum(np.diff(yes + 2 * no, prepend=-1) != 0)
            parts.append(
                _Examples(
                    self._room.sentences[key].rows.take(chosen),
                    yes[chosen],
                    priors[chosen],
                    ~(yes | no)[chosen],
                    np.full(len(chosen), number, np.int32),
                    (number << 32) + runs[chosen],
                )
            )
        rows, *arrays = zip(*parts, strict=True)
        columns: list[Any] = [np.concatenate(column) for column in arrays]
        return _Examples(stack(rows), *columns)

    def _hardest(self, examples: _Examples) -> _Examples:
        """Most implied noes are too easy to teach anything, and would only slow retraining."""
        if examples.implied.sum() <= _MOST_IMPLIED:
            return examples
        logits = self._logits(self._fit(examples.take(~examples.implied)), examples)
        hardest = np.argsort(np.where(examples.implied, -logits, np.inf))[:_MOST_IMPLIED]
        kept = ~examples.implied
        kept[hardest] = True
        return examples.take(kept)

    def _fit(self, examples: _Examples) -> Wording:
        rows, truths, priors = examples[:3]
        fit = partial(fit_wording, rarity=self._room.rarity, named=self._described.indices)
        if self._base is not None:
            return fit(rows, truths, priors, freedom=_CORRECTING_FREEDOM, intercept=False)
        # The description is one more yes.
        rows = stack([rows, self._described])
        truths, priors = np.append(truths, True), np.append(priors, np.float32(_PRIOR + 1))
        wording = fit(rows, truths, priors, freedom=_FREEDOM, intercept=True)
        return Wording(wording.keys, wording.weights, wording.intercept + _PRIOR)

    def _logits(self, wording: Wording, examples: _Examples) -> Floats:
        logits = wording.logits(examples.rows)
        return logits if self._base is None else examples.priors + corrections.shift_of(logits)

    def _cross_validate(self) -> Counts:
        examples = self._examples
        folds = assign_folds(list(self._marks), FOLDS, 0)[examples.documents]
        logits = np.zeros(len(folds), np.float32)
        for fold in np.unique(folds):
            logits[folds == fold] = self._logits(
                self._fit(examples.take(folds != fold)), examples.take(folds == fold)
            )
        return self._count(logits)

    def _count(self, logits: Floats) -> Counts:
        truths, passages = self._examples.truths, self._examples.passages
        found = self.confidence(logits) >= taught.FOUND_FROM
        implied = self._examples.implied
        hit, labelled, wrong = (
            len(np.unique(passages[wanted]))
            for wanted in (found & truths, truths, found & ~truths & ~implied)
        )
        return Counts(hit + wrong + int((found & implied).sum()), hit, labelled, hit)


def _described(field: Field) -> Rows:
    """The description as a sentence under the title as its heading."""
    text = f"{field.title}. {field.description}"
    section = Section("", field.title, 0, len(text), 0)
    return Sentences.of(Document(text=text, sentences=(Span(0, len(text)),), sections=(section,))).rows


def _no_examples() -> _Examples:
    columns: list[Any] = [np.empty(0, kind) for kind in (np.bool_, np.float32, np.bool_, np.int32, np.int64)]
    return _Examples(stack([]), *columns)
