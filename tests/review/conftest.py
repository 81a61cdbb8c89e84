import pytest

from finecomb.review import job, review
from tests.review.inline import Inline
from tests.review.rooms import ASSIGNMENT, CONTROL, contract, make_room, train_tiny_pack


@pytest.fixture(scope="session")
def pack(tmp_path_factory):
    return train_tiny_pack(tmp_path_factory.mktemp("pack"))


@pytest.fixture
def inline(monkeypatch):
    monkeypatch.setattr(job, "_executor", executor := Inline())
    return executor


@pytest.fixture
def room(tmp_path):
    return make_room(tmp_path / "room", {"a.txt": contract(ASSIGNMENT), "b/b.txt": contract(CONTROL, seed=1)})


@pytest.fixture
def run(room, tmp_path, pack, inline):
    def run(room=room, deal=tmp_path / "deal", **options):
        return review(room, deal, **{"packs": [pack], "chart": False, **options})

    return run
