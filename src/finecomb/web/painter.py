"""Pages are drawn by worker processes, so that a file that crashes or hangs PDFium costs one request."""

from collections.abc import Callable, Sequence
from typing import Any

from finecomb.deal import Deal, Row
from finecomb.errors import FinecombError
from finecomb.web import painting
from finecomb.workers.executor import TimedOut, WorkerLost
from finecomb.workers.pool import Pool

_AT_ONCE = 2
"""A page's picture and its words are asked for together."""
_WAY_OUT = "The file may be damaged. Download the original to see it."


class Painter:
    def __init__(self) -> None:
        self._pool = Pool(2 * _AT_ONCE, (painting.get_ready, ()))

    def keep_ready(self) -> None:
        """Start the workers, or keep them from being retired as idle, so that no page waits for a start."""
        self._pool.warm(_AT_ONCE)
        self._pool.submit(painting.get_ready)

    def picture(self, deal: Deal, row: Row, page: int, width: int, passwords: Sequence[str]) -> bytes:
        """As JPEG."""
        return self._paint(painting.picture, deal, row, page, width, passwords)

    def words(self, deal: Deal, row: Row, page: int, passwords: Sequence[str]) -> bytes:
        """As JSON."""
        return self._paint(painting.words, deal, row, page, passwords)

    def close(self) -> None:
        self._pool.close()

    def _paint(self, task: Callable[..., bytes], deal: Deal, row: Row, page: int, *rest: Any) -> bytes:
        file = painting.File(deal.folder, row.name, (row.source, row.cautions))
        try:
            return self._pool.submit(task, file, page, *rest).result()
        except WorkerLost as error:
            cause = "takes too long to draw" if isinstance(error, TimedOut) else "crashed the PDF reader"
            raise FinecombError(f"Page {page} {cause}. {_WAY_OUT}") from error
