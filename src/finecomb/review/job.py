"""`review`: from a data room to a deal with its chart."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import wait
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import date
from importlib import import_module
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from finecomb.deal import Deal, Structure
from finecomb.errors import FinecombError, UsageError
from finecomb.field import Field
from finecomb.progress import Progress, silent
from finecomb.reading import Entry, entries
from finecomb.reading.plain import decode
from finecomb.review import stages
from finecomb.review.inventory import Inventory, Stocktaking, outside_deals
from finecomb.review.matching import path_of, same_rooms, settle_departures, settle_names
from finecomb.review.plan import Plan, make_plan
from finecomb.review.schedule import Schedule
from finecomb.review.summary import Summary, conclude
from finecomb.workers.executor import Executor, WorkerLost
from finecomb.workers.pool import Pool, fitting_jobs

Location = str | PathLike[str]


def review(
    room: Location | None,
    deal: Location | None = None,
    *,
    packs: Sequence[str | Path] | None = (),
    jobs: int | None = None,
    cluster: str | None = None,
    floor: float | None = None,
    passwords: Sequence[str] = (),
    targets: Sequence[str] = (),
    structure: Structure | None = None,
    playbook: Location | None = None,
    as_of: date | None = None,
    adding: bool = False,
    chart: bool = True,
    progress: Progress = silent,
) -> Summary:
    """Review a folder, an archive or one file into a deal, doing only what is new or changed.

    The deal is `./ROOMNAME.deal` unless named. With no room, it works on the documents that the deal holds.
    Then, or with `packs=None`, the packs are by default those of the last review. Settings that are not
    given stay as they were. Results are stored as they come, so a review that is stopped, even by an
    exception from `progress`, goes on from there the next time.

    With `adding`, the files are only additions, so none is marked as having left the room.
    """
    for name, values in (("packs", packs), ("passwords", passwords), ("targets", targets)):
        if isinstance(values, str | Path):
            raise UsageError(f"`{name}` is a list, as in {name}=[...].")
    if jobs is not None and jobs < 1:
        raise UsageError(f"A review needs at least 1 job, not {jobs}.")
    place = None if room is None else Path(room)
    folder = _deal_folder(place, deal)
    if place is not None and not place.exists():
        raise UsageError(f"There is no file or folder at {place}.")
    if (packs is None or (place is None and not packs)) and Deal.exists(folder):
        with Deal.open(folder) as opened:
            packs, last_floor = opened.database.get("packs", tuple[list[str], float | None], ([], None))
        floor = last_floor if floor is None else floor
    plan = make_plan(packs or (), folder, floor, passwords)
    settings = _settings(targets, structure, playbook, as_of, plan.fields)
    with ExitStack() as stack:
        executor = stack.enter_context(closing(_executor(plan, jobs, cluster)))
        found = () if place is None else _entries(place, folder, plan, executor)
        opened = stack.enter_context(Deal.open(folder, create=place is not None))
        stack.enter_context(_sole_review(opened))
        inventory = Inventory("" if place is None else place.resolve().as_uri())
        opened.intake.set_unfinished(opened.intake.unfinished() | {inventory.room})
        notices: list[str] = []
        if place is not None:
            inventory = Stocktaking(opened, inventory.room, plan, executor, progress).run(found)
            notices = _reconcile(opened, inventory, place, named=deal is not None, adding=adding)
        if chart and inventory.new:
            # While the workers start, this process has time to spare.
            import_module("finecomb.export.tables")
        opened.configure(**settings)
        opened.database.put("packs", (plan.packs, plan.floor))
        reviewed = _bring_up_to_date(opened, inventory, plan, executor, progress)
        executor.close()
        notices += _finish(opened, inventory.room)
        return conclude(opened, reviewed, chart=chart, notices=notices, progress=progress)


def _deal_folder(room: Path | None, deal: Location | None) -> Path:
    if room is not None and Deal.exists(room):
        raise UsageError(f"{room} is a deal, not a room. To work on it again, pass --deal {room}")
    if deal is None:
        if room is None:
            raise UsageError(
                "Name a room to review. To work on the documents that a deal holds, pass --deal DIR."
            )
        deal = f"{_room_name(room)}.deal"
    folder = Path(deal).absolute()
    if room is not None and _hides_files(folder.resolve(), room.resolve()):
        raise UsageError(
            f"The deal needs a folder of its own, since the files in {deal} would not be reviewed."
            " Name a new one with --deal."
        )
    return folder


def _hides_files(folder: Path, room: Path) -> bool:
    """A deal's folder is left out of its room, so one that is still to be made there must be empty."""
    inside = folder.is_relative_to(room) and not Deal.exists(folder)
    return folder == room or (inside and any(folder.glob("[!.]*")))


def _room_name(room: Path) -> str:
    room = room.resolve()
    return (room.name if room.is_dir() else room.stem).encode(errors="replace").decode() or "room"


def _settings(
    targets: Sequence[str],
    structure: Structure | None,
    playbook: Location | None,
    as_of: date | None,
    fields: Sequence[Field],
) -> dict[str, Any]:
    """Those that were given, checked before any work is done."""
    settings: dict[str, Any] = {"structure": structure, "as_of": as_of}
    if names := tuple(dict.fromkeys(name.strip() for name in targets if name.strip())):
        settings |= {"targets": names, "target_confirmed": True}
    if playbook is not None:
        from finecomb.analysis import load_playbook

        if not Path(playbook).is_file():
            raise UsageError(f"There is no playbook at {playbook}.")
        settings["playbook"] = decode(Path(playbook).read_bytes())
        load_playbook(settings["playbook"], fields, source=str(playbook))
    return {key: value for key, value in settings.items() if value is not None}


def _executor(plan: Plan, jobs: int | None, cluster: str | None) -> Executor:
    if cluster is None:
        return Pool(fitting_jobs(jobs), (stages.prepare, (plan,)))
    try:
        from finecomb.review.cluster import Cluster
    except ModuleNotFoundError as error:
        raise UsageError(
            'A cluster needs Dask. In the finecomb folder, run: pip install ".[cluster]"'
        ) from error
    return Cluster(cluster, plan)


def _entries(room: Path, deal: Path, plan: Plan, executor: Executor) -> Iterable[Entry]:
    def attempt(function: Callable[..., Any], *arguments: Any) -> Any:
        future = executor.submit(function, *arguments)
        # Counting the slots raises once a cluster has had no worker for too long.
        while executor.slots and not wait([future], timeout=0.5).done:
            pass
        return future.result()

    def isolate(function: Callable[..., Any], *arguments: Any) -> Any:
        with suppress(WorkerLost):
            return attempt(function, *arguments)
        return attempt(function, *arguments)

    found = outside_deals(room, entries(room, skip=deal, passwords=plan.passwords, isolate=isolate))
    if (first := next(found, None)) is None:
        raise UsageError(f"There are no documents in {room}.")
    return chain([first], found)


@contextmanager
def _sole_review(deal: Deal) -> Iterator[None]:
    """SQLite's lock works on every system, and goes with its process however that ends."""
    path = deal.folder / ".review.lock"
    path.touch(mode=0o600)
    with closing(sqlite3.connect(path, timeout=1, isolation_level=None)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            raise FinecombError(
                f"Another review is working on {deal.folder}. Wait for it, or stop it."
            ) from error
        yield


def _reconcile(deal: Deal, inventory: Inventory, room: Path, *, named: bool, adding: bool) -> list[str]:
    """Fit the room to what the deal holds, and say so where that took a guess."""
    placed = deal.intake.placements()
    rooms = same_rooms(inventory, placed)
    batch = bool(placed) and not any(place.room in rooms for place in placed.values())
    if batch and not named:
        deal.originals.drop_others(deal.intake.stamps())
        deal.intake.set_unfinished(deal.intake.unfinished() - {inventory.room})
        raise UsageError(
            f"{deal.folder.name} holds another room. Name a new folder with --deal or,"
            f" to add these files to that deal, pass --deal {deal.folder.name}"
        )
    if adding:
        held = {name: place.hash for name, place in placed.items() if not place.departed}
        inventory.hashes = {name: each for name, each in inventory.hashes.items() if held.get(name) != each}
    settle_names(inventory, placed, rooms, _room_name(room))
    if not adding:
        settle_departures(deal, inventory, placed, rooms)
    # A stopped review may have left copies that no results belong to.
    deal.originals.drop_others({*deal.intake.stamps(), *inventory.new})
    if adding:
        return []
    if batch:
        return [f"{room} was added as a new batch. The deal's earlier files stay as they were."]
    earlier = sorted(rooms - {inventory.room})
    return [f"{room} was taken for the room that was reviewed at {path_of(each)}." for each in earlier]


def _bring_up_to_date(
    deal: Deal, inventory: Inventory, plan: Plan, executor: Executor, progress: Progress
) -> int:
    """Give every document current results, and return how many needed work."""
    intake = deal.intake
    stamps, placed = intake.stamps(), intake.placements()
    wanted = {name: place.hash for name, place in placed.items()} | inventory.hashes
    copies = Counter(wanted.values())
    due = {digest: name for name, digest in wanted.items() if not plan.has_reviewed(stamps.get(digest))}
    unplaced = defaultdict(list)
    for name, digest in inventory.hashes.items():
        if placed.get(name) != (digest, inventory.room, False):
            unplaced[digest].append(name)

    def place(digest: str) -> None:
        for name in unplaced.pop(digest, ()):
            intake.place(name, digest, inventory.room)

    intake.set_fields(plan.fields)
    for digest in [digest for digest in unplaced if digest not in due]:
        place(digest)
    Schedule(deal, plan, executor, place, progress).run(due, stamps, inventory.refusals)
    return sum(copies[digest] for digest in due)


def _finish(deal: Deal, room: str) -> list[str]:
    """Note that this review is done, and name the other rooms that still lack files."""
    waiting = deal.intake.unfinished() - {room, ""}
    if room and waiting:
        # A room that is gone, and has no document in the deal, has moved.
        held = {place.room for place in deal.intake.placements().values()}
        waiting = {each for each in waiting if each in held or path_of(each).exists()}
    deal.intake.set_unfinished(waiting)
    return [
        f"The review of {path_of(each)} did not finish, so files may be missing. Review that room again."
        for each in sorted(waiting)
    ]
