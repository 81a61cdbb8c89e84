"""Workers on a Dask cluster. Files and packs travel with the work, so no disk is shared.

Each Dask worker passes its tasks to a `Pool` of its own. PDFium is not thread-safe, and this way a file that
hangs or crashes costs only that file, as it does on one machine.
"""

import pickle
import threading
import time
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import Any

from distributed import Client, KilledWorker, Reschedule, WorkerPlugin, get_worker

from finecomb.deal.stamps import code_stamp, reader_stamp
from finecomb.errors import FinecombError, UsageError
from finecomb.review import stages
from finecomb.review.plan import Plan
from finecomb.workers.executor import Value, WorkerLost
from finecomb.workers.pool import Pool, fitting_jobs

CONNECT_SECONDS = 10
PATIENCE_SECONDS = 120
"""How long a review waits while the cluster has no worker."""

_RECOUNT_SECONDS = 2


class Cluster:
    def __init__(self, address: str, plan: Plan) -> None:
        self._address, self._plan = address, plan
        self._name = f"finecomb-{uuid.uuid4().hex}"
        self._installed = False
        self._slots, self._counted, self._last_worker = 0, float("-inf"), time.monotonic()
        self._running: dict[Any, Future[Any]] = {}
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except OSError as error:
            raise FinecombError(
                f"No Dask scheduler answers at {address}. Check the address and any certificates."
            ) from error
        except (ValueError, TypeError, RuntimeError) as error:
            raise UsageError(f"The cluster at {address} cannot be used: {error}") from error
        self._ready: SimpleQueue[Any] = SimpleQueue()
        # Fetching a result waits for ever once the client is closed, so it must not hold up Python's exit.
        threading.Thread(target=self._deliver_all, daemon=True).start()

    @property
    def slots(self) -> int:
        """Workers may come and go during a review."""
        now = time.monotonic()
        if now > self._counted + _RECOUNT_SECONDS:
            with self._connected():
                self._slots, self._counted = sum(self._client.nthreads().values()), now
        if self._slots or not self._running:
            self._last_worker = now
        elif now > self._last_worker + PATIENCE_SECONDS:
            raise FinecombError(
                f"The cluster at {self._address} has no workers. Start one, and review again."
            )
        return max(self._slots, 1)

    def warm(self, tasks: int) -> None:
        if not self._installed:
            host = _Host(self._name, pickle.dumps((self._plan, self._plan.load_packs())))
            with self._connected():
                try:
                    self._client.register_plugin(host)
                except OSError:  # A worker that joins or leaves at this moment can break the connection.
                    self._client.register_plugin(host)
            self._installed = True

    def submit(self, function: Callable[..., Value], /, *arguments: Any) -> Future[Value]:
        self.warm(1)
        with self._connected(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            remote = self._client.submit(_forward, self._name, _Sealed((function, *arguments)), pure=False)
        self._running[remote] = future = Future[Value]()
        remote.add_done_callback(self._ready.put)
        return future

    def close(self) -> None:
        if self._installed and self._client.status == "running":
            with suppress(Exception):
                self._client.unregister_worker_plugin(self._name)
        self._installed = False
        self._ready.put(None)
        self._client.close()

    def _deliver_all(self) -> None:
        while (remote := self._ready.get()) is not None:
            self._deliver(remote)

    def _deliver(self, remote: Any) -> None:
        future = self._running.pop(remote)
        try:
            with self._connected():
                result = pickle.loads(remote.result())
        except KilledWorker:
            result = WorkerLost()
        except Exception as error:
            result = error
        if isinstance(result, Exception):
            future.set_exception(result)
        else:
            future.set_result(result)

    @contextmanager
    def _connected(self) -> Iterator[None]:
        """A fault of the cluster stops the review. It must never be blamed on a file."""
        try:
            yield
        except KilledWorker:
            raise
        except (Exception, CancelledError) as error:
            raise FinecombError(
                f"The cluster at {self._address} failed ({type(error).__name__}: {error})."
                " What was done is saved: review again to go on."
            ) from error


class _Sealed:
    """A task that Dask will neither search through nor print in its logs."""

    def __init__(self, call: tuple[Any, ...]) -> None:
        self.call = pickle.dumps(call)


class _Host(WorkerPlugin):  # type: ignore[misc]
    """One review's pool on one Dask worker. The scheduler also gives it to workers that join later."""

    def __init__(self, name: str, setup: bytes) -> None:
        self.name, self._setup, self.version = name, setup, _version()

    def setup(self, worker: Any) -> None:
        self.same_version = self.version == _version()
        self.pool = Pool(fitting_jobs(worker.state.nthreads), (stages.prepare_sent, (self._setup,)))

    def teardown(self, worker: Any) -> None:
        self.pool.close()


def _version() -> str:
    return reader_stamp() + code_stamp("text", "learning", "packs", "deal", "analysis", "workers", "review")


def _forward(name: str, task: _Sealed) -> bytes:
    worker = get_worker()
    host = worker.plugins.get(name)
    if host is None:
        return pickle.dumps(
            FinecombError(f"The worker at {worker.address} cannot load finecomb. Install it there.")
        )
    if not host.same_version:
        problem = f"The worker at {worker.address} has another version of finecomb, pypdfium2 or rapidocr."
        return pickle.dumps(FinecombError(f"{problem} Install the same on every machine."))
    try:
        return pickle.dumps(host.pool.submit(*pickle.loads(task.call)).result())
    except Exception as error:
        if host.pool.closed:
            raise Reschedule from None
        return pickle.dumps(error)
