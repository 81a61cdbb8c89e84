import csv
import json
from contextlib import closing

import openpyxl
import pytest

from finecomb.deal import Change
from finecomb.document import Document, Section
from finecomb.errors import UsageError
from finecomb.export import chart, export, sheets
from finecomb.field import Field
from finecomb.record import Answer, Fact, Record
from tests.deal.making import make_deal, passage, put

QUOTE = "Buyer may terminate on a change\nof control."
TEXT = f"Recitals\u2028 {QUOTE} The term is 18 months."
TOPIC = "change-of-control"
FIELDS = [
    Field(id="audit", type="topic", title="Audit"),
    Field(id="renews", type="question", title="Renews?", choices=("yes", "no")),
    Field(id="renewal-term", type="fact", title="Renewal term", value="duration"),
    Field(id=TOPIC, type="topic", title="Change of control"),
]


def record(name, state, text=TEXT, quote=QUOTE, **rest):
    text += f" {name}"
    spans = [passage(text, quote, page=7, section="12.3(a)")]
    return Record(
        name=name,
        text=text,
        states={TOPIC: state, "audit": "not-found"},
        passages={TOPIC: spans * (state == "found")},
        candidates={TOPIC: spans * (state in ("found", "possible"))},
        **rest,
    )


def table(path, name):
    header, *rows = openpyxl.load_workbook(path)[name].iter_rows()
    return [{title.value: cell for title, cell in zip(header, row, strict=True)} for row in rows]


@pytest.fixture(scope="module")
def deal(tmp_path_factory):
    records = [
        record("found", "found", redline=True, facts={"renewal-term": [Fact("P1Y6M", page=2)]}),
        record("possible", "possible", answers={"renews": Answer(("yes",), unsure=True)}),
        record("not found", "not-found"),
        record("partial", "unreadable", status="partial", problem="Page 2 was lost."),
        record("poor", "unreadable", poor_pages=[3]),
        record("unreadable", "unreadable", status="unreadable", problem="It is locked."),
        record("checked", "found"),
        record("absent", "found"),
    ]
    with make_deal(tmp_path_factory.mktemp("deal"), FIELDS, records) as made:
        section = Section("12.3(a)", "", 0, len(TEXT), 0)
        put(
            made,
            records[6],
            document=Document(text=records[6].text, page_starts=(0,) * 7, sections=(section,)),
        )
        made.decide("checked", Change("confirm", TOPIC), by="Ann")
        made.decide("absent", Change("absent", TOPIC), by="Ann")
        yield made


@pytest.fixture(scope="module")
def book(deal):
    return export(deal, deal.folder / "out.XLSX")


def test_no_two_states_look_alike(book):
    cells = {row["Document"].value: row["Change of control"] for row in table(book, "Chart")}
    quoted = " · p. 7 · § 12.3(a)\nBuyer may terminate on a change of control."
    assert {name: cell.value for name, cell in cells.items()} == {
        "found": f"Found{quoted}",
        "possible": f"Possible{quoted}",
        "checked": f"Checked{quoted}",
        "not found": "Not found",
        "absent": "Checked: absent",
        "unreadable": "Unreadable",
        "partial": "Unreadable in part",
        "poor": "Not found, but a poor scan",
    }
    assert len({cell.fill.fgColor.rgb for cell in cells.values()}) == 6


def test_the_columns_that_a_deal_turns_on_come_first(book):
    rows = {row["Document"].value: row for row in table(book, "Chart")}
    assert list(rows["found"])[:6] == [
        "Document",
        "Status",
        "Change of control",
        "Renewal term",
        "Renews?",
        "Audit",
    ]
    assert rows["found"]["Renewal term"].value == "1 year 6 months · p. 2"
    assert rows["possible"]["Renews?"].value == "Yes (unsure)"
    sheet = openpyxl.load_workbook(book)["Chart"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("B2", "A1:H9")


def test_a_file_that_was_not_read_in_full_has_no_clean_absence_in_the_workbook(book):
    schedule = {row["Contract"].value: row for row in table(book, "Consent schedule")}
    assert {
        name: schedule[name]["Governing law"].value for name in ("not found", "poor", "partial", "unreadable")
    } == {
        "not found": "Nothing found",
        "poor": "Not read in full",
        "partial": "Not read in full",
        "unreadable": "Not read",
    }
    summary = " ".join(str(row[0]) for row in openpyxl.load_workbook(book)["Summary"].values)
    assert "5 were read in full" in summary and "1 is a poor scan" in summary


def test_a_sheet_states_its_size_and_each_cell_has_its_own_style(tmp_path):
    with sheets.workbook(tmp_path / "out.xlsx") as made:
        made.page("Page", [20, 20]).line("Title", "title")
        made.table("Table", [sheets.Column("A"), sheets.Column("B")]).add([sheets.Cell("x", "high"), 2])
    read = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert (read["Page"]["A1"].font.size, str(read["Page"].merged_cells)) == (16, "A1:B1")
    assert (read["Table"]["A2"].fill.fgColor.rgb, read["Table"]["A2"].border.left.style) == (
        "FFB42318",
        "thin",
    )
    with closing(openpyxl.load_workbook(tmp_path / "out.xlsx", read_only=True)) as lazily:
        assert [list(sheet.values) for sheet in lazily] == [[("Title", None)], [("A", "B"), ("x", 2)]]


def test_the_passages_and_the_index_account_for_everything(book, deal):
    passages = [
        (row["Document"].value, row["State"].value, row["Page"].value) for row in table(book, "Passages")
    ]
    assert passages == [("checked", "Checked", 7), ("found", "Found", 7), ("possible", "Possible", 7)]
    assert [row["Document"].value for row in table(book, "Index")] == deal.names()


@pytest.mark.parametrize("extension", [".xlsx", ".csv", ".jsonl"])
def test_cautions_are_in_every_output(deal, book, tmp_path, extension):
    if extension == ".xlsx":
        written = " ".join(row["Status"].value for row in table(book, "Chart"))
    else:
        written = export(deal.folder, tmp_path / f"out{extension}").read_text(encoding="utf-8")
    assert all(words in written for words in ("Redline", "Page 2 was lost.", "Poor scan", "It is locked."))


def test_a_record_is_one_line_with_every_key(deal, tmp_path):
    lines = export(deal, tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()
    records = {each["name"]: each for each in map(json.loads, lines)}
    keys = {
        "status",
        "problem",
        "kind",
        "text",
        "passages",
        "states",
        "candidates",
        "answers",
        "facts",
        "verified",
    }
    assert len(records) == 8 and all(keys <= each.keys() for each in records.values())
    assert records["checked"]["verified"] == [TOPIC] and records["found"]["text"].startswith(TEXT)


def test_a_users_text_stays_text(tmp_path):
    quotes = [
        "=1+1",
        "+1",
        "-1",
        "@A1",
        "<r><t>&</r>",
        "_x0041_",
        "http://localhost/",
        "a\x01b",
        "😀" * 20_000,
    ]
    records = [record(quote[:20], "found", quote, quote) for quote in quotes]
    with make_deal(tmp_path / "deal", FIELDS, records) as deal:
        cells = [row["Quote"] for row in table(export(deal, tmp_path / "out.xlsx"), "Passages")]
        with export(deal, tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
            names = [row[0] for row in csv.reader(stream)]
    assert all(cell.data_type == "s" and not cell.hyperlink for cell in cells)
    *short, long = [cell.value.strip() for cell in cells]
    assert {*quotes[:5], "a b"} <= set(short)
    assert long.endswith(sheets.SHORTENED) and len(long.encode("utf-16-le")) <= 2 * sheets.MAX_CHARACTERS
    assert {"'=1+1", "'+1", "'-1", "'@A1"} <= set(names)


def test_rows_past_the_limit_go_on_in_another_sheet(deal, tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_ROWS", 4)
    path = export(deal, tmp_path / "out.xlsx")
    names = [
        row["Document"].value for name in ("Chart", "Chart (2)", "Chart (3)") for row in table(path, name)
    ]
    assert names == deal.names()


@pytest.mark.parametrize("name", ["out.xlsx", "out.csv"])
def test_an_export_that_fails_leaves_the_old_file(deal, tmp_path, monkeypatch, name):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    (tmp_path / name).write_text("old")
    monkeypatch.setattr(chart, "chart_row", full_disk)
    with pytest.raises(OSError, match="No space"):
        export(deal, tmp_path / name)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


@pytest.mark.parametrize(("name", "message"), [("out.pdf", "must end in"), ("missing/out.csv", "no folder")])
def test_a_wrong_file_name_is_refused(deal, tmp_path, name, message):
    with pytest.raises(UsageError, match=message):
        export(deal, tmp_path / name)
