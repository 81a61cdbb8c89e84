"""The same jobs through the Python API, the command line and HTTP, on a small room and a large one.

python benchmarks/interfaces.py                  the first 5 and 50 EDGAR filings
python benchmarks/interfaces.py --large 255      all of them
python benchmarks/interfaces.py --room FOLDER    your own files

The built-in packs learned from these filings, so they serve only for timing.
Training and evaluating take as many of CUAD's contracts as the room has files. The app does neither.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx
from app import serving
from review import CUAD, FINECOMB

from finecomb.analysis import analyse
from finecomb.deal import Change, Deal
from finecomb.evaluate import evaluate_pack
from finecomb.export import EXTENSIONS, export
from finecomb.labels import load_labels
from finecomb.packs.storage import load_pack
from finecomb.reading import read, unpack
from finecomb.review import review
from finecomb.text.assemble import assemble
from finecomb.train import train

QUERY = "change of control"
SMALL = 5

Jobs = dict[str, Callable[[], object]]


def api_jobs(room: Path, folder: Path, known: Path, unseen: Path) -> Jobs:
    def opened(job: Callable[[Deal], object]) -> None:
        with Deal.open(folder) as deal:
            job(deal)

    def reflag(deal: Deal) -> None:
        deal.configure(structure="asset")
        assert analyse(deal).flags is not None

    def note(deal: Deal) -> None:
        deal.decide(deal.names()[0], Change("note", text="Seen."), by="Benchmark")

    return {
        "Read": lambda: [assemble(read(file.data)) for file in unpack(room)],
        "Review": partial(review, room, folder),
        "Review again": partial(review, room, folder),
        "Flag for another structure": partial(opened, reflag),
        "Search": partial(opened, lambda deal: deal.search(QUERY)),
        "Save a decision": partial(opened, note),
        **{f"Export {each}": partial(export, folder, folder / f"out{each}") for each in EXTENSIONS},
        "Train": lambda: train(load_labels([known]), folder / "own"),
        "Evaluate": lambda: evaluate_pack(load_labels([unseen]), load_pack(folder / "own")),
    }


def command_jobs(room: Path, folder: Path, known: Path, unseen: Path) -> Jobs:
    def command(*arguments: object) -> Callable[[], object]:
        words = [*FINECOMB, *map(str, arguments)]
        return partial(subprocess.run, words, check=True, capture_output=True, cwd=room.parent)

    return {
        "Read": command("read", room),
        "Review": command("review", room, "--deal", folder),
        "Review again": command("review", room, "--deal", folder),
        "Flag for another structure": command("review", "--deal", folder, "--structure", "asset"),
        "Search": command("search", folder, QUERY),
        **{f"Export {each}": command("export", folder, folder / f"out{each}") for each in EXTENSIONS},
        "Train": command("train", known, "--out", folder / "own"),
        "Evaluate": command("evaluate", unseen, "--pack", folder / "own"),
    }


def http_jobs(room: Path, folder: Path, client: httpx.Client) -> Jobs:
    def finish(batch: str | None) -> None:
        client.post("review", json={"batch": batch})
        while (status := client.get("status").json())["running"]:
            time.sleep(0.02)
        if status["error"]:
            raise SystemExit(status["error"])

    def upload() -> None:
        batch = client.post("uploads").json()["batch"]
        for path in room.iterdir():
            client.put(f"uploads/{batch}", params={"name": path.name}, content=path.read_bytes())
        finish(batch)

    def reflag() -> None:
        client.post("settings", json={"structure": "asset"})
        client.get("flags")

    def note() -> None:
        with Deal.open(folder) as deal:
            row = next(deal.each_row())
        change = {"action": "note", "text": "Seen."}
        asked = {"change": change, "by": "Benchmark", "version": 0, "hash": row.source.hash}
        client.post(f"documents/{row.id}/decisions", json=asked)

    def download(extension: str) -> None:
        for method in ("POST", "GET"):
            client.request(method, f"exports/{extension[1:]}")

    return {
        "Review": upload,
        "Review again": partial(finish, None),
        "Flag for another structure": reflag,
        "Search": partial(client.get, "search", params={"q": QUERY}),
        "Save a decision": note,
        **{f"Export {each}": partial(download, each) for each in EXTENSIONS},
    }


@contextmanager
def connected(folder: Path) -> Iterator[httpx.Client]:
    """A client of `finecomb serve` on a new deal. Any error of the server's ends the benchmark."""

    def check(response: httpx.Response) -> None:
        if response.is_error:
            raise SystemExit(f"{response.request.url.path}: {response.status_code} {response.read()[:200]}")

    Deal.open(folder, create=True).close()
    with (
        serving(folder) as address,
        httpx.Client(
            timeout=None, follow_redirects=True, trust_env=False, event_hooks={"response": [check]}
        ) as client,
    ):
        client.base_url = client.get(address).url.copy_with(query=None)
        yield client


def timed(jobs: Jobs) -> dict[str, float]:
    seconds = {}
    for name, job in jobs.items():
        start = time.perf_counter()
        job()
        seconds[name] = time.perf_counter() - start
    return seconds


def write_labels(count: int, work: Path) -> list[Path]:
    """Two files of so many labelled contracts, one to train on and one to evaluate on."""
    contracts = json.loads((CUAD / "train.json").read_bytes())["data"]
    count = min(count, len(contracts) // 2)
    paths = [work / "known.json", work / "unseen.json"]
    for path, part in zip(paths, (contracts[:count], contracts[-count:]), strict=True):
        path.write_text(json.dumps({"data": part}), encoding="utf-8")
    return paths


def measure(files: list[Path], work: Path) -> list[dict[str, float]]:
    (room := work / "room").mkdir(parents=True)
    for number, path in enumerate(files):
        shutil.copyfile(path, room / f"{number:05}{path.suffix}")
    labels = write_labels(len(files), work)
    columns = [
        timed(api_jobs(room, work / "api", *labels)),
        timed(command_jobs(room, work / "command", *labels)),
    ]
    with connected(work / "http") as client:
        return [*columns, timed(http_jobs(room, work / "http", client))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--room", type=Path, default=CUAD.parent / "edgar")
    parser.add_argument("--large", type=int, default=50, metavar="N", help="files in the large room")
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    files = sorted(path for path in options.room.rglob("*") if path.is_file())
    rooms = files[:SMALL], files[: options.large]
    with tempfile.TemporaryDirectory() as name:
        # The first review after an install compiles the kernels, and the first calls import their libraries.
        timed(api_jobs(files[0], Path(name, "warm"), *write_labels(SMALL, Path(name))))
        columns = [column for at, room in enumerate(rooms) for column in measure(room, Path(name, str(at)))]
    titles = [f"{len(room)} files: {each}" for room in rooms for each in ("Python", "command", "HTTP")]
    print(f"| Seconds | {' | '.join(titles)} |\n|---|{'---:|' * len(titles)}")
    for job in columns[0]:
        print(f"| {job} | {' | '.join(f'{each[job]:.3f}' if job in each else '' for each in columns)} |")
    print(
        "\nThe command's times include starting Python, and it writes the chart after a change of structure."
        " A review over HTTP includes the upload, and writes no chart."
    )


if __name__ == "__main__":
    main()
