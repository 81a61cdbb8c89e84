"""The chart, the passages and the index, as rows of cells. No two states are worded or coloured alike."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from finecomb.deal import Row, is_checked
from finecomb.deal.rows import shown_passages
from finecomb.export.sheet_rows import Plain
from finecomb.export.sheets import Cell, Column, Style
from finecomb.field import Field
from finecomb.record import Fact, Passage, Record

LEADING = (
    ("fact", "parties"),
    ("topic", "change-of-control"),
    ("topic", "anti-assignment"),
    ("fact", "expiration-date"),
    ("topic", "expiration-date"),
    ("fact", "renewal-term"),
    ("topic", "renewal-term"),
    ("fact", "notice-period-to-terminate-renewal"),
    ("topic", "notice-period-to-terminate-renewal"),
    ("topic", "termination-for-convenience"),
    ("topic", "exclusivity"),
    ("topic", "non-compete"),
)
"""Who the contract is with, and then the columns that a deal turns on."""

STATUSES = {
    "read": "Read",
    "partial": "Partly read",
    "unreadable": "Unreadable",
    "not-reviewed": "Not reviewed",
}

PASSAGE_COLUMNS = (
    Column("Document", 34),
    Column("Topic", 24),
    Column("State", 13),
    Column("Confidence", 13),
    Column("Page", 8),
    Column("Section", 12),
    Column("Quote", 110),
    Column("Cautions", 34),
)
INDEX_COLUMNS = (
    Column("Document", 46),
    Column("Status", 14),
    Column("Cautions", 50),
    Column("Kind", 15),
    Column("Format", 10),
    Column("Pages", 9),
    Column("Scanned pages", 11),
    Column("Same file as", 36),
    Column("Fields checked", 11),
    Column("Notes", 44),
    Column("SHA-256", 66),
)

KEY = (
    (Cell("Found", "found"), "finecomb found this. Nobody has checked it."),
    (Cell("Possible", "possible"), "Worth a look: finecomb is unsure. Nobody has checked it."),
    (Cell("Not found", "not-found"), "finecomb found nothing. Nobody has checked, so it may still be there."),
    (
        Cell("Unreadable", "unreadable"),
        "The file, or part of it, was not read or is a poor scan. Nothing is known.",
    ),
    (Cell("Checked", "checked"), "A person checked this finding."),
    (Cell("Checked: absent", "checked-absent"), "A person confirmed that the contract does not have it."),
)

_PERIOD = re.compile(r"([0-9.]+)([YMWD])")
_UNITS = {"Y": "year", "M": "month", "W": "week", "D": "day"}
_WIDTHS = {"topic": 58, "question": 44, "fact": 32}


def chart_fields(fields: Sequence[Field], rows: Iterable[Row]) -> list[Field]:
    """In the chart's order, without those that were applied to no document that could be read."""
    used: dict[str, set[str]] = {"topic": set(), "question": set(), "fact": set()}
    for row in rows:
        if row.status in ("read", "partial"):
            used["topic"].update(row.states)
            used["question"].update(row.answers)
            used["fact"].update(row.facts)
    facts = {field.id for field in fields if field.type == "fact"}

    def place(field: Field) -> int:
        if field.key in LEADING:
            return LEADING.index(field.key)
        repeats_a_fact = field.type == "topic" and field.id in facts
        return len(LEADING) + (3 if repeats_a_fact else ("fact", "question", "topic").index(field.type))

    return sorted(
        (field for field in fields if field.id in used[field.type] or not any(used.values())), key=place
    )


def chart_columns(fields: Sequence[Field]) -> list[Column]:
    titles = Counter(field.title for field in fields)
    columns = [Column("Document", 30), Column("Status", 22)]
    for field in fields:
        repeated = field.type == "topic" and titles[field.title] > 1
        columns.append(Column(f"{field.title} (clause)" if repeated else field.title, _WIDTHS[field.type]))
    return [*columns, Column("Kind", 15), Column("Notes", 44)]


def chart_row(record: Record, row: Row, fields: Sequence[Field]) -> list[Cell]:
    status = Cell("\n".join([STATUSES[row.status], *record.cautions()]), _status_style(record))
    cells = [Cell(record.name, "strong"), status]
    for field in fields:
        key = f"{field.type}:{field.id}"
        cell = _CELLS[field.type](record, field, key in row.verified)
        if key in row.stale:
            cell = Cell(f"Needs another look: the file has changed.\n{cell.value}", "caution")
        cells.append(cell)
    return [*cells, Cell(record.kind), Cell("\n".join(row.notes))]


def passage_rows(record: Record, fields: Sequence[Field]) -> Iterator[list[Cell | Plain]]:
    cautions = "\n".join(record.cautions())
    for field in fields:
        for passage in shown_passages(record, field.id) if field.type == "topic" else ():
            checked = is_checked(passage)
            yield [
                record.name,
                field.title,
                Cell(*_passage_state(record, field.id, passage)),
                Cell(None if checked else passage.confidence, "percent"),
                passage.page,
                passage.section,
                _quote(record, passage),
                Cell(cautions, "caution" if cautions else "plain"),
            ]


def index_row(record: Record, row: Row, same_as: str | None) -> list[Cell | Plain]:
    source = row.source
    return [
        row.name,
        Cell(STATUSES[row.status], _status_style(record)),
        "\n".join(record.cautions()),
        row.kind,
        source.format,
        source.pages or None,
        source.scanned_pages or None,
        same_as,
        len(row.verified),
        "\n".join(row.notes),
        Cell(source.hash if source.size else None, "muted"),
    ]


def _status_style(record: Record) -> Style:
    if record.status in ("unreadable", "not-reviewed"):
        return "unreadable"
    return "caution" if record.cautions() else "plain"


def _topic_cell(record: Record, field: Field, verified: bool) -> Cell:
    passages = shown_passages(record, field.id)
    if not passages:
        if record.states.get(field.id) == "possible":
            return Cell("Possible", "possible")
        return _absence(record, field.id in record.states, verified)
    quotes = []
    for number, passage in enumerate(passages, start=1):
        word, style = _passage_state(record, field.id, passage)
        count = f" ({number} of {len(passages)})" if len(passages) > 1 else ""
        quotes.append(f"{_cited(word + count, passage)}\n{_quote(record, passage)}")
    return Cell(
        "\n\n".join(quotes), "checked" if verified else "possible" if style == "possible" else "found"
    )


def _question_cell(record: Record, field: Field, verified: bool) -> Cell:
    answer = record.answers.get(field.id)
    if answer is None or not (answer.choices or answer.evidence):
        return _absence(record, answer is not None, verified, doubtful=bool(answer and answer.unsure))
    said = "; ".join(answer.choices).replace("-", " ").capitalize() or "No answer"
    mark, style = _mark(verified, answer.unsure)
    if not (answer.evidence or verified or answer.unsure):
        return Cell(f"{said} (no clause found)", "not-found")
    quotes = [f"{_cited('Evidence', passage)}\n{_quote(record, passage)}" for passage in answer.evidence]
    return Cell("\n".join([said + mark, *quotes]), style)


def _fact_cell(record: Record, field: Field, verified: bool) -> Cell:
    facts = record.facts.get(field.id)
    if not facts:
        return _absence(record, facts is not None, verified)
    lines = []
    for fact in facts:
        value = f"{fact.value} (“{fact.defined_name}”)" if fact.defined_name else in_words(fact.value, field)
        lines.append(_cited(value + " (worked out)" * fact.derived + _mark(verified, fact.unsure)[0], fact))
    return Cell("\n".join(lines), _mark(verified, any(fact.unsure for fact in facts))[1])


_CELLS = {"topic": _topic_cell, "question": _question_cell, "fact": _fact_cell}


def _absence(record: Record, applied: bool, verified: bool, *, doubtful: bool = False) -> Cell:
    if verified:
        return Cell("Checked: absent", "checked-absent")
    if record.status in ("unreadable", "not-reviewed"):
        return Cell(STATUSES[record.status], "unreadable")
    if not applied:
        return Cell("Not looked for", "muted")
    if record.status == "partial":
        return Cell("Unreadable in part", "unreadable")
    if record.poor_pages:
        return Cell("Not found, but a poor scan", "unreadable")
    return Cell("Unsure", "possible") if doubtful else Cell("Not found", "not-found")


def _passage_state(record: Record, topic: str, passage: Passage) -> tuple[str, Style]:
    if is_checked(passage):
        return "Checked", "checked"
    return ("Possible", "possible") if record.states.get(topic) == "possible" else ("Found", "found")


def _mark(verified: bool, unsure: bool) -> tuple[str, Style]:
    if verified:
        return " (checked)", "checked"
    return (" (unsure)", "possible") if unsure else ("", "found")


def in_words(value: str, field: Field) -> str:
    """`P1Y6M` as `1 year 6 months`."""
    if field.value != "duration" or not re.fullmatch(rf"P(?:{_PERIOD.pattern})+", value):
        return value
    return " ".join(f"{count} {_UNITS[unit]}{'s' * (count != '1')}" for count, unit in _PERIOD.findall(value))


def _cited(lead: str, place: Passage | Fact) -> str:
    page, section = place.page and f"p. {place.page}", place.section and f"§ {place.section}"
    return " · ".join(part for part in (lead, page, section) if part)


def _quote(record: Record, passage: Passage) -> str:
    return " ".join(record.text[passage.start : passage.end].split())
