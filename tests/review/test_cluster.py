import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import pytest

from finecomb.deal import Deal
from finecomb.errors import FinecombError, UsageError
from finecomb.reading.formats import PDF_ATTACHMENT
from finecomb.review import review
from tests.review.inline import review_inline
from tests.review.rooms import make_room, many_contracts, records

dask = pytest.importorskip("dask", reason="needs the cluster extra")
distributed = pytest.importorskip("distributed", reason="needs the cluster extra")


@contextmanager
def running(folder, environment, *arguments):
    """A Dask command that listens on loopback only, in a folder with nothing in it."""
    folder.mkdir()
    command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1", "--no-dashboard"]
    command += ["--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def tls_settings(folder):
    """One certificate that is its own authority, as in the manual."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=finecomb"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    settings = {"require-encryption": True, "tls.ca-file": str(certificate)}
    for role in ("scheduler", "worker", "client"):
        settings |= {f"tls.{role}.cert": str(certificate), f"tls.{role}.key": str(key)}
    return {f"distributed.comm.{name}": value for name, value in settings.items()}


def test_a_cluster_gives_the_same_results_although_a_worker_stops(pack, tmp_path):
    """Over TLS, where openssl is there to make a certificate."""
    room = make_room(tmp_path / "room", many_contracts(60))
    expected = records(review_inline(room, tmp_path / "local", pack))
    settings = tls_settings(tmp_path) if shutil.which("openssl") else {}
    environment = os.environ | {
        "DASK_" + name.upper().replace(".", "__").replace("-", "_"): str(value)
        for name, value in settings.items()
    }
    own_pack = shutil.copytree(pack, tmp_path / "pack")
    contact = tmp_path / "scheduler.json"
    with ExitStack() as stack:
        stack.enter_context(dask.config.set(settings))
        scheduler = [
            "scheduler",
            "--port",
            0,
            "--scheduler-file",
            contact,
            "--protocol",
            "tls" if settings else "tcp",
        ]
        process = stack.enter_context(running(tmp_path / "scheduler", environment, *scheduler))
        while not (contact.exists() and contact.read_text().endswith("}")):
            assert process.poll() is None
            time.sleep(0.05)
        address = json.loads(contact.read_text())["address"]
        worker = ["worker", address, "--nthreads", 1, "--no-nanny"]
        workers = [stack.enter_context(running(tmp_path / name, environment, *worker)) for name in "ab"]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=120)

        def disturb(stage, done, total):
            if stage == "Reviewing":
                # Workers are sent all that they need.
                shutil.rmtree(own_pack, ignore_errors=True)
                shutil.rmtree(room, ignore_errors=True)
                if done >= 10:
                    workers[0].kill()

        summary = review(
            room, tmp_path / "deal", packs=[own_pack], cluster=address, chart=False, progress=disturb
        )
        assert workers[0].poll() is not None
    assert records(summary.deal) == expected


STOPPED_WHILE_FETCHING = """
import threading, distributed
from finecomb.review import cluster

fetching = threading.Event()
distributed.Future.result = lambda self: (fetching.set(), threading.Event().wait())
cluster.Cluster.warm = lambda self, tasks: None
options = dict(processes=False, protocol="tcp", host="127.0.0.1", dashboard_address="127.0.0.1:0")
with distributed.LocalCluster(n_workers=1, worker_dashboard_address="127.0.0.1:0", **options) as local:
    workers = cluster.Cluster(local.scheduler_address, None)
    workers.submit(abs, 1)
    fetching.wait()
    workers.close()
"""


def test_a_review_that_is_stopped_while_it_fetches_a_result_ends():
    assert subprocess.run([sys.executable, "-c", STOPPED_WHILE_FETCHING], timeout=120).returncode == 0


def test_a_cluster_with_no_workers_stops_the_review_and_blames_no_file(pack, tmp_path, monkeypatch):
    monkeypatch.setattr("finecomb.review.cluster.PATIENCE_SECONDS", 0)
    room = make_room(tmp_path / "room", {"a.pdf": b"%PDF-1.7\n" + PDF_ATTACHMENT})
    options = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=0, **options) as local,
        pytest.raises(FinecombError, match="no workers"),
    ):
        review(room, tmp_path / "deal", packs=[pack], cluster=local.scheduler_address)
    assert records(tmp_path / "deal") == {}


def test_a_wrong_address_is_refused_before_a_deal_is_made(pack, tmp_path):
    room = make_room(tmp_path / "room", many_contracts(1))
    with pytest.raises(UsageError, match="cannot be used"):
        review(room, tmp_path / "deal", packs=[pack], cluster="carrier-pigeon://127.0.0.1")
    assert not Deal.exists(tmp_path / "deal")
