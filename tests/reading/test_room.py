import base64
import binascii
import json
import os
from email.message import EmailMessage

import pytest
from compressed_rtf import compress

from finecomb.cli import run
from finecomb.errors import UsageError
from finecomb.reading import entries, limits, read, unpack
from tests.reading.making import (
    CLAUSE,
    column,
    compound,
    docx,
    eml,
    message_folder,
    paragraph,
    pdf,
    words,
    zipped,
)


def room(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return seen(folder)


def seen(folder, **options):
    readings = {file.name: file.refusal or read(file.data, ocr=False) for file in unpack(folder, **options)}
    return {name: reading.problem or " ".join(reading.source.split()) for name, reading in readings.items()}


def test_the_content_decides_and_litter_is_skipped(tmp_path):
    litter = dict.fromkeys(["__MACOSX/a.pdf", "~$a.docx", "Thumbs.db", ".DS_Store", "b/._a.pdf"], b"litter")
    files = {"Zu\u0308rich.PDF": docx(paragraph("Word")), "b/scan.docx": pdf(column(["Portable"])), **litter}
    expected = {"Zürich.PDF": "Word", "b/scan.docx": "Portable"}
    assert room(tmp_path, files | {"c.zip": zipped(files)}) == expected | {
        f"c.zip/{n}": t for n, t in expected.items()
    }


def test_containers_nest_in_any_order(tmp_path):
    outlook = compound(
        message_folder("Outer", {"Fwd": message_folder("Inner", {"in.zip": zipped({"a.txt": "Lease"})})})
    )
    files = room(tmp_path, {"batch.zip": zipped({"mail.eml": eml("Hello", {"é.msg": outlook})})})
    assert files == {
        "batch.zip/mail.eml": "From: counsel@seller.example Subject: Contracts Hello",
        "batch.zip/mail.eml/é.msg": "Outer",
        "batch.zip/mail.eml/é.msg/Fwd.msg": "Inner",
        "batch.zip/mail.eml/é.msg/Fwd.msg/in.zip/a.txt": "Lease",
    }
    assert list(unpack(tmp_path)) == list(unpack(tmp_path))


def test_a_message_is_read_once_and_a_forwarded_one_is_its_own_document(tmp_path):
    inner, message = EmailMessage(), EmailMessage()
    inner["From"] = message["From"] = "a@b.example"
    inner.set_content("Price £5", charset="cp1252")
    message.set_content("Agreed")
    message.add_alternative("<p>Agreed</p>", subtype="html")
    message.add_attachment(inner)
    assert room(tmp_path, {"m": message.as_bytes()}) == {
        "m": "From: a@b.example Agreed",
        "m/attachment.eml": "From: a@b.example Price £5",
    }


def test_an_outlook_body_in_compressed_rtf_is_read():
    packed = compress(rb"{\rtf1\ansi Agreed.}")
    assert (
        words(compound({"__properties_version1.0": bytes(32), "__substg1.0_10090102": packed})) == "Agreed."
    )


@pytest.mark.parametrize(
    "data",
    [
        b"Content-Type: multipart/signed; boundary=s\n\n--s\n"
        + eml(attachments={"a.txt": b"Exclusive."})
        + b"\n--s--",
        b"From: a@seller.example\nContent-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
        + base64.encodebytes(eml(attachments={"a.txt": b"Exclusive."})),
        zipped({"mimetype": "application/vnd.etsi.asic-e+zip", "a.txt": "Exclusive."}),
    ],
    ids=["signed in Outlook", "an encoded message", "a signature container"],
)
def test_a_wrapped_attachment_is_reached(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    assert [words(file.data) for file in unpack(tmp_path) if file.name.endswith("a.txt")] == ["Exclusive."]


def test_a_memo_keeps_all_its_headings():
    memo = "From: counsel@seller.example\nRe: Termination\nEffective: 1 May 2020\n\nWe give notice."
    assert words(memo.encode()) == " ".join(memo.split())


def test_an_edgar_submission_gives_a_document_an_exhibit(tmp_path):
    data = pdf(column(["Portable"]))
    encoded = b"".join(binascii.b2a_uu(data[at : at + 45]).rstrip() + b"\n" for at in range(0, len(data), 45))
    documents = [
        b"<DOCUMENT>\n<TYPE>%s\n<TEXT>\n%s\n</TEXT>\n</DOCUMENT>\n" % pair
        for pair in (
            (b"EX-10", b"One"),
            (b"EX-10", b"<html><p>Two</p></html>"),
            (b"EX-99\n<FILENAME>x.pdf", b"<PDF>\nbegin 644 x.pdf\n%s\nend\n</PDF>" % encoded),
            (b"XML\n<FILENAME>R1.htm", b"Generated"),
        )
    ]
    assert room(tmp_path, {"all": b"<SEC-DOCUMENT>\n" + b"".join(documents), "one": documents[1]}) == {
        "all/EX-10.txt": "One",
        "all/EX-10 (2).txt": "Two",
        "all/EX-99 x.pdf": "Portable",
        "one": "Two",
    }


def test_member_names_never_climb_out_and_never_collide(tmp_path):
    files = room(tmp_path, {"a.zip": zipped({"../../x.txt": "One", "/x.txt": "Two", "d\\e\n.txt": "Three"})})
    assert files == {"a.zip/x (2).txt": "One", "a.zip/x.txt": "Two", "a.zip/d/e\ufffd.txt": "Three"}
    assert os.listdir(tmp_path) == ["a.zip"]  # noqa: PTH208


def test_a_damaged_member_costs_only_itself(tmp_path):
    files = room(tmp_path, {"a.zip": zipped({"a": "Lease", "b": "Other"}, 0).replace(b"Lease", b"Leash")})
    assert "damaged" in files["a.zip/a"]
    assert files["a.zip/b"] == "Other"


@pytest.mark.parametrize(
    ("depth", "expected"), [(limits.MAX_DEPTH, "Lease"), (limits.MAX_DEPTH + 1, "more than 8 deep")]
)
def test_nesting_has_a_limit(tmp_path, depth, expected):
    data = b"Lease"
    for _ in range(depth):
        data = zipped({"a": data})
    [text] = room(tmp_path, {"a": data}).values()
    assert expected in text


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
def test_loops_pipes_broken_links_and_the_deal_itself_do_not_stop_the_walk(tmp_path):
    room(tmp_path, {"a.txt": b"Lease", "deal/chart.txt": b"Ours"})
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "lost").symlink_to(tmp_path / "nowhere")
    os.mkfifo(tmp_path / "pipe")
    assert [entry.name for entry in entries(tmp_path, skip=tmp_path / "deal")] == ["a.txt", "lost", "pipe"]
    assert "could not be opened" in seen(tmp_path)["lost"]


def test_a_missing_room_is_a_wrong_call(tmp_path):
    with pytest.raises(UsageError, match="no file or folder"):
        unpack(tmp_path / "nowhere")


def test_the_command_prints_a_record_a_document(tmp_path, capsys):
    room(tmp_path, {"a.zip": zipped({"empty.pdf": "", "locked.pdf": pdf(column(CLAUSE), encrypt="open")})})
    assert run(["read", str(tmp_path / "a.zip"), "--json", "--password", "open"]) == 0
    empty, locked = map(json.loads, capsys.readouterr().out.splitlines())
    assert (empty["name"], empty["status"]) == ("a.zip/empty.pdf", "unreadable")
    assert (locked["status"], locked["text"].split()) == ("read", " ".join(CLAUSE).split())


def test_the_command_keeps_a_documents_text_from_steering_the_terminal(tmp_path, capsys):
    room(tmp_path, {"a.txt": b"The fee is \x1b[2Jfive dollars for each unit that is sold."})
    assert run(["read", str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    assert "a.txt (text): read" in printed
    assert "\x1b" not in printed


def test_an_empty_html_alternative_does_not_hide_the_text():
    message = EmailMessage()
    message.set_content("We give notice.")
    message.add_alternative("<html></html>", subtype="html")
    assert words(message.as_bytes()) == "We give notice."
