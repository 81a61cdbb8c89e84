"""Files from a browser wait inside the deal until a review has taken them in."""

import secrets
import shutil
from datetime import date
from itertools import count
from pathlib import Path
from time import time, time_ns
from typing import BinaryIO

from finecomb.errors import UsageError
from finecomb.export.names import safe_parts
from finecomb.reading import entries

_COMPLETE = "complete"
_DAY = 24 * 60 * 60


class Uploads:
    """Each batch is a folder `uploads/ID` that holds one room. The room's name can show in the deal."""

    def __init__(self, deal: Path) -> None:
        self._folder = deal / "uploads"
        self._open: dict[str, Path] = {}

    def begin(self) -> str:
        batch = f"{time_ns()}-{secrets.token_hex(4)}"
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self._sweep()
        self._open[batch] = self._folder / batch / f"Added {date.today()}"
        self._open[batch].mkdir(parents=True)
        return batch

    def create(self, batch: str, name: str) -> BinaryIO:
        """A new file in a batch. One whose name is taken, if only in another case, gets a number."""
        path = self._room(batch).joinpath(*safe_parts(name))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            names = (path.with_stem(f"{path.stem} ({n})") if n > 1 else path for n in count(1))
            return next(each for each in names if not each.exists()).open("xb")
        except OSError as error:
            raise UsageError(f"{name} could not be saved: {error.strerror}.") from error

    def complete(self, batch: str) -> None:
        if next(entries(self._room(batch)), None) is None:
            self.abandon(batch)
            raise UsageError("There are no documents among those files.")
        self._room(batch).with_name(_COMPLETE).touch()
        del self._open[batch]

    def abandon(self, batch: str) -> None:
        self.remove(self._room(batch))
        del self._open[batch]

    def waiting(self) -> list[Path]:
        """The rooms that arrived whole and have not been reviewed to the end, oldest first."""
        marks = sorted(self._folder.glob(f"*/{_COMPLETE}"))
        return [room for mark in marks for room in mark.parent.glob("Added *")]

    def remove(self, room: Path) -> None:
        room.with_name(_COMPLETE).unlink(missing_ok=True)
        shutil.rmtree(room.parent, ignore_errors=True)

    def close(self) -> None:
        for batch in list(self._open):
            self.abandon(batch)

    def _sweep(self) -> None:
        """Remove what a server that was killed left half uploaded."""
        for folder in self._folder.iterdir():
            if not (folder / _COMPLETE).exists() and folder.stat().st_mtime < time() - _DAY:
                shutil.rmtree(folder, ignore_errors=True)

    def _room(self, batch: str) -> Path:
        if batch not in self._open:
            raise UsageError("That upload is over. Drop the files in again.")
        return self._open[batch]
