"""Every file of a data room, with its containers opened."""

import io
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import call
from pathlib import Path
from typing import Any, NamedTuple

from finecomb.document import Reading
from finecomb.errors import FinecombError, UsageError
from finecomb.reading import limits
from finecomb.reading.archive import archive_members, open_archive
from finecomb.reading.edgar import edgar_members
from finecomb.reading.formats import PDF_ATTACHMENT, identify, identify_archive
from finecomb.reading.limits import Refusal, refused
from finecomb.reading.members import Member

_LITTER = re.compile(
    r"(?:^|/)(?:(?:__MACOSX|\.git|\.Trashes|\.Spotlight-V100|\.fseventsd|\$RECYCLE\.BIN)(?:/|$)"
    r"|(?:\._[^/]*|~\$[^/]*|\.~lock\.[^/]*#|\.DS_Store|Thumbs\.db|ehthumbs\.db|desktop\.ini|Icon\r)$)",
    re.IGNORECASE,
)
_UNPRINTABLE = re.compile("[\0-\x1f\x7f\ud800-\udfff]")
_ONLY_CONTAINERS = {"zip", "edgar"}
"""These have no text of their own, as a message has."""


class File(NamedTuple):
    name: str
    """The path inside the room, such as `batch.zip/mail.eml/lease.docx`. No two are the same."""
    data: bytes
    refusal: Reading | None = None
    """Set where the bytes could not be had or opened, in place of what `read` would say."""


class Entry(NamedTuple):
    """A file on the disk."""

    name: str
    path: Path
    files: Iterable[File]
    """Itself and what it holds. It is not opened unless these are asked for."""


def unpack(room: Path, *, passwords: Sequence[str] = ()) -> Iterator[File]:
    """Lazily, in name order, every file of a folder, an archive or a single file."""
    return (file for entry in entries(room, passwords=passwords) for file in entry.files)


def entries(
    room: Path, *, skip: Path | None = None, passwords: Sequence[str] = (), isolate: Callable[..., Any] = call
) -> Iterator[Entry]:
    """The same, a file on the disk at a time.

    `skip` is a folder to leave out, such as a deal that lies inside its room. What needs a native library is
    run as `isolate(function, *arguments)`, so that a caller can keep a crash out of its own process.
    """
    if not room.exists():
        raise UsageError(f"There is no file or folder at {room}.")
    walk = _Walk(passwords, skip.resolve() if skip else None, isolate)
    return walk.folder(room, "") if room.is_dir() else iter([walk.entry(room, room.name)])


@dataclass
class _Walk:
    passwords: Sequence[str]
    skip: Path | None
    isolate: Callable[..., Any]
    names: set[str] = field(default_factory=set)
    copies: dict[str, int] = field(default_factory=dict)
    open_folders: set[Path] = field(default_factory=set)
    # What the outermost container has yielded, so that nesting cannot multiply the limits.
    members: int = 0
    unpacked: int = 0

    def folder(self, folder: Path, prefix: str) -> Iterator[Entry]:
        real = folder.resolve()
        if real in self.open_folders or (prefix and real == self.skip):
            return
        try:
            paths = sorted(folder.iterdir(), key=lambda path: path.name)
        except OSError as error:
            name = self.claim(prefix or folder.name)
            yield Entry(name, folder, [File(name, b"", refused("folder", _unopened(error)))])
            return
        self.open_folders.add(real)
        for path in paths:
            if _LITTER.search(path.name):
                continue
            if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where access is denied)
                yield from self.folder(path, f"{prefix}{path.name}/")
            else:
                yield self.entry(path, prefix + path.name)
        self.open_folders.remove(real)

    def entry(self, path: Path, name: str) -> Entry:
        name = self.claim(name)
        return Entry(name, path, self.path(path, name))

    def path(self, path: Path, name: str) -> Iterator[File]:
        self.members = self.unpacked = 0
        if archive := _archive_on_disk(path):
            with archive:
                yield from self.container(name, "zip", archive_members(archive, self.passwords), 1)
        else:
            yield from self.file(Member(name, partial(_load, path)), 0)

    def file(self, member: Member, depth: int) -> Iterator[File]:
        data = b""
        try:
            data = member.load()
            self.unpacked += len(data)
            format = identify(data)
        except Exception as error:
            yield File(member.name, data, refused("unknown", error))
            return
        if format not in _ONLY_CONTAINERS:
            yield File(member.name, data)
        yield from self.container(
            member.name, format, _members(format, data, self.passwords, self.isolate), depth + 1
        )

    def container(self, name: str, format: str, members: Iterable[Member], depth: int) -> Iterator[File]:
        empty = True
        try:
            for inner, load in members:
                if _LITTER.search(inner):
                    continue
                empty = False
                self.members += 1
                if depth > limits.MAX_DEPTH:
                    raise Refusal(
                        f"Containers are nested more than {limits.MAX_DEPTH} deep. Unpack this one."
                    )
                limits.check(self.members, limits.MAX_MEMBERS, "members or more", holder="archive")
                limits.check(self.unpacked, limits.MAX_UNPACKED, "bytes or more", holder="archive")
                yield from self.file(Member(self.claim(f"{name}/{inner}"), load), depth)
            if empty and format in _ONLY_CONTAINERS:
                raise Refusal("The archive holds no files. Ask for a new copy.")
        except FinecombError:
            raise  # A fault of the workers is no fault of the file's.
        except Exception as error:
            if format in _ONLY_CONTAINERS:
                yield File(name, b"", refused(format, error))
            else:
                yield File(self.claim(f"{name}/attachments"), b"", refused(format, error))

    def claim(self, name: str) -> str:
        """A printable name that no other file has, with no `..` in it."""
        name = unicodedata.normalize("NFC", _UNPRINTABLE.sub("\ufffd", name))
        name = claimed = "/".join(part for part in name.split("/") if part not in ("", ".", ".."))
        stem, extension = os.path.splitext(name)  # noqa: PTH122 (a name is not a path)
        while claimed in self.names:
            self.copies[name] = self.copies.get(name, 1) + 1
            claimed = f"{stem} ({self.copies[name]}){extension}"
        self.names.add(claimed)
        return claimed


def _members(
    format: str, data: bytes, passwords: Sequence[str], isolate: Callable[..., Any]
) -> Iterator[Member]:
    if format == "zip":
        yield from archive_members(open_archive(io.BytesIO(data)), passwords)
    elif format == "edgar":
        yield from edgar_members(data)
    elif format == "eml":
        from finecomb.reading.eml import eml_members

        yield from eml_members(data)
    elif format == "msg":
        from finecomb.reading.msg import msg_members

        yield from msg_members(data)
    elif format == "pdf" and PDF_ATTACHMENT in data:
        for name, content in isolate(_pdf_attachments, data, passwords):
            yield Member(name, partial(bytes, content))


def _pdf_attachments(data: bytes, passwords: Sequence[str]) -> list[tuple[str, bytes]]:
    from finecomb.reading.pdf.reader import attachments

    return attachments(data, passwords)


def _archive_on_disk(path: Path) -> zipfile.ZipFile | None:
    """An archive is opened where it lies, since a whole room may not fit in memory."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as stream:
            if stream.read(2) != b"PK" or identify_archive(open_archive(stream)) != "zip":
                return None
        return zipfile.ZipFile(path)
    except Exception:
        return None  # Loading it as a file meets the same fault, and reports it.


def _load(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise Refusal("It is a device or a pipe, not a file.", status="not-reviewed")
        limits.check(size, limits.MAX_BYTES, "bytes")
        return path.read_bytes()
    except OSError as error:
        raise _unopened(error) from None


def _unopened(error: OSError) -> Refusal:
    return Refusal(f"It could not be opened: {error.strerror or error}.")
