"""One round of retraining: from the deal's decisions to a model, a queue and figures."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from finecomb.deal import Deal
from finecomb.field import Field
from finecomb.measures.counts import Counts
from finecomb.teach.accuracy import Accuracy
from finecomb.teach.decided import Decided, read_decided, versions_of
from finecomb.teach.learner import Learner, Spot
from finecomb.teach.library import Library, Listing
from finecomb.teach.questions import check_answers
from finecomb.teach.room import Room, Sentences


@dataclass(frozen=True)
class Trained:
    listing: Listing
    room: Room
    decided: dict[str, Decided]
    learner: Learner
    queue: list[Spot]
    stamp: str
    """Changes with the field's wording and its decisions."""
    accuracy: Accuracy
    answers: Counts | None = None
    """A question's, cross-validated."""

    @property
    def whole(self) -> bool:
        return len(self.room.sentences) == len(self.listing.copies)

    @property
    def yes(self) -> int:
        return sum(each.yes for each in self.decided.values())

    @property
    def no(self) -> int:
        return sum(each.no for each in self.decided.values())

    @cached_property
    def best_of_each(self) -> list[Spot]:
        return self.learner.best_of_each()


class Trainer:
    """It keeps what it has read, so that a round costs only what changed."""

    def __init__(self, deal: Deal, field: Field, library: Library, *, correcting: bool) -> None:
        self._deal, self._field, self._library, self._correcting = deal, field, library, correcting
        self._read: dict[str, tuple[object, Sentences, Decided]] = {}

    def rounds(self, last: Trained | None) -> Iterator[Trained]:
        """Ever more complete results, so that proposals need not wait for the slower parts."""
        listing = self._library.listing()
        versions = {key: versions_of(self._field, rows) for key, rows in listing.copies.items()}
        versions = {key: each for key, each in versions.items() if each}
        stamp = hashlib.sha256(repr((self._field, versions)).encode()).hexdigest()
        for room in self._library.rooms(listing):
            if last and last.room is room and last.stamp == stamp:
                yield replace(last, listing=listing)
                continue
            read = {
                key: self._decided(key, each, listing, room)
                for key, each in versions.items()
                if key in room.sentences
            }
            decided = {key: each for key, each in read.items() if each.decisions}
            base = self._library.base(self._field.id, listing, room) if self._correcting else None
            learner = Learner(self._field, room, {key: each.marks for key, each in decided.items()}, base)
            closed = {key for key, rows in listing.copies.items() if rows[0].departed}
            closed |= {key for key, each in decided.items() if each.answer}
            queue = learner.most_telling(frozenset(closed))
            answers = last.answers if last else None
            yield Trained(listing, room, decided, learner, queue, stamp, learner.accuracy(), answers)

    def with_answers(self, trained: Trained) -> Trained:
        """The slowest figures, which can wait until the reviewer pauses."""
        if self._field.type != "question":
            return trained
        wording = trained.learner.wording
        return replace(trained, answers=check_answers(self._deal, self._field, wording, trained.decided))

    def _decided(self, key: str, versions: object, listing: Listing, room: Room) -> Decided:
        sentences, earlier = room.sentences[key], self._read.get(key)
        if earlier is None or earlier[0] != versions or earlier[1] is not sentences:
            self._read[key] = (
                versions,
                sentences,
                read_decided(self._deal, self._field, listing.copies[key], sentences),
            )
        return self._read[key][2]
