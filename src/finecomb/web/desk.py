"""An open deal, with what the pages keep of it between requests."""

import threading
from collections.abc import Callable, Sequence
from datetime import date
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from finecomb.analysis import Analysis, Family, analyse
from finecomb.deal import Deal, Row
from finecomb.document import Document, Reading
from finecomb.export.chart import chart_fields
from finecomb.field import Field
from finecomb.progress import Progress
from finecomb.review import review
from finecomb.web.cells import key_of
from finecomb.web.jobs import Jobs
from finecomb.web.uploads import Uploads

if TYPE_CHECKING:
    from finecomb.teach import Teacher

Value = TypeVar("Value")


class Room:
    """The chart as it stood at one revision."""

    def __init__(self, deal: Deal) -> None:
        self.rows = deal.rows()
        self._fields = deal.fields()

    @cached_property
    def named(self) -> dict[str, Row]:
        return {row.name: row for row in self.rows}

    @cached_property
    def fields(self) -> dict[str, Field]:
        """In the chart's order, by `type:id`."""
        return {key_of(field): field for field in chart_fields(self._fields, self.rows)}

    def in_order(self, fields: Sequence[Field]) -> list[Field]:
        """Those that are columns of the chart."""
        return [field for field in self.fields.values() if field in fields]


class File(NamedTuple):
    data: bytes
    reading: Reading
    document: Document


class _Latest(Generic[Value]):
    """A value that is made again only when its stamp has changed."""

    def __init__(self, stamp: Callable[[], object], make: Callable[[], Value]) -> None:
        self._stamp, self._make = stamp, make
        self._kept: tuple[object, Value] | None = None
        self._lock = threading.Lock()

    def __call__(self) -> Value:
        with self._lock:
            stamp = self._stamp()
            if self._kept is None or self._kept[0] != stamp:
                self._kept = stamp, self._make()
            return self._kept[1]


class Desk:
    def __init__(self, deal: Deal, passwords: Sequence[str] = ()) -> None:
        self.deal = deal
        self.passwords = list(passwords)
        """Kept in memory only."""
        self.jobs = Jobs()
        self.uploads = Uploads(deal.folder)
        self.room: _Latest[Room] = _Latest(deal.revision, lambda: Room(deal))
        self.analysis: _Latest[Analysis] = _Latest(
            lambda: (deal.revision(), date.today()), lambda: analyse(deal)
        )
        # Only a change of files makes new families here, so that no decision waits for an analysis.
        self.families: _Latest[dict[str, Family]] = _Latest(
            lambda: [(row.name, row.source.hash, row.status) for row in self.room().rows],
            lambda: self.analysis().family_of,
        )
        self._file = lru_cache(maxsize=2)(self._load)
        self._teacher: Teacher | None = None
        self._lock = threading.Lock()

    def teacher(self) -> "Teacher":
        # Its compiled code takes a second to load, which a reviewer who never teaches is spared.
        from finecomb.teach import Teacher

        with self._lock:
            self._teacher = self._teacher or Teacher(self.deal)
            return self._teacher

    def file(self, row: Row) -> File:
        """The open documents are kept, since each of their pages is a request."""
        return self._file(row.name, row.source.hash, row.source.pages, row.status)

    def review(self, passwords: Sequence[str] = ()) -> None:
        """Take in the uploads that wait or, if there are none, bring the deal's documents up to date."""
        self.passwords += [each for each in passwords if each and each not in self.passwords]
        self.jobs.start(self._review)

    def close(self) -> None:
        self.jobs.close()
        self.uploads.close()
        if self._teacher:
            self._teacher.close()
        self.deal.close()

    def _load(self, name: str, *_version: object) -> File:
        return File(self.deal.original(name), self.deal.reading(name), self.deal.document(name))

    def _review(self, progress: Progress) -> None:
        for room in self.uploads.waiting() or (None,):
            review(
                room,
                self.deal.folder,
                packs=None,
                passwords=self.passwords,
                adding=True,
                chart=False,
                progress=progress,
            )
            if room:
                self.uploads.remove(room)
        self._file.cache_clear()
        analyse(self.deal, progress=progress)
