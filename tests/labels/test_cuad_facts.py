import csv
import io

import pytest

from finecomb.labels import load_labels
from finecomb.labels.cuad_facts import COLUMNS, read_master_clauses
from finecomb.record import Fact


@pytest.mark.parametrize(
    ("fact", "highlight", "cell", "expected"),
    [
        ("agreement-date", "x", "5/8/14", ["2014-05-08"]),
        ("agreement-date", "x", "[]/[]/2019", None),
        ("agreement-date", "[]", "", []),
        ("renewal-term", "['[***] years']", "", None),
        ("renewal-term", "x", "2 successive 5 years", ["P5Y"]),
        ("expiration-date", "x", "Perpetual", ["perpetual"]),
        ("governing-law", "x", "England; Wales", ["England and Wales"]),
        ("governing-law", "x", "Ohio; Texas", None),
        (
            "parties",
            "x",
            'Acme (USA) Inc. (“Acme”); Birch LLC ("Buyer", "B"); Elm AG; Acme and Birch ("Parties")',
            ["Acme (USA) Inc.=Acme", "Birch LLC=Buyer", "Elm AG"],
        ),
    ],
)
def test_only_a_complete_value_is_a_label(fact, highlight, cell, expected):
    column = COLUMNS[fact][0]
    file = io.StringIO()
    csv.writer(file).writerows([["Filename", column, f"{column}-Answer"], ["a.pdf", highlight, cell]])
    found = read_master_clauses(file.getvalue())["a"].get(fact)
    assert (found and ["=".join(filter(None, (each.value, each.defined_name))) for each in found]) == expected


@pytest.mark.parametrize("separator", [";", "\t", ", "])
def test_a_copy_saved_another_way_gives_the_same_labels(separator):
    rows = [["GOVERNING LAW-ANSWER ", "Title"], ["Ohio", "a"], ["", ""]]
    text = "\n".join(map(separator.join, rows))
    assert read_master_clauses(text) == {"a": {"governing-law": [Fact("Ohio")]}}


def test_the_published_answers_join_their_contracts(shared):
    labels = load_labels([shared / "cuad" / "train.json", shared / "cuad" / "master_clauses.csv"])
    assert sum(bool(each.facts.get("governing-law")) for _, each in labels.examples) > 330
