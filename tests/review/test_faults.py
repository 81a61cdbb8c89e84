"""Real processes: the command, its workers, and what befalls them."""

import os
import random
import signal
import subprocess
import sys
import time

import psutil
import pytest

from finecomb.deal import Change, Deal
from tests.review.inline import review_inline
from tests.review.rooms import ASSIGNMENT, make_room, many_contracts, records, scan

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

# Python's own hook sees every use of a socket, in the command and in each worker.
WATCHER = """
import os, sys
log = open(os.environ["SOCKET_LOG"], "a", buffering=1)
log.write("watching\\n")

def watch(event, arguments):
    if event.startswith("socket."):
        log.write(f"{event}\\n")
    if event == "import" and arguments[0] == "onnxruntime":
        log.write(f"no-telemetry={os.environ.get('ORT_DISABLE_TELEMETRY')}\\n")

sys.addaudithook(watch)
"""


def start(room, deal, pack, *options, **keywords):
    command = [sys.executable, "-c", "from finecomb.cli import main; main()", "review", room]
    command += ["--deal", deal, "--pack", pack, *options]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **keywords)


def wait_for_documents(process, folder, count):
    while process.poll() is None:
        if Deal.exists(folder):
            with Deal.open(folder) as deal:
                if len(deal.names()) >= count:
                    return
        time.sleep(0.01)
    pytest.fail(f"The review ended early: {process.stderr.read()}")


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    return make_room(tmp_path_factory.mktemp("room"), many_contracts(300))


@pytest.fixture(scope="module")
def undisturbed(room, pack, tmp_path_factory):
    return records(review_inline(room, tmp_path_factory.mktemp("deal"), pack))


def finishes_as_if_undisturbed(room, folder, pack, undisturbed):
    review_inline(room, folder, pack)
    with Deal.open(folder) as deal:
        assert deal.database.all("PRAGMA integrity_check") == [("ok",)]
        assert deal.search(ASSIGNMENT).total == 200
        return {name: deal.machine_record(name) for name in deal.names()} == undisturbed


def test_a_killed_review_loses_no_decision(room, pack, tmp_path, undisturbed):
    for count in sorted(random.Random(0).sample(range(1, 200), 2)):
        with start(room, tmp_path, pack, "--jobs", "1") as process:
            wait_for_documents(process, tmp_path, count)
            with Deal.open(tmp_path) as deal:
                deal.decide(deal.names()[0], Change("note", text=f"At {count}"), by="Ann")
            process.kill()
    assert finishes_as_if_undisturbed(room, tmp_path, pack, undisturbed)
    with Deal.open(tmp_path) as deal:
        assert sum(len(row.notes) for row in deal.rows()) == 2


@posix
def test_ctrl_c_says_how_to_go_on(room, pack, tmp_path, undisturbed):
    def as_in_a_terminal():
        os.setsid()
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with start(room, tmp_path, pack, "--jobs", "1", preexec_fn=as_in_a_terminal) as process:
        wait_for_documents(process, tmp_path, 1)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate()[1].splitlines() == [
            "finecomb: Stopped. What was done is saved: run the same command to go on."
        ]
    assert process.returncode == 1
    assert finishes_as_if_undisturbed(room, tmp_path, pack, undisturbed)


def test_a_dead_worker_costs_nothing(room, pack, tmp_path, undisturbed):
    with start(room, tmp_path, pack, "--jobs", "1") as process:
        wait_for_documents(process, tmp_path, 1)
        psutil.Process(process.pid).children()[0].kill()
        assert process.communicate()[0].startswith("300 files: 300 read.")
    assert records(tmp_path) == undisturbed


@posix
@pytest.mark.parametrize("stage", ["copying", "storing"])
def test_a_full_disk_is_named_and_loses_nothing(room, pack, tmp_path, undisturbed, stage):
    large = make_room(tmp_path / "large", {"a.txt": ASSIGNMENT * 20_000})

    def fill_disk():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    with start(
        large if stage == "copying" else room, tmp_path, pack, "--jobs", "1", preexec_fn=fill_disk
    ) as process:
        (line,) = process.communicate()[1].splitlines()
    assert process.returncode == 1 and "free space" in line
    assert finishes_as_if_undisturbed(room, tmp_path, pack, undisturbed)


def test_a_review_with_ocr_opens_no_connection(pack, tmp_path):
    room = make_room(tmp_path / "room", {"scan.tif": scan(ASSIGNMENT)})
    watcher = make_room(tmp_path / "watcher", {"sitecustomize.py": WATCHER})
    environment = {**os.environ, "PYTHONPATH": str(watcher), "SOCKET_LOG": str(tmp_path / "log")}
    environment.pop("ORT_DISABLE_TELEMETRY", None)
    # A native library's sockets escape Python's hook, so the system is asked too, as long as the review runs.
    connections = []
    with start(room, tmp_path / "deal", pack, "--jobs", "1", env=environment) as process:
        command = psutil.Process(process.pid)
        while process.poll() is None:
            try:
                connections += [
                    found for each in (command, *command.children()) for found in each.net_connections()
                ]
            except psutil.Error:
                continue
            time.sleep(0.01)
    assert "written consent" in records(tmp_path / "deal")["scan.tif"].text
    assert (tmp_path / "log").read_text().split() == ["watching", "watching", "no-telemetry=1"]
    assert connections == []
