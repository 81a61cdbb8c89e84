"""Passages shorter than a sentence, for the topics that are a name or a date."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from finecomb.field import Field
from finecomb.packs.facts.chooser import Chooser, Contest, train_chooser
from finecomb.packs.facts.terms import defined_terms, term_before
from finecomb.packs.facts.tagging import sentences_to_tag
from finecomb.packs.facts.view import Candidate, View, grade, logit
from finecomb.packs.passages import MOST_CANDIDATES
from finecomb.record import Passage, Record
from finecomb.text.values import words_of

SHORT_TOPICS = ("document-name", "parties", "agreement-date", "effective-date")

_BLANK = r"(?:_+|\[[^\[\]]{0,24}\]|[•●])"
_BLANK_DATE = re.compile(
    rf"(?:{_BLANK}\s*(?:day\s+of\s+)?)?(?:{_BLANK}\s*){{1,2}},?\s*(?:19|20)(?:\d\d\b|\d?\s?{_BLANK})|{_BLANK}\s*day\s+of\s+[\w\[\]]+"
)
_PARTIES = re.compile(r'"\s?Part(?:y|ies)[.,]?"', re.IGNORECASE)
_LONGEST_CLAUSE = 700


class SpanRanker(Struct, frozen=True):
    """Gives each candidate of a fact the chance that a lawyer would highlight it for the topic of that name."""

    field: Field
    chooser: Chooser

    def rank(self, view: View, candidates: Sequence[Candidate], picked: Sequence[Candidate]) -> list[Passage]:
        """`picked` holds the places that state the fact's values."""
        spans = _spans(view, self.field, candidates, picked)
        odds = self.chooser.odds([span.clues for span in spans])
        kept: list[Passage] = []
        quotes: list[str] = []
        for index in sorted(range(len(spans)), key=lambda index: -odds[index]):
            start, end = spans[index].start, spans[index].end
            confidence, quote = odds[index] / (1 + odds[index]), view.text[start:end]
            if confidence < 0.002 or len(kept) == MOST_CANDIDATES:
                break
            if not any(_likeness(quote, other) > 0.65 for other in quotes):
                kept.append(Passage.cited(view.document, start, end, confidence))
                quotes.append(quote)
        return kept


def train_ranker(
    field: Field,
    views: Sequence[View],
    labels: Sequence[Record],
    candidates: Sequence[Sequence[Candidate]],
    picked: Sequence[Sequence[Candidate]],
) -> SpanRanker:
    contests = []
    for view, record, found, places in zip(views, labels, candidates, picked, strict=True):
        if field.id in record.passages:
            quotes = [view.text[passage.start : passage.end] for passage in record.passages[field.id]]
            for span in _spans(view, field, found, places):
                own = view.text[span.start : span.end]
                contests.append(
                    Contest([span.clues], [any(_likeness(own, quote) >= 0.5 for quote in quotes)])
                )
    return SpanRanker(field, train_chooser(contests, penalty=2.0))


def _likeness(quote: str, other: str) -> float:
    own, theirs = set(words_of(quote)), set(words_of(other))
    return len(own & theirs) / max(len(own | theirs), 1)


def _spans(
    view: View, field: Field, candidates: Sequence[Candidate], picked: Sequence[Candidate]
) -> list[Candidate]:
    values = {candidate.value.casefold() for candidate in picked}
    spans = [
        candidate._replace(
            clues=candidate.clues | {f"picked {candidate.value.casefold() in values}": 1, "value": 1}
        )
        for candidate in candidates
    ]
    if field.value == "name":
        spans += _terms(view, field, picked)
    if field.value == "date":
        spans += _undated(view, field, bool(picked))
    return spans


def _terms(view: View, field: Field, names: Sequence[Candidate]) -> Iterator[Candidate]:
    """The parties' defined names, and the clause that calls them all `Parties`."""
    topics = view.topics_of(field)
    for sentence in sentences_to_tag(view, field):
        start, end = view.span(sentence)
        leading = [
            term for name in names if start <= name.start < end for term in term_before(view, name.start)
        ]
        terms = [
            term for term in defined_terms(view, sentence) if term.value.lower() not in ("party", "parties")
        ]
        for term in terms + leading:
            name = max(
                (name for name in names if name.end <= term.start), key=lambda name: name.end, default=None
            )
            between = sum(name is not None and name.end <= other.start < term.start for other in terms)
            words = words_of(term.value)
            clues = view.surroundings(term.start, term.end, reach=4) | view.standing(topics, sentence)
            clues |= {
                "": 1,
                f"ends {words[-1]}": 1,
                f"length {grade(len(words))}": 1,
                f"leads {term in leading}": 1,
            }
            clues[f"acts {grade(view.acts_of(term.start, term.end) // 2)}"] = 1
            clues["acts"] = min(view.acts_of(term.start, term.end), 12) / 6
            if name:
                clues[f"after a name by {grade((term.start - name.end) // 40)}"] = 1
                clues[f"number {min(between, 3)} for the name"] = 1
                clues[f"part of the name {words[0] in words_of(name.value)}"] = 1
            yield Candidate(term.value, term.start, term.end, {f"term {key}": x for key, x in clues.items()})
        if calls := list(_PARTIES.finditer(view.text, start, end)):
            opening = view.text.rfind("(", start, calls[0].start())
            closing = view.text.find(")", calls[-1].end(), end)
            bracketed = opening > view.text.rfind(")", start, calls[0].start()) and closing > 0
            span = (opening, closing + 1) if bracketed else (start, end)
            clues = {
                "all": 1,
                f"all {bracketed} {grade((span[1] - span[0]) // 60)}": 1,
                f"all {len(calls)}": 1,
            }
            if span[1] - span[0] < _LONGEST_CLAUSE / 2:
                yield Candidate(
                    "", *span, clues | {"all topic": logit(float(view.confidence(topics)[sentence])) / 3}
                )


def _undated(view: View, field: Field, dated: bool) -> Iterator[Candidate]:
    """Dates left blank, and clauses that give the day by an event and not by the calendar."""
    topics = view.topics_of(field)
    for sentence in view.best(topics, 4):
        start, end = view.span(sentence)
        shared = view.standing(topics, sentence)
        blanks = [
            match.span()
            for match in _BLANK_DATE.finditer(view.text, start, min(end, start + _LONGEST_CLAUSE))
        ]
        for blank in blanks:
            clues = shared | view.surroundings(*blank) | {"bias": 1, f"blank {dated}": 1}
            yield Candidate("", *blank, clues)
        if not blanks and not view.values("date", sentence) and end - start < _LONGEST_CLAUSE:
            clues = (
                shared
                | view.gist(sentence)
                | {f"dated {dated}": 1, f"length {grade((end - start) // 60)}": 1}
            )
            yield Candidate("", start, end, {f"clause {name}": strength for name, strength in clues.items()})
