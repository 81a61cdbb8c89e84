"""Teaching one field: proposals, yes and no, and retraining in the background."""

import shutil
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from finecomb.deal import Change, Conflict, Deal
from finecomb.document import Span
from finecomb.errors import UsageError
from finecomb.field import Field
from finecomb.packs.manifest import MANIFEST
from finecomb.packs.storage import save_pack
from finecomb.progress import Progress, silent
from finecomb.review import review
from finecomb.teach.background import Background
from finecomb.teach.learner import Spot
from finecomb.teach.library import Library
from finecomb.teach.proposals import Proposal, next_spot, propose, row_holding, span_of
from finecomb.teach.saving import make_pack, pack_folder
from finecomb.teach.standing import Standing, figures, in_words, needed
from finecomb.teach.training import Trained, Trainer

_BRIEFLY = 1.0


class Lesson:
    """Its examples are the deal's ordinary decisions, wherever they were made, so it keeps none itself."""

    def __init__(
        self, deal: Deal, field: Field, library: Library, worker: Executor, *, correcting: bool
    ) -> None:
        self.field = field
        self.correcting = correcting
        """The topic is a pack's, and the lesson adjusts that pack."""
        self._deal = deal
        self._folder = pack_folder(deal, field, correcting=correcting)
        self._background = Background(deal, Trainer(deal, field, library, correcting=correcting), worker)
        self._lock = threading.Lock()
        self._passed: dict[tuple[str, Span], tuple[int, bool | None]] = {}
        """Each proposal answered or skipped here, in order: the deal's revision after it, and the answer."""
        self._again: Proposal | None = None

    def proposal(self) -> Proposal | None:
        """The sentence to decide on next, by the latest model that is ready. None when there is no more."""
        if (last := self._again) and (again := self._afresh(last.name, last.hash, last.span)):
            return again
        trained = self._background.wait(lambda trained: True)
        with self._lock:
            own = max((revision for revision, _ in self._passed.values()), default=0)
        if not trained.yes and self._deal.revision() > max(own, trained.listing.revision):
            # Probably the first highlight, which changes everything.
            trained = self._background.wait(timeout=_BRIEFLY)
        return self._next(trained) or self._next(self._background.wait())

    def decide(self, proposal: Proposal, yes: bool, *, by: str, choices: Sequence[str] = ()) -> None:
        """Accept or reject a proposal. For a question, a yes also gives the document's answer."""
        span, answering = proposal.span, yes and self.field.type == "question"
        if answering and not choices:
            raise UsageError(f"Say which answer the passage gives: {', '.join(self.field.choices)}.")
        with self._deal.database.transaction(durable=True):
            if row_holding(self._deal, proposal.name, proposal.hash) is None:
                raise Conflict(f"{proposal.name} was replaced after this was proposed, so nothing was saved.")
            change = Change("accept" if yes else "reject", self.field.id, (span,))
            self._deal.decide(proposal.name, change, by=by, version=proposal.version)
            if answering:
                self._deal.decide(
                    proposal.name, Change("answer", self.field.id, (span,), tuple(choices)), by=by
                )
            revision = self._deal.revision()
        self._pass(proposal, revision, yes)
        self._background.latest()

    def skip(self, proposal: Proposal) -> None:
        """Move on without deciding. It may come up again after a restart."""
        self._pass(proposal, 0, None)

    def undo(self, *, by: str) -> Proposal | None:
        """Withdraw the last yes or no that `by` gave on this field, and propose it again."""
        made = [each for decided in self._background.wait().decided.values() for each in decided.decisions]
        mine = [(name, each) for name, each in made if each.by == by]
        asked = [(name, each) for name, each in mine if each.change.action in ("accept", "reject")]
        if not asked:
            raise UsageError("There is nothing to undo.")
        name, last = max(asked, key=lambda pair: pair[1].id)
        with self._deal.database.transaction(durable=True):
            for place, each in mine:
                answer = each.id == last.id + 1 and each.change.action == "answer"
                if place == name and (each is last or answer):
                    self._deal.undo(name, each.id, by=by)
        again = self._afresh(name, self._deal.row(name).source.hash, last.change.spans[0])
        with self._lock:
            self._passed.pop((name, last.change.spans[0]), None)
            self._again = again
        self._background.latest()
        return again

    def standing(self) -> Standing:
        """It never waits. While `training` is true, ask again for newer figures."""
        trained, training = self._background.latest()
        pack = str(self._folder) if (self._folder / MANIFEST).is_file() else None
        if trained is None:
            return Standing(training=True, pack=pack, sentences=("Reading the room.",))
        with self._lock:
            unlearned = [
                yes for revision, yes in self._passed.values() if revision > trained.listing.revision
            ]
        accuracy = figures(trained)
        standing = Standing(
            yes=trained.yes + unlearned.count(True),
            no=trained.no + unlearned.count(False),
            documents=len(trained.decided),
            precision=accuracy.precision if accuracy else None,
            recall=accuracy.recall if accuracy else None,
            needed=needed(trained),
            training=training,
            pack=pack,
            sentences=in_words(self.field, trained, correcting=self.correcting),
        )
        applied = (
            pack and not unlearned and self._deal.database.get(self._applied_key, str, "") == trained.stamp
        )
        return replace(standing, applied=bool(applied), can_apply=self._has_enough(standing.yes, standing.no))

    def wait(self) -> Standing:
        """The standing once every decision so far has been learned."""
        self._background.finish()
        return self.standing()

    def apply(self, *, progress: Progress = silent) -> Path:
        """Save the model as a pack in the deal, and review the room with it. Decisions stay as they are."""
        progress("Learning", 0, 1)
        trained = self._background.finish()
        if not self._has_enough(trained.yes, trained.no):
            raise UsageError(
                f"There is nothing to apply yet. Say yes to a passage of {self.field.title} first."
            )
        save_pack(make_pack(self._deal, self.field, trained, correcting=self.correcting), self._folder)
        review(None, self._deal.folder, chart=False, progress=progress)
        self._deal.database.put(self._applied_key, trained.stamp)
        return self._folder

    def withdraw(self, *, progress: Progress = silent) -> None:
        """Delete the pack, and review the room without it. Decisions stay, so it can be applied again."""
        if self._folder.exists():
            shutil.rmtree(self._folder)
        review(None, self._deal.folder, chart=False, progress=progress)

    def best_of_each(self, wanted: Callable[[str], bool], limit: int) -> list[Proposal]:
        """The likeliest undecided sentence of each document whose name is wanted, the likeliest first."""
        self._background.wait(lambda trained: trained.whole)
        trained = self._background.wait(timeout=_BRIEFLY)
        spots = [spot for spot in trained.best_of_each if wanted(_name(trained, spot))]
        proposals = (self._propose(trained, spot) for spot in self._open(trained, spots))
        return list(islice(filter(None, proposals), limit))

    def _propose(self, trained: Trained, spot: Spot) -> Proposal | None:
        span = span_of(trained.room, spot)
        return propose(self._deal, self.field.id, _name(trained, spot), spot.key, span, spot.confidence)

    def _afresh(self, name: str, digest: str, span: Span) -> Proposal | None:
        return propose(self._deal, self.field.id, name, digest, span)

    @property
    def _applied_key(self) -> str:
        return f"applied {self._folder.name}"

    def _has_enough(self, yes: int, no: int) -> bool:
        return yes > 0 or (self.correcting and no > 0)

    def _pass(self, proposal: Proposal, revision: int, yes: bool | None) -> None:
        with self._lock:
            self._passed[proposal.name, proposal.span] = revision, yes
            self._again = None

    def _open(self, trained: Trained, spots: Sequence[Spot]) -> list[Spot]:
        """Less those that were skipped, or that were decided too lately for the model to know."""
        with self._lock:
            late = {
                place: yes
                for place, (revision, yes) in self._passed.items()
                if yes is None or revision > trained.listing.revision
            }
        answered = {name for (name, _), yes in late.items() if yes and self.field.type == "question"}
        places = ((_name(trained, spot), span_of(trained.room, spot)) for spot in spots)
        return [
            spot
            for spot, place in zip(spots, places, strict=True)
            if place not in late and place[0] not in answered
        ]

    def _next(self, trained: Trained) -> Proposal | None:
        still_open = self._open(trained, trained.queue)
        spot = next_spot(still_open, trained.room, set(trained.queue) - set(still_open))
        return spot and self._propose(trained, spot)


def _name(trained: Trained, spot: Spot) -> str:
    return trained.listing.copies[spot.key][0].name
