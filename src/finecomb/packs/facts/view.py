"""A scored document as the fact finders read it, with everything that they share worked out once."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, wraps
from math import log
from typing import Any, NamedTuple, TypeVar

import numpy as np

from finecomb.field import Field, ValueType
from finecomb.learning.arrays import Bools, Floats, Ints
from finecomb.packs.facts.chooser import Clues
from finecomb.packs.scores import Scores
from finecomb.packs.words import among
from finecomb.text.tokens import Shape
from finecomb.text.values import FINDERS, Value

LONGEST_SENTENCE = 4000
"""In characters. Anything longer is a table or a list that was not split, and only its start is read."""

Result = TypeVar("Result")

WORD = re.compile(r"[^\W\d_]+|\d+|[^\w\s\0]|_(?!_)")
_PLAIN = {"“": '"', "”": '"', "‘": "'", "’": "'", "İ": "I"}
_PLEDGES = (
    "agrees agree acknowledges acknowledge represents warrants hereby grants undertakes covenants desires"
)


class Candidate(NamedTuple):
    """One place that may state a fact."""

    value: str
    start: int
    end: int
    clues: Clues
    derived: bool = False
    ambiguous: bool = False


def remembered(work: Callable[["View", int], Result]) -> Callable[["View", int], Result]:
    """Work a sentence out once, however many facts ask. Callers must leave the result as it is."""

    @wraps(work)
    def recall(view: "View", sentence: int) -> Result:
        if (work, sentence) not in view.memory:
            view.memory[work, sentence] = work(view, sentence)
        result: Result = view.memory[work, sentence]
        return result

    return recall


class View:
    def __init__(self, scores: Scores) -> None:
        self.scores, self.document, self.tokens = scores, scores.document, scores.tokens
        self.text = scores.document.text
        for typeset, plain in _PLAIN.items():
            self.text = self.text.replace(typeset, plain)
        self.memory: dict[tuple[object, int], Any] = {}
        self.rewritten: dict[int, str] = {}
        self._values: dict[tuple[ValueType, int], list[Value]] = {}
        self._confidence: dict[tuple[str, ...], Floats] = {}

    def topics_of(self, field: Field) -> tuple[str, ...]:
        """The scored topics that hold a fact's evidence. A fact of the user's own may have none."""
        return tuple(topic for topic in field.evidence or (field.id,) if topic in self.scores.topics)

    def confidence(self, topics: tuple[str, ...]) -> Floats:
        """Each sentence's best confidence among those of the topics that were scored."""
        if topics not in self._confidence:
            columns = [self.scores.topics.index(topic) for topic in topics if topic in self.scores.topics]
            self._confidence[topics] = self.scores.confidence[:, columns].max(axis=1, initial=0)
        return self._confidence[topics]

    def best(self, topics: tuple[str, ...], count: int, *, within: Ints | None = None) -> list[int]:
        """The likeliest sentences, best first; all of them where there is no topic to go by."""
        rows = np.arange(len(self.document.sentences)) if within is None else within
        if topics:
            confidence = self.confidence(topics)[rows]
            order = np.argsort(-confidence, kind="stable")[:count]
            rows = rows[order[confidence[order] >= 0.004 * confidence.max(initial=0)]]
        return list(rows.tolist())

    def span(self, sentence: int) -> tuple[int, int]:
        start, end = self.document.sentences[sentence]
        return start, min(end, start + LONGEST_SENTENCE)

    def sentence_at(self, offset: int) -> int:
        """The sentence that holds an offset, or the last one before it."""
        return max(bisect_right(self.document.sentences, (offset + 1,)) - 1, 0)

    def values(self, kind: ValueType, sentence: int) -> list[Value]:
        """The values that end in a sentence. One may start in the last, if `Sept.` was taken for its end."""
        if (kind, sentence) not in self._values:
            start, end = self.span(sentence)
            found = FINDERS[kind](self.text, max(start - 40, 0) if kind == "date" else start, end)
            self._values[kind, sentence] = [value for value in found if value.end > start]
        return self._values[kind, sentence]

    def holding(self, words: Iterable[str]) -> Ints:
        """The sentences that hold any of these words."""
        places = np.flatnonzero(among(self.tokens.folded, words))
        return np.unique(np.searchsorted(self.tokens.bounds, places, side="right") - 1).astype(np.int32)

    def words(self, start: int, end: int) -> list[str]:
        """The words and marks of a span in lower case, with every number as 0."""
        found = WORD.findall(self.text[max(start, 0) : end].lower())
        return ["0" if word.isdigit() else word for word in found]

    def token_range(self, start: int, end: int) -> tuple[int, int]:
        """The first token that starts in a span, and the one after the last."""
        first, stop = self.tokens.starts.searchsorted(np.array((start, end), np.int32)).tolist()
        return first, stop

    def acts_of(self, start: int, end: int) -> int:
        """How often a span's last word is the subject of a promise."""
        first, stop = self.token_range(start, end)
        return self.acts[int(self.tokens.folded[stop - 1])] if stop > first else 0

    @cached_property
    def counts(self) -> Counter[int]:
        """How often each folded token is written with a capital."""
        return Counter(self.tokens.folded[self.capitals].tolist())

    @cached_property
    def capitals(self) -> Bools:
        shapes = self.tokens.shapes
        return np.asarray((shapes == Shape.TITLE) | (shapes == Shape.UPPER) | (shapes == Shape.MIXED))

    @cached_property
    def pledgers(self) -> Ints:
        """The tokens that come before a verb which only a party takes, as `Licensee` in `Licensee agrees`."""
        return np.flatnonzero(among(self.tokens.folded[1:], _PLEDGES.split())).astype(np.int32)

    @cached_property
    def subjects(self) -> Ints:
        """The pledgers, and the tokens before `shall`, `will` or `may`."""
        modal = np.flatnonzero(among(self.tokens.folded[1:], ("shall", "will", "may")))
        return np.union1d(modal, self.pledgers).astype(np.int32)

    @cached_property
    def acts(self) -> Counter[int]:
        """How often each folded token is the subject of a promise. A pledge counts as three."""
        folded = self.tokens.folded
        return Counter(folded[self.subjects].tolist() + 2 * folded[self.pledgers].tolist())

    def standing(self, topics: tuple[str, ...], sentence: int) -> Clues:
        """What the topics' scores say about a sentence."""
        if not topics:
            return {}
        confidence = self.confidence(topics)
        own = float(confidence[sentence])
        rank = int(np.count_nonzero(confidence > own))
        return {"topic": strength_of(own), "topic share": 2 * own, f"topic rank {grade(rank)}": 1}

    def surroundings(self, start: int, end: int, *, reach: int = 8, scale: float = 1) -> Clues:
        """The words on each side of a span, the nearest of them in order, and where it lies."""
        first, last = self.document.sentences[self.sentence_at(start)]
        before = [*self.words(max(first, start - 9 * reach - 9), start)[::-1], "^", "^", "^"]
        after = [*self.words(end, min(last, end + 9 * reach + 9)), "$", "$", "$"]
        clues = {f"before {word}": 0.6 * scale for word in before[:reach]}
        clues |= {f"after {word}": 0.5 * scale for word in after[:reach]}
        for count in (1, 2, 3):
            clues[f"< {' '.join(before[:count])}"] = clues[f"> {' '.join(after[:count])}"] = scale
        clues[f"offset {grade(start // 200)}"] = clues[f"tenth {10 * start // len(self.text)}"] = scale
        return clues

    @remembered
    def gist(self, sentence: int) -> Clues:
        """A sentence's words and its heading's, each weak alone."""
        start, end = self.span(sentence)
        clues = dict.fromkeys([f"in {word}" for word in self.words(start, min(end, start + 600))], 0.25)
        headings = [section.heading for section in self.document.sections_at(start) if section.heading]
        return clues | {f"under {word}": 0.5 for word in WORD.findall("".join(headings[-1:]).lower())[:6]}


def grade(count: int) -> int:
    """0, 1, 2, 3, then one step for each doubling."""
    return count if count < 4 else min(count.bit_length() + 1, 10)


def strength_of(probability: float) -> float:
    """A chance as a clue: its log odds, levelling off towards 0 and 1."""
    return log((probability + 0.001) / (1.001 - probability))


def overlaps(start: int, end: int, spans: Sequence[tuple[int, int]]) -> bool:
    return any(start < other_end and other_start < end for other_start, other_end in spans)
