import shutil

import httpx
import pytest

from finecomb.deal import Deal
from tests.web.serving import PATIENCE, serving, small_deal


@pytest.fixture
def deal(tmp_path):
    small_deal(tmp_path / "small.deal")
    with Deal.open(tmp_path / "small.deal") as opened:
        yield opened


@pytest.fixture
def server(deal):
    with serving(deal.folder) as running:
        yield running


@pytest.fixture
def client(server):
    """It has opened the printed address, and its paths are relative to the deal."""
    with httpx.Client(trust_env=False) as client:
        client.base_url = client.get(server.address, follow_redirects=True).url.copy_with(query=None)
        yield client


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("needs chromium on the PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """A test fails if a script of ours does, or if the page breaks its own security policy."""
    errors = []
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: error.name == "Refusal" or errors.append(error))
        page.on("console", lambda message: "Security Policy" in message.text and errors.append(message.text))
        yield page
    assert not errors


@pytest.fixture
def visit(page, server, deal):
    """Opens a page of the deal, or a document by its name."""
    page.goto(server.address)
    base = page.url.partition("?")[0]

    def visit(path, rest=""):
        document = path in deal.names()
        page.goto(f"{base}documents/{deal.row(path).id}{rest}" if document else base + path)
        if document:
            page.wait_for_selector("#context .flags")

    return visit
