"""An executor for tests that need no processes."""

from concurrent.futures import Future

import pytest

from finecomb.review import job, stages


class Inline:
    """Runs and notes each task in the test's own process, which is quicker. `fault` may raise instead."""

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

    def warm(self, tasks):
        pass

    def close(self):
        pass


def review_inline(room, deal, pack):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(job, "_executor", Inline())
        return job.review(room, deal, packs=[pack], chart=False).deal
