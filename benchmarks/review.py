"""Whole reviews through the command line, each beside its yardstick.

python benchmarks/review.py                    the CUAD PDFs that have no scanned page
python benchmarks/review.py --copies 8         each of them eight times, altered, so start-up counts for less
python benchmarks/review.py --scale 2000       also 2,000 and 20,000 altered text contracts (slow)
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

CUAD = Path(__file__).resolve().parents[2] / "shared" / "data" / "cuad"
FINECOMB = [sys.executable, "-c", "from finecomb.cli import main; main()"]
EXTRACT = """
import sys, pypdfium2
for path in sys.stdin.read().splitlines():
    for page in pypdfium2.PdfDocument(path):
        page.get_textpage().get_text_range()
"""


class Run(NamedTuple):
    seconds: float
    memory: int
    """The peak of all its processes together."""
    largest: int
    """The peak of any one of them."""


def run(*command: object, watch: bool = False) -> Run:
    memory = largest = 0
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while watch and process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                sizes = [each.memory_info().rss for each in (parent, *parent.children())]
                memory, largest = max(memory, sum(sizes)), max(largest, *sizes)
            time.sleep(0.1)
    if process.returncode:
        raise SystemExit(f"Failed: {command}")
    return Run(time.perf_counter() - start, memory, largest)


def review(room: Path, deal: Path, *options: object, fresh: bool = True, watch: bool = False) -> Run:
    if fresh:
        shutil.rmtree(deal, ignore_errors=True)
    return run(*FINECOMB, "review", room, "--deal", deal, *options, watch=watch)


def bare_extraction(room: Path) -> float:
    """On two processes, with equal shares of the pages."""
    import pypdfium2

    paths = sorted(room.iterdir(), key=lambda path: -len(pypdfium2.PdfDocument(path)))
    shares = [paths[0::4] + paths[3::4], paths[1::4] + paths[2::4]]
    start = time.perf_counter()
    processes = [
        subprocess.Popen([sys.executable, "-X", "utf8", "-c", EXTRACT], stdin=subprocess.PIPE) for _ in shares
    ]
    for process, share in zip(processes, shares, strict=True):
        process.stdin.write("\n".join(map(str, share)).encode())
        process.stdin.close()
    if any(process.wait() for process in processes):
        raise SystemExit("The bare extraction failed.")
    return time.perf_counter() - start


def train_paper_pack(folder: Path) -> Path:
    """The papers' methods, for CUAD's 41 topics and the twelve questions."""
    from finecomb.labels import load_labels
    from finecomb.packs.storage import save_pack
    from finecomb.packs.training import train_pack

    labels = load_labels([CUAD / "train.json", CUAD / "answers.csv"])
    pack = train_pack(
        labels.examples, labels.fields, name="paper", method="crf-pa", jobs=2, folds=2, measured=False
    )
    save_pack(pack, folder)
    return folder


def pdf_room(folder: Path, copies: int) -> Path:
    """The PDFs that need no OCR. A comment after its end makes each copy a different file."""
    from finecomb.reading import read, waiting_scans

    folder.mkdir()
    paths = sorted((CUAD / "pdf").iterdir())
    paths = [path for path in paths if not waiting_scans(read(path.read_bytes(), ocr=False))]
    for number, path in enumerate(paths * copies):
        (folder / f"{number:05}.pdf").write_bytes(path.read_bytes() + b"\n%%%d\n" % number)
    return folder


def contract_texts() -> list[str]:
    contracts = json.loads((CUAD / "train.json").read_bytes())["data"]
    return [contract["paragraphs"][0]["context"] for contract in contracts]


def text_room(folder: Path, count: int) -> Path:
    """Each copy of a contract has other numbers, and lacks a tenth of its lines."""
    folder.mkdir()
    texts, chance = contract_texts(), random.Random(0)
    for number in range(count):
        kept = "\n".join(line for line in texts[number % len(texts)].split("\n") if chance.random() > 0.1)
        altered = re.sub(r"(?<=\$)\d+", lambda _: str(chance.randrange(1000)), kept)
        (folder / f"{number:05}.txt").write_text(f"{altered}\n\nCopy {number}.\n", encoding="utf-8")
    return folder


def row(work: str, value: float, beside: str, other: float, target: str, *, unit: str = "s") -> None:
    ratio = other / value if "fast" in target else value / other
    print(
        f"| {work} | {value:,.2f} {unit} | {beside} | {other:,.2f} {unit} | {ratio:.2f} | {target} |",
        flush=True,
    )


def whole_reviews(work: Path, pack: Path, copies: int, rounds: int) -> None:
    """Each way's best time. The ways take turns, so that a busy moment falls on all alike."""
    room, deal = pdf_room(work / "pdf", copies), work / "deal"
    times = defaultdict(list)
    for _ in range(rounds):
        times["bare"].append(bare_extraction(room))
        for name, options in (("`crf-pa`", ("--pack", pack)), ("default packs", ())):
            for way, jobs in (("one", 1), ("two", 2), ("again", 2)):
                times[name, way].append(
                    review(room, deal, *options, "--jobs", jobs, fresh=way != "again").seconds
                )
    best = {way: min(seconds) for way, seconds in times.items()}
    paper, default = best["`crf-pa`", "two"], best["default packs", "two"]
    title = f"{len(list(room.iterdir()))} text PDFs to the chart, `crf-pa`"
    row(title, paper, "bare pypdfium2", best["bare"], "at most 2.5")
    row("The same, default packs", default, "the row above", paper, "at most 5")
    for name in ("`crf-pa`", "default packs"):
        row(f"Two jobs, {name}", best[name, "two"], "one job", best[name, "one"], "1.8 times as fast")
        row(
            f"A second review, {name}",
            best[name, "again"],
            "the first",
            best[name, "two"],
            "30 times as fast",
        )


def start_up(work: Path, short: Path) -> None:
    numpy = min(run(sys.executable, "-c", "import numpy").seconds for _ in range(5))
    helping = min(run(*FINECOMB, "--help").seconds for _ in range(5))
    row("`finecomb --help`", helping, "importing numpy", numpy, "at most 3")
    reviewing = min(review(short, work / "deal").seconds for _ in range(3))
    row("One short contract, default packs", reviewing, "importing numpy", numpy, "at most 20")


def scale(work: Path, pack: Path, count: int) -> None:
    runs = []
    for size in (count, 10 * count):
        runs.append(
            review(text_room(work / "text", size), work / "deal", "--pack", pack, "--jobs", 2, watch=True)
        )
        shutil.rmtree(work / "text")
    (small, large), name, beside = runs, f"{10 * count:,} documents", f"{count:,}"
    row(f"{name}: time", large.seconds, beside, small.seconds, "at most 11")
    row(f"{name}: peak memory", large.memory / 1e9, beside, small.memory / 1e9, "at most 1.5", unit="GB")
    row(f"{name}: largest process", large.largest / 1e9, "the limit", 1.5, "at most 1", unit="GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pack", type=Path, help="a crf-pa pack, to save training one")
    parser.add_argument("--copies", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3, help="of which the best counts")
    parser.add_argument("--scale", type=int, metavar="N", help="compare N documents with ten times as many")
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        pack = options.pack or train_paper_pack(work / "pack")
        short = work / "short.txt"
        short.write_text(
            min((text for text in contract_texts() if len(text) > 5000), key=len), encoding="utf-8"
        )
        # The first review after an install compiles the kernels.
        review(short, work / "deal")
        review(short, work / "deal", "--pack", pack)
        print("| Work | Measured | Beside | Measured | Ratio | Target |\n|---|---|---|---|---|---|")
        whole_reviews(work, pack, options.copies, options.rounds)
        start_up(work, short)
        if options.scale:
            scale(work, pack, options.scale)


if __name__ == "__main__":
    main()
