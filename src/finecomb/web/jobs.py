"""Long work on a deal, one piece at a time, behind the pages."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from msgspec import Struct
from msgspec.structs import replace

from finecomb.errors import FinecombError
from finecomb.progress import Progress

Work = Callable[[Progress], object]


class Status(Struct, frozen=True):
    running: bool = False
    stage: str = ""
    done: int = 0
    total: int = 0
    error: str = ""
    """Why the last piece of work failed."""


class _Stopped(Exception):
    pass


class Jobs:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._lock = threading.Lock()
        self._stop = threading.Event()
        self._unfinished = 0
        self._status = Status()

    def status(self) -> Status:
        return replace(self._status, running=self._unfinished > 0)

    def start(self, work: Work) -> None:
        with self._lock:
            if not self._unfinished:
                self._status = Status(stage="Starting")
            self._unfinished += 1
            self._thread.submit(self._run, work, self._stop)

    def stop(self) -> None:
        """Stop what is running and what waits, but not what is started later."""
        with self._lock:
            self._stop.set()
            self._stop = threading.Event()

    def close(self) -> None:
        self.stop()
        self._thread.shutdown()

    def _run(self, work: Work, stop: threading.Event) -> None:
        def progress(stage: str, done: int, total: int) -> None:
            if stop.is_set():
                raise _Stopped
            self._status = replace(self._status, stage=stage, done=done, total=total)

        try:
            progress("Starting", 0, 0)
            work(progress)
        except _Stopped:
            pass
        except (FinecombError, OSError) as error:
            self._status = Status(error=str(error))
        except Exception as error:
            logging.getLogger(__name__).exception("A job failed")
            self._status = Status(error=f"Unexpected {type(error).__name__}: {error}")
        finally:
            with self._lock:
                self._unfinished -= 1
