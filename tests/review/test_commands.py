import subprocess
import sys
from pathlib import Path

import click
import pytest

from finecomb.cli import finecomb, run
from finecomb.deal import STRUCTURES
from tests.review.rooms import ASSIGNMENT, contract, make_room, read_lines


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make_room(tmp_path, {"room/a.txt": contract(ASSIGNMENT), "room/bad.pdf": b"", "empty/.DS_Store": b"x"})


def test_review_export_and_search(pack, inline, capsys):
    assert run(["review", "room", "--pack", str(pack), "--as-of", "2030-01-31"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "2 files: 1 read, 1 unreadable."
    assert lines[1].startswith("  bad.pdf: ")
    assert f"Chart: {Path('room.deal', 'chart.xlsx')}" in lines and Path("room.deal/chart.xlsx").is_file()
    assert run(["export", "room.deal", "out.jsonl"]) == 0
    assert [record["status"] for record in read_lines(Path("out.jsonl"))] == ["read", "unreadable"]
    assert run(["search", "room.deal", "written", "consent"]) == 0
    assert ASSIGNMENT in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("review nowhere", "no file or folder"),
        ("review empty", "no documents"),
        ("review room --deal room", "folder of its own"),
        ("review room --deal room/a.txt", "is a file"),
        ("review room --pack nothing", "no pack"),
        ("review room --jobs 0", "at least 1"),
        ("review room --floor nan", "from 0 to 1"),
        ("review room --structure swap", "--structure"),
        ("review room --as-of 03/04/2030", "--as-of"),
        ("review room --playbook none.toml", "no playbook"),
        ("review room --playbook room/a.txt", "not valid TOML"),
        ("review", "Name a room"),
        ("export room out.xlsx", "not a deal"),
        ("search nowhere word", "not a deal"),
        ("tidy", "No such command"),
    ],
)
def test_a_wrong_call_gets_one_line_and_makes_no_deal(pack, capsys, arguments, message):
    packs = ["--pack", str(pack)] if arguments.startswith("review") else []
    assert run([*arguments.split(), *packs]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert list(Path().rglob("deal.sqlite")) == []


def test_help_loads_nothing_heavy():
    program = "import sys; from finecomb.cli import run; run(['--help']); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert {"numpy", "rich", "sqlite3", "fastapi"}.isdisjoint(loaded.split())


def test_every_command_has_an_example_and_is_in_the_manual():
    manual = "".join(page.read_text(encoding="utf-8") for page in Path(__file__).parents[2].glob("docs/*.md"))
    context = click.Context(finecomb)
    for name in finecomb.list_commands(context):
        assert f"finecomb {name}" in finecomb.get_command(context, name).get_help(context)
        assert f"finecomb {name}" in manual


def test_the_command_offers_every_structure():
    options = finecomb.get_command(click.Context(finecomb), "review").params
    assert next(option.type.choices for option in options if option.name == "structure") == STRUCTURES
