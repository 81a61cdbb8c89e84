import json
import shutil

import pytest
from lxml import html

from finecomb.cli import run
from finecomb.packs.storage import load_pack
from tests.training.contracts import PUBLICITY, write_labels


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def labels(tmp_path_factory):
    return write_labels(tmp_path_factory.mktemp("labels"), 20)


@pytest.fixture(scope="module")
def pack(labels, tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("packs") / "ours")
    assert run(["train", *labels, "--out", folder, "--method", "crf-pa"]) == 0
    return folder


def test_packs_shows_every_field_with_its_figures(pack, capsys):
    assert run(["packs", pack]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["escrow", "10", "1.00", "1.00", "1.00", "1.00", "met"] in rows
    assert run(["packs", pack, "--json"]) == 0
    assert len(json.loads(capsys.readouterr().out)[0]["card"]["fields"]) == 5


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_training_again_replaces_the_pack_and_keeps_the_other_files(pack, labels, tmp_path):
    folder = shutil.copytree(pack, tmp_path / "ours")
    (folder / "notes.txt").write_text("Ours")
    before = contents(folder)
    assert run(["train", *labels, "--out", "ours", "--method", "logistic-plain"]) == 0
    assert load_pack(folder).card.method == "logistic-plain"
    assert len(after := contents(folder)) == len(before) and after["notes.txt"] == b"Ours"


def test_another_program_s_pack_json_is_not_replaced(labels, tmp_path, capsys):
    (tmp_path / "pack.json").write_text("{}")
    assert run(["train", *labels, "--out", "."]) == 2
    assert "would be replaced" in capsys.readouterr().err and contents(tmp_path) == {"pack.json": b"{}"}


def test_training_that_is_stopped_leaves_nothing_behind(pack, labels, tmp_path, monkeypatch):
    def stop(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("finecomb.packs.training.train_topics", stop)
    folder = shutil.copytree(pack, tmp_path / "ours")
    before = contents(folder)
    assert [run(["train", *labels, "--out", out]) for out in ("ours", "new/pack")] == [1, 1]
    assert contents(folder) == before and not (tmp_path / "new").exists()


def test_a_pack_scored_on_its_own_documents_is_flagged(pack, labels, tmp_path, capsys):
    assert run(["evaluate", *labels, "--pack", pack]) == 0
    assert "learned from 20 of these 20" in capsys.readouterr().err
    assert "learned from 20" in (tmp_path / "evaluation.html").read_text(encoding="utf-8")
    assert run(["evaluate", *write_labels(tmp_path, 20, seed=1), "--pack", pack, "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert figures["warnings"] == [] and figures["runs"][0]["topics"]["escrow"]["passage"]["hit"] == 10


def test_a_choice_that_the_pack_never_learned_counts_against_it(pack, tmp_path, capsys):
    quote = PUBLICITY["barred"].format("order")
    (tmp_path / "new.csv").write_text(
        f"document,field,answer,quote\na,publicity,BARRED,{quote}\nb,publicity,joint,{quote}"
    )
    assert run(["evaluate", "new.csv", "--pack", pack, "--json", "--no-report"]) == 0
    confusion = json.loads(capsys.readouterr().out)["runs"][0]["questions"]["publicity"]["confusion"]
    assert confusion == {"barred": {"barred": 1}, "joint": {"barred": 1}}


def test_methods_are_compared_on_the_same_folds(labels, tmp_path, capsys):
    assert (
        run(["evaluate", *labels, "--folds", "2", "--method", "crf-pa", "--method", "svm-hmm", "--json"]) == 0
    )
    first, second = json.loads(capsys.readouterr().out)["runs"]
    assert first["p_values"] == {} and 0 <= second["p_values"]["passage_f1"] <= 1
    assert [step["documents"] for step in second["learning_curve"]] == [3, 10]
    assert second["learning_curve"][-1]["averages"]["passage_f1"] == second["averages"]["passage_f1"]["mean"]
    captions = html.parse(tmp_path / "evaluation.html").xpath("//figcaption/text()")
    assert {"All topics", "Passage F1", "Escrow"} <= set(captions)


def test_the_report_shows_a_miss_in_context_and_as_text(pack, tmp_path):
    clause = "A bank keeps <b>the plans</b> & tools."
    text = f"Notices must be given in writing. {clause} Risk in the goods passes on delivery."
    span = {"start": text.index(clause), "end": text.index(clause) + len(clause)}
    (tmp_path / "new.jsonl").write_text(
        json.dumps({"name": "<i>a</i>", "text": text, "passages": {"escrow": [span]}})
    )
    assert run(["evaluate", "new.jsonl", "--pack", pack, "--report", "new.html"]) == 0
    page = html.parse(tmp_path / "new.html")
    (miss,) = page.xpath("//article[@class='miss']")
    assert (
        miss.findtext(".//mark") == clause
        and text in miss.text_content()
        and "<i>a</i>" in miss.text_content()
    )
    assert not page.xpath("//script | //link | //*[@src]")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "--out", "x", "--method", "magic"], "no method magic"),
        (["train", "--out", "x", "--fields", "gone.toml"], "no fields file"),
        (["evaluate", "--pack", "commercial", "--folds", "3"], "Choose one way"),
        (["evaluate", "--pack", "gone"], "no pack at gone"),
        (["evaluate", "--report", "gone/report.html"], "folder that exists"),
    ],
)
def test_a_wrong_call_gets_one_line(arguments, message, labels, capsys):
    assert run([*arguments, *labels]) == 2
    assert message in capsys.readouterr().err
