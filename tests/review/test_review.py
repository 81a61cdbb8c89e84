import io
import shutil
import stat
import sys
import zipfile

import openpyxl
import pytest

from finecomb.analysis import analyse, deals, digest
from finecomb.deal import Change, Deal
from finecomb.document import Page, Reading, Span
from finecomb.errors import FinecombError, UsageError
from finecomb.reading.limits import refused
from finecomb.review import review, stages
from finecomb.workers.executor import TimedOut, WorkerLost
from tests.review.rooms import (
    ASSIGNMENT,
    CONTROL,
    FIELDS,
    contract,
    make_room,
    records,
    scan,
    train_tiny_pack,
)

GERMAN = (
    "Der Lieferant darf diesen Vertrag nicht ohne die Zustimmung des Käufers abtreten. "
    "Die Preise verstehen sich zuzüglich der Umsatzsteuer und sind innerhalb von dreißig Tagen fällig. "
) * 8


def confirm(folder, name, topic):
    with Deal.open(folder) as deal:
        deal.decide(name, Change("confirm", topic), by="Ann")


def test_every_file_has_a_record_and_duplicates_are_read_once(run, room, inline):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as batch:
        batch.writestr("copy.txt", contract(ASSIGNMENT))
    make_room(room, {"batch.zip": archive.getvalue(), "empty.pdf": b"", "cut.pdf": b"%PDF-1.7\n1 0 obj"})
    summary = run()
    found = records(summary.deal)
    assert list(found) == ["a.txt", "b/b.txt", "batch.zip/copy.txt", "cut.pdf", "empty.pdf"]
    assert inline.calls.count("review_file") == 3
    (passage,) = found["batch.zip/copy.txt"].passages["anti-assignment"]
    assert found["batch.zip/copy.txt"].text[passage.start : passage.end] == ASSIGNMENT
    assert found["a.txt"].states == {"anti-assignment": "found", "change-of-control": "not-found"}
    assert summary.statuses == {"read": 3, "unreadable": 2}
    assert [name for name, _ in summary.cautions] == ["cut.pdf", "empty.pdf"]


@pytest.mark.parametrize(
    ("content", "status"),
    [
        (b"", "unreadable"),
        (b"%PDF-1.7\n1 0", "unreadable"),
        (b" \n ", "unreadable"),
        (GERMAN, "not-reviewed"),
    ],
    ids=["empty", "damaged", "blank", "german"],
)
def test_what_was_not_reviewed_never_shows_as_not_found(run, room, content, status):
    record = records(run(make_room(room, {"x": content})).deal)["x"]
    assert record.status == status and record.problem
    assert record.states == {"anti-assignment": "unreadable", "change-of-control": "unreadable"}


def test_another_language_is_searchable(run, room):
    with Deal.open(run(make_room(room, {"de.txt": GERMAN})).deal) as deal:
        assert [hit.name for hit in deal.search("kaufers").hits] == ["de.txt"]


def test_a_lost_page_keeps_what_was_found_and_clears_nothing(run, monkeypatch):
    pages = (Page(contract(ASSIGNMENT)), Page("", problem="it is damaged"))
    reading = Reading(format="pdf", pages=pages, paged=True, status="partial", problem="Page 2 was lost.")
    monkeypatch.setattr(stages, "read", lambda data, **_: reading)
    assert records(run().deal)["a.txt"].states == {
        "anti-assignment": "found",
        "change-of-control": "unreadable",
    }


def test_a_poor_scan_keeps_what_was_found_and_clears_nothing(run, monkeypatch):
    reading = Reading(format="pdf", pages=(Page(contract(ASSIGNMENT), ocr_confidence=0.9),), paged=True)
    monkeypatch.setattr(stages, "read", lambda data, **_: reading)
    with Deal.open(run().deal) as deal:
        record = deal.record("a.txt")
        assert record.states == {"anti-assignment": "found", "change-of-control": "unreadable"}
        (passage,) = record.passages["anti-assignment"]
        deal.decide(
            "a.txt", Change("reject", "anti-assignment", (Span(passage.start, passage.end),)), by="Ann"
        )
        assert deal.row("a.txt").states["anti-assignment"] == "unreadable"


def test_a_second_review_does_only_what_changed(run, room, inline):
    run()
    assert run().reviewed == 0 and inline.calls == []
    make_room(room, {"c.txt": contract(seed=2), "copy.txt": contract(ASSIGNMENT), "a.txt": contract(seed=3)})
    found = records(run().deal)
    assert inline.calls == ["review_file"] * 2
    assert found["a.txt"].states["anti-assignment"] == "not-found"
    assert found["copy.txt"].states["anti-assignment"] == "found"


def test_new_packs_repeat_no_reading_and_need_no_room(run, room, inline, tmp_path):
    run()
    shutil.rmtree(room)
    summary = run(None, packs=[train_tiny_pack(tmp_path / "other", FIELDS[1:])])
    assert inline.calls == ["review_reading"] * 2
    assert records(summary.deal)["b/b.txt"].states == {"change-of-control": "found"}
    assert run(None, packs=(), structure="asset").reviewed == 0


def test_a_decision_stays_in_the_chart_when_its_pack_is_dropped(run, tmp_path):
    confirm(run().deal, "a.txt", "anti-assignment")
    with Deal.open(run(packs=[train_tiny_pack(tmp_path / "other", FIELDS[1:])]).deal) as deal:
        assert set(deal.fields()) == set(FIELDS)
        assert deal.row("a.txt").verified == ("topic:anti-assignment",)


def test_a_deals_own_packs_always_apply(run, tmp_path):
    first = train_tiny_pack(tmp_path / "first", FIELDS[:1])
    train_tiny_pack(run(packs=[first]).deal / "packs" / "taught", FIELDS[1:])
    assert set(records(run(packs=[first]).deal)["a.txt"].states) == {"anti-assignment", "change-of-control"}


def test_a_changed_file_keeps_the_decisions_whose_words_stand(run, room):
    folder = run().deal
    confirm(folder, "a.txt", "anti-assignment")
    confirm(folder, "a.txt", "change-of-control")
    run(make_room(room, {"a.txt": "This is the second draft.\n\n" + contract(ASSIGNMENT, CONTROL)}))
    with Deal.open(folder) as deal:
        record, row = deal.record("a.txt"), deal.row("a.txt")
        assert deal.decisions("a.txt")[0].change.spans == (
            Span(start := record.text.index(ASSIGNMENT), start + len(ASSIGNMENT)),
        )
    assert record.verified == []
    assert record.states["change-of-control"] == "found"
    assert row.stale == ("topic:change-of-control",) and "another look" in record.cautions()[0]


def test_a_file_that_leaves_is_marked_until_it_returns(run, room, tmp_path):
    run()
    (room / "a.txt").rename(tmp_path / "a.txt")
    summary = run()
    assert summary.cautions == (("a.txt", "No longer in the room."),)
    assert records(summary.deal)["a.txt"].states["anti-assignment"] == "found"
    (tmp_path / "a.txt").rename(room / "a.txt")
    assert run().cautions == ()


def test_decisions_follow_a_renamed_file_in_a_moved_room(run, room, tmp_path):
    confirm(run().deal, "a.txt", "anti-assignment")
    moved = room.rename(tmp_path / "moved")
    (moved / "a.txt").rename(moved / "z.txt")
    found = records(run(moved).deal)
    assert {name: record.verified for name, record in found.items()} == {
        "b/b.txt": [],
        "z.txt": ["anti-assignment"],
    }


def test_a_later_batch_replaces_nothing(run, tmp_path):
    run()
    batch = make_room(tmp_path / "week 2", {"a.txt": contract(seed=5), "c.txt": contract(seed=6)})
    for _ in range(2):
        summary = run(batch)
        assert list(records(summary.deal)) == ["a.txt", "b/b.txt", "c.txt", "week 2/a.txt"]
        assert summary.cautions == ()


@pytest.mark.parametrize(
    ("sent_again", "names"),
    [
        (["b/b.txt"], ["a.txt", "b/b.txt", "empty.txt", "week 2/a.txt", "week 2/b/b.txt"]),
        (["empty.txt"], ["a.txt", "b/b.txt", "empty.txt", "week 2/a.txt", "week 2/empty.txt"]),
    ],
)
def test_a_batch_that_repeats_some_files_is_no_moved_room(run, room, tmp_path, sent_again, names):
    run(make_room(room, {"empty.txt": b""}))
    files = {name: (room / name).read_bytes() for name in sent_again} | {"a.txt": contract(seed=5)}
    summary = run(make_room(tmp_path / "week 2", files))
    found = records(summary.deal)
    assert list(found) == names and ASSIGNMENT in found["a.txt"].text
    assert "new batch" in summary.notices[0]


def test_a_fresh_download_of_the_room_replaces_the_old_and_says_so(run, room, tmp_path):
    run(make_room(room, {"c.txt": contract(seed=4)}))
    again = make_room(shutil.copytree(room, tmp_path / "again"), {"c.txt": contract(seed=5)})
    summary = run(again)
    assert list(records(summary.deal)) == ["a.txt", "b/b.txt", "c.txt"]
    assert summary.notices == (f"{again} was taken for the room that was reviewed at {room}.",)


def test_the_workers_digests_are_those_that_the_deal_would_make(run, monkeypatch):
    with Deal.open(run().deal) as deal:
        with monkeypatch.context() as patch:
            patch.setattr(deals, "safe_digest", None)
            primed = analyse(deal).digests
        deal.database.all("DELETE FROM cache")
        assert analyse(deal).digests == primed


def test_a_document_that_trips_the_analysis_needs_review_and_keeps_its_findings(run, monkeypatch):
    def wording(name, *rest, read=digest.read_wording):
        return 1 / 0 if name == "a.txt" and rest[0].text else read(name, *rest)

    monkeypatch.setattr(digest, "read_wording", wording)
    with Deal.open(run().deal) as deal:
        assert deal.record("a.txt").states["anti-assignment"] == "found"
        analysis = analyse(deal)
    assert "could not analyse" in analysis.digests["a.txt"].problem
    assert {row.name: row.outcome for row in analysis.consents}["a.txt"] == "needs review"


def test_a_fault_in_the_analysis_does_not_cost_the_chart(room, tmp_path, pack, inline, monkeypatch):
    def sheets():
        return openpyxl.load_workbook(tmp_path / "deal" / "chart.xlsx").sheetnames

    with monkeypatch.context() as patch, pytest.raises(FinecombError, match="analysis failed: TypeError"):
        patch.setattr("finecomb.analysis.room.find_unusual", None)
        review(room, tmp_path / "deal", packs=[pack])
    assert sheets() == ["Summary", "Chart", "Passages", "Index"]
    assert review(room, tmp_path / "deal", packs=[pack]).notices == ()
    assert "Consent schedule" in sheets()


def test_adding_files_marks_none_as_gone(run, room):
    run()
    (room / "a.txt").unlink()
    summary = run(make_room(room, {"c.txt": contract(seed=6)}), adding=True)
    assert list(records(summary.deal)) == ["a.txt", "b/b.txt", "c.txt"] and summary.cautions == ()


def test_the_default_deal_is_never_shared_by_two_rooms_of_one_name(run, room, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run(room, None).deal == tmp_path / "room.deal"
    other = make_room(tmp_path / "other client" / "room", {"x.txt": contract(seed=9)})
    with pytest.raises(UsageError, match="holds another room"):
        run(other, None)
    assert len(list((tmp_path / "room.deal" / "originals").iterdir())) == 2


def test_a_deal_inside_its_room_is_not_reviewed(run, room):
    run(room, room / "deal")
    assert list(records(run(room, room / "deal").deal)) == ["a.txt", "b/b.txt"]
    assert run().cautions == (("deal", "It is the folder of another finecomb deal."),)
    with pytest.raises(UsageError, match="not a room"):
        run(room / "deal")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has access lists, not modes")
def test_a_deals_files_are_private(run):
    folder = run(chart=True).deal
    with Deal.open(folder) as deal:
        deal.configure(structure="stock")
        assert [
            path for path in (folder, *folder.rglob("*")) if stat.S_IMODE(path.stat().st_mode) & 0o77
        ] == []


def test_settings_stay_until_they_are_given_again(run):
    run(targets=["Acme, Inc."], structure="asset")
    with Deal.open(run(structure="stock").deal) as deal:
        settings = deal.settings()
    assert (settings.targets, settings.target_confirmed, settings.structure) == (
        ("Acme, Inc.",),
        True,
        "stock",
    )


@pytest.mark.parametrize(
    ("error", "cause"),
    [(WorkerLost(), "crashed"), (TimedOut(), "too long"), (IndexError("bug"), "IndexError: bug")],
)
def test_a_failure_costs_one_file_and_is_tried_again_next_time(run, inline, error, cause):
    def fault(stage, name, content, data):
        if CONTROL.encode() in data:
            raise error

    inline.fault = fault
    summary = run()
    assert summary.statuses == {"read": 1, "unreadable": 1} and cause in summary.cautions[0][1]
    inline.fault = lambda *_: None
    assert run().statuses == {"read": 2}


def test_a_file_that_ran_out_of_memory_is_tried_again(run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(stages, "read", lambda data, **_: refused("pdf", MemoryError()))
        assert run().statuses == {"unreadable": 2}
    assert run().statuses == {"read": 2}


def test_a_scans_pages_are_shared_out_and_a_crash_costs_one_page(run, room, inline, monkeypatch):
    lines = dict(enumerate(contract(ASSIGNMENT).split("\n\n"), start=1))
    runs = []

    def read_scans(data, numbers, passwords):
        runs.append(list(numbers))
        if 8 in numbers:
            raise WorkerLost
        return {number: Page(lines[number], ocr_confidence=0.99) for number in numbers}

    monkeypatch.setattr(stages, "read_scans", read_scans)
    record = records(run(make_room(room, {"scan.tif": scan(*lines.values())})).deal)["scan.tif"]
    assert runs == [[1, 2, 3, 4], [5, 6, 7, 8], [5], [6], [7], [8], [8]]
    assert record.status == "partial" and "crashed" in record.problem
    assert record.states == {"anti-assignment": "found", "change-of-control": "unreadable"}
    runs.clear()
    assert records(run().deal)["scan.tif"] == record
    assert runs == [[8], [8]], "pages that were read are not read again"


def test_a_stopped_review_says_so_and_goes_on(run, inline, tmp_path):
    def stop(stage, done, total):
        if stage == "Reviewing":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(progress=stop)
    with Deal.open(tmp_path / "deal") as deal:
        assert not deal.finished()
        assert run().statuses == {"read": 2}
        assert deal.finished()


def test_one_deal_has_one_review_at_a_time(run):
    def again(stage, done, total):
        run()

    with pytest.raises(FinecombError, match="Another review"):
        run(progress=again)


def test_the_chart_is_rewritten_only_when_something_changed(run):
    summary = run(chart=True)
    first = summary.chart.stat().st_ino
    assert run(chart=True).chart.stat().st_ino == first
    confirm(summary.deal, "a.txt", "anti-assignment")
    again = run(chart=True)
    assert again.chart.stat().st_ino != first and again.notices == ()


@pytest.mark.parametrize("mark", ["~$chart.xlsx", ".~lock.chart.xlsx#"])
def test_an_open_chart_is_left_alone(run, mark):
    chart = run(chart=True).chart
    before = chart.read_bytes()
    chart.with_name(mark).touch()
    summary = run(chart=True, structure="stock")
    assert chart.read_bytes() == before
    assert summary.chart.name == "chart (new 1).xlsx" and zipfile.is_zipfile(summary.chart)


def test_an_edited_chart_is_kept(run):
    chart = run(chart=True).chart
    chart.write_bytes(b"the associate's comments")
    assert run(chart=True, structure="stock").chart == chart
    assert chart.with_name("chart (edited 1).xlsx").read_bytes() == b"the associate's comments"
