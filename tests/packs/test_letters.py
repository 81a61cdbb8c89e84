"""Letters, forms and short deeds, which have no preamble, through the built-in packs."""

import pytest

from finecomb.packs.pack import apply_packs
from finecomb.packs.storage import default_packs
from finecomb.text.assemble import from_text

ENGAGEMENT = """Sorrel & Finch LLP
90 State Street, Boston, MA 02109

Ms. Carla Jensen, Chief Financial Officer
Dunmore Textiles, Inc.
4 Mill Road, Lowell, MA 01852

Dear Ms. Jensen,

Engagement Letter

Our fee is $20,000 a month. For eighteen months you will engage no other adviser.

Very truly yours,
Sorrel & Finch LLP"""
OFFER = """Priya Raman
18 Alder Court

Re: Offer of Employment

Dear Priya:

Brightwater Analytics, Inc. (the "Company") is pleased to offer you the position of Vice President. Your
salary will be $240,000 a year.

Sincerely,

Tom Alcott"""
CONSENT = """CONSENT TO ASSIGNMENT

Ferris Property Trust ("Landlord") consents to the assignment by Oakline Dental, P.C. ("Tenant") to Smilewell
Partners LLC ("Assignee") of the lease of Suite 210. Tenant remains liable for the rent."""
NOTE = """PROMISSORY NOTE

For value received, Ardent Robotics, Inc., a Delaware Corporation, promises to pay to Lowell Family Office LP
the sum of $500,000."""
SECRETS = """Dear Sirs,

You will keep our information confidential, use it only to consider an offer, and return or destroy it on
request. You may disclose it to your advisers who need to know it."""
PAPERS = {
    "engagement": (ENGAGEMENT, "services", "Engagement Letter", "Sorrel & Finch LLP; Dunmore Textiles, Inc."),
    "offer": (OFFER, "employment", "Offer of Employment", "Priya Raman; Brightwater Analytics, Inc."),
    "consent": (
        CONSENT,
        "other",
        "CONSENT TO ASSIGNMENT",
        "Ferris Property Trust; Oakline Dental, P.C.; Smilewell Partners LLC",
    ),
    "note": (NOTE, "credit", "PROMISSORY NOTE", "Ardent Robotics, Inc.; Lowell Family Office LP"),
}


@pytest.fixture(scope="module")
def review():
    packs = default_packs()
    return lambda text: apply_packs(from_text(text), packs)


@pytest.mark.parametrize(("text", "kind", "title", "parties"), PAPERS.values(), ids=PAPERS)
def test_a_short_paper_gets_its_kind_title_and_parties(review, text, kind, title, parties):
    record = review(text)
    values = ["; ".join(fact.value for fact in record.facts[name]) for name in ("document-name", "parties")]
    assert [record.kind, *values] == [kind, title, parties]


def test_a_party_that_only_its_place_speaks_for_is_unsure(review):
    assert [party.unsure for party in review(OFFER).facts["parties"]] == [True, False]


def test_an_untitled_confidentiality_letter_is_asked_the_nda_questions(review):
    assert review(SECRETS).answers["nda-16"].choices


def test_a_paper_with_a_critical_clause_is_never_called_not_a_contract(review):
    record = review("The loan is due at once on a change of control of the borrower.")
    assert (record.states["change-of-control"], record.kind) == ("found", "other")
