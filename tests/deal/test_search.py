import pytest
from hypothesis import given
from hypothesis import strategies as st

from finecomb.errors import UsageError
from finecomb.field import Field
from finecomb.record import Record
from tests.deal.making import make_deal, passage, put

CLAUSE = "Neither party may assign this Agreement."
TEXTS = {
    "loose": "Control of the site does not change. AT&T may NOT assign staff. The Société pays $2,500.",
    "phrase": f"😀 Section 12.3(a) covers a change\nof control. {CLAUSE} The license is non-exclusive.",
}


@pytest.fixture(scope="module")
def deal(tmp_path_factory):
    records = [Record(name=name, text=text) for name, text in TEXTS.items()]
    records[1].passages, records[1].states = {"t": [passage(TEXTS["phrase"], CLAUSE, page=3)]}, {"t": "found"}
    with make_deal(
        tmp_path_factory.mktemp("deal"), [Field(id="t", type="topic", title="T")], records
    ) as made:
        yield made


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ("change of control", ["change\nof control", "Control"]),
        ('"change of control" license', ["change\nof control"]),
        ("12.3(a)", ["12.3(a"]),
        ("AT&T", ["AT&T"]),
        ("non-exclusive", ["non-exclusive"]),
        ("NOT assign", ["NOT assign"]),
        ("societe", ["Société"]),
        ("$2,500", ["2,500"]),
        ("licenses", ["license"]),
        ('"unclosed', []),
        ("text: lic*", []),
        ("staff OR license", []),
        ("( -", []),
    ],
)
def test_a_querys_punctuation_is_text(deal, query, matches):
    assert [TEXTS[hit.name][hit.start : hit.end] for hit in deal.search(query).hits] == matches


@given(st.text(st.characters() | st.sampled_from('"*():^+- \0'), max_size=20))
def test_no_query_is_a_syntax_error(deal, query):
    assert deal.search(query).total <= 2


def test_a_search_within_a_topic_gives_its_passages(deal):
    assert deal.search("assign").total == 2
    (hit,) = deal.search("assign", topic="t").hits
    assert (TEXTS[hit.name][hit.start : hit.end], hit.page) == (CLAUSE, 3)
    assert hit.parts == (("Neither party may ", False), ("assign", True), (" this Agreement.", False))
    with pytest.raises(UsageError, match="no topic"):
        deal.search("assign", topic="other")


def test_a_replaced_files_old_words_are_not_found(tmp_path):
    with make_deal(tmp_path, [], [Record(name="a", text="first draft")]) as deal:
        put(deal, Record(name="a", text="second draft"))
        assert [deal.search(word).total for word in ("first", "second", "draft")] == [0, 1, 1]
