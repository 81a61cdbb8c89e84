import pytest
from msgspec.structs import replace

from finecomb.analysis import builtin_playbook, load_playbook
from finecomb.errors import UsageError
from tests.analysis.making import analysed, contract

RULE = '[[rule]]\nid = "r"\ntitle = "T"\nseverity = "high"\nreason = "R"\nnext-step = "N"\n'
TEXT = "SUPPLY AGREEMENT\n\n1. Rivals. Supplier will not compete.\n\n2. Limit. Liability is capped."
RESTRAINT = {"found": {"non-compete": "not compete"}}


def standings(conditions, *contracts, **settings):
    return [flag.standing for flag in analysed(*contracts, playbook=RULE + conditions, **settings).flags]


def test_the_built_in_playbook_passes_the_checks_that_a_users_does():
    assert load_playbook(builtin_playbook()) == load_playbook(None)


MISTAKES = {
    "syntax": (RULE + "found = [", "not valid TOML"),
    "no rules": ('name = "Ours"', "has no rules"),
    "topic": (
        RULE + 'found = "non-compte"',
        "line 7 (rule 'r'): there is no topic 'non-compte'. Did you mean 'non-compete'?",
    ),
    "choice": (
        RULE + 'answers = { renews-automatically = "maybe" }',
        "line 7 (rule 'r'): there is no choice",
    ),
    "key": (RULE + 'fuond = "insurance"', "line 7: there is no key 'fuond'. Did you mean 'found'?"),
    "table": (RULE.replace("[[rule]]", "[[rules]]"), "line 1: there is no key 'rules'"),
    "severity": (RULE.replace("high", "grave"), "line 4: `severity` is one of critical, high"),
    "missing": (RULE.replace('reason = "R"\n', ""), "line 1: the rule needs a `reason`"),
    "type": (RULE + "found = 3", "line 7: `found` is wrong"),
    "no condition": (RULE, "line 1 (rule 'r'): it needs a condition"),
    "repeated id": ((RULE + 'found = "insurance"\n') * 2, "line 9 (rule 'r'): an earlier rule has this id"),
    "value": (RULE + 'facts = { renewal-term = { at-least = "long" } }', "'long' is not one duration"),
    "unordered": (RULE + 'facts = { governing-law = { at-least = "Ohio" } }', "no least or most"),
    "kind": (
        RULE + 'found = "insurance"\nkinds = ["license"]',
        "line 8 (rule 'r'): there is no kind 'license'",
    ),
    "code": (RULE + "found = \"__import__('os')\"", "there is no topic"),
}


@pytest.mark.parametrize(("text", "message"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_reported_with_its_place(text, message):
    with pytest.raises(UsageError) as raised:
        load_playbook(text)
    assert message in str(raised.value)


RENEWAL = 'facts = { renewal-term = { at-least = "1 year" } }'
LAW = 'facts = { governing-law = { none-of = ["delaware", "New York"] } }'
BINDS = 'found = "non-compete"\ntarget-is = "restraint-binds"'
REACH = 'answers = { restraint-binds-affiliates = "yes" }'
RULES = {
    "found": ('found = ["exclusivity", "non-compete"]', RESTRAINT, ["Unchecked"]),
    "checked": ('found = "non-compete"', RESTRAINT | {"verified": ["non-compete"]}, ["Checked"]),
    "possible": ('found = "non-compete"', {"possible": RESTRAINT["found"]}, ["Needs review"]),
    "not found": ('found = "non-compete"', {}, []),
    "absent": ('absent = "cap-on-liability"', {}, ["Unchecked"]),
    "not absent": ('absent = "cap-on-liability"', {"found": {"cap-on-liability": "capped"}}, []),
    "perhaps absent": (
        'absent = "cap-on-liability"',
        {"possible": {"cap-on-liability": "capped"}},
        ["Needs review"],
    ),
    "absent and unreadable": ('absent = "cap-on-liability"', {"status": "unreadable"}, []),
    "absent and partly read": ('absent = "cap-on-liability"', {"status": "partial"}, []),
    "absent and not looked for": ('absent = "nda-1"', {}, []),
    "twelve months": (RENEWAL, {"labels": {"renewal-term": "P12M"}}, ["Unchecked"]),
    "ninety days": (RENEWAL, {"labels": {"renewal-term": "P90D"}}, []),
    "another law": (LAW, {"labels": {"governing-law": "Texas"}}, ["Unchecked"]),
    "our law": (LAW, {"labels": {"governing-law": "Delaware"}}, []),
    "no law": (LAW, {}, []),
    "binds the target": (BINDS, RESTRAINT | {"labels": {"restraint-binds": "Supplier"}}, ["Unchecked"]),
    "binds the other": (BINDS, RESTRAINT | {"labels": {"restraint-binds": "Customer"}}, []),
    "binds someone": (BINDS, RESTRAINT, ["Needs review"]),
    "an answer": (REACH, RESTRAINT | {"labels": {"restraint-binds-affiliates": "yes"}}, ["Unchecked"]),
    "another answer": (REACH, RESTRAINT, []),
    "an unsure answer": (REACH, RESTRAINT | {"unsure": ["restraint-binds-affiliates"]}, ["Needs review"]),
    "another kind": ('found = "non-compete"\nkinds = "nda"', RESTRAINT, []),
    "an untold kind": (
        'found = "non-compete"\nkinds = "nda"',
        RESTRAINT | {"kind": "other"},
        ["Needs review"],
    ),
    "absent from an untold kind": ('absent = "cap-on-liability"\nkinds = "nda"', {"kind": "other"}, []),
    "an excepted kind": ('found = "non-compete"\nexcept-kinds = "supply"', RESTRAINT, []),
    "this structure": ('found = "non-compete"\nstructures = ["asset"]', RESTRAINT, ["Unchecked"]),
    "another structure": ('found = "non-compete"\nstructures = ["stock"]', RESTRAINT, []),
}


@pytest.mark.parametrize(("conditions", "labels", "expected"), RULES.values(), ids=RULES)
def test_a_rule_fires_where_its_conditions_hold(conditions, labels, expected):
    assert standings(conditions, contract(TEXT, **labels)) == expected


def test_a_restraint_on_the_buyers_group_ranks_first_and_cites_its_clause():
    labels = {"restraint-binds": "Supplier", "restraint-binds-affiliates": "yes"}
    analysis = analysed(
        contract(TEXT + " Again.", "a.txt"), contract(TEXT, "b.txt", labels=labels, **RESTRAINT)
    )
    first = analysis.flags[0]
    assert (first.rule.id, first.rule.severity, first.cites[0].section) == (
        "restraint-binds-group",
        "critical",
        "1",
    )
    assert "restraint" not in [flag.rule.id for flag in analysis.flags]
    assert list(analysis.flags_of) == ["b.txt", "a.txt"]


def test_a_restraint_is_not_dismissed_before_the_target_is_confirmed():
    made = contract(TEXT, labels={"restraint-binds": "Customer"}, **RESTRAINT)
    assert standings(BINDS, made, target=None) == ["Needs review"]


def test_a_restraint_is_not_dismissed_on_a_weak_guess_at_the_party():
    record, document = contract(TEXT, labels={"restraint-binds": "Customer"}, **RESTRAINT)
    record.facts["restraint-binds"] = [replace(record.facts["restraint-binds"][0], confidence=0.7)]
    assert standings(BINDS, (record, document)) == ["Needs review"]


OURS, THEIRS, UNTOLD = "against the target", "against the counterparty only", "not established"
MINIMUM, AT_WILL = "minimum-commitment", "termination-for-convenience"


@pytest.mark.parametrize(
    ("topic", "sentences", "said"),
    [
        (MINIMUM, ["In each year, Supplier shall purchase at least 500 units."], OURS),
        (MINIMUM, ["The Customer agrees to order at least 500 units."], THEIRS),
        (MINIMUM, ["At least 500 units shall be purchased from Supplier."], UNTOLD),
        (MINIMUM, ["Each dealer appointed by Customer shall purchase 500 units."], UNTOLD),
        (MINIMUM, ["Customer shall buy 500 units.", "Supplier shall spend $9,000 on them."], OURS),
        (MINIMUM, ["Customer shall buy 500 units.", "The other side's quota is 90 units."], UNTOLD),
        ("most-favored-nation", ["If Supplier offers anyone a lower price, it applies here."], OURS),
        ("most-favored-nation", ["Customer shall not, at any time, charge others less."], THEIRS),
        ("covenant-not-to-sue", ["In the term, neither party shall contest the marks."], OURS),
        (AT_WILL, ["Customer may terminate this Agreement at any time."], OURS),
        (AT_WILL, ["Supplier may, on 30 days' notice, terminate this Agreement."], THEIRS),
        (AT_WILL, ["Either party may terminate this Agreement at any time."], OURS),
        (AT_WILL, ["Customer or Supplier may terminate this Agreement at any time."], OURS),
    ],
)
def test_a_flag_says_whom_its_clause_works_against_and_is_kept_either_way(topic, sentences, said):
    analysis = analysed(contract("\n\n".join(sentences), found={topic: sentences}))
    [flag] = [flag for flag in analysis.flags if flag.rule.id == topic]
    assert said in " ".join([flag.detail, *flag.doubts])
    assert flag.standing == ("Needs review" if said == THEIRS else "Unchecked")


def test_against_target_needs_a_topic():
    with pytest.raises(UsageError, match="it needs `found`"):
        standings('absent = "cap-on-liability"\nagainst-target = true', contract(TEXT))


def test_no_side_is_claimed_before_the_target_is_confirmed():
    made = contract("Customer shall buy 500 units.", found={MINIMUM: "Customer"})
    [flag] = [flag for flag in analysed(made, target=None).flags if flag.rule.id == MINIMUM]
    assert UNTOLD in flag.detail
