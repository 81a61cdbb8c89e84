"""The deal, as the rest of finecomb and its users see it."""

import os
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec
from msgspec.structs import replace

from finecomb.deal import documents
from finecomb.deal.database import FILE, Database
from finecomb.deal.decisions import Change, Conflict, Decision, check_change, make_decision, versions
from finecomb.deal.documents import find_entry, load_result, load_text
from finecomb.deal.intake import Intake
from finecomb.deal.originals import Originals, content_hash
from finecomb.deal.rows import Clause, Row
from finecomb.deal.search import Hits, search
from finecomb.deal.settings import Settings
from finecomb.document import Document, Reading
from finecomb.errors import FinecombError, UsageError
from finecomb.field import Field
from finecomb.record import Passage, Record

Value = TypeVar("Value")

_rows = msgspec.msgpack.Decoder(Row)


class Deal:
    """One review's folder. Threads may share a `Deal`, and several processes may open the same folder."""

    def __init__(self, folder: Path, database: Database) -> None:
        self.folder = folder
        self.database = database
        self.intake = Intake(database)
        self.originals = Originals(folder, database)
        self._decoded: dict[bytes, Row] = {}

    @classmethod
    def open(cls, folder: str | PathLike[str], *, create: bool = False) -> Self:
        path = Path(folder).absolute()
        return cls(path, Database(path, create=create))

    @staticmethod
    def exists(folder: str | PathLike[str]) -> bool:
        return os.path.isfile(Path(folder) / FILE)  # noqa: PTH113 (Path.is_file raises on too long a name)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def name(self) -> str:
        return self.folder.resolve().name.removesuffix(".deal")

    def revision(self) -> int:
        """A number that grows whenever results, decisions, fields or settings change."""
        return self.database.get("revision", int, 0)

    def finished(self) -> bool:
        """False while a review is running, or after one was cut short: files of the room may be missing."""
        return not self.intake.unfinished()

    def settings(self) -> Settings:
        return self.database.get("settings", Settings, Settings())

    def configure(self, **changes: Any) -> Settings:
        """Change some of the settings, as in `deal.configure(structure="asset")`."""
        with self.database.transaction(durable=True):
            old = self.settings()
            try:
                new = msgspec.convert({**msgspec.structs.asdict(old), **changes}, Settings)
            except msgspec.ValidationError as error:
                raise UsageError(f"These settings are wrong: {error}.") from error
            if new != old:
                self.database.put("settings", new)
                self.database.touch()
        return new

    def fields(self) -> list[Field]:
        return documents.load_fields(self.database)

    def define(self, field: Field) -> None:
        """Add or redefine a field, so that reviewers can decide on it before any pack knows it."""
        with self.database.transaction(durable=True):
            defined = [*self.database.get("defined fields", list[Field], []), field]
            self.database.put("defined fields", list({each.key: each for each in defined}.values()))
            self.database.touch()

    def names(self) -> list[str]:
        """Every file, duplicates, unreadable and departed ones included, in order."""
        return [name for (name,) in self.database.all("SELECT name FROM documents ORDER BY name")]

    def rows(self) -> list[Row]:
        """The whole chart in the order of `names`. It reads no text, so it is quick."""
        found = self.database.all("SELECT row FROM documents JOIN chart ON document = id ORDER BY name")
        # The app asks after every decision, when all rows but one are as they were.
        known = self._decoded
        self._decoded = decoded = {row: known.get(row) or _rows.decode(row) for (row,) in found}
        return list(decoded.values())

    def each_row(self) -> Iterator[Row]:
        """The same rows, a few hundred in memory at a time."""
        query = "SELECT row FROM documents JOIN chart ON document = id WHERE name > ? ORDER BY name LIMIT 500"
        last = ""
        while rows := [_rows.decode(row) for (row,) in self.database.all(query, last)]:
            yield from rows
            last = rows[-1].name

    def row(self, name: str) -> Row:
        number = find_entry(self.database, name).id
        return _rows.decode(self.database.one("SELECT row FROM chart WHERE document = ?", number)[0])

    def name_of(self, number: int) -> str:
        """The name of the document with this `Row.id`."""
        found = (
            self.database.one("SELECT name FROM documents WHERE id = ?", number)
            if abs(number) < 2**63
            else None
        )
        if found is None:
            raise UsageError(f"This deal has no document number {number}.")
        return str(found[0])

    def record(self, name: str) -> Record:
        """The machine's results with the reviewers' decisions applied."""
        return self._reviewed(name)[0]

    def records(self) -> Iterator[Record]:
        """Every record in the order of `names`, loaded one at a time."""
        return map(self.record, self.names())

    def machine_record(self, name: str) -> Record:
        """The results as the packs gave them."""
        with self.database.transaction(write=False):
            content = find_entry(self.database, name).content
            record = load_result(self.database, content).record
            return replace(record, name=name, text=load_text(self.database, content), verified=[])

    def document(self, name: str) -> Document:
        with self.database.transaction(write=False):
            return documents.load_document(self.database, find_entry(self.database, name).content)

    def reading(self, name: str) -> Reading:
        return self.intake.reading(self.row(name).source.hash)

    def original(self, name: str) -> bytes:
        """The file as it was in the room. It is empty for one that was refused unopened."""
        source = self.row(name).source
        if not source.size:
            return b""
        path = self.originals.path(source.hash)
        data = path.read_bytes() if path.is_file() else b""
        if content_hash(data) != source.hash:
            raise FinecombError(
                f"The deal's copy of {name} is missing or damaged. Delete {path} and review again."
            )
        return data

    def clauses(self, topic: str, *, limit: int = -1, offset: int = 0) -> list[Clause]:
        """One topic straight down the room."""
        found = self.database.all(
            "SELECT name, found, passage, text FROM clauses JOIN documents ON documents.id = document"
            " WHERE topic = ? ORDER BY name, clauses.id LIMIT ? OFFSET ?",
            *(topic, limit, offset),
        )
        return [
            Clause(name, topic, bool(sure), msgspec.msgpack.decode(passage, type=Passage), text)
            for name, sure, passage, text in found
        ]

    def search(self, query: str, *, topic: str | None = None, limit: int = 50, offset: int = 0) -> Hits:
        """The documents, or one topic's passages, that hold every word; first those with the phrase."""
        if topic is not None and ("topic", topic) not in {field.key for field in self.fields()}:
            raise UsageError(f"This deal has no topic {topic!r}. `finecomb packs` lists the topics.")
        return search(self.database, query, topic=topic, limit=limit, offset=offset)

    def decisions(self, name: str) -> list[Decision]:
        """All that were ever made on a document, oldest first. `Decision.stands` tells which apply."""
        return self._reviewed(name)[1]

    def decide(self, name: str, change: Change, *, by: str, version: int | None = None) -> Decision:
        """Save a decision at once. With the cell's `version` as last seen, a newer edit raises `Conflict`."""
        check_change(change, self.fields())
        with self.database.transaction(durable=True):
            record, earlier = self._reviewed(name)
            if change.action != "note":
                _check_version(change.cell, version, earlier)
            decision = make_decision(change, self.document(name), record, by=by, at=_now())
            entry = find_entry(self.database, name)
            (number,) = self.database.one(
                "INSERT INTO decisions (document, decision) VALUES (?, ?) RETURNING id",
                entry.id,
                _json(decision),
            )
            documents.refresh(self.database, [entry])
        return replace(decision, id=number)

    def undo(
        self, name: str, decision_id: int | None = None, *, by: str, version: int | None = None
    ) -> Decision:
        """Withdraw a decision, by default the last that `by` made here. It stays in the history."""
        with self.database.transaction(durable=True):
            entry = find_entry(self.database, name)
            saved = documents.load_decisions(self.database, entry)
            wanted = [
                each for each in saved if each.id == decision_id or (decision_id is None and each.by == by)
            ]
            decision = next((each for each in reversed(wanted) if each.undone_at is None), None)
            if decision is None:
                raise UsageError(f"There is nothing to undo in {name}.")
            _check_version(decision.change.cell, version, saved)
            decision = replace(decision, undone_by=by, undone_at=_now())
            self.database.all("UPDATE decisions SET decision = ? WHERE id = ?", _json(decision), decision.id)
            documents.refresh(self.database, [entry])
        return decision

    def cached(self, name: str, key: str, kind: type[Value], compute: Callable[[], Value]) -> Value:
        """Something worked out from one document, kept until its results or decisions change."""
        current = "SELECT document, row FROM chart JOIN documents ON id = document WHERE name = ?"
        found = self.database.one(
            "SELECT value FROM cache JOIN documents ON id = document WHERE name = ? AND key = ?", name, key
        )
        if found:
            return msgspec.msgpack.decode(found[0], type=kind)
        if self.database.in_transaction:
            # A reader's view may be out of date, and then SQLite lets it write nothing.
            return compute()
        before = self.database.one(current, name)
        value = compute()
        with self.database.transaction():
            if before and before == self.database.one(current, name):
                encoded = msgspec.msgpack.encode(value)
                self.database.all("INSERT OR REPLACE INTO cache VALUES (?, ?, ?)", before[0], key, encoded)
        return value

    def _reviewed(self, name: str) -> tuple[Record, list[Decision]]:
        with self.database.transaction(write=False):
            entry = find_entry(self.database, name)
            machine = load_result(self.database, entry.content).record
            return documents.reviewed(self.database, entry, machine, load_text(self.database, entry.content))


def _check_version(cell: str, version: int | None, decisions: list[Decision]) -> None:
    if version is not None and version != versions(decisions).get(cell, 0):
        on_cell = [decision for decision in decisions if decision.change.cell == cell]
        last = max(reversed(on_cell), key=lambda decision: decision.undone_at or decision.at, default=None)
        who = (last.undone_by or last.by) if last else "Someone"
        raise Conflict(f"{who} changed this while you were looking at it. Look again, then decide.")


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def _json(decision: Decision) -> str:
    return msgspec.json.encode(decision).decode()
