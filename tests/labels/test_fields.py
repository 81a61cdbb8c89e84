from collections import Counter

import pytest

from finecomb.errors import FinecombError
from finecomb.labels import load_labels, read_fields
from tests.labels.samples import ASSIGN, CONTRACTS, RENT, field, view

ACME, BERARD, LEASE = CONTRACTS


@pytest.mark.parametrize(
    ("name", "counts"),
    [("commercial", {"topic": 41, "question": 12, "fact": 12}), ("nda", {"topic": 17, "question": 17})],
)
def test_built_in_fields_are_described_and_draw_on_their_own_topics(name, counts):
    fields = read_fields(name)
    assert Counter(each.type for each in fields) == counts
    assert all(each.description for each in fields)
    assert {("topic", topic) for each in fields for topic in each.evidence} <= {each.key for each in fields}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[topic.a]", r"\[topics.ID\]"),
        ("[topics.a]\ntitel = 'A'", "`titel` is not one of"),
        ("[questions.a]\nchoices = ['x']\nsilent = 'y'", "silent choice `y`"),
        ("[questions.a]\nchoices = ['x', 'X']", "listed twice"),
        ("[facts.a]\nvalue = 'colour'", r"In \[facts.a\].*colour"),
        ("[topics.a", "cannot be used"),
    ],
)
def test_a_wrong_fields_file_says_where(text, message, tmp_path):
    (tmp_path / "fields.toml").write_text(text)
    with pytest.raises(FinecombError, match=message):
        read_fields(tmp_path / "fields.toml")


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (["yes", "No", "no"], {"type": "question", "choices": ("yes", "no"), "multiple": False}),
        (["b; a", "a", "none"], {"type": "question", "choices": ("a", "b", "none"), "multiple": True}),
        (["5 January 2019", "2020-02-01", "none"], {"type": "fact", "value": "date"}),
        (["90 days", "one year", ""], {"type": "fact", "value": "duration"}),
        (["$2.5 million", "£500", "n/a"], {"type": "fact", "value": "money"}),
    ],
)
def test_a_field_is_inferred_from_its_answers(answers, expected, room, sheet):
    rows = [(name, "ours", answer, "") for name, answer in zip(CONTRACTS, answers, strict=True)]
    (inferred,) = load_labels(sheet(rows), room=room).fields
    assert {key: getattr(inferred, key) for key in expected} == expected and inferred.evidence == ()


def test_marked_evidence_makes_a_topic_and_shows_the_silent_choice(room, sheet):
    labels = load_labels(sheet([(ACME, "q", "barred", ASSIGN), (LEASE, "q", "free", "")]), room=room)
    assert (field(labels, "question", "q").evidence, field(labels, "question", "q").silent) == (
        ("q",),
        "free",
    )
    assert view(labels)[LEASE, "topic", "q"] == []


def test_a_built_in_id_lends_its_definition_only_if_the_answers_fit(room, sheet):
    rows = [
        (ACME, "Assignment exceptions", "Successor, Affiliate", ""),
        (ACME, "anti-assignment", "", ASSIGN),
        (ACME, "renews-automatically", "yearly", ""),
    ]
    labels = load_labels(sheet(rows), room=room)
    assert view(labels)[ACME, "question", "assignment-exceptions"] == ("affiliate", "successor")
    assert field(labels, "question", "assignment-exceptions").evidence == ("anti-assignment",)
    assert field(labels, "question", "renews-automatically").choices == ("yearly",)


def test_a_fact_s_span_is_its_value_inside_the_quote(room, sheet):
    labels = load_labels(sheet([(LEASE, "effective-date", "January 5, 2019", RENT)]), room=room)
    ((document, record),) = labels.examples
    (value,) = record.facts["effective-date"]
    assert document.quote(value.start, value.end) == "January 5, 2019"
    assert view(labels)[LEASE, "topic", "effective-date"] == [RENT]


def test_a_sheet_may_name_a_declared_field_by_its_title(room, sheet, tmp_path):
    (tmp_path / "fields.toml").write_text(
        '[topics.transfer]\n[questions.q1]\ntitle = "Is it barred?"\n'
        'choices = ["Yes", "No"]\nevidence = "transfer"'
    )
    labels = load_labels(
        sheet([(ACME, "is it barred", "Y", ASSIGN)]), room=room, fields=tmp_path / "fields.toml"
    )
    assert view(labels) == {(ACME, "question", "q1"): ("Yes",), (ACME, "topic", "transfer"): [ASSIGN]}


def test_one_question_s_evidence_does_not_stand_for_a_wider_built_in_topic(room, sheet):
    rows = [(ACME, "assignment-needs-notice", "no", ""), (LEASE, "assignment-needs-notice", "yes", RENT)]
    labels = load_labels(sheet(rows), room=room)
    assert [each.id for each in labels.fields if each.type == "topic"] == ["assignment-needs-notice"]
