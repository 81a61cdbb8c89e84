"""The whole job in Chromium, through the real command and the built-in packs."""

import json
import subprocess
import sys
import zipfile
from contextlib import contextmanager

from playwright.sync_api import expect

TARGET = "Northwind Tools, Inc."
CONTROL = "Customer may terminate this Agreement by written notice upon a change of control of Supplier."
EXCUSE = (
    "Neither party is liable for a delay caused by {}, or by another event beyond its reasonable control."
)
CUSTOMERS = {
    "Alder": "fire or flood",
    "Birch": "war or riot",
    "Cedar": "an earthquake",
    "Dogwood": "a strike",
}
SLOW = 300_000
"""In milliseconds. The first review on a machine compiles the kernels."""


def contract(customer):
    return f"""SUPPLY AGREEMENT

This Supply Agreement is made on May 1, 2024 between {TARGET} ("Supplier") and {customer} Mills LLC
("Customer").

1. Orders. Supplier shall deliver the goods that Customer orders within thirty days of each order.

2. Change of Control. {CONTROL}

3. Delays. {EXCUSE.format(CUSTOMERS[customer])}

4. Governing Law. This Agreement is governed by the laws of the State of Ohio.
"""


@contextmanager
def finecomb_serve(folder):
    """It is killed, not stopped, so nothing can depend on a clean exit."""
    command = [sys.executable, "-c", "from finecomb.cli import main; main()", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


def go(page, name):
    page.get_by_role("navigation", name="Pages").get_by_role("link", name=name).click()
    page.wait_for_load_state()


def drop(page, path):
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 400, "y": 300, "data": data})


def reviewed(page, files):
    failure = page.locator("#job.failed:visible")
    page.get_by_text(f"{files} in the room").or_(failure).first.wait_for(timeout=SLOW)
    assert not failure.all_inner_texts()
    expect(page.locator("#job")).to_be_hidden(timeout=SLOW)


def upload(page, room):
    drop(page, room)
    expect(page.get_by_label("Name", exact=True)).to_have_value("Falcon")
    page.get_by_label("Target").fill(TARGET)
    page.get_by_label("Structure").select_option("stock")
    page.get_by_role("button", name="Start the review").click()
    reviewed(page, 3)

    page.get_by_role("button", name="Add files").click()
    later = {"name": "Dogwood.txt", "mimeType": "text/plain", "buffer": contract("Dogwood").encode()}
    page.locator("[data-picker=files]").set_input_files(later)
    page.get_by_role("button", name="Review these files").click()
    reviewed(page, 4)


def correct(page):
    page.locator(".avatar").click()
    page.locator("#reviewer").fill("Ada Lovelace")
    go(page, "Chart")
    column = page.locator("[data-column='topic:change-of-control']").evaluate("cell => cell.cellIndex")
    page.locator("tr", has_text="Alder.txt").locator("th, td").nth(column).click()
    page.locator("#drawer .quote", has_text=CONTROL).get_by_role("button", name="Accept").click()
    expect(page.locator("#drawer .history")).to_contain_text("accepted a passage")
    page.get_by_label("Add a note").fill("Ask for a waiver.")
    page.keyboard.press("Enter")
    expect(page.locator("#drawer .history")).to_contain_text("Ask for a waiver.")


def teach(page):
    go(page, "Teach")
    page.get_by_label("Title").fill("Force majeure")
    page.get_by_label("Description").fill("A party is not liable for delay from events beyond its control.")
    page.get_by_role("button", name="Start teaching").click()
    said = {"y": 0, "n": 0}
    while not said["y"] or said["n"] < 2:
        proposal = page.wait_for_selector(".proposal mark", timeout=SLOW)
        key = "y" if "beyond" in proposal.inner_text() else "n"
        page.keyboard.press(key)
        said[key] += 1
        # The counts can move before the next proposal comes.
        proposal.wait_for_element_state("hidden")
        expect(page.locator("[data-yes]" if key == "y" else "[data-no]")).to_have_text(str(said[key]))
    page.get_by_role("button", name="Apply to the room").click()
    page.get_by_role("link", name="Applied").click(timeout=SLOW)
    expect(page.locator(".evidence", has_text="beyond its reasonable control")).to_have_count(4)


def sample(page):
    page.goto(page.url.partition("topics")[0] + "misses?topic=insurance&step=sample")
    page.get_by_role("button", name="Draw a sample").click()
    page.locator("tr[data-item] a").first.click()
    page.wait_for_selector("#context .flags")
    page.keyboard.press("x")
    expect(page.locator("#toast")).to_contain_text("Confirmed absent.")
    page.get_by_role("link", name="Back to the sample").click()
    expect(page.locator(".standing")).to_contain_text("You read 1 of the")


def exported(page, extension):
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.locator(f"#exports [data-export={extension}]").click()
    return download.value.path()


def test_a_review_from_upload_to_export_survives_a_restart(page, tmp_path):
    (customers := tmp_path / "Falcon" / "Customers").mkdir(parents=True)
    for name in ("Alder", "Birch", "Cedar"):
        (customers / f"{name}.txt").write_text(contract(name), encoding="utf-8")

    with finecomb_serve(tmp_path) as address:
        page.goto(address)
        assert "token" not in page.url
        for step in (lambda page: upload(page, customers.parent), correct, teach, sample):
            step(page)
        with zipfile.ZipFile(exported(page, "xlsx")) as workbook:
            assert any(b"Ask for a waiver." in workbook.read(name) for name in workbook.namelist())
        before = exported(page, "jsonl").read_text(encoding="utf-8")

    with finecomb_serve(tmp_path) as address:
        page.goto(address)
        page.get_by_role("link", name="Falcon").click()
        go(page, "Topics")
        history = page.locator(".evidence", has_text="Alder.txt").locator(".history")
        expect(history).to_contain_text("Ada Lovelace accepted a passage")
        expect(history).to_contain_text("Ask for a waiver.")
        assert exported(page, "jsonl").read_text(encoding="utf-8") == before

    records = {record["name"]: record for record in map(json.loads, before.splitlines())}
    assert list(records) == [
        *(f"Customers/{name}.txt" for name in ("Alder", "Birch", "Cedar")),
        "Dogwood.txt",
    ]
    taught = [passage for record in records.values() for passage in record["passages"]["force-majeure"]]
    assert any(passage["confidence"] == 1 for passage in taught)
    assert any("insurance" in record["verified"] for record in records.values())
    assert not any((tmp_path / "Falcon.deal" / "uploads").iterdir())
