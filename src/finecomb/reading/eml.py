"""EML messages and their attachments."""

import base64
import email
import mimetypes
from collections.abc import Iterator
from email import errors, policy
from email.message import MIMEPart
from functools import partial

from finecomb.document import Reading
from finecomb.reading.html import html_reading
from finecomb.reading.mail import LOGO_BYTES, message_reading, plain_body
from finecomb.reading.members import Member
from finecomb.reading.plain import decode
from finecomb.reading.problems import noted

_SIGNATURES = ("pkcs7-signature", "pgp-signature")
_UNFOLDED = policy.default.clone(refold_source="none")


def read_eml(data: bytes) -> Reading:
    message = _parse(data)
    bodies = [_body(part) for part in _leaves(message) if _is_body(part)]
    # A memo, or a message saved as text, has headings of its writer's own.
    sent = any(name in message for name in ("MIME-Version", "Message-ID", "Received", "Content-Type"))
    names = ("From", "To", "Cc", "Date", "Subject") if sent else dict.fromkeys(message)
    headers = [(name, str(text)) for name in names for text in message.get_all(name, [])]
    reading = message_reading("eml", headers, bodies)
    if any(part.get_content_subtype().endswith(("pkcs7-mime", "encrypted")) for part in message.walk()):
        return noted(
            reading, lost="The message is sealed (S/MIME or PGP). Save its text and attachments as files."
        )
    unfinished = errors.CloseBoundaryNotFoundDefect, errors.StartBoundaryNotFoundDefect
    if any(isinstance(defect, unfinished) for defect in message.defects):
        return noted(
            reading, lost="The message is cut short, so attachments may be missing. Ask for a new copy."
        )
    return reading


def eml_members(data: bytes) -> Iterator[Member]:
    for part in _leaves(_parse(data)):
        if _is_body(part) or part.get_content_subtype().endswith(_SIGNATURES):
            continue
        inline = part.get_content_maintype() == "image" and not part.is_attachment()
        if not inline or len(_content(part)) >= LOGO_BYTES:
            name = part.get_filename() or "attachment" + (
                mimetypes.guess_extension(part.get_content_type()) or ""
            )
            yield Member(name, partial(_content, part))


def _parse(data: bytes) -> MIMEPart:
    if data.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf")):
        data = decode(data).encode()
    return email.message_from_bytes(data.lstrip(), policy=_UNFOLDED)


def _leaves(part: MIMEPart) -> Iterator[MIMEPart]:
    """The parts that hold content. Of a body's alternatives, only the richest."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    leaves = [list(_leaves(inner)) for inner in part.iter_parts()]
    richest = next((group for group in reversed(leaves) if any(map(_has_text, group))), None)
    for group in leaves:
        repeated = part.get_content_subtype() == "alternative" and group is not richest
        yield from (leaf for leaf in group if not (repeated and _is_body(leaf)))


def _is_body(part: MIMEPart) -> bool:
    return part.get_content_type() in ("text/plain", "text/html") and not (
        part.get_filename() or part.is_attachment()
    )


def _has_text(part: MIMEPart) -> bool:
    """Some mailers send an empty page beside the real text. A long body is not parsed to find that out."""
    return _is_body(part) and (len(_content(part)) > 5_000 or bool(_body(part).source.strip()))


def _body(part: MIMEPart) -> Reading:
    text = decode(_content(part), part.get_content_charset("ascii"))
    return html_reading(text, in_message=True) if part.get_content_subtype() == "html" else plain_body(text)


def _content(part: MIMEPart) -> bytes:
    if part.is_multipart():
        inner = [each for each in part.get_payload() if isinstance(each, MIMEPart)]
        # The standard forbids encoding an attached message, so the parser leaves it encoded; mailers do it.
        if inner and not inner[0].keys() and part.get("Content-Transfer-Encoding", "").lower() == "base64":
            return base64.b64decode(f"{inner[0].get_payload()}==")
        return b"".join(each.as_bytes() for each in inner)
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""
