import pytest

from finecomb.review import job
from tests.review.inline import Inline
from tests.review.rooms import train_tiny_pack


@pytest.fixture(scope="session")
def pack(tmp_path_factory):
    return train_tiny_pack(tmp_path_factory.mktemp("pack"))


@pytest.fixture
def inline(monkeypatch):
    monkeypatch.setattr(job, "_executor", executor := Inline())
    return executor
