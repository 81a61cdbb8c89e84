"""Full-text search. Whatever a query holds is searched for, never obeyed."""

import re
from typing import NamedTuple

import msgspec
from msgspec import Struct

from finecomb.deal.database import Database
from finecomb.deal.documents import load_document
from finecomb.document import Span
from finecomb.errors import UsageError
from finecomb.record import Passage

LONGEST_QUERY = 2000

# Noncharacters, which no text is meant to hold, mark the matches.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_MATCH = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_TERM = re.compile(r'["“]([^"“”]+)["”]|(\S+)')
_BEFORE, _AFTER = 100, 200


class Hit(Struct, frozen=True, kw_only=True):
    """A document's best match, or a matching passage."""

    name: str
    start: int
    end: int
    page: int | None
    section: str | None
    matches: int
    parts: tuple[tuple[str, bool], ...]
    """The match in its context, as pieces of text and whether each one matched."""


class Hits(NamedTuple):
    hits: list[Hit]
    total: int


def search(database: Database, query: str, *, topic: str | None, limit: int, offset: int) -> Hits:
    if len(query) > LONGEST_QUERY:
        raise UsageError(f"The query has {len(query):,} characters. The limit is {LONGEST_QUERY:,}.")
    query = re.sub("[\0\ud800-\udfff]", " ", query)
    terms = [phrase or word for phrase, word in _TERM.findall(query)]
    terms = [term for term in terms if any(character.isalnum() for character in term)]
    if not terms:
        return Hits([], 0)
    table = "texts" if topic is None else "clauses"
    with database.transaction(write=False):
        ranked: dict[tuple[str, int], str] = {}
        for expression in dict.fromkeys([_quoted(" ".join(terms)), " AND ".join(map(_quoted, terms))]):
            for name, number in _matching(database, expression, topic):
                ranked.setdefault((name, number), expression)
        shown = list(ranked.items())[offset : offset + limit]
        hits = [_hit(database, table, name, number, expression) for (name, number), expression in shown]
    return Hits(hits, len(ranked))


def _quoted(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'


def _matching(database: Database, expression: str, topic: str | None) -> list[tuple[str, int]]:
    if topic is None:
        return database.all(
            "SELECT name, content FROM texts_index CROSS JOIN documents ON content = texts_index.rowid"
            " WHERE texts_index MATCH ? ORDER BY bm25(texts_index), name",
            expression,
        )
    return database.all(
        "SELECT name, clauses.id FROM clauses_index CROSS JOIN clauses ON clauses.id = clauses_index.rowid"
        " CROSS JOIN documents ON documents.id = document"
        " WHERE clauses_index MATCH ? AND topic = ? ORDER BY bm25(clauses_index), name",
        expression,
        topic,
    )


def _hit(database: Database, table: str, name: str, number: int, expression: str) -> Hit:
    (marked,) = database.one(
        f"SELECT highlight({table}_index, 0, ?, ?) FROM {table}_index"
        f" WHERE {table}_index MATCH ? AND rowid = ?",
        *(_OPEN, _CLOSE, expression, number),
    )
    spans = [
        Span(match.start() - 2 * index, match.end() - 2 * index - 2)
        for index, match in enumerate(_MATCH.finditer(marked))
    ]
    if table == "texts":
        document = load_document(database, number)
        text, best = document.text, _densest(document.text, spans)
        place = Passage.cited(document, *best)
    else:
        text, passage = database.one("SELECT text, passage FROM clauses WHERE id = ?", number)
        best, place = _densest(text, spans), msgspec.msgpack.decode(passage, type=Passage)
    return Hit(
        name=name,
        start=place.start,
        end=place.end,
        page=place.page,
        section=place.section,
        matches=len(spans),
        parts=_parts(text, spans, best),
    )


def _densest(text: str, spans: list[Span]) -> Span:
    """The match that is closely followed by the most other words of the query."""
    words = [text[start:end].lower() for start, end in spans]

    def weight(index: int) -> int:
        near = range(index, min(index + 12, len(spans)))
        return sum(map(len, {words[other] for other in near if spans[other].end < spans[index].end + _AFTER}))

    return spans[max(range(min(len(spans), 500)), key=weight)] if spans else Span(0, 0)


def _parts(text: str, spans: list[Span], best: Span) -> tuple[tuple[str, bool], ...]:
    # The excerpt starts and ends between words.
    first = text.find(" ", best.start - _BEFORE, best.start) + 1 or best.start if best.start > _BEFORE else 0
    last = (
        max(text.rfind(" ", best.end, best.end + _AFTER), best.end)
        if len(text) > best.end + _AFTER
        else len(text)
    )
    parts = [("… " if first else "", False)]
    for start, end in spans:
        if first <= start and end <= last:
            parts += [(text[first:start], False), (text[start:end], True)]
            first = end
    parts.append((text[first:last] + (" …" if last < len(text) else ""), False))
    return tuple((re.sub(r"\s+", " ", piece), matched) for piece, matched in parts if piece)
