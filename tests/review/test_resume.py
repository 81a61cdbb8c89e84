"""A later review: what it repeats, what it spares, and where the decisions end up."""

import io
import os
import shutil
import zipfile
from email.message import EmailMessage

import pytest

from finecomb.deal import Change, Deal, stamps
from finecomb.document import Page
from finecomb.errors import UsageError
from finecomb.export import export
from finecomb.review import plan, stages
from tests.review.rooms import ASSIGNMENT, CONTROL, contract, locked_pdf, make_room, records, scan


def note(folder, name, text):
    with Deal.open(folder) as deal:
        deal.decide(name, Change("note", text=text), by="Ann")


def notes(folder):
    with Deal.open(folder) as deal:
        return {row.name: [each.removeprefix("Ann: ") for each in row.notes] for row in deal.rows()}


def stop_at(wanted):
    def progress(stage, done, total):
        if stage == wanted:
            raise KeyboardInterrupt

    return progress


def upgrade(monkeypatch):
    monkeypatch.setattr(plan, "reader_stamp", lambda: "a later reader")


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ({"1": 2, "2": 1}, {"1": ["on 2"], "2": ["on 1"]}),
        ({"1": 9, "2": 1, "3": 2}, {"1": [], "2": ["on 1"], "3": ["on 2"]}),
        ({"1": 2}, {"1": ["on 2"], "1 (replaced)": ["on 1"]}),
        ({"1": 9, "1 (old)": 1, "2": 2}, {"1": ["on 1"], "1 (old)": [], "2": ["on 2"]}),
        ({"1": 2, "2": 2}, {"1": ["on 1"], "2": ["on 2"]}),
    ],
    ids=["swapped", "one inserted", "one removed", "a new version beside the old", "overwritten by a copy"],
)
def test_decisions_stay_with_their_contract_when_the_room_is_renumbered(run, tmp_path, now, expected):
    room = make_room(tmp_path / "numbered", {"1": contract(seed=1), "2": contract(seed=2)})
    folder = run(room).deal
    for name in "12":
        note(folder, name, f"on {name}")
    shutil.rmtree(room)
    make_room(room, {name: contract(seed=seed) for name, seed in now.items()})
    for _ in range(2):
        assert notes(run(room).deal) == expected


def test_a_file_that_is_changed_back_has_its_decisions_again(run, room, inline):
    with Deal.open(run().deal) as deal:
        deal.decide("a.txt", Change("absent", "change-of-control"), by="Ann")
        run(make_room(room, {"a.txt": contract(CONTROL, seed=7)}))
        assert deal.row("a.txt").stale == ("topic:change-of-control",)
        run(make_room(room, {"a.txt": contract(ASSIGNMENT)}))
        assert (deal.row("a.txt").stale, deal.row("a.txt").verified) == ((), ("topic:change-of-control",))
    assert inline.calls == []


def archive(members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as made:
        for name, content in members.items():
            made.writestr(name, content)
    return stream.getvalue()


def test_an_unchanged_container_is_not_opened_again(run, room, monkeypatch):
    (mail := EmailMessage()).set_content("The lease is attached.")
    mail["From"], mail["To"], mail["Subject"] = "ann@example.com", "bob@example.com", "Lease"
    mail.add_attachment(contract(seed=4).encode(), "application", "octet-stream", filename="lease.txt")
    make_room(room, {"batch.zip": archive({"c.txt": contract(seed=3)}), "m.eml": bytes(mail)})
    first = records(run().deal)
    assert {"batch.zip/c.txt", "m.eml/lease.txt"} < set(first)
    with monkeypatch.context() as patch:
        patch.setattr("finecomb.reading.room.archive_members", None)
        patch.setattr("finecomb.reading.eml.eml_members", None)
        assert records(run().deal) == first
        (room / "batch.zip").rename(room / "moved.zip")
        assert records(run().deal)["moved.zip/c.txt"].problem is None
    changed = records(run(make_room(room, {"moved.zip": archive({"c.txt": contract(CONTROL)})})).deal)
    assert changed["moved.zip/c.txt"].states["change-of-control"] == "found"


def test_a_member_that_the_disk_failed_to_give_is_tried_again(run, room, monkeypatch):
    make_room(room, {"batch.zip": archive({"c.txt": contract(seed=3)})})
    with monkeypatch.context() as patch:
        patch.setattr("finecomb.reading.archive.extract", lambda *_: (room / "lost").read_bytes())
        assert run().statuses == {"read": 2, "unreadable": 1}
    assert run().statuses == {"read": 3}


@pytest.mark.skipif(os.name == "nt", reason="Windows lets nobody replace an open file")
def test_an_archive_that_is_replaced_while_it_is_unpacked_is_opened_again(run, tmp_path):
    room = make_room(
        tmp_path, {"old.zip": archive({"a": contract()}), "new.zip": archive({"b": contract(seed=1)})}
    )
    os.utime(room / "old.zip", (0, 0))

    def replace(stage, done, total):
        if stage == "Listing files":
            (room / "new.zip").replace(room / "old.zip")

    run(room / "old.zip", progress=replace)
    assert "old.zip/b" in records(run(room / "old.zip").deal)


def test_a_missing_copy_is_made_again_from_its_container(run, room):
    with Deal.open(run(make_room(room, {"batch.zip": archive({"c.txt": contract(seed=3)})})).deal) as deal:
        shutil.rmtree(deal.folder / "originals")
        run()
        assert deal.original("batch.zip/c.txt") == contract(seed=3).encode()


def test_a_copy_that_a_power_cut_blanked_is_made_again(run, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run(progress=stop_at("Reviewing"))
    for copy in (tmp_path / "deal" / "originals").iterdir():
        copy.write_bytes(bytes(copy.stat().st_size))
    with Deal.open(run().deal) as deal:
        assert deal.original("a.txt") == contract(ASSIGNMENT).encode()
        assert deal.record("a.txt").states["anti-assignment"] == "found"


def test_a_damaged_copy_is_never_read_in_place_of_the_file(run, monkeypatch):
    before = records(folder := run().deal)
    for copy in (folder / "originals").iterdir():
        copy.write_bytes(bytes(copy.stat().st_size))
    upgrade(monkeypatch)
    assert records(run(None).deal) == before


# "secret.txt", which holds ASSIGNMENT, under the password "sesame".
LOCKED_ZIP = bytes.fromhex(
    "504b03041400090008009174225e3746d859570000005d0000000a0000007365637265742e7478740f4414143134a806fa11"
    "901d0171d2a4f382cb4a6752a3e68034345c9d0c9917bbcc14597f4e9268c63d0af8f735417ee4da9fa7e8a42d83035a4d93"
    "ce8093f8d3e24ca86d3d5f4e84656f95d984e6ef66dcc362b3bae8504b07083746d859570000005d000000504b01021e0314"
    "00090008009174225e3746d859570000005d0000000a0000000000000001000000a481000000007365637265742e74787450"
    "4b05060000000001000100380000008f0000000000"
)


@pytest.mark.parametrize("name", ["locked.pdf", "locked.zip"])
def test_what_a_password_unlocked_stays_without_it_even_after_an_upgrade(run, room, monkeypatch, name):
    make_room(room, {name: LOCKED_ZIP if name.endswith("zip") else locked_pdf(ASSIGNMENT, "sesame")})
    assert run().statuses == {"read": 2, "unreadable": 1}
    assert run(passwords=["sesame"]).statuses == {"read": 3}
    assert run().statuses == {"read": 3}
    upgrade(monkeypatch)
    assert run().statuses == {"read": 3}


def test_a_password_repeats_no_ocr_and_one_that_fails_changes_nothing(run, room, inline, monkeypatch):
    monkeypatch.setattr(stages, "read_scans", lambda data, numbers, passwords: {1: Page("", 1.0)})
    make_room(room, {"blank.tif": scan("."), "locked.pdf": locked_pdf(ASSIGNMENT, "sesame")})
    with Deal.open(run(passwords=["wrong"]).deal) as deal:
        revision = deal.revision()
        run(passwords=["wrong"])
        assert inline.calls == ["review_file"] and deal.revision() == revision


def test_a_stamp_covers_data_files_but_not_line_ends_or_caches(tmp_path, monkeypatch):
    monkeypatch.setattr(stamps, "_SHARED", ())

    def stamp(files):
        monkeypatch.setattr(stamps, "_SOURCE", make_room(tmp_path, files))
        return stamps.code_stamp.__wrapped__("reading")

    first = stamp({"reading/a.py": "pass\n", "reading/words.txt": "assign"})
    assert stamp({"reading/a.py": "pass\r\n", "reading/__pycache__/a.nbi": "x"}) == first
    assert stamp({"reading/words.txt": "assignee"}) != first


def test_a_deal_is_unfinished_from_the_first_file_that_is_listed(run, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run(progress=stop_at("Listing files"))
    with Deal.open(tmp_path / "deal") as deal:
        assert not deal.finished()
        assert "did not finish" in run(None).notices[0]
        assert run().notices == () and deal.finished()


def test_finishing_one_batch_does_not_finish_another(run, room, tmp_path):
    run()
    with pytest.raises(KeyboardInterrupt):
        run(make_room(room, {"c.txt": contract(seed=3)}), progress=stop_at("Reviewing"))
    summary = run(make_room(tmp_path / "week 2", {"d.txt": contract(seed=4)}))
    with Deal.open(summary.deal) as deal:
        assert not deal.finished() and str(room) in summary.notices[-1]
        run()
        assert deal.finished()


def test_a_batch_that_stored_nothing_is_missed_until_it_has_moved(run, tmp_path):
    run()
    batch = make_room(tmp_path / "week 2", {"d.txt": contract(seed=4)})
    with pytest.raises(KeyboardInterrupt):
        run(batch, progress=stop_at("Listing files"))
    summary = run()
    with Deal.open(summary.deal) as deal:
        assert not deal.finished() and str(batch) in summary.notices[-1]
        run(batch.rename(tmp_path / "second week"))
        assert deal.finished()


def test_a_deal_never_hides_a_folder_of_the_rooms_own_files(run, room):
    with pytest.raises(UsageError, match="would not be reviewed"):
        run(room, room / "b")


def test_an_export_shows_one_moment_although_a_review_goes_on(run, room, tmp_path):
    def rename(stage, done, total):
        if done == 0:
            (room / "b" / "b.txt").rename(room / "c.txt")
            run()

    written = export(run().deal, tmp_path / "out.csv", progress=rename).read_text(encoding="utf-8")
    assert "b/b.txt" in written and "c.txt" not in written
