"""The app on a loopback socket."""

import socket
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import uvicorn

from finecomb.errors import FinecombError
from finecomb.web.app import make_app
from finecomb.web.guard import LOOPBACK, Access
from finecomb.web.shelf import Shelf

DEFAULT_PORT = 8765


class Server:
    """It listens from the moment it is made, so `address` can be opened at once."""

    def __init__(
        self, folder: Path, *, single: bool, port: int | None = None, passwords: Sequence[str] = ()
    ) -> None:
        self.shelf = Shelf(folder, single=single, passwords=passwords)
        self._socket = _listen(port)
        access = Access.fresh(self._socket.getsockname()[1])
        self.address = access.address
        config = uvicorn.Config(
            make_app(self.shelf, access),
            # A log of requests would hold the token and the reviewers' queries.
            access_log=False,
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=600,
            timeout_graceful_shutdown=3,
        )
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until Ctrl-C or `stop`."""
        try:
            with suppress(KeyboardInterrupt):
                self._uvicorn.run([self._socket])
        finally:
            self.shelf.close()

    def stop(self) -> None:
        self._uvicorn.should_exit = True


def _listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise FinecombError(f"Port {port} is in use or not allowed. Choose another with --port.") from error
    # Connections inherit this. Without it, each small reply waits 40 ms for the last one's receipt.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
