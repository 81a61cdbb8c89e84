import os
import subprocess
import sys
import time
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from finecomb.errors import FinecombError
from finecomb.workers import pool
from finecomb.workers.executor import TimedOut, WorkerLost
from finecomb.workers.pool import Pool, fitting_jobs

HANG = "from finecomb.workers.worker import allow; allow(0.2)\nwhile True: pass"


@pytest.fixture(scope="module")
def workers():
    with closing(Pool(2, (int, ()))) as opened:
        yield opened


@pytest.mark.parametrize(
    ("call", "error"),
    [((os._exit, 3), WorkerLost), ((exec, HANG), TimedOut), ((int, "x"), ValueError)],
    ids=["crash", "hang", "exception"],
)
def test_a_task_that_fails_costs_only_itself(workers, call, error):
    before, failing, after = workers.submit(time.sleep, 0.1), workers.submit(*call), workers.submit(abs, -2)
    assert type(failing.exception()) is error
    assert (before.result(), after.result()) == (None, 2)


def test_what_a_library_prints_does_not_reach_the_pipe(workers):
    assert workers.submit(os.write, 1, b"noise").result() == 5


def test_a_setup_that_fails_is_not_blamed_on_the_task():
    with (
        closing(Pool(1, (os._exit, (3,)))) as broken,
        pytest.raises(FinecombError, match="died as it started"),
    ):
        broken.submit(abs, 1).result()


def test_workers_import_nothing_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "signal.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    with closing(Pool(1, (int, ()))) as opened:
        assert opened.submit(abs, -1).result() == 1


def test_a_script_needs_no_main_guard_and_its_workers_end_with_it(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import os, time\nfrom finecomb.workers.pool import Pool\nworkers = Pool(1, (int, ()))\n"
        "print(workers.submit(os.getpid).result(), flush=True)\nworkers.submit(time.sleep, 600).result()"
    )
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    with pytest.raises(psutil.NoSuchProcess):
        for _ in range(600):
            if worker.status() == psutil.STATUS_ZOMBIE:
                raise psutil.NoSuchProcess(worker.pid)
            time.sleep(0.05)


@pytest.mark.parametrize(("gigabytes", "wanted", "jobs"), [(64, 8, 8), (3.5, 8, 3), (0.2, None, 1)])
def test_the_jobs_fit_the_memory(monkeypatch, gigabytes, wanted, jobs):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=int(gigabytes * 1e9)))
    monkeypatch.setattr(pool, "_container_limit", lambda name: [])
    assert fitting_jobs(wanted) == jobs
