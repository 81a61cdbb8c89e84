"""CUAD's `master_clauses.csv`, the lawyers' normalised answers, as labels for the built-in facts."""

import csv
import io
import re

from finecomb.field import ValueType
from finecomb.record import Fact
from finecomb.text.values import PERPETUAL, normalise, words_of

COLUMNS: dict[str, tuple[str, ValueType]] = {
    "document-name": ("Document Name", "text"),
    "parties": ("Parties", "name"),
    "agreement-date": ("Agreement Date", "date"),
    "effective-date": ("Effective Date", "date"),
    "expiration-date": ("Expiration Date", "date"),
    "renewal-term": ("Renewal Term", "duration"),
    "notice-period-to-terminate-renewal": ("Notice Period To Terminate Renewal", "duration"),
    "governing-law": ("Governing Law", "jurisdiction"),
}
_QUOTES = "\"“”'‘’"
_DEFINITION = re.compile(
    rf"\(\s*(?:[^(){_QUOTES}]{{0,60}}[\"“”]|['‘])|\([^()]*\)\s*(?=$|\(\s*[{_QUOTES}])|(?<=\s)[\"“]"
)
_TERM = re.compile(rf"[{_QUOTES}(]\s*([^\"“”()]+?)[,.]?\s*(?:[\"“”)]|['’](?!\w)|$)")
_PARTY = re.compile(r"\bpart(?:y|ies)\b(?! [A-Z]\b)", re.IGNORECASE)
_DESCRIPTION = re.compile(r"\b(?:collectively|together|each an?|referred to)\b")
_NO_NAME = re.compile(r"^[\W_]*$|\[|__")


def is_master_clauses(header: str) -> bool:
    """Whether a CSV file with this first line is CUAD's."""
    return _key("Document Name-Answer") in _key(header)


def read_master_clauses(text: str) -> dict[str, dict[str, list[Fact]]]:
    """Each contract's facts, by its title.

    A cell with no single complete value (`[]/[]/2019`) leaves its fact unreviewed, and so does an empty cell
    beside a highlight. An empty cell with no highlight means that the contract is silent.
    """
    contracts = {}
    separator = max(",;\t", key=text.partition("\n")[0].count)
    rows = csv.DictReader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, restval=""
    )
    for written in rows:
        row = {_key(column): cell.strip() for column, cell in written.items() if column}
        facts: dict[str, list[Fact]] = {}
        for fact, (column, kind) in COLUMNS.items():
            cell = " ".join(row.get(_key(f"{column}-Answer"), "").split())
            if values := _values(kind, cell):
                facts[fact] = values
            elif not cell and row.get(_key(column)) in ("", "[]"):
                facts[fact] = []
        if title := row.get("title") or _stem(row.get("filename", "")):
            contracts[title] = facts
    return contracts


def _key(column: str) -> str:
    return "".join(words_of(column))


def _stem(filename: str) -> str:
    return re.sub(r"(?i)\.pdf'?$", "", filename)


def _values(kind: ValueType, cell: str) -> list[Fact]:
    if kind == "name":
        return [party for entry in re.split(r";(?!\s*\()", cell) if (party := _party(entry))]
    if kind == "date" and cell.lower() != PERPETUAL and not re.fullmatch(r"\d+/\d+/\d+", cell):
        return []
    if kind == "jurisdiction":
        cell = re.sub(r"^England\b.*\bWales\b.*", "England and Wales", cell)
        if ";" in cell or len(cell) > 50 or "[" in cell:
            return []
    value = normalise(kind, cell)
    return [Fact(value)] if value else []


def _party(entry: str) -> Fact | None:
    """`Acme, Inc. ("Seller")` as a name and a defined name. The entry that defines `Parties` is no party."""
    definition = _DEFINITION.search(entry)
    cut = definition.start() if definition else len(entry)
    name = entry[:cut].strip(" ,;(")
    term = _TERM.search(entry[cut:].lstrip("( ") if re.search('["“”]', entry[cut:]) else entry[cut:])
    defined = term[1].strip(_QUOTES + " ") if term else None
    if (
        _NO_NAME.search(name)
        or _PARTY.search(name)
        or (defined and _PARTY.fullmatch(defined) and " and " in name)
    ):
        return None
    if _DESCRIPTION.search(name):
        return None
    return Fact(name, defined_name=None if not defined or _PARTY.fullmatch(defined) else defined)
