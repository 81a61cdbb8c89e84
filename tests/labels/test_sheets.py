import datetime

import openpyxl
import pytest

from finecomb.errors import FinecombError
from finecomb.labels import load_labels
from finecomb.text.values import normalise
from tests.labels.samples import ASSIGN, AUDIT, RENT, field, view

ACME, BERARD = "supply/acme.txt", "supply/Bérard.txt"
CLEAN = f"""document,field,answer,quote
{ACME},inspection,,"{AUDIT}"
{ACME},needs-consent,yes,{ASSIGN}
{BERARD},inspection,,
{BERARD},needs-consent,no,
"""
EXPECTED = {
    (ACME, "topic", "inspection"): [AUDIT],
    (ACME, "question", "needs-consent"): ("yes",),
    (ACME, "topic", "needs-consent"): [ASSIGN],
    (BERARD, "topic", "inspection"): [],
    (BERARD, "question", "needs-consent"): ("no",),
    (BERARD, "topic", "needs-consent"): [],
}
SAVED = {
    "clean": CLEAN.encode(),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").replace("books\t", "books,").encode("utf-16"),
    "semicolons": CLEAN.replace(",", ";").replace("books;", "books,").encode(),
    "title and empty rows": f"[Draft] Project Oak,,,\n\n{CLEAN}\n,,,\n".encode(),
    "other case": CLEAN.replace("document,field", "DOCUMENT, Field ")
    .replace(",inspection", ",Inspection")
    .encode(),
    "field as words": CLEAN.replace("needs-consent", "Needs consent").encode(),
    "retyped quote": CLEAN.replace("may not assign", "MAY  not  assign").replace("’", "'").encode(),
    "bare names": CLEAN.replace("supply/", "").replace(".txt", "").encode(),
    "Windows paths": CLEAN.replace("supply/", "C:\\Deals\\supply\\").encode(),
    "merged cells": CLEAN.replace(f"{ACME},needs", ",needs").encode(),
    "absence in words": CLEAN.replace("inspection,,\n", "inspection,None,N/A\n").encode(),
    "header repeated": CLEAN.replace(
        f"{BERARD},insp", f"document,field,answer,quote\n{BERARD},insp"
    ).encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_sheet_gives_the_same_labels_however_it_was_saved(data, room, tmp_path):
    (tmp_path / "labels.csv").write_bytes(data)
    labels = load_labels(tmp_path / "labels.csv", room=room)
    assert (view(labels), labels.problems) == (EXPECTED, [])


def test_a_workbook_is_read_as_it_was_typed_from_every_tab_with_a_header(room, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the labels"])
    first, second = book.create_sheet(), book.create_sheet()
    for row in (["Past deals"], [], [None, "Document", "Field", "Answer"], [None, "lease", "share", 0.5]):
        first.append(row)
    first["D4"].number_format = "0%"
    second.append(["Field", "Document", "Quote", "Answer"])
    second.append(["start", "lease.txt", RENT, datetime.datetime(2019, 1, 5)])
    book.save(tmp_path / "labels.XLSX")
    labels = load_labels(tmp_path / "labels.XLSX", room=room)
    assert view(labels)["lease.txt", "question", "share"] == ("50%",)
    assert view(labels)["lease.txt", "fact", "start"] == ["2019-01-05"]
    assert field(labels, "fact", "start").value == "date"


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        (
            (BERARD, "inspection", "", "Words that are not there."),
            'row 3: the quote "Words that are not there."',
        ),
        (("gone.pdf", "inspection", "", AUDIT), "row 3: gone.pdf is not among the documents"),
        ((BERARD, "inspection", "yes", ""), "row 3: inspection is a topic, so it needs a quote"),
        ((BERARD, "", "yes", ""), "row 3: it names no field"),
        ((BERARD, "needs-consent", "perhaps", ""), 'row 3: "perhaps" is not a choice of needs-consent'),
        ((BERARD, "needs-consent", "yes; no", ""), "row 3: needs-consent takes one choice"),
    ],
)
def test_a_bad_row_is_reported_and_is_no_negative_example(row, problem, room, sheet, tmp_path):
    fields = tmp_path / "fields.toml"
    fields.write_text('[topics.inspection]\n[questions.needs-consent]\nchoices = ["yes", "no"]\n')
    labels = load_labels(sheet([(ACME, "inspection", "", AUDIT), row]), room=room, fields=fields)
    assert view(labels) == {(ACME, "topic", "inspection"): [AUDIT]}
    assert len(labels.problems) == 1 and problem in labels.problems[0]


@pytest.mark.parametrize(
    ("written", "other", "expected"),
    [
        ("03/04/2019", "25/12/2019", "2019-04-03"),
        ("03/04/2019 00:00", "25/12/2019 00:00", "2019-04-03"),
        ("03.04.2019", "12/25/2019", "2019-03-04"),
        ("03/04/2019", "2019-12-25", None),
        ("43558", "2019-12-25", None),
    ],
)
def test_a_date_is_settled_by_the_sheet_s_other_dates_or_reported(written, other, expected, room, sheet):
    rows = [(ACME, "agreement-date", written, ""), (BERARD, "agreement-date", other, "")]
    labels = load_labels(sheet(rows), room=room)
    values = view(labels).get((ACME, "fact", "agreement-date"))
    assert (values and normalise("date", values[0])) == expected
    assert [written in problem for problem in labels.problems] == ([] if expected else [True])


def test_a_quote_beside_no_is_not_an_example_of_a_topic(room, sheet):
    rows = [
        (ACME, "anti-assignment", "Yes", ASSIGN),
        (BERARD, "anti-assignment", "No", "may assign it freely"),
    ]
    assert sorted(view(load_labels(sheet(rows), room=room)).values()) == [[], [ASSIGN]]


def test_a_name_that_fits_two_documents_is_not_guessed(room, sheet):
    (room / "supply" / "lease.txt").write_text("Another lease.")
    labels = load_labels(sheet([("lease.txt", "q", "a", ""), ("lease", "q", "b", "")]), room=room)
    assert view(labels) == {("lease.txt", "question", "q"): ("a",)}
    assert "could mean lease.txt or supply/lease.txt" in labels.problems[0]


def test_an_unreadable_document_is_reported(room, sheet):
    (room / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    labels = load_labels(sheet([(ACME, "q", "a", ""), ("broken.pdf", "q", "b", "")]), room=room)
    assert len(labels.examples) == 1 and "row 3: broken.pdf cannot be read" in labels.problems[0]


def test_a_sheet_of_kinds_adds_to_the_other_labels(room, sheet):
    kinds = sheet([(ACME, "Supply")], "kinds.csv", header=("Document", "Kind"))
    ((_, record),) = load_labels([kinds, sheet([(ACME, "kind", "long", "")])], room=room).examples
    assert (record.kind, record.answers["kind"].choices) == ("supply", ("long",))


def test_two_sheets_for_one_document_merge(room, sheet):
    first = sheet([(ACME, "t", "", ASSIGN), (ACME, "q", "old", "")], "a.csv")
    second = sheet([("acme", "t", "", AUDIT), ("acme", "t", "", ASSIGN)], "b.csv")
    assert view(load_labels([first, second], room=room)) == {
        (ACME, "topic", "t"): [ASSIGN, AUDIT],
        (ACME, "question", "q"): ("old",),
    }


def test_a_question_s_quote_with_no_document_is_its_evidence(sheet):
    labels = load_labels(
        sheet([("deal-1", "standard", "None", ASSIGN), ("deal-1", "tail", "12 months", AUDIT)])
    )
    assert [document.text for document, _ in labels.examples] == [ASSIGN, AUDIT]
    assert view(labels) == {
        ("deal-1", "question", "standard"): ("None",),
        ("deal-1", "question", "tail"): ("12 months",),
    }
    assert [each.evidence for each in labels.fields] == [(), ()] and not labels.problems


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a label sheet"),
        (b"Document,Kind,Change of control\na.pdf,supply,Found\n", "not a label sheet"),
        (b"document,field,answer\n", "hold no labels"),
        (b"document,field,answer\na.pdf,q,yes\n", "--room"),
        (b"PK\x03\x04 cut short", "cannot be read as an XLSX"),
        (b"\xd0\xcf\x11\xe0", "Save it as XLSX or CSV"),
        (b'{"data": [{"title"', "neither JSON .* nor records"),
        (b'{"data": [1]}', "neither records nor"),
    ],
)
def test_a_file_that_gives_no_labels_says_why(data, message, tmp_path):
    (tmp_path / "labels").write_bytes(data)
    with pytest.raises(FinecombError, match=message):
        load_labels(tmp_path / "labels")


def test_a_topic_with_one_quote_lost_is_not_learned_from_the_others_alone(room, sheet):
    rows = [
        (ACME, "t", "", ASSIGN),
        (ACME, "t", "", "The Buyer may look at the books."),
        (BERARD, "t", "none", ""),
    ]
    labels = load_labels(sheet(rows), room=room)
    assert view(labels) == {(BERARD, "topic", "t"): []}
    assert len(labels.problems) == 1 and "row 3" in labels.problems[0]


@pytest.mark.parametrize("name", ["Start", "Effective date"])
def test_a_spreadsheet_s_day_numbers_are_dates_where_a_document_states_one(name, room, sheet):
    labels = load_labels(sheet([("lease", name, "43470", ""), (ACME, name, "43558.0", "")]), room=room)
    assert sorted(view(labels).values()) == [["2019-01-05"], ["2019-04-03"]]
    assert [each.value for each in labels.fields] == ["date"] and not labels.problems


def test_day_numbers_that_no_document_bears_out_are_reported(room, sheet):
    with pytest.raises(FinecombError, match=r"row 2: 43558 may be a spreadsheet's number for 2019-04-03"):
        load_labels(sheet([(ACME, "Start", "43558", "")]), room=room)


def test_an_amount_is_not_taken_for_a_day_number(room, sheet):
    (room / "loan.txt").write_text("The Lender shall lend 45,000 to the Borrower.")
    labels = load_labels(sheet([("loan", "Sum", "45000", "")]), room=room)
    assert list(view(labels).values()) == [("45000",)] and not labels.problems


@pytest.mark.parametrize(
    ("number_format", "expected"),
    [('"$"#,##0', "$45,000"), ("#,##0.00 [$€-407]", "EUR 45,000"), ("[$£-809]#,##0", "GBP 45,000")],
)
def test_a_cell_formatted_as_currency_is_an_amount(number_format, expected, room, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Document", "Field", "Answer"])
    book.active.append(["lease", "Rent", 45000])
    book.active["C2"].number_format = number_format
    book.save(tmp_path / "labels.xlsx")
    labels = load_labels(tmp_path / "labels.xlsx", room=room)
    assert field(labels, "fact", "rent").value == "money"
    assert normalise("money", view(labels)["lease.txt", "fact", "rent"][0]) == expected


def test_a_stray_remark_does_not_turn_a_topic_into_a_question(room, sheet):
    labels = load_labels(
        sheet([(ACME, "t", "", ASSIGN), (ACME, "t", "", AUDIT), (BERARD, "t", "TBC", "")]), room=room
    )
    assert view(labels) == {(ACME, "topic", "t"): [ASSIGN, AUDIT]}
    assert len(labels.problems) == 1 and "row 4: t is a topic" in labels.problems[0]
