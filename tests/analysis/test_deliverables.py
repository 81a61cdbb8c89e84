import ctypes
import io
import zipfile
from pathlib import Path

import docx
import openpyxl
import pypdfium2 as pdfium
import pytest
from pypdfium2 import raw

from finecomb.analysis import analyse, track_consent
from finecomb.cli import run
from finecomb.deal import Change
from finecomb.export import export
from finecomb.reading import read
from finecomb.text.assemble import assemble
from tests.analysis.making import FIELDS, TARGET, contract, labelled
from tests.analysis.test_playbook import RULE
from tests.analysis.test_schedule import RESTRICTED
from tests.deal.making import make_deal, put

ROOM = Path(__file__).parents[2] / "examples" / "data-room"
CLAUSE = "Nobody may assign this <b>Agreement</b> & \x07 its rights."
TEXT = f"1. Goods. Supplier sells.\n\n2. Assignment. {CLAUSE}\n\n3. Prices. They match the best."
FOUND = {"anti-assignment": "may assign", "most-favored-nation": "match the best"}


def add(deal, text, name, **labels):
    record, document = contract(text, name, **labels)
    put(deal, record, document=document)


@pytest.fixture
def deal(tmp_path):
    with make_deal(tmp_path / "acme.deal", FIELDS, []) as deal:
        add(deal, TEXT, "=a.txt", found=FOUND, labels=RESTRICTED)
        add(deal, "", "locked.pdf", status="unreadable", problem="It has a password.", parties={})
        deal.configure(targets=[TARGET], target_confirmed=True, structure="asset")
        yield deal


def sheet_rows(deal, name):
    header, *rows = openpyxl.load_workbook(export(deal, deal.folder / "out.xlsx"))[name].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def report_text(deal):
    body = docx.Document(export(deal, deal.folder / "out.docx")).element.body
    return "\n".join("".join(paragraph.xpath(".//w:t/text()")) for paragraph in body.xpath(".//w:p"))


def unzipped(deal):
    with zipfile.ZipFile(export(deal, deal.folder / "out.zip")) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_new_settings_flag_the_room_again_without_loading_a_document(deal, monkeypatch):
    assert analyse(deal).consents[0].outcome == "consent likely"
    monkeypatch.delattr(type(deal), "document")
    deal.configure(structure="stock", playbook=RULE + 'found = "anti-assignment"')
    analysis = analyse(deal)
    assert [flag.rule.id for flag in analysis.flags] == ["r"]
    assert analysis.outcome_counts("stock")["consent likely"] == 0


def test_a_decision_flows_into_the_flags(deal):
    analyse(deal)
    deal.decide("=a.txt", Change("absent", "anti-assignment"), by="Ann")
    deal.decide("=a.txt", Change("confirm", "most-favored-nation"), by="Ann")
    standings = {flag.rule.id: flag.standing for flag in analyse(deal).flags}
    assert standings == {"most-favored-nation": "Checked", "no-liability-cap": "Unchecked"}


def test_a_clearance_names_its_author_and_lapses_when_the_structure_changes(deal):
    def row():
        return next(row for row in analyse(deal).consents if row.name == "=a.txt")

    deal.configure(structure="stock")
    track_consent(deal, row(), "not-needed", owner="Bo", by="Ann")
    assert (row().outcome, row().tracking.owner) == ("no consent needed", "Bo")
    assert "Cleared by Ann" in row().verdicts[0].reasoning
    deal.configure(structure="asset")
    assert (row().outcome, row().tracking.status) == ("consent likely", "open")


def test_the_workbook_has_the_schedule_the_flags_and_the_requests(deal):
    likely, locked = sheet_rows(deal, "Consent schedule")
    assert (likely["Contract"], likely["Outcome"], likely["Consent"]) == (
        "=a.txt",
        "Consent likely",
        "Likely",
    )
    assert "Nobody may assign" in likely["Citations"]
    assert (locked["Outcome"], locked["Consent"]) == ("Needs review", "Not read")
    flag = sheet_rows(deal, "Flags")[0]
    assert (flag["Rule"], flag["Standing"]) == ("consent-needed", "Unchecked")
    assert flag["Quotes"].endswith("(section 2)")
    assert [row["Document"] for row in sheet_rows(deal, "Requests")] == ["locked.pdf"]


def test_the_report_keeps_checked_apart_and_says_what_was_not_read(deal):
    assert "No finding has yet been checked" in report_text(deal)
    deal.decide("=a.txt", Change("confirm", "most-favored-nation"), by="Ann")
    text = report_text(deal)
    order = [
        "2.1  Consent needed",
        "Found, not yet checked",
        "Nobody may assign",
        "2.2  Most",
        "Checked by a reviewer",
    ]
    assert [text.index(words) for words in order] == sorted(text.index(words) for words in order)
    assert "1 could not be read" in text
    assert "locked.pdf\nUnreadable\nIt has a password." in text


@pytest.mark.parametrize("extension", [".xlsx", ".docx", ".zip"])
def test_an_empty_deal_can_be_exported(tmp_path, extension):
    with make_deal(tmp_path / "empty.deal", FIELDS, []) as deal:
        assert zipfile.is_zipfile(export(deal, tmp_path / f"out{extension}"))


def test_highlighted_text_stays_text_and_every_file_is_accounted_for(deal):
    deal.decide("=a.txt", Change("confirm", "most-favored-nation"), by="Ann")
    files = unzipped(deal)
    page = files["=a.txt (highlighted).html"].decode()
    assert "&lt;b&gt;Agreement" in page
    assert '(checked)">They match the best.</mark>' in page
    assert "locked.pdf</td><td>Unreadable" in files["index.html"].decode()


def test_members_stay_inside_the_folder_and_apart(deal):
    for number, name in enumerate(["../../up.txt", "/root.txt", "A?.txt", "a*.txt", "C:\\x.txt"]):
        add(deal, f"Text {number}.", name)
    names = list(unzipped(deal))
    assert len({name.lower() for name in names}) == 7
    assert not [name for name in names if {"", ".."} & set(name.split("/")) or set(name) & set("\\:?*")]


def add_pdf(deal, data, found, passwords=()):
    reading = read(data, passwords=passwords)
    document = assemble(reading)
    put(deal, labelled("b.pdf", document, found=found), document=document, reading=reading, data=data)


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_pdf_gets_a_real_annotation_on_the_passages_words(deal, rotation):
    source, stream = pdfium.PdfDocument(ROOM / "1 Customers" / "Halden supply agreement.pdf"), io.BytesIO()
    source[1].set_rotation(rotation)
    source.save(stream)
    add_pdf(deal, stream.getvalue(), {"warranty-duration": "Supplier warrants"})
    page = pdfium.PdfDocument(unzipped(deal)["b (highlighted).pdf"])[1]
    annotation, rect = raw.FPDFPage_GetAnnot(page, 0), raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, ctypes.byref(rect))
    assert raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_HIGHLIGHT
    covered = page.get_textpage().get_text_bounded(rect.left, rect.bottom, rect.right, rect.top)
    assert "Supplier warrants" in covered
    assert "Remedy" not in covered


def test_a_locked_pdf_is_given_as_text_and_says_so(deal):
    data = (ROOM / "4 Other" / "Fennimore loan letter.pdf").read_bytes()
    add_pdf(deal, data, {"change-of-control": "must be repaid"}, ["tessary"])
    assert b"could not be annotated" in unzipped(deal)["b.pdf (highlighted).html"]


def test_the_playbook_can_be_copied_edited_and_used(deal, tmp_path, capsys):
    ours = tmp_path / "ours.toml"
    assert run(["playbook", "--out", str(ours)]) == 0
    assert run(["playbook", "--out", str(ours)]) == 2
    ours.write_text(ours.read_text("utf-8").replace('"high"', '"low"'), encoding="utf-16")
    assert run(["playbook", str(ours), "--deal", str(deal.folder)]) == 0
    assert analyse(deal).severity_counts()["high"] == 0
    ours.write_text(RULE + 'found = "nonsense"', encoding="utf-8")
    assert run(["playbook", str(ours), "--deal", str(deal.folder)]) == 2
    assert "ours.toml, line 7" in capsys.readouterr().err
    assert "nonsense" not in deal.settings().playbook
