"""Keeping the workers fed, and storing what they return."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Any, Literal

from finecomb.deal import Deal
from finecomb.deal.intake import Outcome, Stamp
from finecomb.deal.stamps import digest_key
from finecomb.document import Page, Reading
from finecomb.errors import FinecombError
from finecomb.progress import Progress
from finecomb.reading import merge_scans, waiting_scans
from finecomb.review import stages
from finecomb.review.plan import Plan, is_locked
from finecomb.workers.executor import Executor, TimedOut, WorkerLost

# A few tasks wait behind each worker, so that none idles while the writer stores results.
_TASKS_A_SLOT = 12
_BYTES_A_SLOT = 64 * 10**6
_MOST_BYTES = 10**9
"""However many slots a cluster has, the files on their way must fit this machine's memory."""
_PAGES_A_TASK = 4
_BYTES_A_PAGE_OF_TASK = 2 * 10**6


@dataclass
class _Content:
    name: str
    hash: str
    reading: Reading | None = None
    size: int = 0
    scans: dict[int, Page] = field(default_factory=dict)
    waiting: int = 0
    known: bool = False
    """The deal has earlier results for it."""
    whole: bool = True
    """No worker was lost on its pages, so its reading is worth keeping."""


@dataclass
class _Task:
    content: _Content
    stage: Literal["file", "scan", "reading"]
    pages: Sequence[int] = ()
    retried: bool = False


class Schedule:
    """Runs the stages that each content lacks. `stored` is called inside the transaction that stores one."""

    def __init__(
        self, deal: Deal, plan: Plan, executor: Executor, stored: Callable[[str], None], progress: Progress
    ) -> None:
        self._deal, self._plan, self._executor = deal, plan, executor
        self._stored, self._progress = stored, progress
        self._follow_ups: deque[_Task] = deque()
        self._running: dict[Future[Any], _Task] = {}
        self._finished: SimpleQueue[Future[Any]] = SimpleQueue()
        self._done = self._scans = self._scanned = 0

    def run(
        self, hashes: Mapping[str, str], stamps: Mapping[str, Stamp], refusals: Mapping[str, Reading]
    ) -> None:
        """`hashes` gives each content that is due, with the name of a document that has it."""
        fresh = self._first_tasks(hashes, stamps, refusals)
        while self._fill(fresh):
            stage = (
                f"Reviewing (OCR: {self._scanned:,} of {self._scans:,} pages)" if self._scans else "Reviewing"
            )
            self._progress(stage, self._done, len(hashes))
            if finished := self._await_some():
                with self._deal.database.transaction():
                    for future in finished:
                        self._collect(self._running.pop(future), future)
        self._progress("Reviewing", self._done, len(hashes))

    def _await_some(self) -> list[Future[Any]]:
        """Several results cost less to store together, so wait for as many as leaves no worker idle."""
        finished: list[Future[Any]] = []
        enough = max(len(self._running) // 2 - self._executor.slots, 1)
        # The deadline also lets Ctrl-C through on Windows.
        deadline = time.monotonic() + 0.5
        with suppress(Empty):
            while len(finished) < enough:
                finished.append(self._finished.get(timeout=max(deadline - time.monotonic(), 0)))
        return finished

    def _first_tasks(
        self, hashes: Mapping[str, str], stamps: Mapping[str, Stamp], refusals: Mapping[str, Reading]
    ) -> Iterator[_Task]:
        for digest, name in hashes.items():
            stamp = stamps.get(digest)
            content = _Content(name, digest, known=stamp is not None)
            if digest in refusals:
                outcome = stages.refuse(digest, 0, refusals[digest], self._plan.fields)
                self._store(outcome, self._plan.stamp(outcome.problem))
            elif self._plan.has_read(stamp) or (stamp and not self._deal.originals.is_intact(digest)):
                yield self._from_earlier_reading(content)
            else:
                # Before any result rests on the copy.
                self._deal.originals.flush(digest)
                yield _Task(content, "file")

    def _from_earlier_reading(self, content: _Content) -> _Task:
        content.reading = self._deal.intake.reading(content.hash)
        content.size = self._deal.intake.source(content.hash).size
        return _Task(content, "reading")

    def _fill(self, fresh: Iterator[_Task]) -> bool:
        """Submit tasks while there is room, those of files already begun first. False when all is done."""
        slots = self._executor.slots
        carried = sum(task.content.size for task in self._running.values())
        while carried < _MOST_BYTES and (
            len(self._running) < slots
            or (len(self._running) < slots * _TASKS_A_SLOT and carried < slots * _BYTES_A_SLOT)
        ):
            task = self._follow_ups.popleft() if self._follow_ups else next(fresh, None)
            if task is None:
                break
            self._running[future := self._submit(task)] = task
            future.add_done_callback(self._finished.put)
            carried += task.content.size
        return bool(self._running)

    def _submit(self, task: _Task) -> Future[Any]:
        content = task.content
        if task.stage == "reading":
            return self._executor.submit(
                stages.review_reading, content.name, content.hash, content.size, content.reading
            )
        data = self._deal.originals.path(content.hash).read_bytes()
        content.size = len(data)
        if task.stage == "scan":
            return self._executor.submit(stages.scan_pages, data, task.pages)
        return self._executor.submit(stages.review_file, content.name, content.hash, data)

    def _collect(self, task: _Task, future: Future[Any]) -> None:
        content = task.content
        try:
            result = future.result()
        except FinecombError:
            raise
        except Exception as error:
            return self._recover(task, error)
        intake, reader = self._deal.intake, self._plan.reader_stamp
        if isinstance(result, Outcome):
            self._conclude(task, result)
        elif isinstance(result, Reading):
            content.reading, content.scans = result, intake.kept_scans(content.hash, reader)
            self._share_scans(content, [page for page in waiting_scans(result) if page not in content.scans])
        else:
            intake.keep_scans(
                content.hash, reader, {n: page for n, page in result.items() if page.text or not page.problem}
            )
            self._add_scans(content, task.pages, result)

    def _conclude(self, task: _Task, outcome: Outcome) -> None:
        content, intake = task.content, self._deal.intake
        locked = task.stage == "file" and is_locked(outcome.problem)
        if locked and content.known and intake.reading(content.hash).pages:
            # What a password once unlocked is not locked again.
            self._follow_ups.append(self._from_earlier_reading(content))
            return
        stamp = self._plan.stamp(outcome.problem)
        self._store(outcome, stamp if content.whole else stamp._replace(reader=""))
        intake.prime(content.name, digest_key(), outcome.digest)
        if content.whole and content.scans:
            intake.drop_scans(content.hash)

    def _share_scans(self, content: _Content, pages: Sequence[int]) -> None:
        content.waiting = len(pages)
        self._scans += len(pages)
        # Every task carries the whole file, so a large one goes out in longer runs of pages.
        worthwhile = max(_PAGES_A_TASK, content.size // _BYTES_A_PAGE_OF_TASK)
        step = min(worthwhile, -(-len(pages) // self._executor.slots)) or 1
        self._follow_ups += (
            _Task(content, "scan", pages[at : at + step]) for at in range(0, len(pages), step)
        )
        if not pages:
            self._add_scans(content, (), {})

    def _add_scans(self, content: _Content, pages: Sequence[int], scans: Mapping[int, Page]) -> None:
        content.scans |= scans
        content.waiting -= len(pages)
        self._scanned += len(pages)
        if content.reading and not content.waiting:
            content.reading = merge_scans(content.reading, content.scans)
            self._follow_ups.appendleft(_Task(content, "reading"))

    def _recover(self, task: _Task, error: Exception) -> None:
        """A worker can die of other causes than its file, so a task has a second chance, page by page."""
        content = task.content
        if task.stage == "scan" and len(task.pages) > 1:
            self._follow_ups += (_Task(content, "scan", [page]) for page in task.pages)
        elif type(error) is WorkerLost and not task.retried:
            self._follow_ups.append(_Task(content, task.stage, task.pages, retried=True))
        elif task.stage == "scan":
            content.whole = False
            self._add_scans(content, task.pages, {task.pages[0]: Page("", problem=_cause(error))})
        else:
            problem = f"It could not be reviewed: {_cause(error)}. Save it again as PDF, or read it by hand."
            reading = content.reading or Reading(format="unknown", status="unreadable", problem=problem)
            outcome = stages.refuse(content.hash, content.size, reading, self._plan.fields, problem=problem)
            # The next review tries again, but repeats no reading that went well.
            reader = self._plan.stamp(reading.problem).reader if content.reading and content.whole else ""
            self._store(outcome, Stamp(reader, ""))

    def _store(self, outcome: Outcome, stamp: Stamp) -> None:
        with self._deal.database.transaction():
            self._deal.intake.store(outcome, stamp)
            self._stored(outcome.hash)
        self._done += 1


def _cause(error: Exception) -> str:
    if isinstance(error, TimedOut):
        return "it took too long"
    if isinstance(error, WorkerLost | MemoryError):
        return "it crashed the reader, or memory ran out"
    return f"finecomb failed on it ({type(error).__name__}: {' '.join(str(error).split())[:120]})"
