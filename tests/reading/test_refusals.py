import struct
import tracemalloc
import zlib
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from finecomb.reading import limits, read, unpack
from tests.reading import making
from tests.reading.making import (
    CLAUSE,
    FILES,
    column,
    compound,
    docx,
    odt,
    paragraph,
    pdf,
    picture,
    saved,
    zipped,
)

TEXT = " ".join(CLAUSE) + " "
MAKERS = {
    "pdf": lambda: pdf(column(CLAUSE), column(CLAUSE)),
    "docx": lambda: docx(paragraph(TEXT * 9)),
    "doc": (FILES / "redline.doc").read_bytes,
    "rtf": (FILES / "redline.rtf").read_bytes,
    "odt": (FILES / "redline.odt").read_bytes,
    "eml": lambda: making.eml(TEXT, {"a.txt": TEXT.encode() * 20}),
    "msg": lambda: compound(making.message_folder(TEXT * 20)),
    "zip": lambda: zipped({"a.txt": TEXT}),
    "edgar": lambda: (
        f"<SEC-DOCUMENT>\n<DOCUMENT>\n<TYPE>EX-10\n<TEXT>\n{TEXT * 9}</TEXT>\n</DOCUMENT>".encode()
    ),
    "png": lambda: saved(picture()),
    "jpeg": lambda: saved(picture(), "JPEG"),
    "tiff": lambda: saved(picture(), "TIFF", compression="tiff_lzw"),
    "html": lambda: f"<html><p>{TEXT * 9}</p></html>".encode(),
    "markdown": lambda: f"# Terms\n\n{TEXT * 9}".encode(),
    "text": lambda: TEXT.encode() * 9,
}


@cache
def sample(format):
    return MAKERS[format]()


def first_reading(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    file = next(unpack(tmp_path))
    return file.refusal or read(file.data)


@pytest.mark.parametrize("format", sorted(MAKERS.keys() - {"text", "markdown"}))
@pytest.mark.parametrize("share", [0.5, 0.8])
def test_a_truncated_file_is_never_taken_as_whole(tmp_path, format, share):
    reading = first_reading(tmp_path, sample(format)[: int(len(sample(format)) * share)])
    assert reading.status in ("unreadable", "partial")
    assert "cut short" in reading.problem


@pytest.mark.parametrize(
    "data",
    [b"", b" \r\n", pdf([]), docx(""), odt(""), b"{\\rtf1}", b"<html></html>", zipped({})],
    ids=["no bytes", "text", "pdf", "docx", "odt", "rtf", "html", "zip"],
)
def test_a_file_with_no_text_is_unreadable_with_a_reason(tmp_path, data):
    reading = first_reading(tmp_path, data)
    assert reading.status == "unreadable"
    assert any(reason in reading.problem for reason in ("empty", "No text", "no files"))


@pytest.mark.parametrize(
    ("data", "status", "reason"),
    [
        (zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "not-reviewed", "spreadsheet"),
        (zipped({"[Content_Types].xml": "", "ppt/presentation.xml": ""}), "not-reviewed", "slide"),
        (compound({"Workbook": b"x"}), "not-reviewed", "spreadsheet"),
        (b"name;date;value\nAcme;2020;5\nBeta;2021;6\n", "not-reviewed", "spreadsheet"),
        (b"7z\xbc\xaf\x27\x1c", "not-reviewed", "Unpack it"),
        (bytes(range(256)) * 9, "not-reviewed", "not a document"),
        (compound({"EncryptedPackage": b"x"}), "unreadable", "password"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_listed_with_the_reason(data, status, reason):
    reading = read(data)
    assert reading.status == status
    assert reason in reading.problem


@pytest.mark.parametrize(
    ("limit", "format"),
    [
        *(("MAX_BYTES", format) for format in MAKERS),
        *(("MAX_CHARACTERS", format) for format in sorted(MAKERS.keys() - {"png", "jpeg", "tiff"})),
        *(("MAX_PIXELS", format) for format in ("png", "jpeg", "tiff")),
        *(("MAX_MARKUP", format) for format in ("docx", "odt", "html")),
        ("MAX_PAGES", "pdf"),
        ("MAX_MEMBERS", "docx"),
        ("MAX_UNPACKED", "zip"),
    ],
)
def test_each_limit_refuses_each_format(tmp_path, monkeypatch, limit, format):
    monkeypatch.setattr(limits, limit, 1)
    reading = first_reading(tmp_path, sample(format))
    assert reading.status == "unreadable"
    assert "limit" in reading.problem


def huge_png(side):
    head = b"IHDR" + struct.pack(">II", side, side) + sample("png")[24:29]
    return sample("png")[:12] + head + struct.pack(">I", zlib.crc32(head)) + sample("png")[33:]


def claiming(size):
    """An archive whose directory gives its member another size."""
    data = zipped({"a.txt": bytes(20_000_000)})
    at = data.index(b"PK\x01\x02") + 24
    return data[:at] + struct.pack("<I", size) + data[at + 4 :]


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: huge_png(15_000), "200,000,000"),
        (lambda: huge_png(60_000), "200,000,000"),
        (lambda: claiming(900_000_000), "1,000-fold"),
        (lambda: claiming(2_000_000_000), "1,000,000,000"),
        (lambda: claiming(10), "damaged"),
        (lambda: b"Page\f" * 10_001, "10,000"),
        (
            lambda: b"PK\x03\x04PK\x06\x06" + struct.pack("<28xQ16x", 10**7) + b"PK\x06\x07" + bytes(38),
            "200,000",
        ),
    ],
)
def test_the_real_limits_refuse_before_memory_is_spent(tmp_path, make, reason):
    data = make()
    first_reading(tmp_path, data)  # Imports are not counted.
    tracemalloc.start()
    try:
        assert reason in first_reading(tmp_path, data).problem
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("format", ["pdf", "doc", "rtf", "eml", "msg", "html", "markdown", "tiff"])
@given(changes=st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 255)), min_size=1, max_size=20))
def test_damage_never_raises_and_a_loss_has_a_reason(format, changes):
    data = bytearray(sample(format))
    for place, byte in changes:
        data[int(place * len(data))] = byte
    reading = read(bytes(data), ocr=False)
    assert (reading.status == "read") == (reading.problem is None) or format == "tiff"
    reading.source.encode()
