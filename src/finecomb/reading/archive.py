"""ZIP archives. Members are read into memory, so their names never become paths."""

import re
import struct
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import IO

from finecomb.reading import limits
from finecomb.reading.limits import Refusal
from finecomb.reading.members import Member

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_ZIP64_END = re.compile(rb"PK\x06\x06.{28}(.{8}).{16}PK\x06\x07", re.DOTALL)


def open_archive(stream: IO[bytes]) -> zipfile.ZipFile:
    # The count at the archive's end refuses millions of members before their directory is parsed.
    stream.seek(max(stream.seek(0, 2) - 98, 0))
    if end := _ZIP64_END.match(stream.read()):
        limits.check(struct.unpack("<Q", end[1])[0], limits.MAX_MEMBERS, "members", holder="archive")
    archive = zipfile.ZipFile(stream)
    entries = archive.infolist()
    limits.check(len(entries), limits.MAX_MEMBERS, "members", holder="archive")
    unpacked = sum(entry.file_size for entry in entries)
    limits.check(unpacked, limits.MAX_UNPACKED, "bytes when unpacked", holder="archive")
    return archive


def archive_members(archive: zipfile.ZipFile, passwords: Sequence[str]) -> Iterator[Member]:
    named = [(_name(entry), entry) for entry in archive.infolist()]
    for name, entry in sorted(named, key=lambda pair: pair[0].split("/")):
        if not name.endswith("/"):
            yield Member(name, partial(extract, archive, entry, passwords))


def extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, passwords: Sequence[str] = ()) -> bytes:
    limits.check(entry.file_size, limits.MAX_BYTES, "bytes")
    if entry.file_size > max(limits.EXPANSION_FLOOR, entry.compress_size * limits.MAX_EXPANSION):
        raise Refusal(
            f"The file expands from {entry.compress_size:,} to {entry.file_size:,} bytes; "
            f"the limit is {limits.MAX_EXPANSION:,}-fold. If you trust it, unpack it yourself."
        )
    try:
        if not entry.flag_bits & _ENCRYPTED:
            return _inflate(archive, entry, None)
        for password in passwords:
            with suppress(NotImplementedError), suppress(RuntimeError, zipfile.BadZipFile):
                return _inflate(archive, entry, password.encode())
    except NotImplementedError:
        raise Refusal(
            "The archive compresses it in a way that finecomb cannot undo. Unpack it first."
        ) from None
    if entry.compress_type == 99:
        raise Refusal("The archive is protected by a password, with AES. Unpack it first.")
    raise Refusal("The archive is protected by a password. Give the right one with --password.")


def _inflate(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, password: bytes | None) -> bytes:
    with archive.open(entry, pwd=password) as member:
        # Asking for the declared size bounds memory when the declaration is false; the checksum then fails.
        return member.read(entry.file_size + 1)


def _name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        # macOS and Linux write UTF-8 names without setting the flag for it.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")
