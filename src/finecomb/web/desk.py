"""An open deal, with what the pages keep of it between requests."""

import threading
from collections.abc import Callable, Sequence
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Generic, TypeVar

from finecomb.analysis import Analysis, Family, analyse
from finecomb.deal import Deal, Row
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

    @cached_property
    def links(self) -> list[object]:
        """What ties documents into families: their files, and their titles, parties and dates."""
        return [(row.name, row.source, row.status, row.facts) for row in self.rows]

    def in_order(self, fields: Sequence[Field]) -> list[Field]:
        """Those that are columns of the chart."""
        return [field for field in self.fields.values() if field in fields]


class _Latest(Generic[Value]):
    """A value that is made again, from the one before, only when its stamp has changed."""

    def __init__(self, stamp: Callable[[], object], make: Callable[[Value | None], Value]) -> None:
        self._stamp, self._make = stamp, make
        self._kept: tuple[object, Value] | None = None
        self._lock = threading.Lock()

    def __call__(self) -> Value:
        with self._lock:
            stamp = self._stamp()
            if self._kept is None or self._kept[0] != stamp:
                self._kept = stamp, self._make(self._kept[1] if self._kept else None)
            return self._kept[1]


class Desk:
    def __init__(self, deal: Deal, passwords: Sequence[str] = ()) -> None:
        self.deal = deal
        self.passwords = list(passwords)
        """Kept in memory only."""
        self.jobs = Jobs()
        self.uploads = Uploads(deal.folder)
        self.room: _Latest[Room] = _Latest(deal.revision, lambda _: Room(deal))
        self.analysis: _Latest[Analysis] = _Latest(lambda: (deal.revision(), date.today()), self._analyse)
        self._families: dict[str, Family] = {}
        self._linked: object = None
        """What the families were found from."""
        self._teacher: Teacher | None = None
        self._lock = threading.Lock()

    def state(self) -> str:
        """A page that follows the deal fetches itself afresh when this changes."""
        return f"{self.jobs.status().running} {self.deal.finished()} {self.deal.revision()}"

    def family(self, name: str) -> Family | None:
        """Only a change that can link files anew waits for the room's analysis. Its digests may be old."""
        if self._linked != self.room().links:
            self.analysis()
        return self._families.get(name)

    def analysis_around(self, *names: str) -> Analysis:
        """Of some documents' families alone, as they stand now."""
        families = filter(None, map(self.family, names))
        members = {member.digest.name for family in families for member in family.members}
        return analyse(self.deal, names=sorted({*names, *members}))

    def teacher(self) -> "Teacher":
        # Its compiled code takes a second to load, which a reviewer who never teaches is spared.
        from finecomb.teach import Teacher

        with self._lock:
            self._teacher = self._teacher or Teacher(self.deal)
            return self._teacher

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

    def _analyse(self, earlier: Analysis | None) -> Analysis:
        links = self.room().links
        analysis = analyse(self.deal, earlier=earlier)
        self._families, self._linked = analysis.family_of, links
        return analysis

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
        analyse(self.deal, progress=progress)
