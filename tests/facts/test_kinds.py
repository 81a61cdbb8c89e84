import pytest
from msgspec.structs import replace

from finecomb.packs.kinds import KINDS, train_kinds
from finecomb.text.assemble import from_text
from finecomb.text.tokens import tokenise

SUPPLY = (
    "The seller shall deliver the goods that the buyer orders, and the buyer agrees to pay for the goods."
)
SECRET = "The recipient shall keep the information secret, and agrees to disclose the information to nobody."


@pytest.fixture(scope="module")
def model():
    return train_kinds([tokenise(from_text(text)) for text in (SUPPLY, SECRET)], ["supply", "nda"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SUPPLY, "supply"),
        (f"Dear Sirs,\n\n{SECRET}", "nda"),
        (f"MUTUAL NON-DISCLOSURE AGREEMENT\n\n{SUPPLY}", "nda"),
        (f"CONFIDENTIAL TREATMENT IS REQUESTED FOR THIS AGREEMENT\n\nSupply Agreement\n\n{SUPPLY}", "supply"),
        (f"AMENDMENT NO. 2 TO SUPPLY AGREEMENT\n\n{SUPPLY}", "amendment"),
        (f"AMENDED AND RESTATED SUPPLY AGREEMENT\n\n{SUPPLY}", "supply"),
        ("This Office Lease is made today. The tenant shall pay rent, and the landlord agrees.", "lease"),
        (f"You join the 2020 Stock Option Plan. {SUPPLY}", "supply"),
        ("Minutes of the picnic committee. We met on Tuesday and ate well.", "not-a-contract"),
        ("", "not-a-contract"),
        ("OVERDRAFT FACILITY\n\nWe can lend you up to $9,000.", "credit"),
        (f"Dear Ann,\n\nRe: Offer of employment\n\n{SUPPLY}", "employment"),
        ("PROMISSORY NOTE\n\nAsh Ltd owes Elm Ltd $500, due in May.", "credit"),
        (f"CONFIDENTIAL OFFER LETTER\n\n{SUPPLY}", "supply"),
        (f"1. Orders\n\n{SUPPLY}\n\nWaiver and Consent\n\n{SUPPLY}", "supply"),
        ("Subject: Picnic\n\nWe met on Tuesday and ate well.", "not-a-contract"),
    ],
)
def test_the_title_and_the_words_give_the_kind(model, text, expected):
    document = from_text(text)
    assert model.kind(document, tokenise(document)) == expected
    assert expected in KINDS


@pytest.mark.parametrize(
    "text",
    [
        "Dear Sirs,\n\nWe will pay you a rebate of 4%. You must buy only from us.",
        "BILL OF SALE\n\nAsh Ltd sells one press to Elm Ltd.",
        "The recipient shall keep the garden tidy, and agrees to lend the mower to nobody.",
    ],
)
def test_a_plain_promise_is_a_contract_and_without_a_secret_no_nda(model, text):
    document = from_text(text)
    assert model.kind(document, tokenise(document)) not in ("not-a-contract", "nda")


def test_a_damaged_model_is_refused(model):
    with pytest.raises(ValueError, match="do not fit"):
        replace(model, keys=model.keys[1:])
