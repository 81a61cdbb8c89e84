"""Telling what sort of LABELS a path holds, and reading it. The content decides, not the extension."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from finecomb.deal import Deal, is_checked
from finecomb.document import Document
from finecomb.errors import FinecombError, UsageError
from finecomb.field import Field
from finecomb.labels.cuad_facts import is_master_clauses, read_master_clauses
from finecomb.labels.published import contractnli_records, cuad_records
from finecomb.labels.records import has_labels, read_lines, trainable
from finecomb.labels.sheets import Row, csv_rows, xlsx_rows
from finecomb.labels.shelf import Shelf
from finecomb.reading.plain import decode
from finecomb.record import Record

_JSON = re.compile(r"\s*(\{|\[\s*[{\]])")
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"


@dataclass
class Sources:
    """What has been read so far. Labels that came with their text are on the shelf; the rest wait for one."""

    shelf: Shelf
    rows: list[Row] = field(default_factory=list)
    textless: list[Record] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    """Those that deals define."""
    unchecked: set[str] = field(default_factory=set)
    """The topics that have results which nobody verified."""
    unconfirmed: Counter[str] = field(default_factory=Counter)
    """For each of those, the documents where a reviewer accepted a passage, but did not confirm the list."""

    def read(self, path: Path) -> None:
        if Deal.exists(path):
            return self._read_deal(path)
        if path.is_dir():
            raise UsageError(f"{path} is a folder but not a deal. To name a folder of documents, use --room.")
        if not path.exists():
            raise UsageError(f"There are no labels at {path}.")
        data, report = path.read_bytes(), self.shelf.report
        if data.startswith(b"PK\x03\x04"):
            self.rows += xlsx_rows(data, path.name, report)
        elif data.startswith(_OLD_WORKBOOK):
            raise FinecombError(f"{path} is an old or locked Office file. Save it as XLSX or CSV, unlocked.")
        elif _JSON.match(text := decode(data).lstrip("\ufeff")):
            self._read_json(text, path.name)
        elif is_master_clauses(text.partition("\n")[0]):
            self.textless += [
                Record(name=name, facts=facts) for name, facts in read_master_clauses(text).items()
            ]
        else:
            self.rows += csv_rows(text, path.name, report)

    def _read_json(self, text: str, source: str) -> None:
        try:
            whole = msgspec.json.decode(text, type=dict[str, msgspec.Raw] | list[msgspec.Raw])
        except msgspec.DecodeError as error:
            problems: list[str] = []
            records = list(read_lines(text, source, problems.append))
            if not records:
                raise FinecombError(
                    f"{source} is neither JSON ({error}) nor records in JSON Lines. {problems[0]}"
                ) from error
            for problem in problems:
                self.shelf.report(problem)
        else:
            try:
                if isinstance(whole, list):
                    records = [msgspec.json.decode(each, type=Record, strict=False) for each in whole]
                elif "data" in whole:
                    records = list(cuad_records(whole["data"]))
                elif "documents" in whole:
                    records = list(contractnli_records(whole["documents"]))
                else:
                    records = [msgspec.json.decode(text, type=Record, strict=False)]
            except (msgspec.MsgspecError, ValueError) as error:
                raise FinecombError(
                    f"{source} holds neither records nor CUAD's or ContractNLI's JSON ({error})."
                ) from error
        for record in records:
            labels = self._trainable(record)
            if labels.text:
                self.shelf.add(labels)
            elif has_labels(labels):
                self.textless.append(labels)

    def _read_deal(self, path: Path) -> None:
        with Deal.open(path) as deal:
            self.fields += deal.fields()
            for record in deal.records():
                labels = self._trainable(record)
                if labels.text:
                    entry = self.shelf.entry(labels.name, labels.text, partial(_document, path, labels.name))
                    if has_labels(labels):
                        self.shelf.label(entry, replace(labels, text=""))

    def _trainable(self, record: Record) -> Record:
        labels = trainable(record)
        for topic in record.passages.keys() - labels.passages.keys():
            self.unchecked.add(topic)
            if any(map(is_checked, record.passages[topic])):
                self.unconfirmed[topic] += 1
        return labels


def _document(path: Path, name: str) -> Document:
    with Deal.open(path) as deal:
        return deal.document(name)
