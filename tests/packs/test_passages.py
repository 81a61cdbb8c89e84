from types import SimpleNamespace

import numpy as np
import pytest

from finecomb.field import Field
from finecomb.packs.card import Card
from finecomb.packs.corrections import Correction
from finecomb.packs.pack import Pack, apply_packs
from finecomb.packs.passages import from_sentences, from_spans, with_safeguards
from finecomb.packs.scores import Scores
from finecomb.packs.topics.context import context_of
from finecomb.packs.topics.taught import Wording
from finecomb.record import Passage
from finecomb.text.assemble import from_text
from finecomb.text.tokens import tokenise

DOCUMENT = from_text(
    "Fees are due. No party may assign. Consent is needed. A CHANGE IN\nCONTROL ends it. That is all."
)


def scores_of(*confidences):
    column = np.array(confidences, np.float32)[:, None]
    return Scores(
        DOCUMENT, tokenise(DOCUMENT), ("topic",), column, column >= 0.5, np.array([0.1], np.float32)
    )


def quotes(passages):
    return [DOCUMENT.quote(passage.start, passage.end) for passage in passages]


def test_adjacent_found_sentences_are_one_passage_as_sure_as_the_surest():
    found = from_sentences(scores_of(0, 0.6, 0.9, 0, 0.7))["topic"]
    assert quotes(found.passages) == ["No party may assign. Consent is needed.", "That is all."]
    assert [passage.confidence for passage in found.passages] == [0.9, 0.7]


@pytest.mark.parametrize(("best", "state"), [(0.05, "not-found"), (0.1, "possible"), (0.5, "found")])
def test_the_state_follows_the_best_sentence_whatever_the_floor(best, state):
    assert from_sentences(scores_of(0, best, 0, 0, 0), floor=0.01)["topic"].state == state


def test_candidates_come_best_first_down_to_the_floor():
    scores = scores_of(0.02, 0.3, 0.9, 0, 0)
    assert quotes(from_sentences(scores)["topic"].candidates) == [
        "Consent is needed.",
        "No party may assign.",
    ]
    assert len(from_sentences(scores, floor=0.01)["topic"].candidates) == 3


def test_a_sentence_that_names_its_topic_is_at_least_possible():
    field = Field(id="topic", type="topic", title="Topic", phrases=("change in control",))
    found = from_sentences(with_safeguards(scores_of(0, 0, 0, 0, 0), [field]))["topic"]
    assert (found.state, quotes(found.candidates)) == ("possible", ["A CHANGE IN CONTROL ends it."])


def test_a_faint_sign_of_a_critical_topic_is_possible():
    field = Field(id="topic", type="topic", title="Topic", critical=True)
    assert from_sentences(with_safeguards(scores_of(0, 0.03, 0, 0, 0), [field]))["topic"].state == "possible"


def test_of_two_overlapping_spans_the_surer_is_the_passage():
    found = from_spans([Passage(0, 4, 0.6), Passage(0, 8, 0.8), Passage(14, 16, 0.1)])
    assert (found.passages, len(found.candidates)) == ([Passage(0, 8, 0.8)], 3)


def test_a_list_item_knows_its_lead_in_and_heading():
    anywhere = "in any country, " * 25
    document = from_text(
        f"7. Restrictions\n\nThe Distributor shall not:\n\n(a) {anywhere}sell any competing product;\n\n"
        f"(b) {anywhere}solicit any customer.\n\nThese duties last for two years."
    )
    context = context_of(document)
    *_, last_item, after = context.lead_in
    assert document.quote(*document.sentences[last_item]).endswith("shall not:")
    assert after == -1
    assert context.headings[context.heading[-2]] == "Restrictions"


def test_a_correction_cannot_hide_a_faint_sign_of_a_critical_topic():
    field = Field(id="topic", type="topic", title="Topic", critical=True)
    faint = SimpleNamespace(score=lambda document, tokens: scores_of(0, 0.03, 0, 0, 0))
    against = Correction("topic", Wording(np.zeros(1, np.int32), np.zeros(1, np.float32), intercept=-10))
    pack = Pack(name="ours", fields=(field,), card=Card(), topics=faint, corrections=(against,))
    assert apply_packs(DOCUMENT, [pack]).states == {"topic": "possible"}
