"""Every sentence of a room as features in memory, and how rare each feature is there."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from finecomb.document import Document
from finecomb.learning.arrays import Doubles, Ints
from finecomb.learning.sparse import Rows
from finecomb.packs.topics.taught import PAIRS, WIDTH, damping, features
from finecomb.text.tokens import tokenise

_PAIR_WEIGHT = 0.7
_SMALL_ROOM = 40


class Sentences(NamedTuple):
    """One document's."""

    rows: Rows
    spans: Ints
    """A start and an end for each row."""

    @classmethod
    def of(cls, document: Document) -> "Sentences":
        spans = np.array(document.sentences, np.int32).reshape(-1, 2)
        return cls(features(document, tokenise(document)), spans)


class Rarity:
    """It needs no labels, and is all that unread sentences contribute to a model."""

    def __init__(self, room: Iterable[Sentences]) -> None:
        self._counts, holders = np.zeros(WIDTH, np.int32), np.zeros(WIDTH, np.int32)
        documents, self._sentences, length = 0, 0, 0.0
        for rows, _ in room:
            np.add.at(self._counts, rows.indices, np.int32(1))
            holders[rows.indices] += 1
            documents += 1
            self._sentences += rows.height
            length += float((damping(rows) ** -2).sum())
        # A feature of one contract among many is mostly a name, which should not count or enter a pack.
        self._usable = holders >= (1 if documents < _SMALL_ROOM else 2)
        held = np.flatnonzero(self._usable).astype(np.int32)
        self._typical = max(float(self._unscaled(held) @ self._counts[held]), 1.0) / max(length, 1.0)

    def shares(self, keys: Ints) -> Doubles:
        """Of the room's sentences that hold each feature."""
        return self._counts[keys] / max(self._sentences, 1)

    def variances(self, keys: Ints, named: Ints) -> Doubles:
        """The squared inverse frequency, scaled so that a typical sentence's features add up to 1.

        A feature that the reviewer has `named` counts even if one contract alone holds it.
        """
        return self._unscaled(keys) * (self._usable[keys] | np.isin(keys, named)) / self._typical

    def _unscaled(self, keys: Ints) -> Doubles:
        counts = self._counts[keys]
        rarity = np.log1p(self._sentences / (counts + 3)) * np.where(keys >= PAIRS, _PAIR_WEIGHT, 1)
        return np.asarray(rarity**2 * (counts > 0))


class Room(NamedTuple):
    sentences: dict[str, Sentences]
    """By the hash of the file, so that copies count once."""
    rarity: Rarity

    @classmethod
    def of(cls, sentences: dict[str, Sentences]) -> "Room":
        return cls(sentences, Rarity(sentences.values()))
