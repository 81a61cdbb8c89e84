"""How a review writes to a deal: results by content, and the names that point at them."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from finecomb.deal.database import Database
from finecomb.deal.decisions import Decision
from finecomb.deal.documents import ENTRIES, Entry, Result, load_result, refresh
from finecomb.deal.rows import Source
from finecomb.document import Document, Page, Reading, Status
from finecomb.field import Field
from finecomb.record import Passage, Record

# A confidence of 1 is kept for what a person has checked.
_SUREST = 0.9999


class Outcome(Struct, frozen=True, kw_only=True):
    """The three stages' results for one content, encoded by the worker so that the one writer does little."""

    hash: str
    reading: bytes
    structure: bytes
    text: str
    result: bytes
    status: Status
    problem: str | None
    digest: bytes = b""
    """For the analysis, so that the workers share that work too."""

    @classmethod
    def of(cls, digest: str, size: int, reading: Reading, document: Document, record: Record) -> "Outcome":
        record = replace(unchecked(record), name="", text="")
        return cls(
            hash=digest,
            reading=zlib.compress(msgspec.msgpack.encode(reading), 1),
            structure=msgspec.msgpack.encode(replace(document, text="")),
            text=document.text,
            result=msgspec.msgpack.encode(Result(Source.of(digest, size, reading), record)),
            status=reading.status,
            problem=reading.problem,
        )


class Stamp(NamedTuple):
    """Which reader and which packs made a content's results. An empty one means "try again"."""

    reader: str
    packs: str


class Placement(NamedTuple):
    """Where a document was last seen, and with what content."""

    hash: str
    room: str
    departed: bool


def unchecked(record: Record) -> Record:
    """The machine's results as a deal keeps them, with no confidence that passes for a person's check."""

    def capped(passages: Mapping[str, list[Passage]]) -> dict[str, list[Passage]]:
        return {
            topic: [
                each if each.confidence <= _SUREST else replace(each, confidence=_SUREST) for each in found
            ]
            for topic, found in passages.items()
        }

    return replace(
        record, passages=capped(record.passages), candidates=capped(record.candidates), verified=[]
    )


class Intake:
    def __init__(self, database: Database) -> None:
        self._database = database

    def stamps(self) -> dict[str, Stamp]:
        """By content hash."""
        rows = self._database.all("SELECT hash, reader, packs FROM contents JOIN results USING (id)")
        return {digest: Stamp(reader, packs) for digest, reader, packs in rows}

    def placements(self) -> dict[str, Placement]:
        """By document name."""
        rows = self._database.all(
            "SELECT name, hash, room, departed FROM documents JOIN contents ON contents.id = content"
        )
        return {name: Placement(digest, room, bool(departed)) for name, digest, room, departed in rows}

    def reading(self, digest: str) -> Reading:
        (encoded,) = self._database.one("SELECT reading FROM contents WHERE hash = ?", digest)
        return msgspec.msgpack.decode(zlib.decompress(encoded), type=Reading)

    def source(self, digest: str) -> Source:
        (content,) = self._database.one("SELECT id FROM contents WHERE hash = ?", digest)
        return load_result(self._database, content).source

    def keep_scans(self, digest: str, reader: str, pages: Mapping[int, Page]) -> None:
        """Hours of OCR on one file survive a review that is stopped."""
        self._database.all(
            "INSERT INTO scans VALUES (?, ?, ?)", digest, reader, msgspec.msgpack.encode(pages)
        )

    def kept_scans(self, digest: str, reader: str) -> dict[int, Page]:
        kept = self._database.all("SELECT pages FROM scans WHERE hash = ? AND reader = ?", digest, reader)
        batches = (msgspec.msgpack.decode(pages, type=dict[int, Page]) for (pages,) in kept)
        return {number: page for batch in batches for number, page in batch.items()}

    def drop_scans(self, digest: str) -> None:
        self._database.all("DELETE FROM scans WHERE hash = ?", digest)

    def unfinished(self) -> set[str]:
        """The rooms whose review is running or was cut short."""
        return self._database.get("unfinished", set[str], set())

    def set_unfinished(self, rooms: set[str]) -> None:
        with self._database.transaction():
            self._database.put("unfinished", rooms)

    def set_fields(self, fields: Sequence[Field]) -> None:
        """A field that the packs no longer have stays as long as someone has decided on it."""
        with self._database.transaction():
            old = self._database.get("fields", list[Field], [])
            keys = {field.key for field in fields}
            if dropped := [field for field in old if field.key not in keys]:
                saved = self._database.all("SELECT decision FROM decisions")
                cells = {msgspec.json.decode(decision, type=Decision).change.cell for (decision,) in saved}
                fields = [*fields, *(field for field in dropped if f"{field.type}:{field.id}" in cells)]
            if old != list(fields):
                self._database.put("fields", fields)
                self._database.touch()

    def store(self, outcome: Outcome, stamp: Stamp) -> None:
        """Save a content's results in place of any earlier ones. Decisions are not touched."""
        database = self._database
        with database.transaction():
            (content,) = database.one(
                "INSERT INTO contents (hash, reader, structure, reading) VALUES (?, ?, ?, ?)"
                " ON CONFLICT (hash) DO UPDATE SET reader = excluded.reader, structure = excluded.structure,"
                " reading = excluded.reading RETURNING id",
                *(outcome.hash, stamp.reader, outcome.structure, outcome.reading),
            )
            old = database.one("SELECT text FROM texts WHERE id = ?", content)
            if old != (outcome.text,):
                if old:
                    delete = "INSERT INTO texts_index (texts_index, rowid, text) VALUES ('delete', ?, ?)"
                    database.all(delete, content, *old)
                database.all("INSERT OR REPLACE INTO texts VALUES (?, ?)", content, outcome.text)
                database.all("INSERT INTO texts_index (rowid, text) VALUES (?, ?)", content, outcome.text)
            result = content, stamp.packs, outcome.result
            if old != (outcome.text,) or result != database.one(
                "SELECT * FROM results WHERE id = ?", content
            ):
                database.all("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", *result)
                refresh(database, self._entries("content", content))

    def place(self, name: str, digest: str, room: str) -> None:
        """Point a name at stored content. A name that the deal already has keeps its decisions."""
        with self._database.transaction():
            self._database.all(
                "INSERT INTO documents (name, content, room) SELECT ?, id, ? FROM contents WHERE hash = ?"
                " ON CONFLICT (name)"
                " DO UPDATE SET content = excluded.content, room = excluded.room, departed = 0",
                *(name, room, digest),
            )
            refresh(self._database, self._entries("name", name))

    def prime(self, name: str, key: str, value: bytes) -> None:
        """Fill `Deal.cached` from the machine's results, if the document has nothing else to it."""
        self._database.all(
            "INSERT OR REPLACE INTO cache SELECT id, ?, ? FROM documents WHERE name = ? AND NOT departed"
            " AND NOT EXISTS (SELECT 1 FROM decisions WHERE document = documents.id)",
            *(key, value, name),
        )

    def move_room(self, names: Iterable[str], room: str) -> None:
        with self._database.transaction():
            self._database.many(
                "UPDATE documents SET room = ? WHERE name = ?", [(room, name) for name in names]
            )

    def mark_departed(self, name: str) -> None:
        with self._database.transaction():
            self._database.all("UPDATE documents SET departed = 1 WHERE name = ?", name)
            refresh(self._database, self._entries("name", name))

    def rename(self, new_names: Mapping[str, str]) -> None:
        """All at once, so that two documents can trade names."""
        database = self._database
        with database.transaction():
            # No real name starts with a slash.
            database.many(
                "UPDATE documents SET name = ? WHERE name = ?",
                [(f"/{new}", old) for old, new in new_names.items()],
            )
            for name in new_names.values():
                database.all("UPDATE documents SET name = ?, departed = 0 WHERE name = ?", name, f"/{name}")
                refresh(database, self._entries("name", name))

    def _entries(self, column: str, value: object) -> list[Entry]:
        return [Entry(*row) for row in self._database.all(f"{ENTRIES} WHERE {column} = ?", value)]
