"""A worker process. It takes tasks on standard input, and ends as soon as its parent does."""

import os
import pickle
import sys
import threading
import traceback
from queue import SimpleQueue
from typing import IO, Any

_replies: IO[bytes] | None = None


def allow(seconds: float) -> None:
    """Give the running task this long from now. The parent stops a worker that takes longer."""
    if _replies is not None:
        send(_replies, ("allow", seconds))


def send(pipe: IO[bytes], message: object) -> None:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    pipe.write(len(data).to_bytes(8))
    pipe.write(data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """One message, still pickled."""
    header = pipe.read(8)
    data = pipe.read(size := int.from_bytes(header))
    if len(header) < 8 or len(data) < size:
        raise EOFError
    return data


def serve() -> None:
    global _replies
    # The pipes move to descriptors of their own, so that nothing a library prints can corrupt them.
    requests, _replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    tasks: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, tasks), daemon=True).start()
    while True:
        send(_replies, _perform(tasks.get()))


def _listen(requests: IO[bytes], tasks: SimpleQueue[bytes]) -> None:
    try:
        while True:
            tasks.put(receive(requests))
    finally:
        os._exit(0)


def _perform(task: bytes) -> tuple[str, Any]:
    try:
        function, arguments = pickle.loads(task)
        return "done", function(*arguments)
    except Exception as error:
        traceback.print_exc(file=sys.stderr)
        try:
            return "failed", pickle.loads(pickle.dumps(error))
        except Exception:
            return "failed", RuntimeError(f"{type(error).__name__}: {error}")
