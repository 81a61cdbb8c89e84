"""Candidates for names, titles and other short text: the tagger's spans, seen against the whole contract."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from finecomb.field import Field
from finecomb.packs.facts.chooser import Clues
from finecomb.packs.facts.tagging import COMPANY_WORDS, Tagged, most_spans
from finecomb.packs.facts.terms import REACH, terms_after
from finecomb.packs.facts.view import Candidate, View, grade, strength_of
from finecomb.packs.words import starts_of
from finecomb.text.tokens import Shape, hash_word, tokenise_text
from finecomb.text.values import words_of

DOCUMENT_NAME = "document-name"

_COMPANY = frozenset(COMPANY_WORDS.split())
_LOOSE_START = re.compile(r"(?:[\s,;:.()\"'/_*-]|(?:and|of|between|among|by|s/)(?!\w))*", re.IGNORECASE)
_LOOSE_END = re.compile(
    r"(?:[\s,;:.(\"'/_*&—-]|\s\)|\b(?:and|of|by|d/b/a|d/b|to|(?-i:an?)|s/)(?!\w))+$", re.IGNORECASE
)
_ABBREVIATION = re.compile(r"(?:\b(?:inc|corp|ltd|co|jr|pty|pte)|\.[a-z])\.$", re.IGNORECASE)
_INTRODUCES = re.compile(r"\b(?:between|among|amongst)\b", re.IGNORECASE)
_AMENDS = re.compile(
    r"\b(?:(?:first|second|third|\w+th)\s+)?(?:amendment|addendum)(?:\s+(?:no\.?|number"
    r"|#)\s*\w+)?\s+to\s(?:\s*(?:the\s+)?.{3})?$",
    re.IGNORECASE,
)
_GAP = re.compile(r"\s\s")
_LEAST = 0.04


def tagged_candidates(view: View, field: Field, tagged: Iterable[Tagged]) -> list[Candidate]:
    """Each tagged span, with what its other mentions and the rest of the contract say about it."""
    spans = _trimmed(view, field, tagged)
    quotes = [view.document.quote(start, end) for start, end, _ in spans]
    keys = [" ".join(words_of(quote)) for quote in quotes]
    chances: dict[str, list[float]] = defaultdict(list)
    for key, span in zip(keys, spans, strict=True):
        chances[key].append(span.probability)
    ranks = {key: rank for rank, key in enumerate(sorted(chances, key=lambda key: -sum(chances[key])))}
    topics, candidates = view.topics_of(field), []
    for quote, key, span in zip(quotes, keys, spans, strict=True):
        start, end, probability = span
        words = key.split()
        if not words:
            continue
        clues = view.surroundings(start, end, reach=3, scale=0.5)
        clues |= view.standing(topics, view.sentence_at(start))
        clues |= {f"has {word}": 0.4 for word in words}
        clues |= {"bias": 1, "tagged": strength_of(probability) / 2, "tagged at best": 2 * max(chances[key])}
        clues["tagged in all"] = min(sum(chances[key]), 2)
        clues[f"tagged rank {grade(ranks[key])}"] = clues[f"length {grade(len(words))}"] = 1
        clues[f"ends {words[-1]}"] = clues[f"balanced {quote.count('(') == quote.count(')')}"] = 1
        rivals = [other for other in spans if other.start < end and start < other.end and other != span]
        clues[f"broken {_GAP.search(view.text, start, end) is not None}"] = 1
        clues["overlapped"] = 2 * max((other.probability for other in rivals), default=0)
        clues["tagged hereabouts"] = min(probability + sum(other.probability for other in rivals), 1)
        clues[f"best hereabouts {all(other.probability < probability for other in rivals)}"] = 1
        if field.value == "name":
            clues |= _party_clues(view, span, words, spans)
        candidates.append(Candidate(quote, start, end, clues))
    return candidates


def occurrences(view: View, phrase: str) -> list[tuple[int, int]]:
    """Where a labelled phrase stands in the text, whatever its case and punctuation."""
    sought, tokens = tokenise_text(phrase), view.tokens
    words, places = sought.folded[sought.shapes != Shape.MARK], np.flatnonzero(tokens.shapes != Shape.MARK)
    firsts = starts_of(tokens.folded[places], words)
    spans = [(int(tokens.starts[places[at]]), int(tokens.ends[places[at + len(words) - 1]])) for at in firsts]
    # Folded tokens have lost their digits.
    digits = re.findall(r"\d+", phrase)
    return [closed(view, *span) for span in spans if re.findall(r"\d+", view.text[slice(*span)]) == digits]


def _opened(view: View, start: int) -> int:
    """Where a title starts if `Amendment No. 1 to` leads up to it, often on a line of its own."""
    lead = _AMENDS.search(view.text, max(start - 60, 0), start + 3)
    return lead.start() if lead and lead.start() < start else start


def closed(view: View, start: int, end: int) -> tuple[int, int]:
    """A span with the full stop of its `Inc.`, or the bracket that it left open."""
    text = view.text
    closes = text.startswith(")", end) and text.count("(", start, end) > text.count(")", start, end)
    stop = text.startswith(".", end) and _ABBREVIATION.search(text, max(end - 6, start), end + 1) is not None
    return start, end + (closes or stop)


def _trimmed(view: View, field: Field, tagged: Iterable[Tagged]) -> list[Tagged]:
    """The likeliest spans in order, less the marks and joining words at their ends."""
    chances: dict[tuple[int, int], float] = defaultdict(float)
    for start, end, probability in tagged:
        if loose := _LOOSE_END.search(view.text, max(start, end - 40), end):
            end = loose.start()
        if (leading := _LOOSE_START.match(view.text, start, end)) and leading.end() < end:
            first = _opened(view, leading.end()) if field.id == DOCUMENT_NAME else leading.end()
            chances[closed(view, first, end)] += probability
    kept = [span for span, chance in chances.items() if chance >= _LEAST or not field.multiple]
    best = sorted(kept, key=chances.__getitem__, reverse=True)[: most_spans(field)]
    return sorted(Tagged(*span, min(chances[span], 1)) for span in best)


def _party_clues(view: View, span: Tagged, words: Sequence[str], spans: Sequence[Tagged]) -> Clues:
    """A party is introduced with others, has a term that makes promises, and is named where it signs."""
    start, end, _ = span
    firm = [other for other in spans if other.probability > 0.4]
    stop = min(next((other.start for other in firm if other.start >= end), len(view.text)), end + REACH)
    acting = [view.acts_of(term.start, term.end) for term in terms_after(view, end, stop)[:2]]
    opening = view.document.sentences[view.sentence_at(start)].start
    introduced = (
        _INTRODUCES.search(view.text, max(min(opening, start - 300), start - 1500, 0), start) is not None
    )
    earlier = {view.text[other.start : other.start + 9].lower() for other in firm if other.end <= opening}
    company = words[-1] in _COMPANY
    first, stop = view.token_range(start, end)
    places = starts_of(view.tokens.folded, view.tokens.folded[first : min(stop, first + 3)]).tolist()
    signs = {hash_word("by"), hash_word("signature"), hash_word("title")}
    signed = any(
        signs.intersection(view.tokens.folded[at + 1 : at + 16].tolist())
        for at in places[-12:]
        if at > first + 200
    )
    its_term = grade(max(acting) // 6) if acting else "none"
    return {
        f"its term acts {its_term}": 1,
        f"its term acts {max(acting, default=0) > 2}, introduced {introduced}": 1,
        f"its term acts {max(acting, default=0) > 2}, signed {signed}": 1,
        f"acts {grade(view.acts_of(start, int(view.tokens.ends[first])) // 3)}": 0.7,
        f"company {company} {not _COMPANY.isdisjoint(words[:-1])}": 1,
        f"introduced {introduced}, after {min(len(earlier), 2)} names": 1,
        f"named {grade(len(places))} times": 0.7,
        f"signed {signed}, company {company}": 1,
    }
