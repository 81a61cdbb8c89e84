"""Workers on this machine.

The standard library's pools break as a whole when one process dies, cannot stop a task that hangs, and import
the user's script again in each worker. These are plain subprocesses, each tended by a thread.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from finecomb.errors import FinecombError
from finecomb.workers.executor import TimedOut, Value, WorkerLost
from finecomb.workers.worker import receive, send

Call = tuple[Callable[..., Any], tuple[Any, ...]]

MEMORY_A_JOB = 10**9
"""Enough for a worker that holds the packs and runs OCR."""
TASK_SECONDS = 120.0
START_SECONDS = 900.0
"""A first start compiles the kernels, perhaps on a busy machine."""
IDLE_SECONDS = 120.0

_TICK = 0.25
_PIPE_BYTES = 1 << 18
"""Most files and results then pass in one go."""
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# Ctrl-C is the parent's to handle.
_PROGRAM = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN);"
    "from finecomb.workers.worker import serve; serve()"
)


def fitting_jobs(wanted: int | None = None) -> int:
    """The jobs asked for, or one a core, but no more than the free memory holds."""
    import psutil

    memory = min([psutil.virtual_memory().available, *_container_limit("memory.max")])
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if quota := _container_limit("cpu.max"):
        cores = min(cores, -(-quota[0] // quota[1]))
    return max(1, min(wanted or cores, memory // MEMORY_A_JOB))


def _container_limit(name: str) -> list[int]:
    try:
        return [int(number) for number in Path("/sys/fs/cgroup", name).read_text(encoding="ascii").split()]
    except (OSError, ValueError):
        return []


class _Process:
    def __init__(self) -> None:
        # -P keeps the current folder, which may be the seller's data room, off the import path.
        environment = {**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        self.child = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if os.environ.get("FINECOMB_DEBUG") else subprocess.DEVNULL,
            env=environment,
            pipesize=_PIPE_BYTES,
        )
        self.seconds_left = float("inf")

    def call(self, call: Call, seconds: float) -> Any:
        assert self.child.stdin and self.child.stdout
        self.seconds_left = seconds
        try:
            send(self.child.stdin, call)
            while (reply := pickle.loads(receive(self.child.stdout)))[0] == "allow":
                self.seconds_left = reply[1]
        except (EOFError, OSError):
            self.stop()
            raise (TimedOut if self.seconds_left <= 0 else WorkerLost)(self.child.returncode) from None
        self.seconds_left = float("inf")
        if reply[0] == "failed":
            raise reply[1]
        return reply[1]

    def stop(self) -> None:
        self.child.kill()
        with suppress(OSError):
            self.child.__exit__(None, None, None)


class Pool:
    """Up to `slots` processes, started as tasks need them. Each first runs `setup`, by default nothing."""

    def __init__(self, slots: int, setup: Call = (int, ())) -> None:
        self.slots = slots
        self._setup = setup
        self._tasks: SimpleQueue[tuple[Future[Any], Call] | None] = SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._processes: set[_Process] = set()
        self._unfinished = 0
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def closed(self) -> bool:
        return self._closed.is_set()

    def submit(self, function: Callable[..., Value], /, *arguments: Any) -> Future[Value]:
        future: Future[Value] = Future()
        with self._lock:
            if self.closed:
                raise FinecombError("The review has been stopped.")
            self._unfinished += 1
            self._tasks.put((future, (function, arguments)))
        self.warm(self._unfinished)
        return future

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            for process in self._processes:
                process.child.kill()
        for _ in self._threads:
            self._tasks.put(None)
        for thread in self._threads:
            thread.join()

    def warm(self, tasks: int) -> None:
        with self._lock:
            while len(self._threads) < min(tasks, self.slots) and not self.closed:
                self._threads.append(threading.Thread(target=self._tend, daemon=True))
                self._threads[-1].start()

    def _tend(self) -> None:
        """Feed one process, and replace it when it dies."""
        process = None
        with suppress(Exception):  # The first task meets the same fault, and reports it.
            process = self._start()
        while True:
            try:
                task = self._tasks.get(timeout=IDLE_SECONDS)
            except Empty:
                self._retire(process)
                continue
            if task is None:
                return self._retire(process)
            future, call = task
            try:
                if process is None or process.child.poll() is not None:
                    self._retire(process)
                    process = self._start()
                result, error = process.call(call, TASK_SECONDS), None
            except Exception as raised:
                result, error = None, raised
            with self._lock:
                self._unfinished -= 1
            if error:
                future.set_exception(error)
            else:
                future.set_result(result)
            del task, future, call, result

    def _start(self, attempts: int = 3) -> _Process:
        with self._lock:
            if self.closed:
                raise FinecombError("The review has been stopped.")
            self._processes.add(process := _Process())
        try:
            process.call(self._setup, START_SECONDS)
        except Exception as error:
            self._retire(process)
            if isinstance(error, FinecombError):
                raise
            if not isinstance(error, WorkerLost):
                raise FinecombError(f"A worker could not start: {type(error).__name__}: {error}") from error
            if attempts > 1:
                return self._start(attempts - 1)
            raise FinecombError(
                f"A worker died as it started (status {error}). Check that there is free memory,"
                " or set FINECOMB_DEBUG=1 to see its messages."
            ) from error
        return process

    def _retire(self, process: _Process | None) -> None:
        if process is not None:
            process.stop()
            with self._lock:
                self._processes.discard(process)

    def _watch(self) -> None:
        # Counting ticks, not reading a clock, spares the workers of a laptop that has been asleep.
        while not self._closed.wait(_TICK):
            with self._lock:
                for process in self._processes:
                    process.seconds_left -= _TICK
                    if process.seconds_left <= 0:
                        process.child.kill()
