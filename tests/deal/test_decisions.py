import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from finecomb.deal import Change, Conflict, Deal, is_checked, is_verified
from finecomb.deal.decisions import anchor, make_decision
from finecomb.document import Document, Span
from finecomb.errors import FinecombError, UsageError
from finecomb.field import Field
from finecomb.record import Answer, Fact, Record
from tests.deal.making import make_deal, passage, put

FIRST = "Neither party may assign this Agreement."
SECOND = "Any transfer without consent is void and of no effect."
MISSED = "A merger counts as an assignment."
TEXT = f"😀 Recitals. {FIRST} Prices are fixed. {SECOND} {MISSED} Ohio law governs."
FIELDS = [
    Field(id="assign", type="topic", title="Assignment"),
    Field(id="law", type="topic", title="Law"),
    Field(id="law", type="fact", title="Law"),
    Field(
        id="restricts", type="question", title="?", choices=("yes", "no"), silent="no", evidence=("assign",)
    ),
]


def span(words, text=TEXT):
    return Span(text.index(words), text.index(words) + len(words))


def machine(text=TEXT, found=(FIRST, SECOND)):
    passages = [passage(text, words, 1.0) for words in found]
    return Record(
        name="a",
        text=text,
        passages={"assign": passages, "law": []},
        candidates={"assign": passages, "law": []},
        states={"assign": "found" if found else "not-found", "law": "not-found"},
        answers={"restricts": Answer(("yes",), 0.9, tuple(passages[:1]))},
        facts={"law": []},
    )


def on_topic(action, *quotes):
    return Change(action, "assign", tuple(map(span, quotes)))


def shown(record):
    return {record.text[each.start : each.end]: is_checked(each) for each in record.passages["assign"]}


@pytest.fixture
def deal(tmp_path):
    with make_deal(tmp_path, FIELDS, [machine()]) as made:
        yield made


TOPIC_CASES = {
    "untouched": ([], {FIRST: False, SECOND: False}, "found", False),
    "one of two accepted": ([("accept", FIRST)], {FIRST: True, SECOND: False}, "found", False),
    "each decided": ([("accept", FIRST), ("reject", SECOND)], {FIRST: True}, "found", True),
    "rejecting all confirms no absence": ([("reject", FIRST), ("reject", SECOND)], {}, "not-found", False),
    "absent": ([("absent",)], {}, "not-found", True),
    "confirmed": ([("confirm",)], {FIRST: True, SECOND: True}, "found", True),
    "added after absent": ([("absent",), ("add", MISSED)], {MISSED: True}, "found", True),
    "adjusted": (
        [("confirm",), ("adjust", SECOND, "Any transfer")],
        {FIRST: True, "Any transfer": True},
        "found",
        True,
    ),
    "a change of mind": (
        [("reject", FIRST), ("accept", FIRST)],
        {FIRST: True, SECOND: False},
        "found",
        False,
    ),
    "the rest of a passage stays": (
        [("reject", FIRST), ("reject", "Any transfer")],
        {"without consent is void and of no effect.": False},
        "found",
        False,
    ),
}


@pytest.mark.parametrize(("changes", "passages", "state", "verified"), TOPIC_CASES.values(), ids=TOPIC_CASES)
def test_decisions_on_a_topic(deal, changes, passages, state, verified):
    for change in changes:
        deal.decide("a", on_topic(*change), by="Ann")
    record, row = deal.record("a"), deal.row("a")
    assert (shown(record), record.states["assign"], record.verified) == (
        passages,
        state,
        ["assign"] * any(action in ("confirm", "absent") for action, *_ in changes),
    )
    assert (row.states["assign"], row.verified) == (state, ("topic:assign",) * verified)
    assert [clause.text for clause in deal.clauses("assign")] == list(passages)
    assert shown(deal.machine_record("a")) == {FIRST: False, SECOND: False}


@pytest.mark.parametrize(
    ("change", "choices", "unsure"),
    [(("confirm",), ("yes",), False), (("add", MISSED), ("yes",), True), (("absent",), ("no",), False)],
)
def test_an_unchecked_answer_follows_its_evidence(deal, change, choices, unsure):
    deal.decide("a", on_topic(*change), by="Ann")
    answer = deal.record("a").answers["restricts"]
    assert (answer.choices, answer.unsure) == (choices, unsure)


@pytest.mark.parametrize(("choice", "checked"), [("yes", True), ("no", False)])
def test_correcting_an_answer_does_not_check_the_machine_s_quotes(deal, choice, checked):
    deal.decide("a", Change("answer", "restricts", choices=(choice,)), by="Ann")
    assert [is_checked(each) for each in deal.record("a").answers["restricts"].evidence] == [checked]


def test_checking_a_fact_does_not_check_the_topic_of_its_name(deal):
    deal.decide("a", Change("fact", "law", values=(Fact("Ohio", *span("Ohio")),)), by="Ann")
    record = deal.record("a")
    assert record.facts["law"][0].value == "Ohio"
    assert is_verified(record, "fact", "law") and not is_verified(record, "topic", "law")
    deal.decide("a", Change("confirm", "law", (span("Ohio law governs."),)), by="Ann")
    assert deal.record("a").verified == ["law"]


def test_decisions_keep_who_when_and_quote_after_reopening(deal):
    deal.decide("a", Change("answer", "restricts", choices=("no",)), by="Ann")
    deal.decide("a", Change("note", text="Ask the seller."), by="Bo")
    deal.decide("a", Change("consent", status="requested", owner="Cy"), by="Bo")
    with Deal.open(deal.folder) as again:
        first, row = again.decisions("a")[0], again.row("a")
    assert (first.by, first.quotes) == ("Ann", (FIRST,)) and first.at.tzinfo
    assert (row.answers, row.notes) == ({"restricts": ("no",)}, ("Bo: Ask the seller.",))
    assert (row.consent_status, row.consent_owner) == ("requested", "Cy")


def test_undo_withdraws_ones_own_last_decision_and_keeps_the_history(deal):
    deal.decide("a", on_topic("reject", FIRST), by="Ann")
    deal.decide("a", on_topic("accept", SECOND), by="Bo")
    deal.undo("a", by="Ann")
    assert shown(deal.record("a")) == {FIRST: False, SECOND: True}
    assert [each.undone_by for each in deal.decisions("a")] == ["Ann", None]
    assert deal.row("a").versions == {"topic:assign": 3}
    with pytest.raises(UsageError, match="nothing to undo"):
        deal.undo("a", by="Ann")


def test_of_reviewers_who_saw_one_version_only_one_wins(deal):
    with ThreadPoolExecutor(4) as threads:
        edits = [threads.submit(deal.decide, "a", on_topic("absent"), by=name, version=0) for name in "ABCD"]
    (winner,) = deal.decisions("a")
    conflicts = [edit.exception() for edit in edits if edit.exception()]
    assert len(conflicts) == 3
    assert all(isinstance(error, Conflict) and str(error).startswith(winner.by) for error in conflicts)


@pytest.mark.parametrize(
    "change",
    [
        Change("accept", "assign"),
        Change("add", "assign", (Span(5, 999),)),
        Change("add", "assign", (Span(1, 2),)),
        Change("absent", "restricts"),
        Change("answer", "restricts", choices=("maybe",)),
        Change("answer", "restricts", choices=("yes", "no")),
        Change("note", text=" "),
        Change("consent", status="fine"),
    ],
)
def test_a_change_that_does_not_fit_is_refused(deal, change):
    with pytest.raises(UsageError):
        deal.decide("a", change, by="Ann")
    assert deal.decisions("a") == []


def test_new_results_overwrite_no_decision(deal):
    deal.decide("a", on_topic("absent"), by="Ann")
    put(deal, machine(found=(MISSED,)))
    assert deal.record("a").states["assign"] == "not-found"


CHANGED_CASES = {
    "moved": (on_topic("accept", FIRST), f"New preamble. {TEXT}", False),
    "rewrapped": (on_topic("absent"), TEXT.replace(" ", "\n"), False),
    "reworded": (on_topic("accept", FIRST), TEXT.replace("Neither", "Either"), True),
    "absence in a new text": (on_topic("absent"), f"{TEXT} More.", True),
    "answer whose evidence stands": (Change("answer", "restricts", choices=("no",)), f"{TEXT} More.", False),
    "fact inside a longer word": (
        Change("fact", "law", values=(Fact("Ohio", *span("Ohio")),)),
        TEXT.replace("Ohio", "Ohioan"),
        True,
    ),
    "clearance": (Change("consent", status="not-needed"), f"{TEXT} More.", True),
    "tracking": (Change("consent", status="requested"), f"{TEXT} More.", False),
}


@pytest.mark.parametrize(("change", "text", "stale"), CHANGED_CASES.values(), ids=CHANGED_CASES)
def test_a_decision_stands_in_a_changed_file_only_where_its_words_do(deal, change, text, stale):
    deal.decide("a", change, by="Ann")
    put(deal, machine(text, found=()))
    assert deal.row("a").stale == (change.cell,) * stale
    put(deal, machine())
    assert deal.decisions("a")[0].stands


def test_a_confirmed_topic_does_not_hide_what_a_new_version_adds(deal):
    deal.decide("a", on_topic("confirm"), by="Ann")
    put(
        deal, machine(f"{TEXT} No subcontracting is allowed.", found=(FIRST, "No subcontracting is allowed."))
    )
    record = deal.record("a")
    assert shown(record) == {FIRST: True, SECOND: True, "No subcontracting is allowed.": False}
    assert record.verified == []


def test_another_look_settles_a_stale_cell(deal):
    deal.decide("a", on_topic("absent"), by="Ann")
    put(deal, machine(f"{TEXT} More."))
    deal.decide("a", on_topic("confirm"), by="Ann")
    assert deal.row("a").stale == () and deal.record("a").cautions() == []


@given(st.lists(st.sampled_from(["ab", "c.", "(d)", "😀", "$1"]), min_size=1, max_size=12), st.data())
def test_a_quote_is_found_again_after_rewrapping(words, data):
    first = data.draw(st.integers(0, len(words) - 1))
    last = data.draw(st.integers(first, len(words) - 1)) + 1

    def place(gap):
        return Span(len(gap.join([*words[:first], ""])), len(gap.join(words[:last])))

    record = Record(name="")
    decision = make_decision(
        Change("add", "t", (place(" "),)), Document(text=" ".join(words)), record, by="", at=None
    )
    (found,) = anchor([decision], Document(text="\n\n".join(words)), record)
    assert found.change.spans == (place("\n\n"),)


def test_a_cached_value_lasts_until_the_document_changes(deal):
    assert [deal.cached("a", "key", int, value.__int__) for value in (1, 2)] == [1, 1]
    deal.decide("a", on_topic("absent"), by="Ann")
    assert deal.cached("a", "key", int, lambda: 3) == 3


def test_a_deal_from_a_newer_version_is_refused(deal):
    sqlite3.connect(deal.database.path).execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(FinecombError, match="newer finecomb"):
        Deal.open(deal.folder)


def test_damage_is_named(deal, tmp_path):
    deal.originals.path(deal.row("a").source.hash).write_bytes(b"other")
    with pytest.raises(FinecombError, match="missing or damaged"):
        deal.original("a")
    deal.close()
    deal.database.path.write_bytes(b"not a database" * 100)
    with pytest.raises(FinecombError, match="backup"):
        Deal.open(tmp_path)
