from contextlib import ExitStack

import pytest

from finecomb.deal import Deal
from finecomb.review import job
from finecomb.teach import Teacher
from tests.review.inline import Inline
from tests.review.rooms import make_room, train_tiny_pack
from tests.teach.rooms import breach_room


@pytest.fixture(scope="session")
def pack(tmp_path_factory):
    return train_tiny_pack(tmp_path_factory.mktemp("pack"))


@pytest.fixture
def opened(tmp_path, pack, monkeypatch):
    """Review some files, and give the deal with its teacher."""
    monkeypatch.setattr(job, "_executor", Inline())
    with ExitStack() as stack:

        def review(files, name="room", packs=()):
            room = make_room(tmp_path / name, files)
            job.review(room, tmp_path / f"{name}.deal", packs=[pack, *packs], chart=False)
            deal = stack.enter_context(Deal.open(tmp_path / f"{name}.deal"))
            return deal, stack.enter_context(Teacher(deal))

        yield review


@pytest.fixture
def room(opened):
    return opened(breach_room(40))
