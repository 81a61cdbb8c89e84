import pytest
from msgspec.structs import replace

from finecomb.errors import FinecombError
from finecomb.field import Field
from finecomb.labels import load_labels
from finecomb.packs.pack import apply_packs
from finecomb.packs.storage import load_pack
from finecomb.packs.training import fold_numbers, train_pack
from finecomb.record import Answer, Example, Record
from finecomb.text.assemble import from_text
from finecomb.train import train
from tests.training.contracts import ESCROW, FILLER, PUBLICITY, write_labels

METHODS = ["default", "crf-pa"]


def made(folder, count=24):
    sheet, _, room = write_labels(folder, count)
    return load_labels(sheet, room=room)


def cards(pack):
    return {(each.type, each.id): each for each in pack.card.fields}


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_pack_reads_a_new_contract_and_is_the_same_with_any_jobs(method, tmp_path):
    labels = made(tmp_path)
    for jobs in (1, 3):
        train(labels, tmp_path / str(jobs) / "ours", method=method, jobs=jobs)
    pack = load_pack(tmp_path / "1" / "ours")
    assert pack.fingerprint == load_pack(tmp_path / "3" / "ours").fingerprint

    escrow = ESCROW.format("moulds")
    clauses = [
        *FILLER[:3],
        escrow,
        PUBLICITY["barred"].format("order"),
        "A breach must be cured within 7 days.",
    ]
    record = apply_packs(from_text("\n\n".join(clauses)), [pack])
    assert [record.text[each.start : each.end] for each in record.passages["escrow"]] == [escrow]
    assert record.answers["publicity"].choices == ("barred",)
    assert [each.value for each in record.facts["cure"]] == ["P7D"]
    assert (pack.card.documents, pack.card.folds, pack.card.sources) == (24, 5, ("labels.csv",))
    assert cards(pack)["topic", "escrow"].meets_bar


def test_the_card_does_not_credit_what_was_only_memorised():
    texts = [f"This clause is about subject {chr(97 + n % 26) * (3 + n // 26)} alone." for n in range(40)]
    examples = [
        Example(from_text(text), Record(name=text, answers={"q": Answer(("ab"[n * 7 % 5 % 2],))}))
        for n, text in enumerate(texts)
    ]
    pack = train_pack(examples, [Field(id="q", type="question", title="Q", choices=("a", "b"))], name="noise")
    assert cards(pack)["question", "q"].f1 < 0.7 and not cards(pack)["question", "q"].meets_bar


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_few_documents_train_and_the_card_asks_for_more(count, method, tmp_path):
    labels = made(tmp_path, count)
    pack = train(labels, tmp_path / "pack", method=method)
    assert all(each.needs and not each.meets_bar for each in pack.card.fields)
    assert (cards(pack)["topic", "escrow"].recall is None) == (count == 1)
    assert (
        apply_packs(labels.examples[0].document, [load_pack(tmp_path / "pack")]).states["escrow"]
        != "not-found"
    )


def test_a_topic_with_no_example_is_left_out_rather_than_never_found(tmp_path):
    labels = made(tmp_path, 4)
    absent = Field(id="absent", type="topic", title="Absent")
    examples = [
        Example(document, replace(each, passages=each.passages | {"absent": []}))
        for document, each in labels.examples
    ]
    pack = train_pack(examples, [*labels.fields, absent], name="ours", method="crf-pa")
    assert absent not in pack.fields and "no example" in cards(pack)["topic", "absent"].needs
    with pytest.raises(FinecombError, match="none of absent"):
        train_pack(examples, [absent], name="ours")


def test_excerpts_of_one_contract_share_a_fold():
    examples = [
        Example(from_text(f"Quote {n}."), Record(name=f"deal {n % 4}", status="partial")) for n in range(20)
    ]
    folds = fold_numbers(examples, 5, 0).tolist()
    assert folds == folds[:4] * 5 and set(folds) == {0, 1, 2, 3}
