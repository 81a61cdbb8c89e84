import json

import pytest
from msgspec.structs import replace

from finecomb.deal import Change
from finecomb.document import Span
from finecomb.errors import FinecombError, UsageError
from finecomb.field import Field
from finecomb.labels import load_labels
from finecomb.record import Record
from tests.deal.making import make_deal, passage
from tests.labels.samples import ASSIGN, AUDIT, CONTRACTS, field, view

TEXT = CONTRACTS["supply/acme.txt"]


def span(words, text=TEXT):
    return {"start": text.index(words), "end": text.index(words) + len(words)}


@pytest.fixture
def lines(tmp_path):
    def write(*records, name="labels.jsonl"):
        text = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def test_spans_follow_their_words_into_the_document(lines):
    text = f"The ﬁrst\r\npage\u2028ends.\r\n\r\n{ASSIGN}"
    labels = load_labels(lines({"name": "a", "text": text, "passages": {"t": [span(ASSIGN, text)]}}))
    assert view(labels) == {("a", "topic", "t"): [ASSIGN]}


@pytest.mark.parametrize(
    ("verified", "kept"),
    [
        (None, {"topic law", "topic other", "fact law"}),
        (["law"], {"topic law", "fact law"}),
        (["fact:law"], {"fact law"}),
    ],
)
def test_only_verified_fields_train(verified, kept, lines):
    record = {
        "name": "a",
        "text": TEXT,
        "passages": {"law": [], "other": []},
        "facts": {"law": [{"value": "x"}]},
    }
    labels = load_labels(lines(record | {"verified": verified}))
    assert {f"{sort} {key}" for _, sort, key in view(labels)} == kept


def test_unchecked_results_are_refused(lines):
    with pytest.raises(FinecombError, match="never learns from its own unchecked output"):
        load_labels(
            lines({"name": "a", "text": TEXT, "kind": "supply", "passages": {"t": []}, "verified": []})
        )


def test_bad_lines_and_spans_are_reported_and_the_rest_is_kept(lines):
    good = {"name": "a", "text": TEXT, "passages": {"t": [span(AUDIT)], "far": [{"start": 0, "end": 9999}]}}
    labels = load_labels(lines(good, {"text": "no name"}))
    assert view(labels) == {("a", "topic", "t"): [AUDIT]}
    assert "line 2" in labels.problems[0] and "0-9999 of far" in labels.problems[1]


def test_offsets_that_a_data_frame_made_floats_of_are_read(lines):
    floats = {key: float(offset) for key, offset in span(ASSIGN).items()}
    records = [{"name": name, "text": TEXT, "passages": {"t": [floats]}} for name in "ab"]
    assert list(view(load_labels(lines(*records))).values()) == [[ASSIGN]] * 2


def test_a_record_s_date_that_reads_two_ways_is_reported(lines):
    dated = [("a", "05/01/2019"), ("b", "2019-01-05")]
    labels = load_labels(
        lines(*({"name": name, "text": TEXT, "facts": {"d": [{"value": day}]}} for name, day in dated))
    )
    assert view(labels) == {("b", "fact", "d"): ["2019-01-05"]} and "a: 05/01/2019" in labels.problems[0]


def test_records_merge_by_name_and_text(lines):
    first = {
        "name": "a",
        "text": TEXT,
        "passages": {"t": [span(ASSIGN)]},
        "answers": {"q": {"choices": ["x"]}},
    }
    second = {
        "name": "a",
        "text": TEXT,
        "passages": {"t": [span(AUDIT)]},
        "answers": {"q": {"choices": ["y"]}},
    }
    namesake = {"name": "a", "text": "Another deal's contract.", "passages": {"u": []}}
    labels = load_labels([lines(first, namesake), lines(second, name="more.jsonl")])
    assert len(labels.examples) == 2
    assert view(labels)["a", "topic", "t"] == [ASSIGN, AUDIT] and view(labels)["a", "question", "q"] == ("y",)
    assert "The later one is used" in labels.problems[0]


def test_a_sheet_finds_its_documents_among_other_labels(lines, sheet):
    labels = load_labels([sheet([("a", "t", "", AUDIT)]), lines({"name": "a.pdf", "text": TEXT})])
    assert view(labels) == {("a.pdf", "topic", "t"): [AUDIT]}


def test_a_deal_gives_its_decisions_and_its_fields(tmp_path):
    fields = [Field(id="t", type="topic", title="Ours"), Field(id="u", type="topic", title="Unchecked")]
    passages = {"t": [passage(TEXT, ASSIGN)], "u": [passage(TEXT, AUDIT)]}
    record = Record(name="a", text=TEXT, passages=passages, states={"t": "found", "u": "found"})
    with make_deal(tmp_path / "deal", fields, [record]) as deal:
        deal.decide("a", Change("confirm", "t"), by="Ann")
    labels = load_labels(tmp_path / "deal")
    assert view(labels) == {("a", "topic", "t"): [ASSIGN]} and labels.fields == fields[:1]


def test_accepting_a_passage_does_not_make_the_rest_of_its_document_negative(tmp_path):
    record = Record(name="", text=TEXT, passages={"t": [passage(TEXT, ASSIGN)]}, states={"t": "found"})
    records = [replace(record, name=name) for name in "ab"]
    with make_deal(tmp_path / "deal", [Field(id="t", type="topic", title="Ours")], records) as deal:
        deal.decide("a", Change("accept", "t", (Span(**span(ASSIGN)),)), by="Ann")
        with pytest.raises(FinecombError, match="t: not learned from 1 document"):
            load_labels(tmp_path / "deal")
        deal.decide("b", Change("confirm", "t"), by="Ann")
    labels = load_labels(tmp_path / "deal")
    assert view(labels) == {("b", "topic", "t"): [ASSIGN]} and "These are all" in labels.problems[0]


@pytest.mark.parametrize(
    ("confidence", "topics", "expected"),
    [(1, {}, [ASSIGN]), (0.9, {}, None), (1, {"q": [span(AUDIT) | {"confidence": 0.5}]}, None)],
    ids=["checked evidence", "the machine's evidence", "the topic of its id is unchecked"],
)
def test_a_verified_answer_teaches_where_to_look_only_from_what_was_checked(
    confidence, topics, expected, lines
):
    answer = {"choices": ["yes"], "evidence": [span(ASSIGN) | {"confidence": confidence}]}
    record = {"name": "a", "text": TEXT, "passages": topics, "answers": {"q": answer}}
    seen = view(load_labels(lines(record | {"verified": ["question:q"]})))
    assert (seen["a", "question", "q"], seen.get(("a", "topic", "q"))) == (("yes",), expected)


def test_cuad_s_json_is_read_with_or_without_repeated_categories(lines):
    def category(name, *quotes):
        return {
            "id": f"A__{name}",
            "answers": [{"text": each, "answer_start": TEXT.index(each)} for each in quotes],
        }

    categories = [
        category("Audit Rights_0", AUDIT),
        category("Audit Rights_1", ASSIGN),
        category("Rofr/Rofo/Rofn"),
    ]
    labels = load_labels(
        lines({"data": [{"title": "A", "paragraphs": [{"context": TEXT, "qas": categories}]}]})
    )
    assert view(labels) == {
        ("A", "topic", "audit-rights"): [AUDIT, ASSIGN],
        ("A", "topic", "rofr-rofo-rofn"): [],
    }
    assert field(labels, "topic", "rofr-rofo-rofn").title == "First refusal, offer or negotiation"


def test_contractnli_s_json_labels_questions_and_their_topics(lines):
    annotations = {
        "nda-1": {"choice": "Contradiction", "spans": [0]},
        "nda-2": {"choice": "NotMentioned", "spans": []},
        "nda-3": {"choice": "Entailment", "spans": [0], "evidence_chars": [list(span(AUDIT).values())]},
    }
    nda = {"file_name": "n", "text": TEXT, "spans": [list(span(ASSIGN).values())]}
    seen = view(
        load_labels(lines({"documents": [nda | {"annotation_sets": [{"annotations": annotations}]}]}))
    )
    assert [seen["n", "topic", question] for question in annotations] == [[ASSIGN], [], [AUDIT]]
    assert [seen["n", "question", question] for question in annotations] == [
        ("no",),
        ("not-mentioned",),
        ("yes",),
    ]


def test_a_missing_path_or_a_plain_folder_is_a_wrong_call(tmp_path):
    with pytest.raises(UsageError, match="no labels at"):
        load_labels(tmp_path / "gone.csv")
    with pytest.raises(UsageError, match="--room"):
        load_labels(tmp_path)


def test_maud_loads_with_its_published_choices(shared):
    published = json.loads((shared / "maud" / "questions.json").read_text(encoding="utf-8"))
    labels = load_labels(shared / "maud" / "answers.csv")
    assert len(view(labels)) == 2902 and not labels.problems
    assert all(set(each.choices) <= set(published[each.id]["choices"]) for each in labels.fields)
