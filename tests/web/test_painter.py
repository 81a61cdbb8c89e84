import io
import os
import time
import zipfile

import pytest

from finecomb.export import highlighted
from finecomb.web import painting
from finecomb.workers.worker import allow
from tests.web.serving import PDF


def crash(*_):
    os._exit(1)


def hang(*_):
    allow(0.1)
    time.sleep(600)


@pytest.mark.parametrize(("part", "task"), [("image", "picture"), ("words", "words")])
@pytest.mark.parametrize(("fault", "cause"), [(crash, "crashed the PDF reader"), (hang, "takes too long")])
def test_a_page_that_crashes_or_hangs_its_reader_costs_one_request(
    client, deal, monkeypatch, part, task, fault, cause
):
    path = f"documents/{deal.row(PDF).id}/pages/2/{part}"
    with monkeypatch.context() as patched:
        patched.setattr(painting, task, fault)
        assert client.get(path).json()["error"].startswith(f"Page 2 {cause}")
    assert client.get(path).is_success


@pytest.mark.parametrize("fault", [crash, hang])
def test_a_pdf_that_crashes_or_hangs_as_it_is_highlighted_is_exported_as_text(client, monkeypatch, fault):
    monkeypatch.setattr(highlighted, "annotate", fault)
    assert client.post("exports/zip").is_success
    with zipfile.ZipFile(io.BytesIO(client.get("exports/zip").content)) as archive:
        assert b"could not be annotated" in archive.read("b/supply.pdf (highlighted).html")


def test_the_reviewer_is_told_why_a_page_is_not_drawn_and_is_shown_the_text(page, visit, deal):
    deal.originals.path(deal.row(PDF).source.hash).unlink()
    visit(PDF)
    page.locator("#toast", has_text="is missing or damaged").wait_for()
    assert "Buyer may terminate" in page.locator("#viewer .text").inner_text()
