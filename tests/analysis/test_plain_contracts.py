"""Textbook clauses from their words to the consent schedule, through the built-in packs."""

import pytest
from msgspec.structs import replace

from finecomb.export.summary import headlines
from finecomb.packs.pack import apply_packs
from finecomb.packs.storage import default_packs
from finecomb.text.assemble import from_text
from tests.analysis.making import analysed

CONTRACT = """SUPPLY AGREEMENT

This Supply Agreement (this "Agreement") is entered into as of March 3, 2021 by and between Alder Components,
Inc., a Delaware corporation ("Supplier"), and Birch Retail LLC, an Ohio company ("Customer").

1. Supply. Supplier shall sell to Customer the products listed in each purchase order.

2. Payment. Customer shall pay each invoice within thirty (30) days after receipt.

3. Term. This Agreement shall commence on the date above and continue for ten (10) years.

4. Transfers. {}

5. Governing Law. This Agreement shall be governed by the laws of the State of New York.
"""
MUTUAL = "Neither party may assign this Agreement without the prior written consent of the other party."
ONE_WAY = "Supplier shall not assign this Agreement without the prior written consent of Customer."
# A letter each for stock, asset, forward merger and reverse merger: `C` is "consent likely", `r` is
# "needs review", and `-` is that or "nothing found". First Supplier is the target, then Customer.
CLAUSES = {
    "mutual": (MUTUAL, "-C--", "-C--"),
    "one way": (ONE_WAY, "-C--", "----"),
    "operation of law": (
        MUTUAL.replace("Agreement", "Agreement by operation of law or otherwise"),
        "-CCr",
        "-CCr",
    ),
    "deemed": (f"{ONE_WAY} Any change of control of Supplier shall be deemed an assignment.", "CCCC", "----"),
    "terminable": (
        "Customer may terminate this Agreement if Supplier undergoes a change of control.",
        "rrrr",
        "----",
    ),
}
ALLOWED = {"C": ["consent likely"], "r": ["needs review"], "-": ["needs review", "nothing found, unchecked"]}


@pytest.fixture(scope="module")
def reviewed():
    packs = default_packs()

    def review(clause):
        document = from_text(CONTRACT.format(clause))
        return replace(apply_packs(document, packs), name="a.txt", verified=[]), document

    return review


@pytest.mark.parametrize(("clause", "supplier", "customer"), CLAUSES.values(), ids=CLAUSES)
def test_a_textbook_clause_gets_the_textbook_outcome(reviewed, clause, supplier, customer):
    made = reviewed(clause)
    for target, letters in (("Alder Components", supplier), ("Birch Retail", customer)):
        for structure, letter in zip(
            ("stock", "asset", "forward-merger", "reverse-merger"), letters, strict=True
        ):
            (verdict,) = analysed(made, target=target, structure=structure).consents[0].verdicts
            assert verdict.outcome in ALLOWED[letter], (target, structure, verdict.reasoning)


def test_the_summary_says_when_the_target_is_no_party(reviewed):
    lines = headlines(analysed(reviewed(MUTUAL), target="Cedar Mills"))
    assert "The target was not identified as a party to 1 contract." in lines
