import pytest

from tests.analysis.making import TARGET, analysed, contract

LIKELY, REVIEW, NOTHING, CLEAR = (
    "consent likely",
    "needs review",
    "nothing found, unchecked",
    "no consent needed",
)
STRUCTURES = ("stock", "asset", "forward-merger", "reverse-merger")
OPENING = "SUPPLY AGREEMENT\n\n1. Goods. Supplier will deliver goods.\n\n"
BAN = "2. Assignment. No party named here may assign this Agreement without consent."
CONTROL = "3. Control. This clause applies when control changes hands."
RESTRICTED = {
    "restricts-assignment": "yes",
    "assignment-needs-consent": "yes",
    "assignment-binds": "both",
    "assignment-exceptions": "none",
}
SUCCESSOR = {
    "assignment-exceptions": "successor",
    "successor-exception-for": "Supplier",
    "successor-exception-conditional": "no",
}
CHANGE = {
    "change-of-control-effect": "consent",
    "change-of-control-of": "Supplier",
    "change-of-control-triggers": "stock;merger;assets",
    "change-of-control-conditional": "no",
}


def verdict(made, structure="asset", **settings):
    (row,) = analysed(made, structure=structure, **settings).consents
    return row.verdicts[0]


def outcomes(made, **settings):
    return tuple(verdict(made, structure, **settings).outcome for structure in STRUCTURES)


def assignment(labels=(), *, clause=BAN, **rest):
    return contract(
        OPENING + clause, found={"anti-assignment": "may assign"}, labels=RESTRICTED | dict(labels), **rest
    )


def control(labels=(), *, text=CONTROL, **rest):
    found = {"change-of-control": "This clause"}
    return contract(OPENING + text, found=found, labels=CHANGE | dict(labels), **rest)


ASSIGNMENTS = {
    "binds both": ({}, (NOTHING, LIKELY, NOTHING, NOTHING)),
    "binds the target": ({"assignment-binds": "Supplier"}, (NOTHING, LIKELY, NOTHING, NOTHING)),
    "binds the target by its own name": ({"assignment-binds": "ACME"}, (NOTHING, LIKELY, NOTHING, NOTHING)),
    "binds the counterparty": (
        {"assignment-binds": "Customer", "assignment-reaches": "change-of-control"},
        (NOTHING, NOTHING, NOTHING, NOTHING),
    ),
    "binds a stranger": ({"assignment-binds": "Agent"}, (NOTHING, REVIEW, NOTHING, NOTHING)),
    "binds nobody known": ({"assignment-binds": ""}, (NOTHING, REVIEW, NOTHING, NOTHING)),
    "a flat ban": ({"assignment-needs-consent": "no"}, (NOTHING, LIKELY, NOTHING, NOTHING)),
    "operation of law": ({"assignment-reaches": "operation-of-law"}, (NOTHING, LIKELY, LIKELY, REVIEW)),
    "merger": ({"assignment-reaches": "merger"}, (NOTHING, LIKELY, LIKELY, LIKELY)),
    "change of control": ({"assignment-reaches": "change-of-control"}, (LIKELY, LIKELY, LIKELY, LIKELY)),
    "affiliates and lenders only": (
        {"assignment-exceptions": "affiliate;lender"},
        (NOTHING, LIKELY, NOTHING, NOTHING),
    ),
    "the target's exception": (SUCCESSOR, (NOTHING, NOTHING, NOTHING, NOTHING)),
    "both parties' exception": (
        SUCCESSOR | {"successor-exception-for": "both", "assignment-reaches": "merger"},
        (NOTHING, NOTHING, NOTHING, NOTHING),
    ),
    "the counterparty's exception": (
        SUCCESSOR | {"successor-exception-for": "Customer", "assignment-reaches": "merger"},
        (NOTHING, LIKELY, LIKELY, LIKELY),
    ),
    "a conditional exception": (
        SUCCESSOR | {"successor-exception-conditional": "yes", "assignment-reaches": "merger"},
        (NOTHING, REVIEW, REVIEW, REVIEW),
    ),
    "nobody's exception": (SUCCESSOR | {"successor-exception-for": ""}, (NOTHING, REVIEW, NOTHING, NOTHING)),
    "an exception is no help in a stock sale": (
        SUCCESSOR | {"assignment-reaches": "change-of-control"},
        (REVIEW, NOTHING, NOTHING, NOTHING),
    ),
}


@pytest.mark.parametrize(("labels", "expected"), ASSIGNMENTS.values(), ids=ASSIGNMENTS)
def test_an_assignment_clause_bites_by_structure_party_and_exception(labels, expected):
    assert outcomes(assignment(labels)) == expected


CONTROLS = {
    "every transaction": ({}, (LIKELY, LIKELY, LIKELY, LIKELY)),
    "either party's": ({"change-of-control-of": "both"}, (LIKELY, LIKELY, LIKELY, LIKELY)),
    "the counterparty's": ({"change-of-control-of": "Customer"}, (NOTHING, NOTHING, NOTHING, NOTHING)),
    "nobody's": ({"change-of-control-of": ""}, (REVIEW, REVIEW, REVIEW, REVIEW)),
    "stock only": ({"change-of-control-triggers": "stock"}, (LIKELY, NOTHING, REVIEW, LIKELY)),
    "assets only": ({"change-of-control-triggers": "assets"}, (NOTHING, LIKELY, REVIEW, NOTHING)),
    "merger only": ({"change-of-control-triggers": "merger"}, (NOTHING, NOTHING, LIKELY, LIKELY)),
    "undefined": ({"change-of-control-triggers": "defined-elsewhere"}, (LIKELY, REVIEW, LIKELY, LIKELY)),
    "conditional": ({"change-of-control-conditional": "yes"}, (REVIEW, REVIEW, REVIEW, REVIEW)),
    "termination only": ({"change-of-control-effect": "termination"}, (REVIEW, REVIEW, REVIEW, REVIEW)),
    "no consequence found": ({"change-of-control-effect": "none"}, (REVIEW, REVIEW, REVIEW, REVIEW)),
}


@pytest.mark.parametrize(("labels", "expected"), CONTROLS.values(), ids=CONTROLS)
def test_a_change_of_control_clause_is_tested_under_every_structure(labels, expected):
    assert outcomes(control(labels)) == expected


FIGURE_1 = (
    "17. Assignment. Neither Company nor Manager may assign this Agreement unless the other has "
    "agreed in writing "
    "beforehand, except that Manager needs no such consent to assign it to an affiliate, to the buyer of "
    "substantially all of Manager's assets, or to a lender as security. A merger of Manager, or a "
    "change in who "
    "holds its stock, shall not be deemed an assignment."
)


@pytest.mark.parametrize(
    ("target", "expected", "words"),
    [
        ("Oak Hotels, Inc.", (NOTHING, LIKELY, NOTHING, NOTHING), "only the counterparty may assign"),
        ("Elm Management LLC", (NOTHING, NOTHING, NOTHING, NOTHING), "lets the target assign to a successor"),
    ],
)
def test_the_2019_papers_clause_cuts_one_way(target, expected, words):
    labels = SUCCESSOR | {
        "assignment-exceptions": "affiliate;successor;lender",
        "successor-exception-for": "Manager",
    }
    made = assignment(
        labels, clause=FIGURE_1, parties={"Oak Hotels, Inc.": "Company", "Elm Management LLC": "Manager"}
    )
    assert outcomes(made, target=target) == expected
    assert words in verdict(made, target=target).reasoning


def test_a_contract_can_be_assignable_and_yet_terminable():
    made = contract(
        f"{OPENING}{BAN}\n\n{CONTROL}",
        found={"anti-assignment": "may assign", "change-of-control": "This clause"},
        labels=RESTRICTED | SUCCESSOR | CHANGE | {"change-of-control-effect": "notice;termination"},
    )
    assert verdict(made).effects == {"notice": "likely", "termination": "likely"}


def test_the_definition_decides_the_triggers_and_is_quoted_with_the_clause():
    text = (
        '2. Terms. "Change of Control" means a sale of most of a party\'s voting stock.\n\n'
        "3. Control. This clause requires consent at least thirty (30) days before a Change of Control."
    )
    made = control({"change-of-control-triggers": "defined-elsewhere"}, text=text)
    assert outcomes(made) == (LIKELY, NOTHING, REVIEW, LIKELY)
    stock = verdict(made, "stock")
    assert [(cite.field, cite.section) for cite in stock.cites] == [
        ("definition", "2"),
        ("change-of-control", "3"),
    ]
    assert stock.deadline == "at least thirty (30) days before a Change of Control"


UNSURE = ["assignment-reaches", "change-of-control-effect", "change-of-control-triggers"]
PLAIN_ASSIGNMENTS = {
    "deemed": ("A change of control shall be deemed an assignment.", (LIKELY, LIKELY, LIKELY, LIKELY)),
    "a merger deemed": ("A merger constitutes an assignment.", (REVIEW, LIKELY, LIKELY, LIKELY)),
    "by merger": ("Supplier shall not assign it by merger.", (REVIEW, LIKELY, LIKELY, LIKELY)),
    "denied": ("No change of control shall be deemed an assignment.", (REVIEW, LIKELY, REVIEW, REVIEW)),
    "denied later": ("A merger is not deemed an assignment.", (REVIEW, LIKELY, REVIEW, REVIEW)),
}


@pytest.mark.parametrize(("words", "expected"), PLAIN_ASSIGNMENTS.values(), ids=PLAIN_ASSIGNMENTS)
def test_plain_words_settle_an_unsure_reach_but_only_against_the_target(words, expected):
    text = f"{OPENING}{BAN} {words}"
    made = contract(text, found={"anti-assignment": ["may assign", words]}, labels=RESTRICTED, unsure=UNSURE)
    assert outcomes(made) == expected


PLAIN_CONTROLS = {
    "undefined": ("allows no change of control without consent", (LIKELY, REVIEW, LIKELY, LIKELY)),
    "spelled out": ("requires consent to a merger or a sale of stock", (LIKELY, REVIEW, LIKELY, LIKELY)),
    "allowed": ("allows a change of control without consent", (REVIEW, REVIEW, REVIEW, REVIEW)),
    "not required": ("does not require consent to a change of control", (REVIEW, REVIEW, REVIEW, REVIEW)),
}


@pytest.mark.parametrize(("words", "expected"), PLAIN_CONTROLS.values(), ids=PLAIN_CONTROLS)
def test_plain_words_settle_an_unsure_change_of_control(words, expected):
    labels = {"change-of-control-triggers": "stock;merger"}
    assert outcomes(control(labels, text=f"3. Control. This clause {words}.", unsure=UNSURE)) == expected


def test_an_undefined_change_of_control_never_rules_out_an_asset_sale():
    text = "3. Control. This clause applies on a change of control."
    assert verdict(control({"change-of-control-triggers": "stock"}, text=text)).outcome == REVIEW


def test_the_counterpartys_deemed_assignment_is_not_the_targets():
    clause = f"{BAN} A change of control of Customer shall be deemed an assignment."
    labels = {"assignment-reaches": "change-of-control", "change-of-control-of": "Customer"}
    assert verdict(assignment(labels, clause=clause), "stock").outcome == REVIEW


def test_the_preamble_supplies_a_party_that_the_pack_missed():
    preamble = (
        f'It is made between {TARGET}, an Ohio company ("Supplier"), and Birch Retail LLC ("Customer").'
    )
    made = assignment(
        {"assignment-binds": "Supplier"},
        clause=f"{preamble}\n\n{BAN}",
        parties={"Birch Retail LLC": "Customer"},
    )
    assert verdict(made).outcome == LIKELY
    assert verdict(made, target="Birch Retail").outcome == NOTHING


def licence(grant):
    return contract(
        f"{OPENING}2. License. {grant} a license to the Software.", found={"license-grant": "a license"}
    )


DOUBTS = {
    "a possible finding": (contract(OPENING + BAN, possible={"anti-assignment": "may assign"}), "possible"),
    "a clause that the pack missed": (contract(OPENING + BAN), "possible"),
    "an unsure answer": (assignment(unsure=["restricts-assignment"]), "needs confirming"),
    "an unsure party": (
        assignment({"assignment-binds": "Customer"}, unsure=["assignment-binds"]),
        "needs confirming",
    ),
    "a redaction": (assignment(SUCCESSOR, clause=BAN.replace("consent", "[***] consent")), "redacted"),
    "an unnoticed condition": (
        assignment(SUCCESSOR, clause=f"{BAN} A buyer of its assets may take it, if not a competitor."),
        "may have a condition",
    ),
    "an exception for mergers alone": (
        assignment(SUCCESSOR, clause=f"{BAN} A successor by merger may take it."),
        "does not name an asset sale",
    ),
    "a partly read file": (contract(OPENING, status="partial", problem="Page 2 is lost."), "only part"),
    "an unreadable file": (contract("", status="unreadable", parties={}), "could not be read"),
    "a poor scan": (contract(OPENING, poor_pages=[1]), "poor scan"),
    "an unknown kind": (contract(OPENING, kind="lease", unknown_kind=True), "no pack knows"),
    "the target is no party": (assignment(parties={"Pine Ltd": "Buyer", "Fir Ltd": "Seller"}), "not among"),
    "a silent license to the target": (licence("Customer grants Supplier"), "grants a license to the target"),
    "a license to someone": (licence("There is"), "may grant a license"),
}


@pytest.mark.parametrize(("made", "reason"), DOUBTS.values(), ids=DOUBTS)
def test_a_doubt_needs_review_and_says_why(made, reason):
    found = verdict(made)
    assert found.outcome == REVIEW
    assert reason in found.reasoning.lower()


def test_a_license_matters_only_if_it_is_to_the_target_and_changes_hands():
    assert outcomes(licence("Customer hereby grants to Supplier")) == (NOTHING, REVIEW, REVIEW, REVIEW)
    assert outcomes(licence("Supplier hereby grants to Customer")) == (NOTHING,) * 4


def test_words_that_the_answer_missed_need_review():
    made = assignment(clause=BAN.replace("Agreement", "Agreement, by operation of law or otherwise,"))
    assert outcomes(made) == (NOTHING, LIKELY, REVIEW, REVIEW)


@pytest.mark.parametrize(
    ("binds", "expected"), [("Supplier", REVIEW), ("Customer", REVIEW), ("both", LIKELY)]
)
def test_nothing_is_drawn_from_who_is_who_until_the_target_is_confirmed(binds, expected):
    assert verdict(assignment({"assignment-binds": binds}), target=None).outcome == expected


def test_stock_and_asset_stand_side_by_side_until_a_structure_is_set():
    (row,) = analysed(assignment(), structure=None).consents
    assert [(each.structure, each.outcome) for each in row.verdicts] == [
        ("stock", NOTHING),
        ("asset", LIKELY),
    ]


def test_rows_that_need_review_come_in_order_of_substance():
    rows = analysed(
        contract(OPENING + BAN, "a.txt", possible={"anti-assignment": "may assign"}),
        control({"change-of-control-of": ""}, name="b.txt"),
        control({"change-of-control-effect": "termination"}, text=f"{CONTROL} So it ends.", name="c.txt"),
    ).consents
    assert [(row.name, row.outcome) for row in rows] == [(f"{each}.txt", REVIEW) for each in "cba"]


def test_only_a_persons_check_clears_a_contract():
    topics = ["anti-assignment", "change-of-control"]
    spared = {"assignment-binds": "Customer"}
    assert verdict(contract(OPENING)).outcome == NOTHING
    assert verdict(contract(OPENING, verified=topics[:1])).outcome == NOTHING
    assert verdict(contract(OPENING, verified=topics)).outcome == CLEAR
    assert verdict(assignment(spared, verified=topics)).outcome == NOTHING
    assert verdict(assignment(spared, verified=[*topics, *RESTRICTED])).outcome == CLEAR


ELM = "9 Elm Street, Reno, NV 89501"
ADDRESSES = {
    "a block": f"If to Supplier:\n\n1 Mill Road, Troy, NY 12180\n\nIf to Customer:\n\n{ELM}",
    "a copy": f"If to the Customer, to: {ELM}, with a copy to: 4 Law Court, Reno, NV 89502",
    "a sentence": f"Notices to Birch Retail shall be sent to {ELM}. They take effect at once.",
    "the preamble": f"{TARGET} and Birch Retail LLC, with offices at {ELM} (“Customer”) agree.",
}


@pytest.mark.parametrize("text", ADDRESSES.values(), ids=ADDRESSES)
def test_the_row_gives_the_counterpartys_address(text):
    assert analysed(contract(OPENING + text)).consents[0].address == ELM
