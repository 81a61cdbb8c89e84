"""The deal's copy of each file, and the list of what each file of a room held."""

import hashlib
import os
import re
from collections.abc import Container, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from finecomb.deal.database import Database
from finecomb.document import Reading
from finecomb.files import flush

_HASH = re.compile("[0-9a-f]{64}")


class Listed(Struct, frozen=True, array_like=True):
    inside: str
    """What follows the outer file's name, such as `/mail.eml/lease.docx`. Empty for that file itself."""
    hash: str
    size: int
    refusal: Reading | None


class Listing(Struct, frozen=True, array_like=True):
    """What came of opening one file of a room."""

    size: int
    hash: str
    reader: str
    with_passwords: bool
    files: list[Listed]


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def file_hash(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class Originals:
    def __init__(self, folder: Path, database: Database) -> None:
        self._folder = folder / "originals"
        self._database = database

    def path(self, digest: str) -> Path:
        return self._folder / digest

    def keep(self, digest: str, data: bytes) -> None:
        """Until `flush`, a power cut can leave anything in the copy."""
        self._folder.mkdir(mode=0o700, exist_ok=True)
        with open(self.path(digest), "wb", opener=partial(os.open, mode=0o600)) as stream:
            stream.write(data)

    def flush(self, digest: str) -> None:
        flush(self.path(digest))

    def holds(self, digest: str, size: int) -> bool:
        with suppress(FileNotFoundError):
            return self.path(digest).stat().st_size == size
        return False

    def is_intact(self, digest: str) -> bool:
        return self.path(digest).is_file() and file_hash(self.path(digest)) == digest

    def drop_others(self, wanted: Container[str]) -> None:
        for path in self._folder.glob("*"):
            if path.name not in wanted and _HASH.fullmatch(path.name):
                path.unlink()

    def has_listings(self, size: int) -> bool:
        return self._database.one("SELECT 1 FROM listings WHERE size = ? LIMIT 1", size) is not None

    def listing(self, size: int, digest: str) -> Listing | None:
        found = self._database.one("SELECT listing FROM listings WHERE size = ? AND hash = ?", size, digest)
        return msgspec.msgpack.decode(found[0], type=Listing) if found else None

    def keep_listings(self, listings: Iterable[Listing]) -> None:
        rows = ((each.size, each.hash, msgspec.msgpack.encode(each)) for each in listings)
        with self._database.transaction():
            self._database.many("INSERT OR REPLACE INTO listings VALUES (?, ?, ?)", rows)
