"""The SQLite file of a deal: its schema, and connections that threads and processes can share."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from finecomb.errors import NO_SPACE, FinecombError, UsageError
from finecomb.files import replacing

Value = TypeVar("Value")

FILE = "deal.sqlite"
VERSION = 1

_INDEX = (
    "CREATE VIRTUAL TABLE {0}_index USING"
    " fts5(text, content={0}, content_rowid=id, tokenize='porter unicode61 remove_diacritics 2')"
)
SCHEMA = (
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value BLOB NOT NULL)",
    # What each file of a room held, so that an unchanged one is not unpacked again.
    "CREATE TABLE listings (size INTEGER, hash TEXT, listing BLOB NOT NULL, PRIMARY KEY (size, hash))",
    # What was read, once for each distinct file content.
    "CREATE TABLE contents (id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, reader TEXT NOT NULL,"
    " structure BLOB NOT NULL, reading BLOB NOT NULL)",
    "CREATE TABLE texts (id INTEGER PRIMARY KEY REFERENCES contents, text TEXT NOT NULL)",
    _INDEX.format("texts"),
    # The pages that OCR has read of a scan that is not finished.
    "CREATE TABLE scans (hash TEXT NOT NULL, reader TEXT NOT NULL, pages BLOB NOT NULL)",
    "CREATE INDEX scans_by_hash ON scans (hash)",
    # The machine's results. A review replaces them freely.
    "CREATE TABLE results (id INTEGER PRIMARY KEY REFERENCES contents, packs TEXT NOT NULL,"
    " record BLOB NOT NULL)",
    "CREATE TABLE documents (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE,"
    " content INTEGER NOT NULL REFERENCES contents, room TEXT NOT NULL, departed INTEGER NOT NULL DEFAULT 0)",
    "CREATE INDEX documents_by_content ON documents (content)",
    # People's decisions. Nothing deletes one: an undo is noted beside it.
    "CREATE TABLE decisions (id INTEGER PRIMARY KEY, document INTEGER NOT NULL REFERENCES documents,"
    " decision TEXT NOT NULL)",
    "CREATE INDEX decisions_by_document ON decisions (document)",
    # Derived from results and decisions, in the transaction that changes either.
    "CREATE TABLE chart (document INTEGER PRIMARY KEY REFERENCES documents, row BLOB NOT NULL)",
    "CREATE TABLE clauses (id INTEGER PRIMARY KEY, document INTEGER NOT NULL REFERENCES documents,"
    " topic TEXT NOT NULL, found INTEGER NOT NULL, passage BLOB NOT NULL, text TEXT NOT NULL)",
    "CREATE INDEX clauses_by_document ON clauses (document)",
    "CREATE INDEX clauses_by_topic ON clauses (topic, document)",
    _INDEX.format("clauses"),
    "CREATE TABLE cache (document INTEGER NOT NULL REFERENCES documents, key TEXT NOT NULL,"
    " value BLOB NOT NULL, PRIMARY KEY (document, key))",
)


class Database:
    """Each thread has its own connection. Readers never wait, and writers take turns."""

    def __init__(self, folder: Path, *, create: bool) -> None:
        self.path = folder / FILE
        self._connections: dict[int, sqlite3.Connection] = {}
        if not self.path.is_file():
            if not create:
                raise UsageError(f"{folder} is not a deal. `finecomb review ROOM` makes one.")
            _make_private(folder)
            self._create()
        try:
            self._check_version()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        while self._connections:
            self._connections.popitem()[1].close()

    def all(self, sql: str, *values: object) -> list[Any]:
        with self._explained():
            return self._connection().execute(sql, values).fetchall()

    def one(self, sql: str, *values: object) -> Any:
        """The first row of a statement, or None."""
        return next(iter(self.all(sql, *values)), None)

    def many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._explained():
            self._connection().executemany(sql, rows)

    def get(self, key: str, kind: type[Value], default: Value) -> Value:
        found = self.one("SELECT value FROM meta WHERE key = ?", key)
        return msgspec.json.decode(found[0], type=kind) if found else default

    def put(self, key: str, value: object) -> None:
        self.all("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, msgspec.json.encode(value))

    def touch(self) -> None:
        """Note that something which a user can see has changed."""
        self.put("revision", self.get("revision", int, 0) + 1)

    @property
    def in_transaction(self) -> bool:
        return self._connection().in_transaction

    @contextmanager
    def transaction(self, *, write: bool = True, durable: bool = False) -> Iterator[None]:
        """All or nothing, on one view of the deal. A durable one is on the disk when the block ends."""
        connection = self._connection()
        if connection.in_transaction:
            yield
            return
        with self._explained():
            if write:
                connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            try:
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield
                connection.commit()
            except BaseException:
                connection.rollback()
                raise

    def _connection(self) -> sqlite3.Connection:
        thread = threading.get_ident()
        if thread not in self._connections:
            with self._explained():
                self._connections[thread] = sqlite3.connect(
                    self.path, timeout=60, isolation_level=None, check_same_thread=False
                )
        return self._connections[thread]

    def _check_version(self) -> None:
        (version,) = self.one("PRAGMA user_version")
        if version > VERSION:
            raise FinecombError(
                f"{self.path.parent} was made by a newer finecomb (deal format {version}; this one reads"
                f" {VERSION}). Upgrade finecomb to open it."
            )
        if version == 0:
            raise FinecombError(f"{self.path} holds no deal. {_DAMAGED}")

    def _create(self) -> None:
        """The file appears with all its tables, so that nobody can open half a deal."""
        with (
            self._explained(),
            replacing(self.path) as draft,
            closing(sqlite3.connect(draft, isolation_level=None)) as connection,
        ):
            steps = (
                "PRAGMA page_size = 8192",
                "BEGIN",
                *SCHEMA,
                f"PRAGMA user_version = {VERSION}",
                "COMMIT",
            )
            connection.executescript(";".join((*steps, "PRAGMA journal_mode = WAL")))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code not in _REMEDIES:
                raise
            raise FinecombError(f"{self.path}: {error}. {_REMEDIES[code]}") from error


_NO_ACCESS = "Check that you may write to the deal's folder."
_DAMAGED = "Restore the deal from a backup, or review into a new folder."
_REMEDIES = {
    sqlite3.SQLITE_FULL: NO_SPACE,
    sqlite3.SQLITE_IOERR: NO_SPACE,
    sqlite3.SQLITE_READONLY: _NO_ACCESS,
    sqlite3.SQLITE_CANTOPEN: _NO_ACCESS,
    sqlite3.SQLITE_BUSY: "Another program has held it for a minute. Close that program and try again.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}


def _make_private(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. A deal needs a folder.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A folder that holds the user's other files keeps its permissions. The deal's own are private anyway.
    if not any(folder.iterdir()):
        folder.chmod(0o700)
