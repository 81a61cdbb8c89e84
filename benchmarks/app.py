"""How soon each page of the app shows its first screen in Chromium, beside an empty page.

python benchmarks/app.py                     a deal of 2,000 documents
python benchmarks/app.py --keep big.deal     build that deal once, and use it again next time

Forty CUAD contracts and one 200-page contract (as PDF and as text) are reviewed. The rest of the deal is
copies of the forty, each stored and indexed as a file of its own.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

import pypdfium2
from playwright.sync_api import Page, sync_playwright

from finecomb.deal import Change, Deal
from finecomb.deal.intake import Outcome
from finecomb.deal.originals import content_hash
from finecomb.review import review

CUAD = Path(__file__).resolve().parents[2] / "shared" / "data" / "cuad"
REAL, PAGES, REPEATS = 40, 200, 5

# The time from the start of the navigation to the end of the first frame that holds the selector.
STOPWATCH = """
window.shown = (selector) => new Promise((resolve) => {
  const look = () => document.querySelector(selector)
    ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look);
  requestAnimationFrame(look);
});
window.firstScreen = shown(window.name || "body");
"""
NEXT_PROPOSAL = """async (key) => {
  document.querySelector(".proposal").classList.add("answered");
  const start = performance.now();
  document.querySelector(`.proposal [data-key=${key}]`).click();
  return await shown(".proposal:not(.answered)") - start;
}"""


def write_long_contract(room: Path) -> None:
    """Typed pages of real contracts, end to end."""
    joined, texts = pypdfium2.PdfDocument.new(), []
    for path in sorted((CUAD / "pdf").iterdir()):
        pdf = pypdfium2.PdfDocument(path)
        pages = [page.get_textpage().get_text_range() for page in pdf][: PAGES - len(texts)]
        if min(map(len, pages)) > 200:
            joined.import_pages(pdf, list(range(len(pages))))
            texts += pages
        if len(texts) == PAGES:
            break
    joined.save(room / "long.pdf")
    (room / "long.txt").write_text("\n".join(texts), encoding="utf-8", newline="")


def build(folder: Path, room: Path, documents: int) -> None:
    room.mkdir()
    contracts = json.loads((CUAD / "train.json").read_bytes())["data"][:REAL]
    names = [f"{number}.txt" for number in range(REAL)]
    for name, contract in zip(names, contracts, strict=True):
        (room / name).write_text(contract["paragraphs"][0]["context"], encoding="utf-8")
    write_long_contract(room)
    review(room, folder, chart=False)
    with Deal.open(folder) as deal, deal.database.transaction():
        stamp = next(iter(deal.intake.stamps().values()))
        for index, name in enumerate(names):
            results = deal.reading(name), deal.document(name), deal.machine_record(name)
            for number in range(REAL + 2 + index, documents, REAL):
                digest = content_hash(str(number).encode())
                deal.intake.store(Outcome.of(digest, 0, *results), stamp)
                deal.intake.place(f"copies/{number}.txt", digest, "copies")


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    command = [sys.executable, "-c", "from finecomb.cli import main; main()", "serve", folder, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def empty_page(folder: Path) -> Iterator[str]:
    (folder / "empty.html").write_text("<!doctype html><title>Empty</title><body>", encoding="utf-8")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/empty.html"
        server.shutdown()


def first_screen(page: Page, address: str, selector: str) -> float:
    # A window's name lasts from one page to the next, within one origin.
    page.evaluate("selector => window.name = selector", selector)
    page.goto(address)
    time = page.evaluate("firstScreen")
    page.wait_for_timeout(400)
    return time


def teaching(page: Page, base: str) -> list[float]:
    page.goto(f"{base}teach")
    page.get_by_label("Title").fill("Force majeure")
    page.get_by_label("Description").fill("A party is excused by events beyond its control, such as a flood.")
    page.get_by_role("button", name="Start teaching").click()
    times = []
    for _ in range(REPEATS):
        proposed = page.locator(".proposal mark").inner_text().lower()
        times.append(page.evaluate(NEXT_PROPOSAL, "y" if "beyond" in proposed else "n"))
        page.wait_for_timeout(500)
    return times


def measure(page: Page, blank: Page, deal: Deal, address: str, empty: str) -> dict[str, list[float]]:
    """The pages take turns, so that a busy moment falls on all alike."""
    blank.goto(empty)
    page.goto(address)
    page.wait_for_selector(".tiles")
    base = page.url
    pdf, text = (f"documents/{deal.row(name).id}" for name in ("long.pdf", "long.txt"))
    chart, hit = "#chart tbody tr:nth-child(22)", ".hit:nth-child(7)"
    times = defaultdict(list)
    for _ in range(REPEATS):
        times["An empty page"].append(first_screen(blank, empty, "body"))
        deal.decide("0.txt", Change("note", text="Seen."), by="Benchmark")
        for title, path, selector in (
            ("The chart, just after a decision", "chart", chart),
            ("The chart", "chart", chart),
            ("The chart, sorted and filtered", "chart?sort=fact:agreement-date&where=status=read", chart),
            ("A search for a phrase", "search?q=change+of+control", hit),
            ("A search for a word in every document", "search?q=agreement", hit),
            ("One topic down the room", "topics", ".evidence:nth-child(4)"),
            ("A 200-page PDF, with its marks", pdf, "#viewer img + .layer mark"),
            ("A 200-page text, with its marks", text, "#viewer mark"),
        ):
            times[title].append(first_screen(page, base + path, selector))
    blank.close()  # A second tab slows the frames that the stopwatch counts.
    page.bring_to_front()
    return times | {"Teaching: from a yes or no to the next proposal": teaching(page, base)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--documents", type=int, default=2000)
    parser.add_argument("--keep", type=Path, metavar="DEAL")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        scratch = Path(temporary)
        folder = options.keep or scratch / "big.deal"
        if not Deal.exists(folder):
            build(folder, scratch / "room", options.documents)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(viewport={"width": 1440, "height": 860})
        context.set_default_timeout(300_000)
        context.add_init_script(STOPWATCH)
        page, blank = context.new_page(), context.new_page()
        with Deal.open(folder) as deal, serving(folder) as address, empty_page(scratch) as empty:
            print(f"{len(deal.names()):,} documents; the median of {REPEATS} visits.\n")
            print("| First screen | Median | Times the empty page | First visit |\n|---|---:|---:|---:|")
            floor = None
            for title, times in measure(page, blank, deal, address, empty).items():
                floor = floor or median(times)
                print(
                    f"| {title} | {median(times):.0f} ms | {median(times) / floor:.1f} | {times[0]:.0f} ms |"
                )


if __name__ == "__main__":
    main()
