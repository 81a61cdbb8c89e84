"""One fact's model: it gathers candidates, weighs them, and picks the values."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from msgspec import Struct, structs

from finecomb.field import Field
from finecomb.learning.folds import assign_folds
from finecomb.packs.facts.chooser import Chooser, Contest, train_chooser
from finecomb.packs.facts.expiry import EXPIRATION, expiry_candidates
from finecomb.packs.facts.letters import caption, is_short, other_parties
from finecomb.packs.facts.names import DOCUMENT_NAME, occurrences, tagged_candidates
from finecomb.packs.facts.parties import PARTIES
from finecomb.packs.facts.stated import stated_candidates
from finecomb.packs.facts.tagging import (
    Lesson,
    SpanTagger,
    Tagged,
    best_sharpness,
    lesson,
    sentences_to_tag,
    train_span_tagger,
)
from finecomb.packs.facts.view import Candidate, View, overlaps
from finecomb.record import Fact, Record
from finecomb.text.tokens import Shape
from finecomb.text.values import FINDERS, PERPETUAL, REDACTED, find_dates, normalise, same_value, words_of

SURE = 0.6
"""A value with less confidence than this is marked as unsure."""

_LEAST, _FIRM = 0.1, 0.35
"""The least confidence of a first value, and of any further one."""
_PLAIN = 0.5
"""The confidence of a name that its form and place alone speak for."""
_TAGGER_FOLDS, _PENALTY = 3, 3.0
_MOST_SENTENCES = 40

Known = Mapping[str, Sequence[Fact]]
Picked = tuple[float, list[Candidate]]
"""A value's confidence, and the places that state it, best first."""


class Finder(Struct, frozen=True):
    field: Field
    chooser: Chooser
    tagger: SpanTagger | None = None
    open_ended: bool = False
    """The value can be `perpetual`."""

    def candidates(self, view: View, known: Known) -> list[Candidate]:
        """`known` holds the facts found before this one."""
        if self.tagger:
            return tagged_candidates(view, self.field, self.tagger.tag(view, self.field))
        return _pattern_candidates(view, self.field, known, self.open_ended)

    def pick(self, view: View, candidates: Sequence[Candidate]) -> list[Picked]:
        """A value is as likely as all its places together. Unless several can apply, values compete."""
        odds = self.chooser.odds([candidate.clues for candidate in candidates])
        ranked, everything = [], sum(odds)
        for group in _by_value(self.field, candidates):
            own = sum(odds[index] for index in group)
            mentions = [candidates[index] for index in sorted(group, key=lambda index: -odds[index])]
            ranked.append((own / (1 + (own if self.field.multiple else everything)), mentions))
        ranked.sort(key=lambda picked: -picked[0])
        picks = [picked for picked in ranked[:1] if picked[0] >= _LEAST]
        for confidence, mentions in ranked[1:] if self.field.multiple else ():
            if confidence < _FIRM:
                break
            best, taken = mentions[0], [(each.start, each.end) for _, places in picks for each in places]
            repeats = any(same_value(self.field.value, best.value, places[0].value) for _, places in picks)
            if not repeats and not overlaps(best.start, best.end, taken):
                picks.append((confidence, mentions))
        return sorted(_completed(view, self.field, picks), key=lambda picked: picked[1][0].start)


def _completed(view: View, field: Field, picks: list[Picked]) -> list[Picked]:
    """A contract has a title and two parties at least. A faint pick gives way to a name that is plainer."""
    firm = [picked for picked in picks if picked[0] >= _FIRM]
    if field.id == PARTIES and len(firm) < 2:
        plain = other_parties(view, [places for _, places in firm])
        if picks and not firm and len(plain) < 2:
            spans = [(place.start, place.end) for places in plain for place in places]
            firm = [] if any(overlaps(place.start, place.end, spans) for place in picks[0][1]) else picks
        return firm + [(_PLAIN, places) for places in plain]
    if field.id == DOCUMENT_NAME and not (firm if is_short(view) else picks) and (line := caption(view)):
        return [(_PLAIN, [line])]
    return picks


def cite(view: View, candidate: Candidate, confidence: float, defined_name: str | None = None) -> Fact:
    return Fact(
        candidate.value,
        candidate.start,
        candidate.end,
        round(confidence, 4),
        view.document.page_at(candidate.start),
        view.document.citation_at(candidate.start),
        defined_name,
        candidate.derived and candidate.value != REDACTED,
        candidate.ambiguous or confidence < SURE,
    )


def train_finder(
    field: Field, views: Sequence[View], labels: Sequence[Record], known: Sequence[Known], *, seed: int
) -> tuple[Finder, list[list[Candidate]]]:
    """A fact's model, and each document's candidates as a model that had not seen it would give them."""
    values = [_labelled_values(field, view, record) for view, record in zip(views, labels, strict=True)]
    open_ended = any(PERPETUAL in (each or ()) for each in values)
    tagger = None
    if field.value in FINDERS:
        found = [
            _pattern_candidates(view, field, facts, open_ended)
            for view, facts in zip(views, known, strict=True)
        ]
    else:
        tagger, tagged = _train_tagger(field, views, labels, seed)
        found = [tagged_candidates(view, field, spans) for view, spans in zip(views, tagged, strict=True)]
    contests = [
        _contests(field, candidates, wanted, record)
        for candidates, wanted, record in zip(found, values, labels, strict=True)
        if wanted is not None
    ]
    return Finder(field, train_chooser(contests, penalty=_PENALTY), tagger, open_ended), found


def _pattern_candidates(view: View, field: Field, known: Known, open_ended: bool) -> list[Candidate]:
    if field.id == EXPIRATION and field.value == "date":
        return expiry_candidates(view, field, known)
    return stated_candidates(view, field, open_ended=open_ended) if field.value in FINDERS else []


def _by_value(field: Field, candidates: Sequence[Candidate]) -> list[list[int]]:
    groups = defaultdict(list)
    for index, candidate in enumerate(candidates):
        key = candidate.value if field.value in FINDERS else "".join(words_of(candidate.value))
        groups[key].append(index)
    return list(groups.values())


def _labelled_values(field: Field, view: View, record: Record) -> list[str] | None:
    """None where the fact was not reviewed, or its labels hold no value that can be read."""
    facts = record.facts.get(field.id)
    written = [fact.value or view.document.quote(fact.start, fact.end) for fact in facts or ()]
    values = [value for each in written if (value := _normalised(field, view, each))]
    return values if values or facts == [] else None


def _normalised(field: Field, view: View, written: str) -> str | None:
    if field.value == "date" and [date.ambiguous for date in find_dates(written)] == [True]:
        # A label of 03/04/2019 is read as the contract's own dates are.
        return find_dates(f"{view.text}\n\n; {written}", len(view.text))[0].value
    return normalise(field.value, written)


def _contests(
    field: Field, candidates: Sequence[Candidate], wanted: Sequence[str], record: Record
) -> list[Contest]:
    right = [any(same_value(field.value, each.value, value) for value in wanted) for each in candidates]
    if field.multiple:
        groups = _by_value(field, candidates)
        return [
            Contest([candidates[at].clues for at in group], [right[at] for at in group]) for group in groups
        ]
    # Of the places that state the value, those that were highlighted are the ones to learn from.
    marked = [(fact.start, fact.end) for fact in record.facts[field.id] if fact.end]
    if field.value in FINDERS:
        marked = marked or [
            (each.start, each.end) for topic in field.evidence for each in record.passages.get(topic, ())
        ]
    inside = [
        flag and overlaps(each.start, each.end, marked) for flag, each in zip(right, candidates, strict=True)
    ]
    return [Contest([candidate.clues for candidate in candidates], inside if any(inside) else right)]


def _train_tagger(
    field: Field, views: Sequence[View], labels: Sequence[Record], seed: int
) -> tuple[SpanTagger | None, list[list[Tagged]]]:
    """The tagger, and out-of-fold spans: the chooser must learn how far to trust it on unseen contracts."""
    spans = [_labelled_spans(field, view, record) for view, record in zip(views, labels, strict=True)]
    lessons = {
        index: _lessons(field, view, marked, capitals=index % 3 == 0)
        for index, (view, marked) in enumerate(zip(views, spans, strict=True))
        if marked
    }
    if not lessons:
        return None, [[] for _ in views]

    folds = assign_folds([view.text for view in views], _TAGGER_FOLDS, seed)
    everything = [each for index in lessons for each in lessons[index]]
    trials = []
    for fold in range(_TAGGER_FOLDS):
        known = [each for index in lessons if folds[index] != fold for each in lessons[index]]
        held = [lessons[index][0] for index in lessons if folds[index] == fold]
        trials.append((train_span_tagger(known or everything, seed=seed), held))
    sharpness = best_sharpness(trials)
    taggers = [structs.replace(tagger, sharpness=sharpness) for tagger, _ in trials]
    tagged = [taggers[fold].tag(view, field) for view, fold in zip(views, folds, strict=True)]
    return structs.replace(train_span_tagger(everything, seed=seed), sharpness=sharpness), tagged


def _labelled_spans(field: Field, view: View, record: Record) -> list[tuple[int, int]]:
    spans = []
    for fact in record.facts.get(field.id, ()):
        value = fact.value or view.document.quote(fact.start, fact.end)
        # A value that was retyped with a slip may still match a highlight of its topic.
        quotes = [view.document.quote(each.start, each.end) for each in record.passages.get(field.id, ())]
        spellings = {value, *(quote for quote in quotes if same_value(field.value, quote, value))}
        places = sorted(place for spelling in spellings for place in occurrences(view, spelling))
        spans += [place for place in places if overlaps(*place, [(fact.start, fact.end)])] or places
    return spans


def _lessons(field: Field, view: View, spans: Sequence[tuple[int, int]], *, capitals: bool) -> list[Lesson]:
    """A document as it is and, with `capitals`, as it would be in capitals throughout."""
    sentences = sentences_to_tag(view, field)
    if not view.topics_of(field):
        sample = sentences[:: len(sentences) // _MOST_SENTENCES + 1]
        sentences = sorted({*sample, *(view.sentence_at(start) for start, _ in spans[:_MOST_SENTENCES])})
    shapes = np.where(view.tokens.shapes < Shape.UPPER, np.uint8(Shape.UPPER), view.tokens.shapes)
    shouted = [View(replace(view.scores, tokens=replace(view.tokens, shapes=shapes)))] if capitals else []
    return [lesson(each, field, sentences, spans) for each in (view, *shouted)]
