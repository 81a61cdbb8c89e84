"""In Chromium, on a small deal whose findings are known."""

import pytest
from playwright.sync_api import expect

from finecomb.deal import Change
from tests.web.serving import (
    ASSIGNMENT,
    CONTROL,
    DEFINITION,
    HOSTILE,
    HOSTILE_NAME,
    PAYMENT,
    PDF,
    TEXT,
    store,
)


def quotes(deal, name, topic):
    record = deal.record(name)
    return [record.text[passage.start : passage.end] for passage in record.passages[topic]]


def saved(page, message):
    expect(page.locator("#toast span")).to_have_text(message)


def drag_over(page, words):
    """With the mouse, from the left of the first character to the right of the last."""
    page.locator("#find input").fill(words)
    marks = page.locator("#viewer .sought")
    expect(marks.first).to_be_visible()
    boxes = marks.evaluate_all(
        "all => all.flatMap(mark => [...mark.getClientRects()].map(box => box.toJSON()))"
    )
    first, last = boxes[0], boxes[-1]
    page.mouse.move(first["left"] + 1, first["top"] + first["height"] / 2)
    page.mouse.down()
    page.mouse.move(last["right"] - 1, last["top"] + last["height"] / 2, steps=3)
    page.mouse.up()
    expect(page.locator("#picker input")).to_be_focused()


def pick(page, title):
    page.keyboard.type(title)
    page.keyboard.press("Enter")


@pytest.mark.parametrize("name", [TEXT, PDF], ids=["text after astral characters", "a PDF's page"])
def test_the_stored_span_is_the_selected_text(page, visit, deal, name):
    visit(name)
    drag_over(page, PAYMENT)
    pick(page, "payment")
    saved(page, "Passage added.")
    assert quotes(deal, name, "payment") == [PAYMENT]
    expect(page.locator("#viewer mark.checked").first).to_be_visible()

    drag_over(page, "ninety (90) days.")
    pick(page, "renewal")
    expect(page.locator("details[open] [data-fact]")).to_be_focused()
    page.keyboard.press("Enter")
    saved(page, "Value saved.")
    (fact,) = deal.record(name).facts["renewal-term"]
    assert (fact.value, deal.document(name).quote(fact.start, fact.end)) == ("P90D", "ninety (90) days.")


def test_a_document_is_checked_with_the_keyboard_alone(page, visit, deal):
    visit(TEXT)
    page.keyboard.type("jajr")
    saved(page, "Passage rejected.")
    assert deal.row(TEXT).verified == ("topic:change-of-control",)
    assert quotes(deal, TEXT, "anti-assignment") == []

    page.keyboard.press("u")
    saved(page, "Undone.")
    page.keyboard.press("e")
    expect(page.locator("#hint")).to_be_visible()
    for key in ("Shift+ArrowUp", "Enter", "Enter"):
        page.keyboard.press(key)
    saved(page, "Passage adjusted.")
    assert quotes(deal, TEXT, "anti-assignment") == [f"4. Assignment. {ASSIGNMENT}"]

    page.keyboard.type("je")
    expect(page.locator("details[open] [value=yes]")).to_be_focused()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("a")
    saved(page, "Answer saved.")
    assert deal.row(TEXT).answers == {"restricts-assignment": ("no",)}


def test_a_reviewer_vouches_that_a_topic_has_no_other_passages(page, visit, deal):
    visit(TEXT, "?field=topic:change-of-control")
    page.keyboard.type("ac")
    saved(page, "Confirmed: there are no others.")
    assert deal.record(TEXT).verified == ["change-of-control"]
    assert quotes(deal, TEXT, "change-of-control") == [CONTROL]
    expect(page.get_by_role("button", name="These are all")).to_have_count(0)


def test_a_defined_term_shows_its_definition(page, visit):
    visit(PDF, "?field=topic:change-of-control")
    page.locator("#viewer mark.open.term").first.hover()
    expect(page.locator("#definition")).to_contain_text(DEFINITION)
    page.locator("#switch").click()
    expect(page.locator("#viewer .text mark.open").first).to_contain_text("Buyer may terminate")


def test_a_cell_of_the_chart_opens_its_evidence_and_follows_a_decision(page, visit, deal):
    visit("chart")
    page.locator("[data-column='topic:change-of-control']").click()
    page.locator("#menu").get_by_text("Found", exact=True).click()
    expect(page.locator("#total")).to_have_text("3 of 5 documents")
    page.locator("#choose").click()
    page.get_by_role("button", name="None").click()
    page.locator("#chooser").get_by_label("Change of control").check()
    page.get_by_role("button", name="Show these").click()
    expect(page.locator("#chart thead th")).to_have_count(3)
    page.wait_for_selector("#chart .current")
    for key in ("ArrowDown", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#drawer blockquote")).to_have_text(CONTROL)
    page.keyboard.press("x")
    expect(page.locator("#chart .current")).to_have_text("Checked: absent")
    assert list(filter(deal.decisions, deal.names())) == [TEXT]


def test_scrolling_skips_no_row_after_a_decision_takes_one_out_of_the_filter(page, visit, deal):
    for number in range(60):
        store(deal, f"more/{number:02}.txt", f"{CONTROL} This is {number}.".encode())
    visit("chart?where=topic:change-of-control=:found")
    deal.decide(TEXT, Change("absent", "change-of-control"), by="Ben")
    for last in ("46.txt", "59.txt"):
        page.locator(".grid").evaluate("grid => grid.scrollTop = grid.scrollHeight")
        page.get_by_text(last).wait_for()
    names = page.locator("#chart .leaf").all_inner_texts()
    assert names[3:] == [f"{number:02}.txt" for number in range(60)]


def test_a_reviewer_is_told_of_anothers_edit_and_shown_it(page, visit, deal):
    visit(TEXT, "?field=topic:change-of-control")
    deal.decide(TEXT, Change("absent", "change-of-control"), by="Ben")
    page.keyboard.press("a")
    expect(page.locator("#toast")).to_contain_text("Ben changed this")
    expect(page.locator("details[open] .history")).to_contain_text("Ben confirmed that it is absent")
    assert len(deal.decisions(TEXT)) == 1


def test_a_consents_status_and_owner_are_saved_as_they_change(page, visit, deal):
    visit("consents")
    row = page.locator(f"tr[data-document='{deal.row('c/lease.txt').id}']")
    row.get_by_label("Status").select_option("not-needed")
    row.get_by_label("Owner").fill("Ben")
    row.get_by_label("Owner").press("Enter")
    expect(row).to_have_attribute("data-version", "2")
    expect(row).to_contain_text("No consent needed")
    lease = deal.row("c/lease.txt")
    assert (lease.consent_status, lease.consent_owner) == ("not-needed", "Ben")


def test_a_page_from_before_a_restart_says_that_its_edit_was_not_saved(page, visit, deal):
    visit("consents")
    page.context.clear_cookies()
    status = page.get_by_label("Status").first
    status.select_option("needed")
    expect(page.locator("#toast")).to_contain_text("restarted, so nothing was saved")
    expect(status).to_have_attribute("data-edited", "")
    assert not any(map(deal.decisions, deal.names()))


def test_markup_in_a_document_its_name_or_a_note_is_shown_as_text(page, visit):
    visit(HOSTILE_NAME, "?field=topic:change-of-control")
    page.keyboard.press("n")
    page.locator("details[open] .note input").fill(HOSTILE)
    page.keyboard.press("Enter")
    for selector in ("#viewer", "details[open] blockquote", "details[open] .history"):
        expect(page.locator(selector)).to_contain_text(HOSTILE)
    expect(page.locator("h1")).to_have_text(HOSTILE_NAME)
    assert page.locator("main img").count() == 0 and page.evaluate("window.attacked") is None
