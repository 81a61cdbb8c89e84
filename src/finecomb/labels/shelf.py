"""The documents that labels are about, and finding one by the name that a sheet gives it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from finecomb.document import Document
from finecomb.errors import FinecombError
from finecomb.labels.records import carried, has_labels, merge
from finecomb.reading import File, read, unpack
from finecomb.record import Example, Record
from finecomb.text.assemble import assemble, from_text

_EXTENSION = re.compile(r"\.(?:pdf|docx?|rtf|odt|txt|md|html?|eml|msg|png|jpe?g|tiff?)$")


class Entry:
    """A document that is assembled only if something is said about it."""

    def __init__(self, name: str, load: Callable[[], Document]) -> None:
        self.document = cache(load)
        self.labels = Record(name=name)


class Shelf:
    """One name and one text make one entry. Two deals may each have a `contract.pdf`."""

    def __init__(self, report: Callable[[str], None]) -> None:
        self.report = report
        self._entries: dict[tuple[str, str], Entry] = {}
        self._named: dict[tuple[int, str], list[Entry]] = defaultdict(list)

    @property
    def empty(self) -> bool:
        return not self._entries

    def entry(self, name: str, text: str, load: Callable[[], Document]) -> Entry:
        """The entry with this name and text, made if it is new."""
        if (name, text) not in self._entries:
            entry = self._entries[name, text] = Entry(name, load)
            for key in _keys(name):
                self._named[key].append(entry)
        return self._entries[name, text]

    def add(self, record: Record) -> None:
        """Shelve a record that has its own text."""
        entry = self.entry(record.name, record.text, partial(from_text, record.text))
        if has_labels(record):
            self.label(entry, record)

    def label(self, entry: Entry, record: Record) -> None:
        merge(entry.labels, carried(record, entry.document(), self.report), self.report)

    def stock(self, room: Path, names: Iterable[str]) -> None:
        """Shelve the room's files that these names could mean, unless other labels gave their text."""
        wanted = {key for name in names if (0, name) not in self._named for key in _wanted(name)}
        files = unpack(room)
        for file in files if wanted else ():
            if (0, file.name) not in self._named and not wanted.isdisjoint(_keys(file.name)):
                self.entry(file.name, "", partial(_read, file))

    def find(self, name: str) -> list[Entry]:
        """The closest matches: the very name, then in any case, in any folder, and with any extension."""
        return next((self._named[key] for key in _wanted(name) if key in self._named), [])

    def text(self, name: str) -> str:
        """The text of the document that a name means; empty unless it means one, which can be read."""
        found = self.find(name)
        try:
            return found[0].document().text if len(found) == 1 else ""
        except FinecombError:
            return ""

    def examples(self) -> list[Example]:
        labelled = [entry for entry in self._entries.values() if has_labels(entry.labels)]
        for entry in labelled:
            entry.labels.text = entry.document().text
        return [Example(entry.document(), entry.labels) for entry in labelled]


def _wanted(name: str) -> list[tuple[int, str]]:
    """The keys to look under, closest first. The path may be longer or shorter than the one in the room."""
    path = _plain(name)
    stem = _EXTENSION.sub("", path)
    shorter = [(1, tail) for tail in _tails(path)]
    return [(0, name), (1, path), (2, path), (3, stem), *shorter]


def _keys(name: str) -> Iterator[tuple[int, str]]:
    path = _plain(name)
    yield from ((0, name), (1, path))
    yield from ((2, tail) for tail in _tails(path))
    yield from ((3, tail) for tail in _tails(_EXTENSION.sub("", path)))


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("\\", "/").split())


def _tails(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[first:]) for first in range(len(parts))]


def _read(file: File) -> Document:
    reading = file.refusal or read(file.data)
    if reading.status in ("unreadable", "not-reviewed"):
        raise FinecombError(reading.problem)
    return assemble(reading)
