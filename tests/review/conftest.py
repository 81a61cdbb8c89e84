from concurrent.futures import Future

import pytest

from finecomb.review import job, stages
from tests.review.rooms import train_tiny_pack


@pytest.fixture(scope="session")
def pack(tmp_path_factory):
    return train_tiny_pack(tmp_path_factory.mktemp("pack"))


class Inline:
    """Runs tasks in the test's own process, which is quicker, and notes each. `fault` may raise in its place."""

    slots = 2

    def __init__(self):
        self.calls = []
        self.fault = lambda name, *arguments: None

    def __call__(self, plan, jobs, cluster):
        stages.prepare(plan)
        self.calls = []
        return self

    def submit(self, function, *arguments):
        self.calls.append(function.__name__)
        future = Future()
        try:
            self.fault(function.__name__, *arguments)
            future.set_result(function(*arguments))
        except Exception as error:
            future.set_exception(error)
        return future

    def warm(self):
        pass

    def close(self):
        pass


@pytest.fixture
def inline(monkeypatch):
    monkeypatch.setattr(job, "_executor", executor := Inline())
    return executor
