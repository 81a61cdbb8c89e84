"""What is in the room now, and how that differs from what the deal holds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate
from pathlib import Path

import msgspec

from finecomb.deal import Deal
from finecomb.deal.intake import Placement, Stamp, content_hash
from finecomb.document import Reading
from finecomb.progress import Progress
from finecomb.reading import File
from finecomb.review.executor import Executor


@dataclass
class Inventory:
    room: str
    hashes: dict[str, str] = field(default_factory=dict)
    """By name."""
    refusals: dict[str, Reading] = field(default_factory=dict)
    """By hash, for the files that could not be opened."""
    new: int = 0
    """How many files the deal has never read."""


def outside_deals(room: Path, files: Iterable[File]) -> Iterator[File]:
    """Another deal in the room is listed once. Its copies may be another client's files."""
    is_deal = cache(lambda folder: Deal.exists(room / folder))
    listed = set()
    for file in files:
        folder = next(filter(is_deal, accumulate(file.name.split("/")[:-1], "{}/{}".format)), None)
        if folder is None:
            yield file
        elif folder not in listed:
            listed.add(folder)
            problem = "It is the folder of another finecomb deal."
            yield File(folder, b"", Reading(format="folder", status="not-reviewed", problem=problem))


def take_inventory(
    deal: Deal,
    room: Path,
    files: Iterable[File],
    stamps: Mapping[str, Stamp],
    executor: Executor,
    progress: Progress,
) -> Inventory:
    """Hash every file, and copy the new ones into the deal, so that nothing later depends on the room."""
    inventory = Inventory(room.resolve().as_uri())
    for file in files:
        if file.refusal:
            digest = content_hash(b"refused\0" + msgspec.msgpack.encode(file.refusal))
            inventory.refusals[digest] = file.refusal
        else:
            digest = content_hash(file.data)
            if digest not in stamps:
                inventory.new += 1
                executor.warm(inventory.new)
            deal.intake.keep_original(digest, file.data)
        inventory.hashes[file.name] = digest
        progress("Listing files", len(inventory.hashes), len(inventory.hashes) + 1)
    return inventory


def same_rooms(inventory: Inventory, placed: Mapping[str, Placement]) -> set[str]:
    """This room and its earlier places.

    A batch that is taken for a move would replace files of the same name, whereas a move that is taken for
    a batch only leaves copies. So a room that is still in its old place needs the stronger evidence.
    """
    present = set(inventory.hashes.values())
    # Empty and refused files are alike in any two rooms.
    blank = {content_hash(b""), *inventory.refusals}
    held = {name: place for name, place in placed.items() if not (place.departed or place.hash in blank)}
    totals = Counter(place.room for place in held.values())
    kept = Counter(place.room for place in held.values() if place.hash in present)
    in_place = Counter(place.room for name, place in held.items() if inventory.hashes.get(name) == place.hash)

    def moved(room: str, total: int) -> bool:
        if kept[room] == total or 2 * in_place[room] > total:
            return True
        return 2 * kept[room] >= total and not path_of(room).exists()

    return {inventory.room} | {room for room, total in totals.items() if moved(room, total)}


def path_of(room: str) -> Path:
    """The path in an `Inventory.room`."""
    from urllib.request import url2pathname

    return Path(url2pathname(room.removeprefix("file:")))


def settle_names(inventory: Inventory, placed: Mapping[str, Placement], rooms: set[str], batch: str) -> None:
    """A later batch's `lease.pdf` is no new version of an earlier batch's. It becomes `batch/lease.pdf`."""
    settled = {}
    for name, digest in inventory.hashes.items():
        new_name = name
        while (old := placed.get(new_name)) and old.room not in rooms:
            new_name = f"{batch}/{new_name}"
            while new_name in inventory.hashes or new_name in settled:
                new_name = f"{batch}/{new_name}"
        settled[new_name] = digest
    inventory.hashes = settled


def settle_departures(
    deal: Deal, inventory: Inventory, placed: Mapping[str, Placement], rooms: set[str]
) -> None:
    """Mark the files that have left the room. One that was only renamed takes its decisions along."""
    arrivals = defaultdict(list)
    for name, digest in reversed(inventory.hashes.items()):
        if name not in placed:
            arrivals[digest].append(name)
    with deal.database.transaction():
        moved = [name for name, old in placed.items() if old.room in rooms and old.room != inventory.room]
        deal.intake.move_room(moved, inventory.room)
        for name, old in placed.items():
            if old.room not in rooms or name in inventory.hashes:
                continue
            if arrivals[old.hash] and old.hash not in inventory.refusals:
                deal.intake.rename(name, arrivals[old.hash].pop())
            elif not old.departed:
                deal.intake.mark_departed(name)
