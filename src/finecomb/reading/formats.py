"""Which format some bytes are in. The content decides, never the name.

libmagic needs a system package, and signatures alone do not tell a filing, a message or CSV from prose.
"""

import csv
import io
import re
import zipfile

from finecomb.reading.archive import open_archive
from finecomb.reading.limits import Refusal
from finecomb.reading.plain import decode

_HEAD = 16_384

PDF_ATTACHMENT = b"/EmbeddedFile"
"""Only a PDF with this in it is opened to look for attachments."""

_SIGNATURES = [
    (name, re.compile(pattern, re.DOTALL))
    for name, pattern in [
        ("pdf", rb"(?:\xef\xbb\xbf)?\s*%PDF-"),
        ("zip", rb"PK(?:\x03\x04|\x05\x06|\x07\x08)"),
        ("ole", rb"\xd0\xcf\x11\xe0"),
        ("rtf", rb"(?:\xef\xbb\xbf)?\s*\{\\rtf"),
        (
            "image",
            rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|BM.{4}\0{4}|RIFF.{4}WEBP|\0{3}\x0cjP  ",
        ),
        ("other-archive", rb"7z\xbc\xaf|Rar!\x1a|\x1f\x8b|BZh\d1AY|\xfd7zXZ|.{257}ustar[\0 ]"),
        ("mailbox", rb"!BDN|From \S+ +\w{3} \w{3} +\d+ \d\d:"),
        ("photo", rb".{4}ftyp(?:hei|mif1|avif)"),
        ("other-document", rb"\xffWPC|\xdb\xa5-\0|%!PS|AT&TFORM|\x78\x9f\x3e\x22"),
    ]
]
_PACKAGE_PARTS = {"word/": "docx", "xl/": "spreadsheet", "ppt/": "slides"}
_OPEN_DOCUMENTS = {b".text": "odt", b".spreadsheet": "spreadsheet", b".presentation": "slides"}
_OLE_STREAMS = {
    "WordDocument": "doc",
    "__properties_version1.0": "msg",
    "Workbook": "spreadsheet",
    "Book": "spreadsheet",
    "PowerPoint Document": "slides",
    "EncryptedPackage": "encrypted-office",
}

_CONTROLS = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_EDGAR = re.compile(
    r"(?:-----BEGIN PRIVACY-ENHANCED MESSAGE-----|<SEC-DOCUMENT>|<IMS-DOCUMENT>|<SEC-HEADER>|<SUBMISSION>)"
)
_EXHIBIT = re.compile(r"<DOCUMENT>\s*<TYPE>")
_HEADERS = re.compile(r"(?:From \S.*\n)?(?:[\w-]+:.*\n(?:[ \t]+\S.*\n)*){2}")
_MAIL_HEADER = re.compile(
    r"^(?:MIME-Version:|Message-ID:|Received: from|Content-Type:|From:.*@)", re.I | re.M
)
_HTML_START = re.compile(
    r"<(?:!doctype html|html|head|body|meta|title|div|p|h[1-6]|font|center|br)[\s>/]", re.I
)
_HTML_END = re.compile(r"</(?:p|div|td|font|li|span)>", re.I)
_MARKDOWN = re.compile(
    r"^#{1,6} +[\w*]|(?<![*\[\w])\*\*(?=[^*\n]{0,200}[a-z])\w[^*\n]{0,200}(?<! )\*\*(?![*\]])", re.M
)

NOT_REVIEWED = {
    "spreadsheet": "It is a spreadsheet. If it holds contract terms, save it as PDF.",
    "slides": "It is a slide deck. If it holds contract terms, save it as PDF.",
    "other-archive": "It is an archive other than ZIP. Unpack it into the room to have it reviewed.",
    "mailbox": "It is a whole mailbox. Save its messages as EML or MSG files.",
    "photo": "It is a HEIC or AVIF picture. Save it as JPEG or PDF.",
    "other-document": "It is a document in a format that finecomb does not read. Save it as PDF or DOCX.",
    "xml": "It is an XML file. If it is a document, save it as PDF or DOCX.",
    "unknown": "It is not a document in any format that finecomb reads.",
}


def identify(data: bytes) -> str:
    """The format's name. Raises `Refusal` for an empty or a broken container."""
    if not data:
        raise Refusal("The file is empty. Ask for a new copy.")
    name = next((name for name, signature in _SIGNATURES if signature.match(data)), None)
    if name == "zip":
        return _identify_zip(data)
    if name == "ole":
        return _identify_ole(data)
    return name or _identify_text(data)


def _identify_zip(data: bytes) -> str:
    try:
        archive = open_archive(io.BytesIO(data))
    except zipfile.BadZipFile:
        kind = "Word file" if b"word/" in data[:_HEAD] else "ZIP archive or Office file"
        raise Refusal(f"The {kind} is damaged or cut short. Ask for a new copy.") from None
    return identify_archive(archive)


def identify_archive(archive: zipfile.ZipFile) -> str:
    """Office files are ZIP archives too."""
    names = set(archive.namelist())
    if "[Content_Types].xml" in names:
        for folder, format in _PACKAGE_PARTS.items():
            if any(name.startswith(folder) for name in names):
                return format
        return "other-document"
    if "mimetype" in names:
        with archive.open("mimetype") as member:
            declared = member.read(100)
        if b".asic-" in declared:
            return "zip"  # Signed files, with their signatures beside them.
        return next(
            (format for mark, format in _OPEN_DOCUMENTS.items() if mark in declared), "other-document"
        )
    return "other-document" if "Index/Document.iwa" in names else "zip"


def _identify_ole(data: bytes) -> str:
    import olefile

    try:
        with olefile.OleFileIO(io.BytesIO(data)) as storage:
            format = next((format for stream, format in _OLE_STREAMS.items() if storage.exists(stream)), None)
            damaged = len(data) % 512
    except Exception:
        format, damaged = None, True
    if format is None and damaged:
        raise Refusal("The Office file is damaged or cut short. Ask for a new copy.")
    if format == "encrypted-office":
        raise Refusal("The Office file is protected by a password. Save a copy without one.")
    return format or "unknown"


def _identify_text(data: bytes) -> str:
    # Cutting after a line keeps the last character whole.
    cut = data.rfind(b"\n", _HEAD // 2, _HEAD) if len(data) > _HEAD else -1
    head = decode(data[: cut if cut > 0 and b"\0" not in data[:_HEAD] else _HEAD])
    head = head.replace("\r\n", "\n").replace("\r", "\n").lstrip()
    if b"%PDF-1." in data[:1024] and b"%%EOF" in data[-1024:]:
        return "pdf"
    if len(_CONTROLS.findall(head)) > len(head) / 50:
        return "unknown"
    if _EDGAR.match(head) and b"<DOCUMENT>" in data:
        return "edgar"
    if _EXHIBIT.match(head):
        return "edgar" if data.count(b"<DOCUMENT>") > 1 else "exhibit"
    # Outlook keeps a signed message as an attachment with this one header.
    if head.startswith("Content-Type: multipart/") or (
        _HEADERS.match(head) and _MAIL_HEADER.search(head.partition("\n\n")[0])
    ):
        return "eml"
    if head.startswith("<") and _HTML_START.search(head) and not re.search("<xbrl|<xs:|<link:", head[:600]):
        return "html"
    if head.startswith(("<?xml", "<xbrl", "<svg")):
        return "xml"
    marks = _MARKDOWN.findall(head)
    if len(marks) > 1 or (marks and head.startswith("#")):
        return "markdown"
    if len(_HTML_END.findall(head)) > 4:
        return "html"
    return "spreadsheet" if _is_table(head) else "text"


def _is_table(head: str) -> bool:
    """A short header and at least two rows, all of the same width: CSV."""
    lines = head.splitlines(keepends=True)[:50]
    for delimiter in ",;\t":
        rows = [row for row in csv.reader(lines, delimiter=delimiter) if row][:20]
        if len(rows) < 3 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) for row in rows):
            continue
        if all(0 < len(cell) < 40 for cell in rows[0]) and not any(row[1].startswith(" ") for row in rows):
            cells = [cell for row in rows for cell in row]
            # Numbered clauses, a tab after each number, are as regular as a table, but they are sentences.
            return len(rows[0]) > 2 or max(map(len, cells)) < 30
    return False
