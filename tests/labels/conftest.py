import csv

import pytest

from tests.labels.samples import CONTRACTS


@pytest.fixture
def room(tmp_path):
    for name, text in CONTRACTS.items():
        path = tmp_path / "room" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return tmp_path / "room"


@pytest.fixture
def sheet(tmp_path):
    def write(rows, name="labels.csv", header=("document", "field", "answer", "quote")):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([header, *rows])
        return tmp_path / name

    return write
