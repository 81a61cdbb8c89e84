"""Keeping the workers fed, and storing what they return."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, as_completed
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from finecomb.deal import Deal
from finecomb.deal.intake import Outcome, Stamp
from finecomb.deal.stamps import digest_key
from finecomb.document import Page, Reading
from finecomb.errors import FinecombError
from finecomb.progress import Progress
from finecomb.reading import merge_scans, waiting_scans
from finecomb.review import stages
from finecomb.review.executor import Executor, TimedOut, WorkerLost
from finecomb.review.plan import Plan

# A few tasks wait behind each worker, so that none idles while the writer stores results.
_TASKS_A_SLOT = 12
_BYTES_A_SLOT = 64 * 10**6
_PAGES_A_TASK = 4
_BYTES_A_PAGE_OF_TASK = 2 * 10**6
_UNREAD = " unread"


@dataclass
class _Content:
    name: str
    hash: str
    reading: Reading | None = None
    size: int = 0
    scans: dict[int, Page] = field(default_factory=dict)
    waiting: int = 0
    whole: bool = True
    """No worker was lost on its pages, so its reading is worth keeping."""


@dataclass
class _Task:
    content: _Content
    stage: Literal["file", "scan", "reading"]
    pages: Sequence[int] = ()
    retried: bool = False


def reading_is_current(stamp: Stamp | None, plan: Plan) -> bool:
    """A file that could not be read is tried again only if there are passwords to try."""
    unread = () if plan.passwords else (plan.reader_stamp + _UNREAD,)
    return stamp is not None and stamp.reader in (plan.reader_stamp, *unread)


def is_current(stamp: Stamp | None, plan: Plan) -> bool:
    return stamp is not None and stamp.packs == plan.packs_stamp and reading_is_current(stamp, plan)


class Schedule:
    """Runs the stages that each content lacks. `stored` is called inside the transaction that stores one."""

    def __init__(
        self, deal: Deal, plan: Plan, executor: Executor, stored: Callable[[str], None], progress: Progress
    ) -> None:
        self._deal, self._plan, self._executor = deal, plan, executor
        self._stored, self._progress = stored, progress
        self._follow_ups: deque[_Task] = deque()
        self._running: dict[Future[Any], _Task] = {}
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
        finished, enough = [], len(self._running) // 2 - self._executor.slots
        # The timeout lets Ctrl-C through on Windows.
        with suppress(TimeoutError):
            for future in as_completed(self._running, timeout=0.5):
                finished.append(future)
                if len(finished) >= enough:
                    break
        return finished

    def _first_tasks(
        self, hashes: Mapping[str, str], stamps: Mapping[str, Stamp], refusals: Mapping[str, Reading]
    ) -> Iterator[_Task]:
        intake = self._deal.intake
        for digest, name in hashes.items():
            stamp = stamps.get(digest)
            if digest in refusals:
                outcome = stages.refuse(digest, 0, refusals[digest], self._plan.fields)
                self._store(outcome, Stamp(self._plan.reader_stamp, self._plan.packs_stamp))
            elif reading_is_current(stamp, self._plan) or (
                stamp and not intake.original_path(digest).exists()
            ):
                yield _Task(
                    _Content(name, digest, intake.reading(digest), intake.source(digest).size), "reading"
                )
            else:
                yield _Task(_Content(name, digest), "file")

    def _fill(self, fresh: Iterator[_Task]) -> bool:
        """Submit tasks while there is room, those of files already begun first. False when all is done."""
        slots = self._executor.slots
        while len(self._running) < slots or (
            len(self._running) < slots * _TASKS_A_SLOT
            and sum(task.content.size for task in self._running.values()) < slots * _BYTES_A_SLOT
        ):
            task = self._follow_ups.popleft() if self._follow_ups else next(fresh, None)
            if task is None:
                break
            self._running[self._submit(task)] = task
        return bool(self._running)

    def _submit(self, task: _Task) -> Future[Any]:
        content = task.content
        if task.stage == "reading":
            return self._executor.submit(
                stages.review_reading, content.name, content.hash, content.size, content.reading
            )
        data = self._deal.intake.original_path(content.hash).read_bytes()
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
            # Memory that ran out says nothing about the file.
            content.whole &= "memory" not in (result.problem or "")
            reader += _UNREAD if result.status == "unreadable" else ""
            self._store(result, Stamp(reader if content.whole else "", self._plan.packs_stamp))
            intake.prime(content.name, digest_key(), result.digest)
            if content.whole and content.scans:
                intake.drop_scans(content.hash)
        elif isinstance(result, Reading):
            content.reading, content.scans = result, intake.kept_scans(content.hash, reader)
            self._share_scans(content, [page for page in waiting_scans(result) if page not in content.scans])
        else:
            intake.keep_scans(
                content.hash, reader, {n: page for n, page in result.items() if not page.problem}
            )
            self._add_scans(content, task.pages, result)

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
            self._store(
                outcome, Stamp(self._plan.reader_stamp if content.reading and content.whole else "", "")
            )

    def _store(self, outcome: Outcome, stamp: Stamp) -> None:
        with self._deal.database.transaction():
            self._deal.intake.store(outcome, stamp)
            self._stored(outcome.hash)
        self._done += 1


def _cause(error: Exception) -> str:
    if isinstance(error, TimedOut):
        return "it took too long"
    if isinstance(error, WorkerLost):
        return "it crashed the reader, or memory ran out"
    return f"finecomb failed on it ({type(error).__name__}: {' '.join(str(error).split())[:120]})"
