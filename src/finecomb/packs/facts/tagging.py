"""A CRF over tokens, for the values that no pattern can find: names, titles and other short text."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from finecomb.field import Field
from finecomb.learning.arrays import Floats, Hashes, Ints, Offsets
from finecomb.learning.compiled import kernel
from finecomb.learning.hashing import HASH_START, extend, scramble
from finecomb.learning.sparse import Rows, Vocabulary, offsets, stack
from finecomb.learning.tagger import Tagger, train_tagger
from finecomb.packs.facts.chooser import check_weights, common_features
from finecomb.packs.facts.view import View
from finecomb.packs.words import among
from finecomb.text.tokens import Shape, hash_word

COMPANY_WORDS = (
    "inc incorporated corp corporation llc ltd limited lp llp plc gmbh ag company co bank trust sa "
    "nv bv pty ab"
)
_TITLE_WORDS = "agreement contract amendment lease license licence addendum plan note letter terms"
_COMMON_WORDS = "and of the between among by a an this"

_OUTSIDE, _FIRST, _INSIDE = range(3)
_LABELS = 3
_OPENING_TOKENS, _SENTENCE_TOKENS, _SENTENCES, _BATCH = 260, 450, 5, 200
_LONGEST, _FAINT, _BITS = 40, 0.01, 26
_PASSES, _SHARED_BY = 12, 3
_SHARPNESSES = (2.0, 3.0, 5.0, 8.0, 12.0, 20.0, 32.0, 50.0)

_WORD, _SHAPE, _FORM, _COUNT, _NEST, _PLACE, _AHEAD, _BEHIND, _CUE = range(9)
# A feature joins up to four (column, offset) pairs.
_TEMPLATES = (
    *([(_WORD, step)] for step in range(-3, 4)),
    *([(_WORD, step), (_WORD, step + 1)] for step in (-2, -1, 0, 1)),
    *([(_FORM, step), (_FORM, step + 1), (_FORM, step + 2)] for step in (-2, -1, 0)),
    [(_SHAPE, 0)],
    [(_WORD, -1), (_SHAPE, 0)],
    [(_WORD, -2), (_WORD, -1), (_SHAPE, 0)],
    [(_SHAPE, 0), (_WORD, 1)],
    [(_SHAPE, 0), (_WORD, 1), (_WORD, 2)],
    [(_SHAPE, -1), (_WORD, 0), (_SHAPE, 1)],
    [(_COUNT, 0), (_SHAPE, 0)],
    [(_NEST, 0), (_SHAPE, 0)],
    [(_PLACE, 0), (_SHAPE, 0)],
    [(_AHEAD, 0), (_FORM, 0)],
    [(_AHEAD, 0), (_FORM, -1), (_FORM, 0)],
    [(_BEHIND, 0), (_FORM, 0)],
    [(_BEHIND, 0), (_AHEAD, 0)],
    [(_CUE, 0), (_SHAPE, 0)],
)
_TABLE = np.array([template + [(-1, 0)] * (4 - len(template)) for template in _TEMPLATES], np.int64)


class Region(NamedTuple):
    """The tokens to tag: their places in the document, their features, and the runs that they form."""

    places: Offsets
    rows: Rows
    bounds: Offsets


class Lesson(NamedTuple):
    rows: Rows
    bounds: Offsets
    tags: Ints


class Tagged(NamedTuple):
    start: int
    end: int
    probability: float


class SpanTagger(Struct, frozen=True, dict=True):
    keys: Ints
    weights: NDArray[np.float16]
    transitions: Floats
    sharpness: float = 1.0

    def __post_init__(self) -> None:
        check_weights(self.keys, self.weights, (_LABELS,))
        if self.transitions.shape != (_LABELS, _LABELS):
            raise ValueError(f"a fact's tagger has transitions of shape {self.transitions.shape}")

    @cached_property
    def _model(self) -> tuple[Vocabulary, Tagger]:
        return Vocabulary(self.keys), Tagger(self.weights.astype(np.float32), self.transitions)

    def surprise(self, lessons: Sequence[Lesson], sharpness: float) -> float:
        """The negative log-likelihood of the lessons' tags, token by token."""
        vocabulary, tagger = self._model
        rows, bounds, tags = _joined(lessons)
        marginals = tagger.marginals(vocabulary.encode(rows), bounds, sharpness=sharpness)
        return float(-np.log(marginals[np.arange(len(tags)), tags] + 1e-3).sum())

    def tag(self, view: View, field: Field) -> list[Tagged]:
        """The spans with the best chance of being a value. They may overlap."""
        vocabulary, tagger = self._model
        sentences, found, most = sentences_to_tag(view, field), [], most_spans(field)
        for first in range(0, len(sentences), _BATCH):
            places, rows, bounds = _region(view, field, sentences[first : first + _BATCH])
            marginals = tagger.marginals(vocabulary.encode(rows), bounds, sharpness=self.sharpness)
            for opening, last, probability in _spans(marginals, places, most):
                start, end = view.tokens.starts[opening], view.tokens.ends[last]
                found.append(Tagged(int(start), int(end), probability))
        return sorted(found, key=lambda span: -span.probability)[: 2 * most]


def lesson(view: View, field: Field, sentences: Sequence[int], spans: Sequence[tuple[int, int]]) -> Lesson:
    """Sentences to learn from, with these spans tagged. Of two that overlap, the longer wins."""
    tokens = _region(view, field, sentences)
    starts, tags = view.tokens.starts[tokens.places], np.full(len(tokens.places), _OUTSIDE, np.int32)
    for start, end in sorted(spans, key=lambda span: span[1] - span[0]):
        first, stop = np.searchsorted(starts, (start, end))
        tags[first:stop] = _INSIDE
        tags[first : min(first + 1, stop)] = _FIRST
    return Lesson(tokens.rows, tokens.bounds, tags)


def train_span_tagger(lessons: Sequence[Lesson], *, seed: int) -> SpanTagger:
    """There must be at least one lesson."""
    vocabulary = common_features([each.rows.indices for each in lessons], _SHARED_BY)
    rows, bounds, tags = _joined(lessons)
    tagger = train_tagger(vocabulary.encode(rows), bounds, tags, _LABELS, passes=_PASSES, seed=seed)
    kept = np.ptp(tagger.weights, axis=1) > 0.003 * np.abs(tagger.weights).max(initial=0)
    return SpanTagger(vocabulary.keys[kept], tagger.weights[kept].astype(np.float16), tagger.transitions)


def most_spans(field: Field) -> int:
    """How many places are worth weighing. A tagger that learned from few contracts doubts everywhere."""
    return 40 if field.multiple else 10


def best_sharpness(trials: Sequence[tuple[SpanTagger, Sequence[Lesson]]]) -> float:
    """The factor that turns margins into odds, from taggers and lessons that they have not seen.

    Passive-aggressive training stops at the first right path, so the fewer the contracts, the flatter it is.
    """
    # A little flatter than the best fit keeps more spans in the running.
    return 0.75 * min(
        _SHARPNESSES, key=lambda each: sum(tagger.surprise(held, each) for tagger, held in trials if held)
    )


def _joined(lessons: Sequence[Lesson]) -> Lesson:
    bounds = offsets(np.concatenate([np.diff(each.bounds) for each in lessons]))
    return Lesson(
        stack([each.rows for each in lessons]), bounds, np.concatenate([each.tags for each in lessons])
    )


def sentences_to_tag(view: View, field: Field) -> list[int]:
    """The opening of the document, and the fact's likeliest sentences."""
    opening = int(np.searchsorted(view.tokens.bounds[:-1], _OPENING_TOKENS))
    best = view.best(view.topics_of(field), _SENTENCES)
    # Parties are often listed one to a sentence.
    following = [row + step for row in best[:2] for step in (1, 2)] if field.multiple else []
    return sorted({*range(opening), *best, *(row for row in following if row < len(view.document.sentences))})


def _region(view: View, field: Field, sentences: Sequence[int]) -> Region:
    """Some sentences' tokens, described. Neighbours form one run, since `Inc.` may have ended a sentence."""
    tokens, chosen = view.tokens, np.array(sentences, np.int64)
    lengths = np.minimum(tokens.bounds[chosen + 1] - tokens.bounds[chosen], _SENTENCE_TOKENS)
    edges = offsets(lengths)
    places = np.repeat(tokens.bounds[chosen] - edges[:-1], lengths) + np.arange(edges[-1])
    bounds = np.append(np.flatnonzero(np.diff(places, prepend=-2) > 1), len(places))
    words, shapes = tokens.folded[places], tokens.shapes[places].astype(np.uint32)
    # 1 where a token opens a sentence, and 2 where it follows a gap of more than one character.
    opens = np.zeros(len(places) + 1, np.uint32)
    opens[:-1] = 2 * (tokens.starts[places] - tokens.ends[places - 1] > 1)
    opens[edges[:-1]] = 1
    company, title = among(words, COMPANY_WORDS.split()), among(words, _TITLE_WORDS.split())
    common = (shapes == Shape.MARK) | among(words, _COMMON_WORDS.split())
    forms = np.where(company, 8, np.where(title, 9, np.where(common, words, shapes))) + 16 * opens[:-1]
    counts = np.log2(np.array([view.counts[word] for word in words.tolist()]) + 1).clip(0, 6)
    confidence = view.confidence(view.topics_of(field))[chosen]
    standing = np.digitize(confidence / max(confidence.max(initial=0), 1e-6), (0.03, 0.15, 0.5, 0.99))
    place = 16 * np.repeat(standing, lengths) + np.log2(places // 20 + 1).clip(0, 7).astype(np.int64)
    # A name or a title runs on through capitals and joining marks, and what stops it says much about it.
    runs_on = view.capitals[places] | among(words, (",", ".", "-", "&", "'", "of", "/"))
    stops = ~runs_on | company | title
    cues = among(words, ("between", "among", "whereas", "exhibit", "dated", "by", "(", "at", "and", "laws"))
    columns = [words, shapes + 16 * opens[:-1], forms, counts, _nesting(words, opens), place]
    columns += [_nearest(words[::-1], stops[::-1])[::-1], _nearest(words, stops), _nearest(words, cues)]
    indices = _features(np.array(columns, np.uint32), bounds, _TABLE)
    return Region(places, Rows(np.arange(len(places) + 1) * len(_TABLE), indices, 1 << _BITS), bounds)


def _nesting(words: Hashes, opens: Hashes) -> Offsets:
    """Whether each token is inside brackets, and whether it is next to a quotation mark."""
    depth = _nearest(words, among(words, "()") | (opens[:-1] == 1)) == hash_word("(")
    quoted = words == hash_word('"')
    return np.asarray(4 * depth + 2 * np.roll(quoted, 1) + np.roll(quoted, -1))


def _nearest(words: Hashes, flagged: NDArray[np.bool_]) -> Hashes:
    """For each token, the last flagged word before it."""
    latest = np.maximum.accumulate(np.where(flagged, np.arange(1, len(words) + 1), 0))
    return np.take(np.append(np.uint32(0), words), np.append(0, latest)[:-1])


@kernel
def _features(columns: Hashes, bounds: Offsets, table: Offsets) -> Ints:
    indices = np.empty((columns.shape[1], len(table)), np.int32)
    for run in range(len(bounds) - 1):
        for token in range(bounds[run], bounds[run + 1]):
            for template in range(len(table)):
                state = extend(HASH_START, template)
                for part in range(table.shape[1]):
                    column, at = table[template, part, 0], token + table[template, part, 1]
                    if column >= 0 and bounds[run] <= at < bounds[run + 1]:
                        state = extend(state, columns[column, at] + 1)
                indices[token, template] = scramble(state) >> (32 - _BITS)
    return indices.ravel()


def _spans(marginals: Floats, places: Offsets, most: int) -> Iterator[tuple[int, int, float]]:
    """A span is as likely as its weakest link: its first token, each later one, and its stopping there."""
    inside = [*(marginals[1:, _INSIDE] * (np.diff(places) == 1)).tolist(), 0.0]
    for first in np.argsort(-marginals[:, _FIRST], kind="stable")[:most].tolist():
        reached = float(marginals[first, _FIRST])
        for last in range(first, min(first + _LONGEST, len(places))):
            onward = min(reached, inside[last])
            if reached - onward > _FAINT:
                yield int(places[first]), int(places[last]), reached - onward
            if (reached := onward) <= _FAINT:
                break
