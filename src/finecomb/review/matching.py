"""Fitting a room to what the deal holds: a move or a new batch, and which file is which."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import count
from pathlib import Path, PurePosixPath

from finecomb.deal import Deal
from finecomb.deal.intake import Placement
from finecomb.review.inventory import Inventory


def same_rooms(inventory: Inventory, placed: Mapping[str, Placement]) -> set[str]:
    """This room and its earlier places.

    A batch that is taken for a move would replace files of the same name, whereas a move that is taken for
    a batch only leaves copies. So a room that is still in its old place needs the stronger evidence.
    """
    present, blank = set(inventory.hashes.values()), inventory.blank()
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
    ours = {name: old for name, old in placed.items() if old.room in rooms}
    renames = _renames(inventory, ours)
    gone = [
        name
        for name, old in ours.items()
        if not (old.departed or name in inventory.hashes or name in renames)
    ]
    for name in [name for name in renames.values() if name in ours and name not in renames]:
        renames[name] = _set_aside(name, inventory, placed)
        gone.append(renames[name])
    with deal.database.transaction():
        deal.intake.move_room(
            [name for name, old in ours.items() if old.room != inventory.room], inventory.room
        )
        deal.intake.rename(renames)
        for name in gone:
            deal.intake.mark_departed(name)


def _renames(inventory: Inventory, placed: Mapping[str, Placement]) -> dict[str, str]:
    """Each document whose content has gone to another name. In a renumbered room, that name was in use."""
    held, blank = {old.hash for old in placed.values()}, inventory.blank()
    arrivals = defaultdict(list)
    for name, digest in reversed(inventory.hashes.items()):
        if digest not in blank and (name not in placed or placed[name].hash != digest):
            arrivals[digest].append(name)
    renames = {}
    for name, old in placed.items():
        now = inventory.hashes.get(name)
        if now == old.hash or not arrivals[old.hash]:
            continue
        in_use = arrivals[old.hash][-1] in placed
        # Where `lease.pdf` became `lease (old).pdf` to make way for a new version, decisions go to the new.
        new_version = now is not None and now not in held and not in_use
        if not new_version and not (old.departed and in_use):
            renames[name] = arrivals[old.hash].pop()
    return renames


def _set_aside(name: str, inventory: Inventory, placed: Mapping[str, Placement]) -> str:
    """A free name for a document whose own has passed to another."""
    suffix = PurePosixPath(name).suffix
    names = (f"{name.removesuffix(suffix)}{' (replaced)' * times}{suffix}" for times in count(1))
    return next(each for each in names if each not in placed and each not in inventory.hashes)
