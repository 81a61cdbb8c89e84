"""What a caller needs of its workers, whether they are on this machine or on a cluster."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Protocol, TypeVar

Value = TypeVar("Value")


class WorkerLost(Exception):
    """The process that ran a task died."""


class TimedOut(WorkerLost):
    """The process that ran a task was stopped, because it ran past its time."""


class Executor(Protocol):
    @property
    def slots(self) -> int:
        """How many tasks can run at once."""

    def warm(self, tasks: int) -> None:
        """Start workers now, since at least this many tasks are coming."""

    def submit(self, function: Callable[..., Value], /, *arguments: Any) -> Future[Value]:
        """Call a module-level function on a worker. A crash or a hang fails it alone, as `WorkerLost`."""

    def close(self) -> None:
        """Stop the workers at once."""
