import pytest

from finecomb.analysis.parties import Party, find_sides, propose_target

BIRCH = Party("Birch Retail LLC", ("Customer",))


@pytest.mark.parametrize(
    ("written", "given", "found"),
    [
        ("ACME TOOLS, INC.", "Acme Tools Inc", True),
        ("Acme Tools, L.L.C.", "Acme Tools", True),
        ("Acme Tools, Inc.", "Acme", True),
        ("Société Générale de Câbles S.A.", "Societe Generale de Cables", True),
        ("Smith & Sons Ltd", "Smith and Sons Limited", True),
        ("Acme Precision Toools, Inc.", "Acme Precision Tools, Inc.", True),
        ("Zenith Corp. d/b/a Acme Tools", "Acme Tools, Inc.", True),
        ("Acme GmbH & Co. KG", "Acme GmbH", True),
        ("Acme Tools, Inc.", "Acme, Inc.", False),
        ("Acme Holdings, Inc.", "Acme Tools, Inc.", False),
        ("Acmeco, Inc.", "Acme", False),
    ],
)
def test_the_target_is_known_however_its_name_is_written(written, given, found):
    sides = find_sides([Party(written, ("Supplier",)), BIRCH], [given])
    assert (sides.counterparty == BIRCH.name, sides.problem is None) == (found, found)


def test_a_name_that_fits_two_parties_is_not_guessed_at():
    parties = [Party("Acme Tools, Inc."), Party("Acme Europe Ltd")]
    assert "several" in find_sides(parties, ["Acme"]).problem
    assert find_sides(parties, ["Acme Tools, Inc."]).counterparty == "Acme Europe Ltd"


def test_companies_of_the_target_that_sign_together_are_one_side():
    parties = [Party("Acme Tools, Inc.", ("Parent",)), Party("Acme Europe Ltd", ("Sub",)), BIRCH]
    sides = find_sides(parties, ["Acme Tools, Inc.", "Acme Europe"])
    assert [sides.side_of([name]) for name in ("Parent", "Sub", "Customer")] == [
        "target",
        "target",
        "counterparty",
    ]


def test_the_party_that_recurs_is_proposed():
    room = [[Party("ACME, INC."), BIRCH], [Party("Acme, Inc."), Party("Fir Ltd")], [Party("Pine Ltd")]]
    proposal = propose_target(room)
    assert (proposal.name, proposal.documents) == ("Acme, Inc.", 2)


@pytest.mark.parametrize("room", [[], [[BIRCH]], [[BIRCH, Party("Fir")]] * 2])
def test_nobody_is_proposed_where_nobody_stands_out(room):
    assert propose_target(room) is None
