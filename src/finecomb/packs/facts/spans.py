"""Passages shorter than a sentence, for the topics that are a name or a date."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from finecomb.field import Field
from finecomb.measures.candidates import MOST_CANDIDATES, quotes_match
from finecomb.packs.facts.chooser import Chooser, Clues, Contest, train_chooser
from finecomb.packs.facts.tagging import sentences_to_tag
from finecomb.packs.facts.terms import defined_terms, term_before
from finecomb.packs.facts.view import Candidate, View, grade, overlaps
from finecomb.record import Passage, Record
from finecomb.text.values import Value, words_of

_BLANK = r"(?:(?<!_)_++|\[[^\[\]]{0,24}\]|[•●])"
_BLANK_DATE = re.compile(
    rf"(?=[_\[•●])(?:(?:{_BLANK}\s*+(?:day\s+of\s+)?)?(?:{_BLANK}\s*+){{1,2}},?\s*+(?:19|20)(?:\d\d\b"
    rf"|\d?\s?{_BLANK})"
    rf"|{_BLANK}\s*+day\s+of\s+[\w\[\]]+)"
)
_PARTIES = re.compile(r'"\s?Part(?:y|ies)[.,]?"', re.IGNORECASE)
_LONGEST_CLAUSE, _LONGEST_BRACKET = 700, 80
_LEAST, _PENALTY = 0.002, 6.0


class SpanRanker(Struct, frozen=True):
    """The chance that a lawyer would highlight each of a fact's candidates, for the topic of its name."""

    field: Field
    chooser: Chooser

    def rank(self, view: View, candidates: Sequence[Candidate], picked: Sequence[Candidate]) -> list[Passage]:
        """`picked` holds the places that state the fact's values."""
        spans = _spans(view, self.field, candidates, picked)
        odds = self.chooser.odds([span.clues for span in spans])
        kept: list[Passage] = []
        said: list[set[str]] = []
        names: list[tuple[int, int]] = []
        for index in sorted(range(len(spans)), key=lambda index: -odds[index]):
            start, end = spans[index].start, spans[index].end
            confidence = odds[index] / (1 + odds[index])
            if confidence < _LEAST or len(kept) == MOST_CANDIDATES:
                break
            # The names come first, and one of them is enough for any one place.
            if self.field.multiple and index < len(candidates):
                if overlaps(start, end, names):
                    continue
                names.append((start, end))
            words = set(words_of(view.text[start:end]))
            if not any(3 * len(words & other) >= 2 * len(words | other) for other in said):
                kept.append(Passage.cited(view.document, start, end, confidence))
                said.append(words)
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
            spans = _spans(view, field, found, places)
            contests.append([Contest([span.clues], [_is_marked(view, span, quotes)]) for span in spans])
    return SpanRanker(field, train_chooser(contests, penalty=_PENALTY))


def _is_marked(view: View, span: Candidate, quotes: Sequence[str]) -> bool:
    """Lawyers mark a defined name with or without the brackets and quotation marks around it."""
    own = view.text[span.start : span.end]
    return any(quotes_match(own, quote, parties="term" in span.clues) for quote in quotes)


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
    """The parties' defined names, and the words that call them all `Parties`."""
    topics = view.topics_of(field)
    for sentence in sentences_to_tag(view, field):
        start, end = view.span(sentence)
        terms = [
            term for term in defined_terms(view, sentence) if term.value.lower() not in ("party", "parties")
        ]
        leading = [
            term for name in names if start <= name.start < end for term in term_before(view, name.start)
        ]
        for term in terms + leading:
            clues = view.standing(topics, sentence) | _term_clues(view, term, terms, names)
            clues = {f"term {name}": strength for name, strength in clues.items()} | {"term": 1}
            quoted = view.text[term.start - 1] == '"' and view.text.startswith('"', term.end)
            span = _bracket(view, term.start, term.end) or (term.start - quoted, term.end + quoted)
            yield Candidate(term.value, *span, clues | {f"leading term {term in leading}": 1})
        if calls := list(_PARTIES.finditer(view.text, start, end)):
            bracket = _bracket(view, calls[0].start(), calls[-1].end())
            first, last = bracket or (start, end)
            clues = {f"all {name}": strength for name, strength in view.standing(topics, sentence).items()}
            clues |= {
                "all": 1,
                f"all {bool(bracket)} {grade((last - first) // 60)}": 1,
                f"all {len(calls)}": 1,
            }
            if last - first < _LONGEST_CLAUSE / 2:
                yield Candidate("", first, last, clues)


def _term_clues(view: View, term: Value, terms: Sequence[Value], names: Sequence[Candidate]) -> Clues:
    words, acts = words_of(term.value), view.acts_of(term.start, term.end)
    clues = view.surroundings(term.start, term.end, reach=4, scale=0.6)
    clues |= {f"ends {words[-1]}": 1, f"length {grade(len(words))}": 1, f"acts {grade(acts // 2)}": 1}
    clues["acts"] = min(acts, 12) / 6
    if name := max(
        (name for name in names if name.end <= term.start), key=lambda name: name.end, default=None
    ):
        between = sum(name.end <= other.start < term.start for other in terms)
        clues[f"after a name by {grade((term.start - name.end) // 40)}"] = 1.5
        clues[f"number {min(between, 3)} for the name"] = 1.5
        clues[f"part of the name {words[0] in words_of(name.value)}"] = 1
    return clues


def _bracket(view: View, start: int, end: int) -> tuple[int, int] | None:
    """The short pair of brackets around a span, as in `(the "Seller")`."""
    text, reach = view.text, max(start - _LONGEST_BRACKET, 0)
    opening, closing = text.rfind("(", reach, start), text.find(")", end, end + _LONGEST_BRACKET)
    inside = opening > text.rfind(")", reach, start) and closing >= 0 and "(" not in text[end:closing]
    return (opening, closing + 1) if inside else None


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
            clues = shared | view.gist(sentence)
            clues |= {f"dated {dated}": 1, f"length {grade((end - start) // 60)}": 1}
            yield Candidate("", start, end, {f"clause {name}": strength for name, strength in clues.items()})
