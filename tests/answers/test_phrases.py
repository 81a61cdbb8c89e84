import pytest

from finecomb.labels import read_fields
from finecomb.packs.answers.phrases import Phrase, _table, known_phrases

BAN = "neither party may assign this agreement without the other's consent"


@pytest.mark.parametrize(
    ("question", "sentence", "choices"),
    [
        ("assignment-exceptions", BAN, ""),
        ("assignment-exceptions", f"{BAN}, except to an affiliate.", "affiliate"),
        (
            "assignment-exceptions",
            "buyer may assign this agreement to a purchaser of its business.",
            "successor",
        ),
        ("assignment-exceptions", "buyer may assign its rights to its lenders as collateral.", "lender"),
        ("assignment-exceptions", "buyer may not assign this agreement, even to an affiliate.", ""),
        ("assignment-exceptions", "this agreement binds the parties' successors and assigns.", ""),
        ("assignment-reaches", f"{BAN}, by operation of law or otherwise.", "operation-of-law"),
        ("assignment-reaches", "buyer may assign it to a successor by merger or operation of law.", ""),
        ("assignment-reaches", "a merger of buyer is deemed an assignment.", "merger"),
        ("assignment-reaches", "a merger of buyer shall not be deemed an assignment.", ""),
        ("assignment-reaches", "any change in control constitutes an assignment.", "change-of-control"),
        ("change-of-control-effect", "seller may terminate on a change of control of buyer.", "termination"),
        ("change-of-control-effect", "buyer shall promptly notify seller of any merger.", "notice"),
        ("restraint-binds-affiliates", "neither seller nor its affiliates shall sell rival goods.", "yes"),
        ("renews-automatically", "the term shall renew each year unless a party objects.", "yes"),
        ("renews-automatically", "the parties may renew the term by mutual agreement.", "no"),
        ("renews-automatically", "the term shall not renew automatically.", "no"),
        ("restricts-assignment", "either party may freely assign this agreement.", "no"),
        ("change-of-control-effect", "a change of control shall not entitle seller to terminate.", "none"),
        ("nda-4", "the recipient is free to use residuals.", "no"),
        ("a-question-of-our-own", BAN, ""),
    ],
)
def test_phrases_speak_for_the_right_choices(question, sentence, choices):
    assert {phrase.choice for phrase in known_phrases(question) if phrase.matches(sentence)} == set(
        choices.split()
    )


def test_every_phrase_names_a_built_in_choice():
    fields = [field for pack in ("commercial", "nda") for field in read_fields(pack)]
    built_in = {(field.id, choice) for field in fields for choice in field.choices}
    assert {
        (name, phrase.choice) for name in _table()["questions"] for phrase in known_phrases(name)
    } <= built_in


def test_a_damaged_phrase_is_refused():
    with pytest.raises(ValueError, match="damaged"):
        Phrase("yes", ("(",), ()).matches("any sentence")
