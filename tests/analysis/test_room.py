import random
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from finecomb.analysis.duplicates import candidate_pairs, differences
from finecomb.analysis.families import touches
from finecomb.analysis.sketches import BINS, sketch_document
from finecomb.deal.documents import DEPARTED
from tests.analysis.making import PARTIES, TARGET, analysed, contract

FIR = {TARGET: "Supplier", "Fir Stores Ltd": "Customer"}


def words(seed, count=400):
    chosen = random.Random(seed)
    return " ".join(f"w{chosen.randrange(5000)}" + "." * (index % 20 == 19) for index in range(count))


def base(name="base.txt", *, day="March 1, 2020", parties=PARTIES, body=None, lead="", **labels):
    text = (
        f"{lead}SUPPLY AGREEMENT\n\nThis Supply Agreement is made on {day} between "
        f"{' and '.join(parties)}.\n\n"
        f"1. Goods. {body or words(name)}\n\n2. Rivals. Supplier will not compete.\n\n3. Prices. They "
        "match the best."
    )
    return contract(text, name, parties=parties, **labels)


def amendment(
    name="amendment.txt", *, cites="the Supply Agreement dated March 1, 2020", parties=PARTIES, **rest
):
    text = (
        f"{rest.pop('title', 'FIRST AMENDMENT')}\n\nThis Amendment is made on June 5, 2022 between "
        f"{' and '.join(parties)}. It amends {cites}.\n\n"
        f"1. Change. {rest.pop('change', 'Section 2 of the Agreement is deleted.')}"
    )
    return contract(text, name, parties=parties, **rest)


def families(*contracts):
    return [[member.digest.name for member in family.members] for family in analysed(*contracts).families]


LINKS = {
    "title, date and parties": ({}, True),
    "an ordinal date": (
        {"cites": "that certain Supply Agreement entered into on the 1st day of March, 2020"},
        True,
    ),
    "no title": ({"cites": "their Agreement dated as of March 1, 2020"}, True),
    "no date": ({"cites": "their contract", "title": "AMENDMENT TO SUPPLY AGREEMENT"}, True),
    "another date": ({"cites": "the Supply Agreement dated May 9, 2018"}, False),
    "another counterparty": ({"parties": FIR}, False),
    "another title": ({"cites": "their contract", "title": "AMENDMENT TO OFFICE LEASE"}, False),
}


@pytest.mark.parametrize(("how", "linked"), LINKS.values(), ids=LINKS)
def test_an_amendment_is_linked_by_its_content(how, linked):
    analysis = analysed(amendment(**how), base())
    assert (analysis.family_of["amendment.txt"].name == "base.txt") == linked
    assert ("Missing agreement" in [request.reason for request in analysis.requests]) != linked


def test_the_date_chooses_between_two_agreements_with_one_counterparty():
    room = base("old.txt", day="July 7, 2015"), base(), amendment()
    assert families(*room) == [["base.txt", "amendment.txt"], ["old.txt"]]


def test_amendments_made_to_several_executives_contracts_stay_apart():
    ann, bob = (PARTIES | {person: "Executive"} for person in ("Ann Lee", "Bob Ray"))
    room = base(parties=ann), amendment("ann.txt", parties=ann), amendment("bob.txt", parties=bob)
    assert families(*room) == [["base.txt", "ann.txt"], ["bob.txt"]]


def test_no_link_is_guessed_between_equal_candidates():
    vague = amendment(cites="their contract", title="AMENDMENT TO SUPPLY AGREEMENT")
    assert len(families(base("old.txt", day="July 7, 2015"), base(), vague)) == 3


def test_a_missing_base_is_asked_for_once_by_name_with_the_missing_amendments():
    third = amendment("third.txt", title="AMENDMENT NO. 3", change="Section 9 is amended.")
    analysis = analysed(amendment(), third)
    missing, gap = analysis.requests
    assert (
        "Supply Agreement between Acme Tools, Inc. and Birch Retail LLC dated March 1, 2020" in missing.text
    )
    assert "amendment 2 to" in gap.text
    assert [row.outcome for row in analysis.consents] == ["needs review"]


@pytest.mark.parametrize(
    ("change", "warned"),
    [
        ("Section 2 of the Agreement is deleted.", {"restraint"}),
        ("Sections 1 and 3 are amended to read: “See Section 2.”", {"most-favored-nation"}),
        ("Section 20 is replaced.", set()),
        (
            "Fir Stores Ltd is substituted for Customer. Section 9 is deleted.",
            {"restraint", "most-favored-nation"},
        ),
        ("The parties now agree otherwise.", {"restraint", "most-favored-nation"}),
    ],
)
def test_a_finding_that_an_amendment_changes_carries_a_warning(change, warned):
    found = base(found={"non-compete": "not compete", "most-favored-nation": "match the best"})
    assert {
        flag.rule.id for flag in analysed(found, amendment(change=change)).flags if flag.warnings
    } == warned


@pytest.mark.parametrize(
    ("changed", "cited", "expected"),
    [
        ("7.3", "7.3(a)", True),
        ("7.3(b)", "7.3", True),
        ("VII", "7.3", True),
        ("4.01", "4.1", True),
        ("Exhibit A", "Exhibit A, 2", True),
        ("7.3", "7.30", False),
        ("7.3(b)", "7.3(a)", False),
        ("2", "Exhibit A, 2", False),
        ("7", None, False),
    ],
)
def test_sections_touch_where_one_holds_the_other(changed, cited, expected):
    assert touches(changed, cited) == expected


BODY = words("shared")
DUPLICATES = {
    "rewrapped": (base("b.txt", body=BODY.replace(" ", "  ")), ["same-text"], 1),
    "one figure": (base("b.txt", body=f"{BODY} Pay 5."), ["version"], 1),
    "a draft": (base("b.txt", body=BODY, day="January 9, 2020", lead="DRAFT\n\n"), ["version"], 1),
    "another year": (base("b.txt", body=BODY, day="March 1, 2021"), ["same-form"], 2),
    "another counterparty": (base("b.txt", body=BODY, parties=FIR), ["same-form"], 2),
    "no date": (base("b.txt", body=BODY, day="signing"), ["same-form"], 2),
    "another text": (base("b.txt"), [], 2),
}


@pytest.mark.parametrize(("other", "relations", "rows"), DUPLICATES.values(), ids=DUPLICATES)
def test_duplicates_share_a_row_only_if_they_are_one_contract(other, relations, rows):
    analysis = analysed(base("a.txt", body=BODY), other)
    assert ([each.relation for each in analysis.duplicates], len(analysis.consents)) == (relations, rows)


def test_unreadable_files_are_not_duplicates_of_each_other():
    analysis = analysed(*(contract("", name, status="unreadable", parties={}) for name in "ab"))
    assert (analysis.duplicates, [each.reason for each in analysis.requests]) == ([], ["Unreadable"] * 2)


def test_a_clause_that_only_another_version_has_is_not_lost():
    signed = base("z.txt", body=BODY)
    draft = base("a.txt", body=BODY, lead="DRAFT\n\n", found={"most-favored-nation": "match the best"})
    analysis = analysed(draft, signed)
    (flag,) = (flag for flag in analysis.flags if flag.name == "a.txt")
    assert (analysis.families[0].name, flag.standing) == ("z.txt", "Needs review")


def test_a_version_that_has_left_the_room_does_not_stand_for_its_family():
    gone = base("a.txt", body=BODY, lead="Old.\n\n", problem=DEPARTED)
    assert families(gone, base("z.txt", body=BODY)) == [["z.txt", "a.txt"]]


def test_a_draft_is_found_among_many_contracts_on_one_form():
    room = [
        base(f"{n}.txt", body=BODY, parties={TARGET: "Supplier", f"Shop{n} Ltd": "Customer"})
        for n in range(30)
    ]
    draft = base("x.txt", body=BODY, lead="DRAFT\n\n", parties={TARGET: "Supplier", "Shop7 Ltd": "Customer"})
    assert [family for family in families(*room, draft) if family[1:]] == [["7.txt", "x.txt"]]


def test_differences_are_narrowed_to_their_words():
    (_, old), (_, new) = (base(body=f"The price is ${price} a box.") for price in (10, 12))
    (found,) = differences("b", new, old)
    assert ("$10" in found.original, "$12" in found.duplicate, found.cite.section) == (True, True, "1")


def test_the_pairs_compared_grow_with_the_documents_even_if_all_are_alike():
    assert len(candidate_pairs(np.zeros((1000, BINS), np.uint32), np.zeros(1000, int))) < 2000


@given(st.integers(0, 10_000), st.integers(0, 600))
def test_a_sketch_estimates_the_shared_runs(seed, kept):
    first = words(seed, 600).replace(".", "").split()
    second = first[:kept] + words(-seed - 1, 600 - kept).replace(".", "").split()
    one, other = ({tuple(text[at : at + 4]) for at in range(len(text) - 3)} for text in (first, second))
    sketches = (np.frombuffer(sketch_document(" ".join(text))[1], np.uint32) for text in (first, second))
    assert np.equal(*sketches).mean() == pytest.approx(len(one & other) / len(one | other), abs=0.17)


def renewing(period, notice=""):
    return {
        "renews-automatically": "yes",
        "renewal-term": period,
        "notice-period-to-terminate-renewal": notice,
    }


TERMS = {
    "expired": ("2025-12-31", {}, ("expired", "2025-12-31", None, False)),
    "ends today": ("2026-01-15", {}, ("expires", "2026-01-15", None, True)),
    "ends this month": ("2026-01", {}, ("expires", "2026-01", None, True)),
    "far off": ("2030-01-01", {}, ("expires", "2030-01-01", None, False)),
    "renewed": ("2020-06-30", renewing("P1Y", "P90D"), ("renews", "2026-06-30", "2026-04-01", True)),
    "too late for notice": (
        "2020-02-29",
        renewing("P1Y", "P3M"),
        ("renews", "2026-02-28", "2026-11-28", True),
    ),
    "monthly": ("1999-02-28", renewing("P1M"), ("renews", "2026-01-31", None, True)),
    "an unknown period": ("2020-06-30", renewing(""), ("renews", None, None, False)),
    "a redacted period": ("2020-06-30", renewing("redacted"), ("renews", None, None, False)),
}


@pytest.mark.parametrize(("ends", "labels", "expected"), TERMS.values(), ids=TERMS)
def test_terms_are_rolled_forward_to_the_chosen_day(ends, labels, expected):
    analysis = analysed(base(labels={"expiration-date": ends, **labels}), as_of=date(2026, 1, 15))
    term = analysis.terms["base.txt"]
    assert (term.state, term.ends, term.notice_by, term.coming) == expected


def test_an_amendment_extends_the_term():
    room = base(labels={"expiration-date": "2023-01-01"}), amendment(labels={"expiration-date": "2029-01-01"})
    assert analysed(*room).terms["base.txt"].ends == "2029-01-01"


def test_rare_reworded_and_foreign_clauses_are_unusual():
    usual = "Neither party's total liability shall exceed the fees paid during the previous twelve months."
    odd = "Supplier answers without limit except where damages pass nine million dollars."

    def made(number, clause=usual, law="Ohio", **found):
        found["cap-on-liability"] = clause
        return base(
            f"{number}.txt", body=f"{words(number)}\n\n{clause}", found=found, labels={"governing-law": law}
        )

    room = [
        *map(made, range(9)),
        made(9, odd),
        made(10, law="Texas"),
        made(11, **{"non-compete": "not compete"}),
    ]
    expected = {("9.txt", "cap-on-liability"), ("10.txt", "governing-law"), ("11.txt", "non-compete")}
    assert {(each.name, each.field) for each in analysed(*room).unusual} == expected
    assert analysed(*room[-4:]).unusual == []
