import mimetypes
import re
import threading
from html import unescape

import httpx
import pytest

from finecomb.analysis import analyse, room
from finecomb.deal import Change, Row
from finecomb.deal.rows import Source
from finecomb.errors import FinecombError
from finecomb.field import Field
from finecomb.reading import read
from finecomb.record import Record
from finecomb.text.assemble import assemble, from_text
from finecomb.web.cells import cell_of
from finecomb.web.desk import Desk
from finecomb.web.jobs import Jobs
from finecomb.web.painting import words_on
from finecomb.web.typesetting import paragraphs_of
from tests.deal.making import put
from tests.web.serving import CONTROL, FIELDS, HOSTILE_NAME, LINES, pdf, serving, store

TOPIC, QUESTION, FACT = FIELDS[0], FIELDS[3], FIELDS[4]
SILENT = {"restricts-assignment": ("no",)}


@pytest.mark.parametrize(
    ("field", "values", "state", "text"),
    [
        (TOPIC, {"states": {TOPIC.id: "possible"}}, "possible", "Possible"),
        (TOPIC, {"states": {TOPIC.id: "not-found"}}, "not-found", "Not found"),
        (TOPIC, {}, "skipped", "Not looked for"),
        (TOPIC, {"status": "not-reviewed"}, "unreadable", "Unreadable"),
        (TOPIC, {"states": {TOPIC.id: "found"}, "verified": (f"topic:{TOPIC.id}",)}, "checked", "Checked"),
        (TOPIC, {"verified": (f"topic:{TOPIC.id}",)}, "absent", "Checked: absent"),
        (QUESTION, {"answers": SILENT}, "not-found", "No"),
        (QUESTION, {"answers": SILENT, "states": {"anti-assignment": "found"}}, "found", "No"),
        (QUESTION, {"answers": SILENT, "status": "partial"}, "unreadable", "Unreadable"),
        (FACT, {"facts": {FACT.id: ("P1Y",)}, "unsure": (f"fact:{FACT.id}",)}, "possible", "1 year"),
        (
            QUESTION,
            {"unsure": (f"question:{QUESTION.id}",), "status": "unreadable"},
            "unreadable",
            "Unreadable",
        ),
        (FACT, {"facts": {FACT.id: ()}, "status": "partial"}, "unreadable", "Unreadable"),
        (FACT, {"facts": {FACT.id: ()}, "read_in_full": False}, "unreadable", "Unreadable"),
    ],
)
def test_a_cell_says_how_much_is_known(field, values, state, text):
    source = Source(hash="", size=1, format="text", pages=0, scanned_pages=0)
    known = {"status": "read", "read_in_full": "status" not in values} | values
    cell = cell_of(Row(id=1, name="a", source=source, **known), field)
    assert (cell.state, cell.text(field)) == (state, text)


def listed(response):
    return [unescape(name) for name in re.findall(r'<bdi class="leaf">(.*?)</bdi>', response.text)]


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("name=SUPPLY+b/", ["supply.pdf"]),
        ("where=topic:change-of-control=:not-found", ["lease.txt"]),
        (
            "where=topic:anti-assignment=:unreadable&where=topic:anti-assignment=:found",
            ["supply.txt", "supply.pdf", "locked.pdf"],
        ),
        ("where=question:restricts-assignment=no&where=topic:change-of-control=:found", [HOSTILE_NAME]),
        ("where=status=unreadable", ["locked.pdf"]),
        ("sort=fact:renewal-term", ["supply.pdf", "supply.txt", "lease.txt", HOSTILE_NAME, "locked.pdf"]),
        ("sort=-fact:renewal-term", ["lease.txt", "supply.txt", "supply.pdf", HOSTILE_NAME, "locked.pdf"]),
    ],
)
def test_the_chart_filters_and_sorts(client, query, names):
    assert listed(client.get(f"chart?{query}")) == names


@pytest.mark.parametrize("path", ["topics", "search?q=terminate"])
def test_a_long_list_comes_in_stretches_that_hold_each_document_once(client, deal, path):
    names = {f"{number}.txt" for number in range(35)}
    for name in names:
        store(deal, name, f"{CONTROL} This is {name}".encode())
    responses = [client.get(path)]
    while more := re.search(r'data-more="(.*?)"', responses[-1].text):
        responses.append(client.get(responses[-1].url.join(unescape(more[1]))))
    assert len(responses) > 1
    assert sorted(name for each in responses for name in listed(each) if name in names) == sorted(names)


def test_the_requests_come_in_stretches(client, deal):
    for number in range(60):
        put(deal, Record(name=f"{number}.pdf", status="unreadable", problem="It is locked."))
    first, second = listed(client.get("requests")), listed(client.get("requests?offset=50"))
    assert len(first) == 50 and {f"{number}.pdf" for number in range(60)} <= {*first, *second}


def test_a_decision_has_only_its_own_contract_judged_again(deal, monkeypatch):
    desk, judged = Desk(deal), []
    before = desk.analysis().flags
    deal.decide(HOSTILE_NAME, Change("absent", "change-of-control"), by="Ada")
    after = analyse(deal).flags
    judge = room.schedule_row
    monkeypatch.setattr(room, "schedule_row", lambda *given: judged.append(given[0].name) or judge(*given))
    assert list(desk.analysis_around(HOSTILE_NAME).digests) == [HOSTILE_NAME]
    assert desk.analysis().flags == after != before
    assert judged == [HOSTILE_NAME]
    deal.configure(structure="asset")
    assert desk.analysis().consents == analyse(deal).consents


def test_the_end_of_a_review_by_another_process_is_news(client, deal):
    deal.intake.set_unfinished({"room"})
    running = client.get("status").json()["state"]
    deal.intake.set_unfinished(set())
    assert client.get("status").json()["state"] != running


def test_a_file_that_has_left_is_not_counted_as_in_the_room(client, deal):
    deal.intake.mark_departed("c/lease.txt")
    assert "4 in the room, and 1 gone" in client.get("summary").text


def test_scripts_are_served_as_scripts_whatever_the_system_takes_them_for(deal):
    mimetypes.add_type("text/plain", ".js")
    with serving(deal.folder) as server, httpx.Client(trust_env=False) as client:
        script = client.get(server.address, follow_redirects=True).url.join("../../static/js/dom.js")
        assert client.get(script).headers["content-type"].startswith("text/javascript")


def test_rows_are_never_added_under_headers_that_no_longer_fit(client, deal):
    query = {"number": 1, "layout": re.search(r'data-layout="(.*?)"', client.get("chart").text)[1]}
    assert listed(client.get("chart/rows", params=query)) == ["supply.txt"]
    deal.define(Field(id="new", type="topic", title="New"))
    deal.decide("a/supply.txt", Change("absent", "new"), by="Ada")
    assert client.get("chart/rows", params=query).status_code == 409


def test_an_upload_of_system_litter_is_refused_and_holds_up_nothing(client, deal):
    batch = client.post("uploads").json()["batch"]
    client.put(f"uploads/{batch}", params={"name": "Thumbs.db"}, content=b"litter")
    assert "no documents" in client.post("review", json={"batch": batch}).json()["error"]
    assert not any((deal.folder / "uploads").iterdir())


def test_every_page_copes_with_files_that_were_not_read(client, deal):
    put(deal, Record(name="sheet.xlsx", status="not-reviewed", problem="It is a spreadsheet."))
    documents = [f"documents/{deal.row(name).id}" for name in ("sheet.xlsx", "d/locked.pdf")]
    parts = [f"{document}{part}" for document in documents for part in ("", "/text", "/context")]
    for path in [
        "summary",
        "flags",
        "consents",
        "requests",
        "requests?show=dates",
        "chart/columns",
        "chart/menu?column=name",
        *parts,
    ]:
        assert client.get(path).status_code == 200, path


@pytest.mark.parametrize("query", ['"', "AND OR NOT", "(90)", "a*", "col:umn", "\0"])
def test_a_querys_punctuation_is_text(client, query):
    assert client.get("search", params={"q": query}).status_code == 200


@pytest.mark.parametrize(
    ("field", "typed", "saved"),
    [
        ("renewal-term", "ninety (90) days", "P90D"),
        ("renewal-term", "1 year", "P1Y"),
        ("agreement-date", "5 January 2019", "2019-01-05"),
        ("agreement-date", "03/04/2019", None),
        ("agreement-date", "soon", None),
    ],
)
def test_a_typed_fact_is_normalised_or_refused(client, deal, field, typed, saved):
    row = deal.row("a/supply.txt")
    change = {"action": "fact", "field": field, "values": [{"value": typed}]}
    body = {"change": change, "by": "Ada", "version": 0, "hash": row.source.hash}
    response = client.post(f"documents/{row.id}/decisions", json=body)
    assert response.status_code == (200 if saved else 400)
    assert deal.row(row.name).facts[field] == ((saved,) if saved else ())


def test_a_playbook_with_a_mistake_changes_no_setting(client, deal):
    response = client.post("settings", json={"structure": "asset", "playbook": "[[rule]]\nid ="})
    assert response.status_code == 400 and "not valid TOML" in response.json()["error"]
    assert deal.settings().structure is None


def test_the_paragraphs_hold_every_word_once():
    document = from_text(
        "\n\n".join(["SUPPLY AGREEMENT", *LINES, "(a)", "It binds successors.", "(b)"]) + "\n"
    )
    paragraphs = list(paragraphs_of(document, wrapped=True))
    assert (
        " ".join(document.text[each.start : each.end] for each in paragraphs).split() == document.text.split()
    )
    assert document.text[paragraphs[2].start : paragraphs[2].heading_end] == "2. Payment"
    assert document.quote(paragraphs[-2].start, paragraphs[-2].end) == "(a) It binds successors."


def test_a_pages_words_point_into_the_text_and_leave_out_its_furniture():
    data = pdf(*([line, f"Page {number} of 5"] for number, line in enumerate(LINES, 1)))
    reading = read(data)
    document = assemble(reading)
    words = list(words_on(3, data, reading, document, passwords=()))
    assert [document.text[word.start : word.end] for word in words] == LINES[2].split()
    assert [word.left for word in words] == sorted(word.left for word in words)


def test_stopping_ends_the_running_job_and_those_that_wait():
    jobs, started, done = Jobs(), threading.Event(), []

    def endless(progress):
        started.set()
        while True:
            progress("Working", 0, 1)

    jobs.start(endless)
    jobs.start(done.append)
    started.wait()
    jobs.close()
    assert not done and not jobs.status().running and not jobs.status().error


def test_a_failed_job_reports_its_cause():
    jobs, failing = Jobs(), threading.Event()

    def fail(progress):
        failing.set()
        raise FinecombError("The disk is full.")

    jobs.start(fail)
    failing.wait()
    jobs.close()
    assert jobs.status().error == "The disk is full."
