"""Candidates for the expiration date: one that is stated, one worked out from start and term, or none ever."""

import re
from collections.abc import Iterator, Mapping, Sequence

from finecomb.field import Field
from finecomb.packs.facts.stated import START_FACTS, stated_candidates
from finecomb.packs.facts.view import Candidate, View, grade
from finecomb.record import Fact
from finecomb.text.values import PERPETUAL, REDACTED, Value, add_duration, length_of

EXPIRATION = "expiration-date"

_SENTENCES = 4
_FROM = re.compile(
    r"\b(?:from|after|following|of|(?:commenc|begin|start)\w*\s+(?:on|upon|with|as\s+of))\s+(?:and\s+after\s+)?the\s+"
    r"((?:[\w-]+\s+){0,4}?date\b(?:\s+(?:here|first|of\s+(?:this|its|exec|sign)))?|(?:[\w-]+\s*){1,2})",
    re.IGNORECASE,
)
_OWN_START = re.compile(
    r"effective|commence|start|here|first|this|exec|sign|^date$|\bterm\b|period|agreement", re.I
)


def expiry_candidates(view: View, field: Field, known: Mapping[str, Sequence[Fact]]) -> list[Candidate]:
    """`known` holds the agreement date and the effective date, where they were found."""
    starts = {name: known[name][0] for name in START_FACTS if known.get(name)}
    topics = view.topics_of(field)
    candidates = stated_candidates(view, field, open_ended=True)
    for candidate in candidates:
        if candidate.value != PERPETUAL:
            later = {(candidate.value > start.value) for start in starts.values()}
            candidate.clues[f"after the start {sorted(later)}"] = 1
            beside = view.values("date", view.sentence_at(candidate.start))
            candidate.clues[f"latest {candidate.value == max(date.value for date in beside)}"] = 1
    for sentence in view.best(topics, _SENTENCES):
        shared = view.standing(topics, sentence) | view.gist(sentence)
        terms, dates = view.values("duration", sentence), view.values("date", sentence)
        for place, term in enumerate(terms):
            months, days = length_of(term.value) or (12, 0)
            clues = shared | {
                f"term {name}": 0.8 * x for name, x in view.surroundings(term.start, term.end).items()
            }
            clues[f"term number {min(place, 2)}"] = clues[f"term of {grade((months + days // 30) // 4)}"] = 1
            clues[f"term beside {min(len(dates), 2)} dates"] = clues["bias"] = 1
            event = _runs_from(view, sentence, term)
            for source, start, ambiguous in _starts(starts, dates):
                value = REDACTED if term.value == REDACTED else add_duration(start, term.value)
                # A term that runs from a launch or a closing does not end where the contract's own date suggests.
                foreign = source != "beside" and event != "" and not _OWN_START.search(event)
                sourced = {
                    f"from {source}": 1.0,
                    f"from {source} for {event}": 1.0,
                    f"foreign {foreign}": 1.0,
                }
                if value:
                    ambiguous |= foreign or term.ambiguous
                    candidates.append(
                        Candidate(value, term.start, term.end, clues | sourced, True, ambiguous)
                    )
        if not terms and not dates:
            # It ends with an event, such as the last patent's expiry: there is no fixed end.
            clues = {f"event {name}": strength for name, strength in shared.items()} | {"event": 1, "bias": 1}
            clues |= view.standing(topics, sentence)
            candidates.append(Candidate(PERPETUAL, *view.span(sentence), clues, True, True))
    return candidates


def _starts(starts: Mapping[str, Fact], dates: Sequence[Value]) -> Iterator[tuple[str, str, bool]]:
    if dates:
        yield "beside", dates[0].value, dates[0].ambiguous
    for name, start in starts.items():
        yield name, start.value, start.unsure


def _runs_from(view: View, sentence: int, term: Value) -> str:
    """What the sentence counts the term from, such as `effective date`."""
    start, end = view.span(sentence)
    match = _FROM.search(view.text, term.end, min(end, term.end + 90))
    match = match or next(
        (m for m in _FROM.finditer(view.text, start, term.start) if m[0][0] in "cbsCBS"), None
    )
    return " ".join(match[1].lower().split()) if match else ""
