import csv
import json
import textwrap

import numpy as np
import pytest
from msgspec.structs import replace

from finecomb.cli import run
from finecomb.field import Field
from finecomb.labels import read_fields
from finecomb.packs.facts import train_facts
from finecomb.record import Fact, Record
from tests.facts.contracts import contract, scored

FACTS = [field for field in read_fields("commercial") if field.type == "fact" and "successor" not in field.id]


@pytest.fixture(scope="module")
def model():
    texts, labels = zip(*map(contract, range(45)), strict=True)
    return train_facts(labels, [scored(text) for text in texts], FACTS)


def values(facts):
    return {name: [fact.value.casefold() for fact in found] for name, found in facts.items() if found}


def edited(old, new):
    text = next(text for text, _ in map(contract, range(100, 200)) if old in text)
    return text.replace(old, new)


@pytest.mark.parametrize("seed", range(100, 106))
@pytest.mark.parametrize(
    "variant",
    [
        str,
        lambda text: "\r\n".join(textwrap.fill(line, 60) for line in text.replace(' "', " “").splitlines()),
    ],
    ids=["clean", "wrapped"],
)
def test_an_unseen_contract_gives_every_fact(model, seed, variant):
    text, labels = contract(seed)
    found = model.find(scored(variant(text))).facts
    assert values(found) == values({fact.id: labels.facts.get(fact.id) for fact in FACTS})
    assert [party.defined_name for party in found["parties"]] == [
        each.defined_name for each in labels.facts["parties"]
    ]


def test_a_value_cites_its_words_and_section(model):
    text, labels = contract(100)
    (law,) = model.find(scored(text)).facts["governing-law"]
    assert (text[law.start : law.end], law.section) == (labels.facts["governing-law"][0].value, "5")


@pytest.mark.parametrize(("words", "derived"), [("years from", True), ("until June", False)])
def test_only_an_end_that_was_worked_out_is_marked_derived(model, words, derived):
    (end,) = model.find(scored(edited(words, words))).facts["expiration-date"]
    assert (end.derived, end.unsure) == (derived, False)


def test_a_term_that_runs_from_another_event_is_unsure(model):
    (end,) = model.find(scored(edited("from the Effective Date", "from the Launch Date"))).facts[
        "expiration-date"
    ]
    assert end.derived
    assert end.unsure


def test_a_redacted_period_is_shown_as_redacted(model):
    (notice,) = model.find(scored(edited("gives 90 days", "gives [***] days"))).facts[
        "notice-period-to-terminate-renewal"
    ]
    assert notice.value == "redacted"


def test_no_clause_gives_no_party(model):
    assert model.find(scored(edited("change of control", "bankruptcy"))).facts["change-of-control-of"] == []


def test_a_party_keeps_off_the_term_of_one_left_blank(model):
    text = 'This Agreement is made between Corlin Harvel, Inc. and ____ (the "Client"). Client agrees to pay.'
    assert [(each.value, each.defined_name) for each in model.find(scored(text)).facts["parties"]] == [
        ("Corlin Harvel, Inc.", None)
    ]


def test_the_parties_topic_gets_names_and_defined_names_not_sentences(model):
    text, labels = contract(101)
    likely = [
        text[span.start : span.end]
        for span in model.find(scored(text)).spans["parties"]
        if span.confidence > 0.5
    ]
    parties = labels.facts["parties"]
    assert sorted(likely) == sorted(
        [each.value for each in parties] + [f'(the "{each.defined_name}")' for each in parties]
    )


@pytest.mark.parametrize(
    "text",
    [
        "",
        "§",
        "\0 \ud800 İ (",
        "between " + "_" * 20_000,
        'between ("A") and ' * 2_000,
        "is made 1/2/2019 " * 2_000,
    ],
    ids=["empty", "mark", "odd", "rule", "terms", "dates"],
)
def test_any_text_gives_every_key_and_spans_inside_it(model, text):
    scores = scored(text)
    facts, spans = model.find(scores)
    assert facts.keys() == {fact.id for fact in FACTS}
    for found in (*facts.values(), *spans.values()):
        assert all(0 <= each.start < each.end <= len(scores.document.text) for each in found)


@pytest.mark.parametrize("value", ["text", "name", "date", "duration", "money", "jurisdiction", "party"])
@pytest.mark.parametrize("labelled", [{}, {"own": []}, {"own": [Fact("nowhere in the text")]}])
def test_training_copes_with_nothing_to_learn(value, labelled):
    scores = scored(contract(0)[0], {})
    own = Field(id="own", type="fact", title="Own", value=value)
    found = train_facts([Record(name="a", facts=labelled)], [scores], [own]).find(scores).facts["own"]
    assert all(fact.unsure for fact in found)


def test_a_damaged_model_is_refused(model):
    finder = next(finder for finder in model.finders if finder.tagger)
    with pytest.raises(ValueError, match="do not fit"):
        replace(finder.chooser, weights=finder.chooser.weights[1:])
    with pytest.raises(ValueError, match="transitions"):
        replace(finder.tagger, transitions=np.zeros((2, 2), np.float32))


@pytest.mark.parametrize("column", ["answer", "quote"])
def test_a_firm_trains_facts_of_its_own_from_a_sheet(tmp_path, column):
    (room := tmp_path / "room").mkdir()
    with (sheet := tmp_path / "labels.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["document", "field", column])
        for text, labels in map(contract, range(10)):
            (room / labels.name).write_text(text, encoding="utf-8")
            writer.writerows([labels.name, name, labels.facts[name][0].value] for name in ("deposit", "site"))
    (fields := tmp_path / "fields.toml").write_text(
        '[facts.deposit]\nvalue = "money"\n[facts.site]\n', encoding="utf-8"
    )
    text, labels = contract(100)
    (new := tmp_path / "new.txt").write_text(text, encoding="utf-8")
    pack, deal, out = (str(tmp_path / name) for name in ("pack", "deal", "out.jsonl"))
    assert (
        run(["train", str(sheet), "--room", str(room), "--fields", str(fields), "--out", pack, "--jobs", "1"])
        == 0
    )
    assert run(["review", str(new), "--deal", deal, "--pack", pack, "--jobs", "1"]) == 0
    assert run(["export", deal, out]) == 0
    found = json.loads((tmp_path / "out.jsonl").read_text(encoding="utf-8"))["facts"]
    assert {name: [each["value"] for each in found[name]] for name in found} == {
        name: [labels.facts[name][0].value] for name in ("deposit", "site")
    }
