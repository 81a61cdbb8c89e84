"""Outlook's MSG messages and their attachments, as [MS-OXMSG] lays them out.

extract-msg is under the GPL, and python-oxmsg loses attached messages.
"""

import io
import struct
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from functools import partial
from typing import NamedTuple

import olefile
from compressed_rtf import decompress

from finecomb.document import Reading
from finecomb.reading import limits
from finecomb.reading.html import html_reading
from finecomb.reading.limits import Refusal
from finecomb.reading.mail import LOGO_BYTES, message_reading, plain_body
from finecomb.reading.members import Member
from finecomb.reading.office.rtf import read_rtf
from finecomb.reading.plain import decode, text_reading

_HEADERS = {"From": "0C1A", "To": "0E04", "Cc": "0E03", "Subject": "0037"}
_BODY, _RTF_BODY, _HTML_BODY = "1000", "1009", "1013"
_CONTENT, _SHORT_NAME, _LONG_NAME, _DISPLAY_NAME, _CONTENT_ID = "3701", "3704", "3707", "3001", "3712"
_SENT = struct.pack("<HH", 0x40, 0x39)
_INNER_MESSAGE = "__substg1.0_3701000D"


class _Folder(NamedTuple):
    """A message or an attachment, which keeps each property in a stream."""

    file: "olefile.OleFileIO[str]"
    path: tuple[str, ...] = ()

    def stream(self, name: str) -> bytes:
        path = [*self.path, name]
        if not self.file.exists(path):
            return b""
        content = self.file.openstream(path).read()
        if len(content) < self.file.get_size(path):
            raise ValueError("a part is missing")
        return content

    def binary(self, tag: str) -> bytes:
        return self.stream(f"__substg1.0_{tag}0102")

    def text(self, tag: str) -> str:
        wide = self.stream(f"__substg1.0_{tag}001F").decode("utf-16-le", errors="replace")
        return (wide or decode(self.stream(f"__substg1.0_{tag}001E").rstrip(b"\0"))).rstrip("\0")

    def inner(self, name: str) -> "_Folder":
        return _Folder(self.file, (*self.path, name))


def read_msg(data: bytes) -> Reading:
    message = _open(data)
    return message_reading("msg", _headers(message), [_body(message)])


def msg_members(data: bytes) -> Iterator[Member]:
    return _attachments(_open(data))


def _open(data: bytes) -> _Folder:
    return _Folder(olefile.OleFileIO(io.BytesIO(data)))


def _headers(message: _Folder) -> list[tuple[str, str]]:
    headers = [(name, message.text(tag)) for name, tag in _HEADERS.items()]
    fixed = message.stream("__properties_version1.0")
    for at in range(len(fixed) % 16, len(fixed), 16):
        if fixed.startswith(_SENT, at) and 0 < (ticks := struct.unpack_from("<q", fixed, at + 8)[0]) < 2**61:
            sent = datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10)
            headers.insert(-1, ("Date", f"{sent:%a, %d %b %Y %H:%M:%S} +0000"))
    return headers


def _body(message: _Folder) -> Reading:
    if markup := message.binary(_HTML_BODY) or message.text(_HTML_BODY).encode():
        return html_reading(decode(markup), in_message=True)
    text, packed = message.text(_BODY), message.binary(_RTF_BODY)
    return read_rtf(decompress(packed)) if packed and not text.strip() else plain_body(text)


def _attachments(message: _Folder) -> Iterator[Member]:
    depth = len(message.path)
    below = {path[depth] for path in message.file.listdir() if tuple(path[:depth]) == message.path}
    for folder in sorted(name for name in below if name.startswith("__attach_")):
        attachment = message.inner(folder)
        name = attachment.text(_LONG_NAME) or attachment.text(_SHORT_NAME) or attachment.text(_DISPLAY_NAME)
        name = name.replace("/", "-") or "attachment"
        inner = attachment.inner(_INNER_MESSAGE)
        if inner.stream("__properties_version1.0"):
            yield Member(f"{name.removesuffix('.msg')}.msg", partial(_as_eml, inner))
        elif not _is_logo(attachment, name):
            yield Member(name, partial(_content, attachment))


def _is_logo(attachment: _Folder, name: str) -> bool:
    inline = attachment.text(_CONTENT_ID) and name.lower().endswith((".png", ".jpg", ".jpeg", ".gif"))
    return bool(inline) and len(attachment.binary(_CONTENT)) < LOGO_BYTES


def _content(attachment: _Folder) -> bytes:
    if content := attachment.binary(_CONTENT):
        return content
    raise Refusal("The attachment is empty, a link or an embedded object. Save it from Outlook as a file.")


def _as_eml(message: _Folder) -> bytes:
    """An attached message has no bytes of its own, so it is given some."""
    if len(message.path) > 2 * limits.MAX_DEPTH:
        raise Refusal(f"Messages are nested more than {limits.MAX_DEPTH} deep. Save this one as a file.")
    copy = EmailMessage()
    copy["MIME-Version"] = "1.0"
    for name, text in _headers(message):
        copy[name] = " ".join(text.split())
    copy.set_content(message_reading("msg", [], [_body(message), text_reading("")]).source)
    for name, load in _attachments(message):
        try:
            content = load()
        except Refusal:
            content = b""  # It still gets a record, as an empty file.
        copy.add_attachment(content, "application", "octet-stream", filename=" ".join(name.split()))
    if copy.is_multipart():
        copy.set_boundary("=_attached_message_=")  # A random one would change the file's hash at each review.
    return copy.as_bytes()
