"""What is in the room now. A file that an earlier review has seen is hashed, and not opened."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate
from pathlib import Path

import msgspec

from finecomb.deal import Deal
from finecomb.deal.originals import Listed, Listing, content_hash, file_hash
from finecomb.document import Reading
from finecomb.progress import Progress
from finecomb.reading import Entry, File
from finecomb.review.plan import Plan, is_locked
from finecomb.workers.executor import Executor


@dataclass
class Inventory:
    room: str
    """Its URI. A review of the deal's own documents has none."""
    hashes: dict[str, str] = field(default_factory=dict)
    """By name."""
    refusals: dict[str, Reading] = field(default_factory=dict)
    """By hash, for the files that could not be opened."""
    new: set[str] = field(default_factory=set)
    """The hashes of the files that the deal has never read."""

    def blank(self) -> set[str]:
        """Empty and refused files are alike in any two rooms, so their hashes identify nothing."""
        return {content_hash(b""), *self.refusals}


def outside_deals(room: Path, entries: Iterable[Entry]) -> Iterator[Entry]:
    """Another deal in the room is listed once. Its copies may be another client's files."""
    is_deal = cache(lambda folder: Deal.exists(room / folder))
    refusal = Reading(
        format="folder", status="not-reviewed", problem="It is the folder of another finecomb deal."
    )
    listed = set()
    for entry in entries:
        folder = next(filter(is_deal, accumulate(entry.name.split("/")[:-1], "{}/{}".format)), None)
        if folder is None:
            yield entry
        elif folder not in listed:
            listed.add(folder)
            yield Entry(folder, room / folder, [File(folder, b"", refusal)])


class Stocktaking:
    """Hashes every file, and copies the new ones into the deal, so that nothing later depends on the room."""

    def __init__(self, deal: Deal, room: str, plan: Plan, executor: Executor, progress: Progress) -> None:
        self._originals, self._stamps = deal.originals, deal.intake.stamps()
        self._plan, self._executor, self._progress = plan, executor, progress
        self._inventory = Inventory(room)
        self._listings: list[Listing] = []
        self._count = 0

    def run(self, entries: Iterable[Entry]) -> Inventory:
        for entry in entries:
            for file in self._files_of(entry):
                self._inventory.hashes[entry.name + file.inside] = file.hash
                if file.refusal:
                    self._inventory.refusals[file.hash] = file.refusal
        self._originals.keep_listings(self._listings)
        return self._inventory

    def _files_of(self, entry: Entry) -> list[Listed]:
        known = self._earlier_listing(entry.path)
        if known and self._is_current(known):
            self._advance(len(known.files))
            return known.files
        modified = _modified(entry.path)
        files = [self._keep(entry, file) for file in entry.files]
        if known and known.with_passwords and _opened(known.files) > _opened(files):
            # What a password once unlocked is not locked again.
            return known.files
        self._note(entry, files, modified)
        return files

    def _earlier_listing(self, path: Path) -> Listing | None:
        """One whose files the deal still holds. The size spares hashing a new file twice."""
        with suppress(OSError):
            if path.is_file() and self._originals.has_listings(size := path.stat().st_size):
                known = self._originals.listing(size, file_hash(path))
                if known and all(self._is_held(file) for file in known.files if not file.refusal):
                    return known
        return None

    def _is_held(self, file: Listed) -> bool:
        # Only a copy with results is known to have reached the disk.
        return file.hash in self._stamps and self._originals.holds(file.hash, file.size)

    def _is_current(self, listing: Listing) -> bool:
        """A refused member that is not locked is tried again: the disk may have been at fault."""
        return listing.reader == self._plan.reader_stamp and all(
            self._plan.has_read(self._stamps.get(file.hash))
            and (not file.refusal or is_locked(file.refusal.problem))
            for file in listing.files
        )

    def _keep(self, entry: Entry, file: File) -> Listed:
        data = b"refused\0" + msgspec.msgpack.encode(file.refusal) if file.refusal else file.data
        listed = Listed(file.name.removeprefix(entry.name), content_hash(data), len(data), file.refusal)
        new = self._inventory.new
        if not (file.refusal or listed.hash in new or self._is_held(listed)):
            self._originals.keep(listed.hash, data)
            if listed.hash in self._stamps:
                self._originals.flush(listed.hash)
            else:
                new.add(listed.hash)
                self._executor.warm(len(new))
        self._advance(1)
        return listed

    def _note(self, entry: Entry, files: list[Listed], modified: int | None) -> None:
        if any(file.refusal and not file.inside for file in files):
            return
        size, digest = files[0].size, files[0].hash
        with suppress(OSError):
            if files[0].inside:
                size, digest = entry.path.stat().st_size, file_hash(entry.path)
            # An archive that was replaced while it was unpacked must be opened again.
            if _modified(entry.path) == modified:
                self._listings.append(
                    Listing(size, digest, self._plan.reader_stamp, bool(self._plan.passwords), files)
                )

    def _advance(self, files: int) -> None:
        self._count += files
        self._progress("Listing files", self._count, self._count + 1)


def _modified(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return None


def _opened(files: Iterable[Listed]) -> int:
    return sum(not file.refusal for file in files)
