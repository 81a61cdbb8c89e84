import pytest

from finecomb.packs.facts.parties import Party, cast_of
from finecomb.packs.facts.roles import rewrite, roles_in
from finecomb.packs.facts.view import View
from tests.facts.contracts import scored

PARTIES = [Party("Acme Tools, Inc.", ("Seller",)), Party("Birch Stores LLC", ("Buyer",))]


@pytest.mark.parametrize(
    ("family", "text", "expected"),
    [
        ("ban", "Buyer shall not, without Seller's consent, assign this Agreement.", {"2"}),
        ("ban", "NEITHER PARTY MAY ASSIGN THIS AGREEMENT.", {"&"}),
        ("ban", "This Agreement is not assignable by Seller.", {"1"}),
        ("ban", "This Agreement may not be assigned without the consent of Seller.", {"not 1"}),
        ("ban", "Seller may assign this Agreement freely.", set()),
        (
            "successor",
            "Neither party may assign it, but Seller may assign it to a successor by merger.",
            {"1"},
        ),
        ("successor", "Buyer shall not assign this Agreement except in a merger.", {"2"}),
        ("successor", "Buyer shall not assign this Agreement, by merger or otherwise.", set()),
        ("control", "Seller may terminate upon a Change of Control of Buyer.", {"2"}),
        ("control", "If Seller is acquired by a rival, Buyer may terminate.", {"1"}),
        ("restraint", "Seller hereby grants to Buyer an exclusive licence.", {"1"}),
        ("restraint", "Seller hereby grants to Buyer a non-exclusive licence.", set()),
        ("restraint", "Buyer shall be the exclusive dealer.", {"not 2"}),
        ("restraint", "Buyer shall not:\n\n(a) hire staff; or\n\n(b) sell competing goods.", {"2"}),
    ],
)
def test_the_rules_point_to_the_right_party(family, text, expected):
    view = View(scored(text))
    words = rewrite(view, cast_of(view, PARTIES), len(view.document.sentences) - 1)
    assert {
        "not " * role.others + role.who for role in roles_in(words, family) if role.family == family
    } == expected


def test_a_party_whose_name_was_missed_is_known_by_its_promises():
    view = View(
        scored("Sales Agent agrees to sell. Sales Agent warrants. Sales Agent shall. Goods shall be new.")
    )
    assert cast_of(view, PARTIES[:1]).names == ["Seller", "Sales Agent"]
