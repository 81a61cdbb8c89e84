"""In Chromium, with the server's replies held back, as on a busy machine."""

from contextlib import contextmanager
from time import monotonic

from playwright.sync_api import expect

from finecomb.deal import Change
from tests.web.serving import ASSIGNMENT, CONTROL, PATIENCE, PAYMENT, TEXT, store


@contextmanager
def held(page, pattern):
    """The server answers the first such request at once, but the page hears of it only after the block."""
    seen, replies = [], []

    def arrived():
        deadline = monotonic() + PATIENCE / 1000
        while not replies:
            assert monotonic() < deadline, f"The page never asked for {pattern}."
            page.wait_for_timeout(20)

    def hold(route):
        if seen:
            return route.continue_()
        seen.append(route)
        replies.append(route.fetch())

    page.route(pattern, hold)
    yield arrived
    arrived()
    seen[0].fulfill(response=replies[0])


def settle(page):
    """Only gives a fault time to show: no test needs it to pass."""
    page.wait_for_timeout(300)


def actions(deal):
    return [decision.change.action for decision in deal.decisions(TEXT)]


def control_cell(page, deal):
    return page.locator(f"tr[data-document='{deal.row(TEXT).id}'] td").nth(1)


def test_a_note_made_while_a_decision_is_being_saved_is_saved_too(page, visit, deal):
    visit("chart?show=topic:change-of-control")
    control_cell(page, deal).click()
    with held(page, "**/chart/rows?*"):
        page.get_by_role("button", name="Accept").click()
        expect(page.locator("#drawer .history")).to_contain_text("accepted a passage")
        page.get_by_label("Add a note").fill("Ask for a waiver.")
        page.keyboard.press("Enter")
    expect(page.locator("#drawer .history")).to_contain_text("Ask for a waiver.")
    assert actions(deal) == ["accept", "note"]


def test_two_quick_decisions_on_a_cell_are_both_saved_and_a_double_click_is_one(page, visit, deal):
    visit(TEXT, "?field=topic:change-of-control")
    with held(page, "**/decisions"):
        page.get_by_role("button", name="Accept").dblclick()
        page.get_by_role("button", name="Reject all").click()
    expect(page.locator("#toast span")).to_have_text("Confirmed absent.")
    assert actions(deal) == ["accept", "absent"]


def test_a_half_written_note_outlives_a_decision(page, visit):
    visit(TEXT, "?field=topic:change-of-control")
    note = page.locator("details[open] .note input")
    note.fill("Ask for")
    page.get_by_role("button", name="Accept").click()
    expect(page.locator("#toast span")).to_have_text("Passage accepted.")
    expect(note).to_have_value("Ask for")
    note.press("Enter")
    expect(page.locator("#toast span")).to_have_text("Note saved.")
    expect(note).to_have_value("")


def test_rows_that_are_on_their_way_do_not_replace_the_cell_that_was_just_opened(page, visit, deal):
    visit("chart?show=topic:change-of-control")
    with held(page, "**/finding?*"):
        with held(page, "**/chart?*") as asked:
            store(deal, "new.txt", CONTROL.encode())
            asked()
            control_cell(page, deal).click()
        settle(page)
    expect(page.locator("#drawer blockquote")).to_have_text(CONTROL)


def test_a_late_summary_does_not_replace_a_newer_one(page, visit, deal):
    visit("settings")
    page.route("**/status", lambda route: route.abort())
    with held(page, "**/summary") as asked:
        visit("")
        asked()
        store(deal, "new.txt", CONTROL.encode())
        page.evaluate("document.dispatchEvent(new Event('revised'))")
        settle(page)
    settle(page)
    expect(page.locator(".tiles")).to_contain_text("6 in the room")


def test_a_button_is_not_replaced_while_it_is_being_pressed(page, visit, deal):
    deal.decide(TEXT, Change("confirm", "change-of-control"), by="Ada")
    visit("teach?field=change-of-control")
    page.wait_for_selector(".standing:not([data-training])")
    page.route("**/teach/apply?*", lambda route: route.fulfill(json={}))
    page.get_by_role("button", name="Apply to the room").hover()
    page.mouse.down()
    with held(page, "**/standing?*"):
        page.evaluate("document.dispatchEvent(new Event('revised'))")
    settle(page)
    with page.expect_request("**/teach/apply?*"):
        page.mouse.up()


def test_a_replaced_files_findings_are_never_laid_over_its_old_text(page, visit, deal):
    visit(TEXT)
    store(deal, TEXT, f"{ASSIGNMENT} {PAYMENT}".encode())
    page.locator("details[data-cell='question:restricts-assignment'] summary").click()
    expect(page.locator("#toast")).to_contain_text("This file was replaced")
    expect(page.locator("#panel details[open]")).to_have_count(0)
