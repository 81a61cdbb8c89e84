import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer

from finecomb.document import Document, Span
from finecomb.field import Field
from finecomb.measures import measure
from finecomb.measures.candidates import calibration_error, cuad_curve
from finecomb.measures.counts import Counts
from finecomb.measures.facts import measure_facts
from finecomb.measures.questions import contractnli_measures, score_choices
from finecomb.measures.significance import estimate, paired_t_test
from finecomb.measures.topics import measure_topics
from finecomb.record import Example, Fact, Passage, Record

# Ten sentences of nine characters, with a space after each.
DOCUMENT = Document(
    text="".join(f"word{n} w{n}. " for n in range(10)),
    sentences=tuple(Span(n * 10, n * 10 + 9) for n in range(10)),
)


def sentences(*numbers, confidence=1.0):
    return [Passage(*DOCUMENT.sentences[number], confidence) for number in numbers]


def labelled(document=DOCUMENT, **labels):
    return [Example(document, Record(name="a", **labels))]


def score(labels, found, **result):
    results = [Record(name="a", passages={"t": found}, **result)]
    return measure_topics(labelled(passages={"t": labels}), results, ["t"])["t"]


@pytest.mark.parametrize(
    ("labels", "found", "passage", "sentence", "partial", "gapped"),
    [
        ((1, 2), (1, 2), Counts(1, 1, 1, 1), Counts(2, 2, 2, 2), 0, 0),
        ((1, 2), (2, 3), Counts(1, 1, 1, 1), Counts(2, 1, 2, 1), 1, 0),
        ((1, 2, 3), (1, 3), Counts(2, 2, 1, 1), Counts(2, 2, 3, 2), 1, 1),
        ((1, 3), (1, 2, 3), Counts(1, 1, 2, 2), Counts(3, 2, 2, 2), 0, 0),
        ((1,), (2, 5), Counts(2, 0, 1, 0), Counts(2, 0, 1, 0), 0, 0),
        ((), (), Counts(), Counts(), 0, 0),
    ],
)
def test_adjacent_sentences_are_one_passage_and_any_overlap_is_a_hit(
    labels, found, passage, sentence, partial, gapped
):
    scored = score(sentences(*labels), sentences(*found))
    assert (scored.passage, scored.sentence, scored.partial, scored.gapped) == (
        passage,
        sentence,
        partial,
        gapped,
    )


spans = st.lists(st.tuples(st.integers(0, 59), st.integers(1, 9)).map(lambda s: Passage(s[0], s[0] + s[1])))


@given(spans, spans)
def test_tightness_is_the_share_of_found_characters_inside_a_label(labels, found):
    inside, marked = ({at for each in own for at in range(each.start, each.end)} for own in (labels, found))
    examples = labelled(Document(text="x" * 70), passages={"t": labels})
    scored = measure_topics(examples, [Record(name="a", passages={"t": found})], ["t"])["t"]
    assert scored.tightness == (len(inside & marked) / len(marked) if marked else 0)


def test_possible_counts_at_its_own_level_only():
    scored = score(sentences(1), [], states={"t": "possible"})
    assert (scored.contract.recall, scored.possible.recall) == (0, 1)


def test_averages_leave_out_names_dates_and_what_was_not_reviewed():
    fields = [Field(id=each, type="topic", title=each) for each in ("t", "parties", "unreviewed", "absent")]
    examples = labelled(passages={"t": sentences(1), "parties": sentences(2), "absent": []})
    measures = measure(
        examples, [Record(name="a", passages={"t": sentences(1), "unreviewed": sentences(4)})], fields
    )
    assert list(measures.topics) == ["t", "parties", "absent"] and measures.averages()["passage_f1"].mean == 1


def test_cuad_s_curve_takes_the_best_precision_at_any_higher_recall():
    candidates = [
        *sentences(1, confidence=0.9),
        *sentences(5, confidence=0.8),
        *sentences(3, confidence=0.0005),
    ]
    curve = cuad_curve(
        labelled(passages={"t": sentences(1, 3, 7)}), [Record(name="", candidates={"t": candidates})], ["t"]
    )
    assert curve.area == pytest.approx(1 / 3 + 1 / 3 * 2 / 3)
    assert (curve.precision_at(0.6), curve.precision_at(0.8)) == (pytest.approx(2 / 3), 0)


@pytest.mark.parametrize(
    ("topic", "label", "candidate", "matches"),
    [
        ("t", "And/or, B.", "and OR c", True),
        ("t", "a b", "a c", False),
        ("t", "Acme", "by Acme and Bolt", False),
        ("parties", "Acme", "by Acme and Bolt", True),
    ],
)
def test_cuad_matches_on_half_the_words(topic, label, candidate, matches):
    text = label + candidate
    examples = labelled(Document(text=text), passages={topic: [Passage(0, len(label))]})
    results = [Record(name="a", candidates={topic: [Passage(len(label), len(text), 0.5)]})]
    assert cuad_curve(examples, results, [topic]).area == matches


def test_calibration_error_weighs_each_bin_by_its_candidates():
    candidates = [
        *sentences(1, 3, 5, 7, confidence=0.75),
        *sentences(9, confidence=0.5),
        *sentences(0, confidence=0.05),
    ]
    results = [Record(name="a", candidates={"t": candidates})]
    assert calibration_error(labelled(passages={"t": sentences(1, 3, 5)}), results, ["t"]) == pytest.approx(
        0.1
    )


choices = st.sets(st.sampled_from("abc"))


@given(st.lists(st.tuples(choices, choices), max_size=12))
def test_question_scores_agree_with_scikit_learn(pairs):
    labels, given = zip(*pairs, ({"a"}, {"b"}), strict=True)
    binary = MultiLabelBinarizer().fit(labels + given).transform
    scored = score_choices(labels, given)
    assert scored.accuracy == pytest.approx(metrics.accuracy_score(binary(labels), binary(given)))
    assert scored.f1 == pytest.approx(metrics.f1_score(binary(labels), binary(given), average="macro"))


def test_contractnli_averages_a_choice_only_where_it_is_labelled():
    scores = {
        "a": score_choices([["yes"], ["no"]], [["yes"], ["no"]]),
        "b": score_choices([["yes"]], [["no"]]),
    }
    assert contractnli_measures(scores) == {"accuracy": 0.5, "f1_yes": 0.5, "f1_no": 1}


@pytest.mark.parametrize(
    ("value", "labels", "found", "accuracy"),
    [
        ("date", ["5 January 2019"], ["2019-01-05"], 1),
        ("date", ["2019-01-05"], [], 0),
        ("duration", ["P12M"], ["P1Y"], 1),
        ("name", ["Acme Tools, Inc.", "Bolt"], ["BOLT", "ACME TOOLS INC"], 1),
        ("name", ["Acme"], ["Acme", "Bolt"], 0),
    ],
)
def test_a_fact_is_right_when_its_normalised_values_are(value, labels, found, accuracy):
    examples = labelled(facts={"f": list(map(Fact, labels))})
    results = [Record(name="a", facts={"f": list(map(Fact, found))})]
    fact = Field(id="f", type="fact", title="F", value=value)
    assert measure_facts(examples, results, [fact])["f"].accuracy == accuracy


def test_intervals_and_t_tests_agree_with_scipy():
    first, second = [0.5, 0.6, 0.55, 0.7], [0.4, 0.62, 0.41, 0.5]
    interval = stats.ttest_1samp(first, 0).confidence_interval()
    assert (estimate(first).low, estimate(first).high) == pytest.approx(tuple(interval))
    assert paired_t_test(first, second) == pytest.approx(stats.ttest_rel(first, second).pvalue)
    assert (paired_t_test(first, first), paired_t_test([1], [0]), estimate([0.5]).low) == (1, None, None)
