"""Keeping a lesson's model up to date on another thread, so that nobody waits for it."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor
from typing import cast

from finecomb.deal import Deal
from finecomb.teach.training import Trained, Trainer


class Background:
    """Any call notices that the deal has changed. Changes made during a round share the next one."""

    def __init__(self, deal: Deal, trainer: Trainer, worker: Executor) -> None:
        self._deal, self._trainer, self._worker = deal, trainer, worker
        self._changed = threading.Condition()
        self._trained: Trained | None = None
        self._asked = self._finished = -1
        """Revisions of the deal."""
        self._queued = self._told = False
        self._error: Exception | None = None

    def latest(self) -> tuple[Trained | None, bool]:
        """The newest model, if there is one yet, and whether a newer is coming."""
        with self._changed:
            revision = self._ask()
            return self._trained, self._finished < revision

    def wait(
        self, ready: Callable[[Trained], bool] | None = None, *, timeout: float | None = None
    ) -> Trained:
        """A model that is `ready`: by default, one that knows the whole deal as it is now.

        After the timeout, any model will do.
        """
        with self._changed:
            revision = self._ask()
            ready = ready or (lambda trained: trained.whole and trained.listing.revision >= revision)
            self._until(lambda: self._trained is not None and ready(self._trained), timeout)
            return self._until(lambda: self._trained is not None)

    def finish(self) -> Trained:
        """The same as `wait`, with the slowest figures too."""
        with self._changed:
            revision = self._ask()
            return self._until(lambda: self._finished >= revision)

    def _until(self, done: Callable[[], bool], timeout: float | None = None) -> Trained:
        self._changed.wait_for(lambda: self._error or done(), timeout)
        self._raise()
        return cast(Trained, self._trained)

    def _raise(self) -> None:
        if self._error:
            self._told = True
            raise self._error

    def _ask(self) -> int:
        revision = self._deal.revision()
        if self._told:
            # A failure is reported once, and then the work is tried again.
            self._asked, self._error, self._told = -1, None, False
        if revision > self._asked and not self._queued:
            self._worker.submit(self._retrain)
            self._queued = True
        self._asked = max(self._asked, revision)
        self._raise()
        return revision

    def _retrain(self) -> None:
        with self._changed:
            self._queued, self._error = False, None
        try:
            for trained in self._trainer.rounds(self._trained):
                self._publish(trained)
            if not self._queued:
                self._publish(self._trainer.with_answers(trained), finished=True)
        except Exception as error:
            with self._changed:
                self._error = error
                self._changed.notify_all()

    def _publish(self, trained: Trained, *, finished: bool = False) -> None:
        with self._changed:
            self._trained = trained
            if finished:
                self._finished = trained.listing.revision
            self._changed.notify_all()
