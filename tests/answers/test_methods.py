"""What both methods must do."""

import numpy as np
import pytest
from msgspec.structs import replace

from finecomb.field import Field
from finecomb.packs.answers import train_answers
from finecomb.record import Answer, Record
from tests.answers.contracts import corpus, question, quotes, scored, whole

MAY, MAY_NOT = "*{} is free to sublet the premises.", "*{} must never sublet the premises."
SUBLET = question(silent="no")
pytestmark = pytest.mark.parametrize("method", ["default", "crf-pa"])


def trained(field, cases, method):
    return train_answers(*corpus(field, cases), [field], method=method, seed=0)


@pytest.mark.parametrize("rare", [1, 2, 3, 6, 7])
def test_a_rare_choice_leaves_the_common_one_right(method, rare):
    model = trained(SUBLET, [(20, "no", MAY_NOT), (rare, "yes", MAY)], method)
    assert model.answer(scored(MAY_NOT.format("Acme")))["sublet"].choices == ("no",)
    if rare > 2:
        assert model.answer(scored(MAY.format("Acme")))["sublet"].choices == ("yes",)


def test_an_answer_cites_its_evidence(method):
    model = trained(SUBLET, [(10, "no", MAY_NOT), (10, "yes", MAY)], method)
    scores = scored("Rent is due monthly.", MAY.format("Acme"), "The law of Ohio governs.")
    assert quotes(model.answer(scores)["sublet"], scores) == "Acme is free to sublet the premises."


@pytest.mark.parametrize(("silent", "choices"), [("no", ("no",)), (None, ())])
@pytest.mark.parametrize("scores", [scored("Acme is free to sublet the premises."), whole("")])
def test_no_evidence_is_never_a_guess(method, silent, choices, scores):
    model = trained(question(silent=silent), [(3, "no", MAY_NOT), (15, "yes", MAY)], method)
    answer = model.answer(scores)["sublet"]
    assert (answer.choices, answer.evidence) == (choices, ())


@pytest.mark.parametrize(
    ("sentence", "choices"),
    [
        ("*Acme may keep cats.", ("cats",)),
        ("*Acme may keep cats and dogs.", ("cats", "dogs")),
        ("*Acme must keep out all animals.", ("none",)),
    ],
)
def test_several_choices_can_apply_but_none_stands_alone(method, sentence, choices):
    field = question("pets", ("cats", "dogs", "none"), multiple=True)
    cases = [
        (8, "cats", "*{} may keep cats."),
        (8, "dogs", "*{} may keep dogs."),
        (8, "cats dogs", "*{} may keep cats and dogs."),
        (8, "none", "*{} must keep out all animals."),
    ]
    assert trained(field, cases, method).answer(scored(sentence))["pets"].choices == choices


def test_an_answer_of_no_choices_is_learned(method):
    field = question("pets", ("cats", "dogs"), multiple=True)
    cases = [(8, "cats", "*{} may keep cats."), (8, "", "*{} must keep out all animals.")]
    assert (
        trained(field, cases, method).answer(scored("*Acme must keep out all animals."))["pets"].choices == ()
    )


def test_a_quote_with_no_topics_is_all_evidence(method):
    field = Field(id="paid", type="question", title="Paid in")
    pays = [(f"Holder {number} receives {what}.", what) for number in range(8) for what in ("cash", "stock")]
    labels = [Record(name=text, answers={"paid": Answer((what,))}) for text, what in pays]
    model = train_answers(labels, [whole(text) for text, _ in pays], [field], method=method)
    answer = model.answer(whole("Each holder receives stock."))["paid"]
    assert answer.choices == ("stock",)
    assert answer.evidence


def test_labels_that_all_agree_give_an_unsure_answer(method):
    answer = trained(SUBLET, [(12, "yes", MAY)], method).answer(scored(MAY_NOT.format("Acme")))["sublet"]
    assert answer.unsure


def test_labels_that_conflict_give_an_unsure_answer(method):
    model = trained(SUBLET, [(15, "yes", MAY), (15, "no", MAY)], method)
    assert model.answer(scored(MAY.format("Acme")))["sublet"].unsure


@pytest.mark.parametrize("cases", [[], [(4, "yes", "{} pays rent.")]])
def test_a_question_with_nothing_to_learn_from_is_left_unanswered(method, cases):
    answer = trained(SUBLET, cases, method).answer(scored(MAY.format("Acme")))["sublet"]
    assert (answer.choices, answer.unsure) == ((), True)


def test_the_same_seed_gives_the_same_confidence(method):
    cases = [(12, "no", MAY_NOT), (4, "yes", MAY)]
    scores = scored("*Acme is free to sublet.")
    assert trained(SUBLET, cases, method).answer(scores) == trained(SUBLET, cases, method).answer(scores)


def test_damaged_weights_are_refused(method):
    (model,) = trained(SUBLET, [(5, "no", MAY_NOT), (5, "yes", MAY)], method).questions
    with pytest.raises(ValueError, match="damaged"):
        replace(getattr(model, "classifier", model), bias=np.zeros(5, np.float32))
