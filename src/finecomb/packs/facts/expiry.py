"""Candidates for the expiration date: stated, worked out from start and term, or never."""

import re
from collections.abc import Iterator, Mapping, Sequence

from finecomb.field import Field
from finecomb.packs.facts.stated import START_FACTS, stage_clues, stated_candidates
from finecomb.packs.facts.view import Candidate, View, grade
from finecomb.record import Fact
from finecomb.text.values import PERPETUAL, REDACTED, Value, add_duration, length_of

EXPIRATION = "expiration-date"

_SENTENCES, _TERMS, _LIKELY = 4, 4, 0.3
_FROM = re.compile(
    r"\b(?:from|after|following|of|(?:commenc|begin|start)\w*\s+(?:on|upon|with"
    r"|as\s+of))\s+(?:and\s+after\s+)?the\s+"
    r"((?:[\w-]+\s+){0,4}?date\b(?:\s+(?:here|first|of\s+(?:this|its|exec|sign)))?|(?:[\w-]+\s*){1,2})",
    re.IGNORECASE,
)
_EVENTS = {
    "effective": re.compile(r"effective|commencement|start"),
    "made": re.compile(r"here|first|this|exec|sign|^date$|agreement"),
    "": re.compile(r"^$|\bterm\b|period"),
}


def expiry_candidates(view: View, field: Field, known: Mapping[str, Sequence[Fact]]) -> list[Candidate]:
    """`known` holds the agreement date and the effective date, where they were found."""
    starts = {name: known[name][0] for name in START_FACTS if known.get(name)}
    topics = view.topics_of(field)
    candidates = []
    for candidate in stated_candidates(view, field, open_ended=True):
        later = {candidate.value > start.value for start in starts.values()}
        if candidate.value != PERPETUAL:
            candidate.clues[f"after the start {sorted(later)}"] = 1.5
        if later != {False}:
            candidates.append(candidate)
    for sentence in view.best(topics, _SENTENCES):
        shared = view.standing(topics, sentence) | view.gist(sentence) | {"bias": 1}
        if view.values("duration", sentence):
            candidates += (
                each._replace(clues=shared | each.clues) for each in _derived(view, sentence, starts)
            )
        elif not view.values("date", sentence) and view.confidence(topics)[sentence] >= _LIKELY:
            # It may end with an event, such as the last patent's expiry, and so have no fixed end.
            clues = {f"event {name}": strength for name, strength in shared.items()}
            clues |= view.standing(topics, sentence) | {"bias": 1}
            candidates.append(Candidate(PERPETUAL, *view.span(sentence), clues, derived=True, ambiguous=True))
    return candidates


def _derived(view: View, sentence: int, starts: Mapping[str, Fact]) -> Iterator[Candidate]:
    """Each length of time in a sentence, counted from each date that it might run from."""
    dates = view.values("date", sentence)
    stated = {date.value for date in dates}
    for place, term in enumerate(view.values("duration", sentence)[:_TERMS]):
        around = view.surroundings(term.start, term.end, scale=0.8) | stage_clues(view, sentence, term)
        clues = {f"term {name}": strength for name, strength in around.items()}
        months, days = length_of(term.value) or (12, 0)
        clues[f"term number {min(place, 2)}"] = clues[f"term of {grade((months + days // 30) // 4)}"] = 1
        clues[f"term beside {min(len(dates), 2)} dates"] = 1
        event = _runs_from(view, sentence, term)
        for source, start, ambiguous in _starts(starts, dates):
            value = REDACTED if term.value == REDACTED else add_duration(start, term.value)
            # "Three years, expiring on May 31" states its end, which may be a day short of the sum.
            if value is None or {value, add_duration(value, "P1D", times=-1)} & stated:
                continue
            # A term that runs from a launch or a closing need not end where the contract's date suggests.
            foreign = source != "beside" and event == "other"
            sourced = {f"from {source}": 1.0, f"from {source} for {event}": 1.0}
            doubtful = ambiguous or foreign or term.ambiguous
            yield Candidate(value, term.start, term.end, clues | sourced, derived=True, ambiguous=doubtful)


def _starts(starts: Mapping[str, Fact], dates: Sequence[Value]) -> Iterator[tuple[str, str, bool]]:
    if dates:
        yield "beside", dates[0].value, dates[0].ambiguous
    for name, start in starts.items():
        yield name, start.value, start.unsure


def _runs_from(view: View, sentence: int, term: Value) -> str:
    """What the sentence counts the term from: one of `_EVENTS`, or `other`."""
    start, end = view.span(sentence)
    match = _FROM.search(view.text, term.end, min(end, term.end + 90))
    match = match or next(
        (m for m in _FROM.finditer(view.text, start, term.start) if m[0][0] in "cbsCBS"), None
    )
    words = " ".join(match[1].lower().split()) if match else ""
    return next((event for event, pattern in _EVENTS.items() if pattern.search(words)), "other")
