import random

import pytest

from finecomb.packs.answers import train_answers
from finecomb.record import Answer, Passage, Record
from tests.answers.contracts import corpus, question, quotes, scored

RULE = "*{} shall not sublet the premises."
EXCEPTION = "It may however lend a desk to a sister company."
SUBLET = question()


def trained(cases, field=SUBLET):
    return train_answers(*corpus(field, cases), [field])


def test_an_exception_in_the_next_sentence_decides_and_is_cited():
    model = trained([(15, "no", RULE), (8, "yes", RULE, EXCEPTION)])
    scores = scored(RULE.format("Acme"), EXCEPTION, "Rent is due monthly.", "The law of Ohio governs.")
    answer = model.answer(scores)["sublet"]
    assert answer.choices == ("yes",)
    assert quotes(answer, scores) == f"Acme shall not sublet the premises. {EXCEPTION}"
    assert model.answer(scored(RULE.format("Acme"), "Rent is due monthly."))["sublet"].choices == ("no",)


def test_a_negation_counts_only_where_it_governs():
    yes = "*{} may at any time during the term of this lease sublet, and may not at any time during it smoke."
    no = "*{} may at any time during the term of this lease smoke, and may not at any time during it sublet."
    model = trained([(10, "yes", yes), (10, "no", no)])
    answers = [model.answer(scored(each.format("Acme")))["sublet"].choices for each in (yes, no)]
    assert answers == [("yes",), ("no",)]


def test_a_number_is_the_same_in_words_and_in_digits():
    field = question("notice", ("short", "long"))
    model = trained([(10, "short", "*{} gives 3 days."), (10, "long", "*{} gives 9 days.")], field)
    answers = [
        model.answer(scored(f"*Acme gives {days} days."))["notice"].choices for days in ("three", "nine (9)")
    ]
    assert answers == [("short",), ("long",)]


@pytest.mark.parametrize(("confidence", "unsure"), [(0.9, False), (0.1, True)])
def test_an_answer_from_merely_possible_evidence_is_unsure(confidence, unsure):
    model = trained([(15, "no", RULE), (15, "yes", "*{} is free to sublet.")])
    answer = model.answer(scored("Acme is free to sublet.", confidence=[confidence]))["sublet"]
    assert (answer.choices, answer.unsure, len(answer.evidence)) == (("yes",), unsure, 1)


def test_a_known_phrase_decides_where_the_labels_never_used_its_words():
    field = question("renews-automatically")
    model = trained([(4, "yes", "*{} stays on for good."), (4, "no", "*{} stays on for good.")], field)
    scores = scored("*The term is automatically extended by a year.")
    assert model.answer(scores)[field.id].choices == ("yes",)


def test_an_answer_that_goes_against_a_known_phrase_is_unsure():
    field = question("consent-not-unreasonably-withheld")
    cases = [(150, "no", "*{} needs leave to sublet."), (8, "yes", "*A fair hearing is owed to {}.")]
    scores = scored("*Acme needs leave to sublet.", "Such consent shall not be unreasonably withheld.")
    answer = trained(cases, field).answer(scores)[field.id]
    assert (answer.choices, answer.unsure) == (("no",), True)
    assert "unreasonably" in quotes(answer, scores)


def test_plain_words_add_a_choice_that_the_terms_would_miss():
    field = question("assignment-reaches", ("merger", "operation-of-law", "none"), multiple=True)
    cases = [(150, "none", "*{} needs leave."), (8, "merger operation-of-law", "*Deals of {} are caught.")]
    scores = scored("*Acme needs leave.", "*A merger is deemed an assignment.")
    assert trained(cases, field).answer(scores)[field.id].choices == ("merger",)


def test_marked_evidence_teaches_where_the_topic_was_missed():
    labels, scores = corpus(SUBLET, [(8, "no", RULE.lstrip("*")), (8, "yes", "{} is free to sublet.")])
    for record, each in zip(labels, scores, strict=True):
        record.passages["clause"] = [Passage(*each.document.sentences[1])]
    model = train_answers(labels, scores, [SUBLET])
    answers = [
        model.answer(scored(each))["sublet"].choices
        for each in (RULE.format("Acme"), "*Acme is free to sublet.")
    ]
    assert answers == [("no",), ("yes",)]


def cued(logit, number=0):
    return scored(f"*Clause {number} is obscure.", cues={"sublet=yes": [logit], "sublet=no": [-logit]})


@pytest.fixture(scope="module")
def cued_model():
    logits = [random.Random(number).choice([-4, 4]) for number in range(30)]
    labels = [Record(name="", answers={"sublet": Answer(("yes" if each > 0 else "no",))}) for each in logits]
    return train_answers(labels, [cued(logit, 100 + number) for number, logit in enumerate(logits)], [SUBLET])


@pytest.mark.parametrize(("logit", "choice"), [(4, "yes"), (-4, "no")])
def test_an_encoders_cues_decide_where_words_cannot(cued_model, logit, choice):
    assert cued_model.answer(cued(logit))["sublet"].choices == (choice,)


def test_a_model_that_misses_its_cues_is_unsure(cued_model):
    assert cued_model.answer(scored("*The clause is obscure."))["sublet"].unsure
