import pytest

from finecomb.packs.manifest import BUILT_IN
from finecomb.packs.pack import apply_packs
from finecomb.packs.storage import default_packs
from finecomb.text.assemble import from_text

OPENING = """SUPPLY AGREEMENT

This Supply Agreement is made on March 3, 2021 between Larkspur Tools, Inc. ("Supplier") and Weir Mills LLC
("Buyer").

1. Orders. Buyer may place orders in writing. Supplier shall ship each order within thirty days.

2. Invoices. Supplier shall send an invoice with each shipment. Buyer shall pay it within forty-five days.

3. """
CLAUSES = {
    "anti-assignment": "Neither party may assign this Agreement without the other party's written consent.",
    "change-of-control": "Buyer may terminate this Agreement if Supplier undergoes a change of control.",
    "governing-law": "This Agreement is governed by the laws of the State of Oregon.",
    "non-compete": "Buyer shall not make, market or sell any product that competes with the Goods.",
    "insurance": "Supplier shall maintain general liability insurance of at least $2,000,000 per occurrence.",
}


@pytest.fixture(scope="module")
def packs():
    return default_packs()


@pytest.mark.parametrize("topic", CLAUSES)
@pytest.mark.parametrize("form", [str, str.upper, lambda text: text.replace("'", "’").replace(" ", "\xa0")])
def test_a_plain_clause_is_found_in_any_typography(packs, topic, form):
    document = from_text(OPENING + form(CLAUSES[topic]))
    (passage,) = apply_packs(document, packs).passages[topic]
    assert document.quote(passage.start, passage.end).casefold().endswith(CLAUSES[topic][-15:].casefold())


def test_a_contract_without_the_clauses_has_none_found(packs):
    record = apply_packs(from_text(OPENING + "Notices. Notices must be in writing."), packs)
    assert "found" not in {record.states[topic] for topic in CLAUSES}
    assert record.answers["restricts-assignment"].choices == ("no",)
    assert "nda-1" not in record.answers


@pytest.mark.parametrize("text", ["", "x", "§ " * 3000, "word " * 5000])
def test_any_text_gets_a_state_for_every_topic(packs, text):
    assert len(apply_packs(from_text(text), packs[:1]).states) == 41


def test_the_built_in_packs_stay_under_60_megabytes():
    assert sum(path.stat().st_size for path in BUILT_IN.rglob("*") if path.is_file()) < 60e6
