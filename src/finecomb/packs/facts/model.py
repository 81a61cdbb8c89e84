"""All the facts of a pack, found in an order that lets the later ones build on the earlier."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from finecomb.field import Field
from finecomb.measures.topics import NOT_PROVISIONS
from finecomb.packs.facts.expiry import EXPIRATION
from finecomb.packs.facts.finder import Finder, Picked, cite, train_finder
from finecomb.packs.facts.parties import PARTIES, Party, cast_of
from finecomb.packs.facts.sides import SideFinder, train_side_finder
from finecomb.packs.facts.spans import SpanRanker, train_ranker
from finecomb.packs.facts.terms import terms_of
from finecomb.packs.facts.view import Candidate, View
from finecomb.packs.scores import Scores
from finecomb.record import Fact, Passage, Record


class Found(NamedTuple):
    facts: dict[str, list[Fact]]
    """Each fact's values, in the order of the text. The list is empty where none was found."""
    spans: dict[str, list[Passage]]
    """The short spans of each topic that is a name or a date, best first."""


class FactModel(Struct, frozen=True):
    finders: tuple[Finder, ...] = ()
    rankers: tuple[SpanRanker, ...] = ()
    sides: tuple[SideFinder, ...] = ()

    def find(self, scores: Scores) -> Found:
        view, found = View(scores), Found({}, {})
        rankers = {ranker.field.id: ranker for ranker in self.rankers}
        named: list[Party] = []
        for finder in self.finders:
            name, candidates = finder.field.id, finder.candidates(view, found.facts)
            picks = finder.pick(view, candidates)
            found.facts[name], parties = _facts(view, finder.field, picks)
            named += parties
            if name in rankers:
                found.spans[name] = rankers[name].rank(view, candidates, _places(picks))
        if self.sides:
            cast = cast_of(view, named)
            found.facts.update({side.field.id: side.find(view, cast) for side in self.sides})
        return found


def train_facts(
    labels: Sequence[Record], scores: Sequence[Scores], facts: Sequence[Field], *, seed: int = 0
) -> FactModel:
    """Learn facts from values, quotes or both. `scores` are out-of-fold, and may be of no topics."""
    views = [View(each) for each in scores]
    known: list[dict[str, list[Fact]]] = [{} for _ in views]
    named: list[list[Party]] = [[] for _ in views]
    finders, rankers = [], []
    stated = [fact for fact in facts if fact.value != "party"]
    # The expiration date goes last, since it may be worked out from the other dates.
    for field in sorted(stated, key=lambda fact: fact.id == EXPIRATION):
        finder, candidates = train_finder(field, views, labels, known, seed=seed)
        finders.append(finder)
        picks = [finder.pick(view, found) for view, found in zip(views, candidates, strict=True)]
        for index, view in enumerate(views):
            known[index][field.id], parties = _facts(view, field, picks[index])
            named[index] += parties
        highlighted = any(record.passages.get(field.id) for record in labels)
        if field.id in NOT_PROVISIONS and highlighted and any(candidates):
            rankers.append(train_ranker(field, views, labels, candidates, [_places(each) for each in picks]))
    sided = [fact for fact in facts if fact.value == "party"]
    casts = [cast_of(view, parties) for view, parties in zip(views, named, strict=True)] if sided else []
    sides = [train_side_finder(field, views, casts, labels) for field in sided]
    return FactModel(tuple(finders), tuple(rankers), tuple(sides))


def _places(picks: Sequence[Picked]) -> list[Candidate]:
    return [place for _, places in picks for place in places]


def _facts(view: View, field: Field, picks: Sequence[Picked]) -> tuple[list[Fact], list[Party]]:
    """The picked values with their citations and, if they are the parties, what the contract calls them."""
    if field.value != "name":
        return [cite(view, places[0], confidence) for confidence, places in picks], []
    terms = terms_of(view, [places for _, places in picks])
    facts = [
        cite(view, places[0], confidence, next(iter(called), None))
        for (confidence, places), called in zip(picks, terms, strict=True)
    ]
    parties = [Party(fact.value, tuple(called)) for fact, called in zip(facts, terms, strict=True)]
    return facts, parties if field.id == PARTIES else []
