"""A deal's readable documents as a room in memory, kept up to date as the deal changes."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from finecomb.deal import Deal, Row
from finecomb.errors import FinecombError
from finecomb.learning.arrays import Floats
from finecomb.packs.corrections import logits_of, own_view
from finecomb.record import Passage
from finecomb.teach.room import Room, Sentences

_FIRST_BATCH = 150


class Listing(NamedTuple):
    """The deal at one moment. Its keys are the room's."""

    revision: int
    copies: dict[str, list[Row]]
    """Those still in the room first."""
    editions: dict[str, object]
    """Changes when a file is read or reviewed again."""


def is_readable(row: Row) -> bool:
    return row.status in ("read", "partial")


def base_logits(sentences: Sentences, view: list[Passage]) -> Floats:
    confidence = np.zeros(sentences.rows.height, np.float32)
    for passage in view:
        first, stop = np.searchsorted(sentences.spans[:, 0], (passage.start, passage.end))
        confidence[first:stop] = passage.confidence
    return logits_of(confidence)


class Library:
    """Only the teacher's one background thread uses it."""

    def __init__(self, deal: Deal) -> None:
        self._deal = deal
        self._loaded: dict[str, tuple[object, Sentences]] = {}
        self._bases: dict[str, dict[str, tuple[Sentences, Floats]]] = defaultdict(dict)
        self._room: Room | None = None
        self.closed = False

    def listing(self) -> Listing:
        with self._deal.database.transaction(write=False):
            revision, rows, stamps = self._deal.revision(), self._deal.rows(), self._deal.intake.stamps()
        copies = defaultdict(list)
        for row in sorted(filter(is_readable, rows), key=lambda row: (row.source.hash, row.departed)):
            copies[row.source.hash].append(row)
        return Listing(revision, dict(copies), {key: (stamps[key], copies[key][0].status) for key in copies})

    def rooms(self, listing: Listing) -> Iterator[Room]:
        """The whole room; but first, if much must be loaded, a part of it to be going on with."""
        kept = {key: each for key, each in self._loaded.items() if listing.editions.get(key) == each[0]}
        missing = [key for key in listing.copies if key not in kept]
        if self._room is not None and not missing and len(kept) == len(self._loaded):
            yield self._room
            return
        self._loaded, self._room = kept, None
        # Hashes are as good as a shuffle, so the first batch is a fair sample.
        decided = {key for key in missing if any(row.versions for row in listing.copies[key])}
        missing.sort(key=lambda key: key not in decided)
        for number, key in enumerate(missing):
            if self.closed:
                raise FinecombError("Teaching has stopped, because the deal was closed.")
            if number == _FIRST_BATCH < len(missing) // 2:
                yield self._gathered()
            document = self._deal.document(listing.copies[key][0].name)
            self._loaded[key] = listing.editions[key], Sentences.of(document)
        self._room = self._gathered()
        yield self._room

    def base(self, topic: str, listing: Listing, room: Room) -> dict[str, Floats]:
        """The logits that a pack gave each sentence before any correction, as far as they were stored."""
        known = self._bases[topic]
        for key, sentences in room.sentences.items():
            if key not in known or known[key][0] is not sentences:
                record = self._deal.machine_record(listing.copies[key][0].name)
                known[key] = sentences, base_logits(sentences, own_view(record, topic))
        return {key: known[key][1] for key in room.sentences}

    def _gathered(self) -> Room:
        return Room.of({key: self._loaded[key][1] for key in sorted(self._loaded)})
