"""Loading one document's rows, and keeping the tables derived from them up to date."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from finecomb.deal.database import Database
from finecomb.deal.decisions import Decision, anchor
from finecomb.deal.reviewed import apply_decisions, needing_a_look
from finecomb.deal.rows import Source, shown_passages, summarise
from finecomb.document import Document
from finecomb.errors import UsageError
from finecomb.field import Field
from finecomb.record import Record

DEPARTED = "No longer in the room."
CHANGED = "Changed since it was checked: some decisions need another look."


class Entry(NamedTuple):
    """A row of the `documents` table."""

    id: int
    name: str
    content: int
    departed: bool


class Result(Struct, frozen=True):
    """What the machine made of one content. The record has no name and no text."""

    source: Source
    record: Record


ENTRIES = "SELECT id, name, content, departed FROM documents"
_documents = msgspec.msgpack.Decoder(Document)
_results = msgspec.msgpack.Decoder(Result)


def find_entry(database: Database, name: str) -> Entry:
    found = database.one(f"{ENTRIES} WHERE name = ?", name)
    if found is None:
        raise UsageError(f"This deal has no document named {name!r}.")
    return Entry(*found)


def load_fields(database: Database) -> list[Field]:
    """The packs' fields, then those that the reviewers defined."""
    fields = (*database.get("fields", list[Field], []), *database.get("defined fields", list[Field], []))
    return list({field.key: field for field in fields}.values())


def load_text(database: Database, content: int) -> str:
    text: str = database.one("SELECT text FROM texts WHERE id = ?", content)[0]
    return text


def load_document(database: Database, content: int) -> Document:
    (structure,) = database.one("SELECT structure FROM contents WHERE id = ?", content)
    return replace(_documents.decode(structure), text=load_text(database, content))


def load_result(database: Database, content: int) -> Result:
    return _results.decode(database.one("SELECT record FROM results WHERE id = ?", content)[0])


def load_decisions(database: Database, entry: Entry) -> list[Decision]:
    """As they were saved, oldest first."""
    saved = database.all("SELECT id, decision FROM decisions WHERE document = ? ORDER BY id", entry.id)
    return [replace(msgspec.json.decode(decision, type=Decision), id=number) for number, decision in saved]


def reviewed(database: Database, entry: Entry, machine: Record, text: str) -> tuple[Record, list[Decision]]:
    """A document's record with its decisions applied, and those decisions as they stand today."""
    record = replace(machine, name=entry.name, text=text, verified=[])
    if decisions := load_decisions(database, entry):
        document = load_document(database, entry.content)
        decisions = anchor(decisions, document, machine)
        record = apply_decisions(record, document, decisions, load_fields(database))
    problems = [record.problem, entry.departed and DEPARTED, needing_a_look(decisions) and CHANGED]
    record.problem = " ".join(problem for problem in problems if isinstance(problem, str)) or None
    return record, decisions


def refresh(database: Database, entries: Sequence[Entry]) -> None:
    """Rebuild the chart's rows and the clauses. Call it in the transaction that changed them."""
    for entry in entries:
        result = load_result(database, entry.content)
        record, decisions = reviewed(database, entry, result.record, load_text(database, entry.content))
        row = summarise(
            record, decisions, number=entry.id, source=result.source, departed=bool(entry.departed)
        )
        _forget_derived(database, entry)
        database.all("INSERT INTO chart VALUES (?, ?)", entry.id, msgspec.msgpack.encode(row))
        database.many(
            "INSERT INTO clauses (document, topic, found, passage, text) VALUES (?, ?, ?, ?, ?)",
            [
                (
                    entry.id,
                    topic,
                    state == "found",
                    msgspec.msgpack.encode(shown),
                    record.text[shown.start : shown.end],
                )
                for topic, state in record.states.items()
                for shown in shown_passages(record, topic)
            ],
        )
        database.all(
            "INSERT INTO clauses_index (rowid, text) SELECT id, text FROM clauses WHERE document = ?",
            entry.id,
        )
    if entries:
        database.touch()


def _forget_derived(database: Database, entry: Entry) -> None:
    if database.one("DELETE FROM chart WHERE document = ? RETURNING 1", entry.id):
        database.all(
            "INSERT INTO clauses_index (clauses_index, rowid, text)"
            " SELECT 'delete', id, text FROM clauses WHERE document = ?",
            entry.id,
        )
        database.all("DELETE FROM clauses WHERE document = ?", entry.id)
        database.all("DELETE FROM cache WHERE document = ?", entry.id)
