"""The deals that a server offers. A request names one by its key, and never by a path."""

import threading
from collections.abc import Sequence
from pathlib import Path

from finecomb.deal import Deal
from finecomb.errors import UsageError
from finecomb.export.names import safe_name
from finecomb.web.desk import Desk
from finecomb.web.painter import Painter


class Shelf:
    """One deal if `single`, or else those that lie directly in a folder."""

    def __init__(self, folder: Path, *, single: bool, passwords: Sequence[str] = ()) -> None:
        self.folder, self.single = folder.resolve(), single
        self._passwords = passwords
        self._desks: dict[str, Desk] = {}
        self._lock = threading.Lock()
        if single:
            self._desks[self.folder.name] = Desk(Deal.open(self.folder), passwords)
        self.painter = Painter()

    def folders(self) -> dict[str, Path]:
        """By key."""
        if self.single:
            return {self.folder.name: self.folder}
        return {path.name: path for path in sorted(self.folder.iterdir()) if Deal.exists(path)}

    def desk(self, key: str) -> Desk | None:
        with self._lock:
            if key not in self._desks and (folder := self.folders().get(key)):
                self._desks[key] = Desk(Deal.open(folder), self._passwords)
            return self._desks.get(key)

    def create(self, name: str) -> str:
        """Make an empty deal, and return its key."""
        if self.single:
            raise UsageError("This server has one deal. To make others, run `finecomb serve` with no deal.")
        if not name.strip(". \t\n"):
            raise UsageError("Give the deal a name.")
        folder = self.folder / f"{safe_name(name.strip().lstrip('.').removesuffix('.deal'))}.deal"
        with self._lock:
            if folder.exists() or folder.is_symlink():
                raise UsageError(f"There is already a {folder.name} here. Open it, or choose another name.")
            Deal.open(folder, create=True).close()
        return folder.name

    def close(self) -> None:
        self.painter.close()
        while self._desks:
            self._desks.popitem()[1].close()
