"""Candidates for names and other short text, and the terms by which a contract calls its parties."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from finecomb.field import Field
from finecomb.packs.facts.tagging import COMPANY_WORDS, Tagged
from finecomb.packs.facts.view import Candidate, View, grade, logit
from finecomb.text.tokens import Shape, tokenise_text
from finecomb.text.values import Value, words_of

_TERM = r"[A-Z][\w&.'/-]*(?:\s(?:[A-Z0-9&][\w&.'/-]*)){0,3}"
_DEFINES = re.compile(
    r"""(?<![^\s(\[,])(?:"\s?([^"()\s][^"()]{0,48}?)[\s,.]{0,2}(?:"|'?(?=\)))|'{1,2}([A-Z][^"'()]{0,40}?)[,.]?['"])"""
    rf"|\((?i:here\w+\s+)?(?i:(?:referred\s+to\s+as|called)\s+)?(?i:the\s+)?({_TERM})\)"
    rf"|(?:,\s+as|(?i:referred\s+to\s+(?:herein\s+)?as|here\w+\s+called|hereinafter))\s+(?i:the\s+)?({_TERM})(?<![.])"
)
_LEADS = re.compile(rf"(Party\s[A-Z]\b|\b[A-Z]\w+)\s?(?:\([^()]{{0,30}}\))?\s?[:：]\s*$")
_NO_PARTY = re.compile(
    r"\b(?:agreement|contract|amendment|date|parties|party$|party(?!\s[a-z0-9]\b)|term|act|lease|plan|products?|premises"
    r"|between|and$|among|to$|from$|by$|name|re$|attention|attn|address|follows)\b",
    re.IGNORECASE,
)
_COMPANY = frozenset(COMPANY_WORDS.split())
_REACH = 450


def tagged_candidates(view: View, field: Field, tagged: Sequence[Tagged]) -> list[Candidate]:
    """Each tagged span, with what its other mentions and the rest of the contract say about it."""
    topics = view.topics_of(field)
    quotes = [view.document.quote(start, end).strip(" ,;:") for start, end, _ in tagged]
    keys = [" ".join(words_of(quote)) for quote in quotes]
    chances: dict[str, list[float]] = defaultdict(list)
    for key, span in zip(keys, tagged, strict=True):
        chances[key].append(span.probability)
    totals = sorted((sum(each) for each in chances.values()), reverse=True)
    candidates = []
    for quote, key, (start, end, probability) in zip(quotes, keys, tagged, strict=True):
        if not key or max(chances[key]) < 0.03:
            continue
        words, hashes = key.split(), view.hashes(start, end).tolist()
        clues = {name: 0.5 * strength for name, strength in view.surroundings(start, end, reach=4).items()}
        clues |= view.standing(topics, view.sentence_at(start))
        clues |= {f"has {word}": 0.4 for word in words}
        clues |= {"bias": 1, "tagged": logit(probability) / 2, "tagged at best": 2 * max(chances[key])}
        clues["tagged in all"] = min(sum(chances[key]), 2)
        clues[f"tagged rank {grade(totals.index(sum(chances[key])))}"] = 1
        clues[f"length {grade(len(words))}"] = clues[f"ends {words[-1]}"] = 1
        clues[f"used {grade(view.counts[hashes[0]])}"] = 0.7
        clues[f"company {words[-1] in _COMPANY} {len(_COMPANY.intersection(words[:-1])) > 0}"] = 1
        clues[f"balanced {quote.count('(') == quote.count(')')}"] = 1
        if field.value == "name":
            terms = terms_after(view, end, min(end + _REACH, _next_name(tagged, end)))
            acting = max((acts(view, term) for term in terms), default=-1)
            clues[f"its term acts {grade(acting // 3) if terms else 'none'}"] = 1
            clues[f"acts {grade(max(view.acts[hashes[0]], view.acts[hashes[-1]]) // 3)}"] = 0.7
        candidates.append(Candidate(quote, start, end, clues))
    return candidates


def defined_terms(view: View, start: int, end: int) -> list[Value]:
    """The terms that a span defines, in quotation marks or not."""
    terms = []
    for match in _DEFINES.finditer(view.text, start, end):
        span = match.span(match.lastindex or 0)
        if len(view.hashes(*span)) and words_of(term := view.document.quote(*span)):
            terms.append(Value(term, *span))
    return terms


def terms_after(view: View, start: int, end: int) -> list[Value]:
    """The terms between a name and the next that could stand for a party."""
    return [term for term in defined_terms(view, start, end) if not _NO_PARTY.search(term.value)]


def term_before(view: View, start: int) -> list[Value]:
    """The label in front of a name, as in `Party A: Acme Ltd`."""
    match = _LEADS.search(view.text, max(start - 60, 0), start)
    return (
        [Value(view.document.quote(*match.span(1)), *match.span(1))]
        if match and not _NO_PARTY.search(match[1])
        else []
    )


def acts(view: View, term: Value) -> int:
    """How often a term is the subject of a promise."""
    return max((view.acts[word] for word in view.hashes(term.start, term.end)[-1:].tolist()), default=0)


def terms_of(view: View, mentions: Sequence[Sequence[Candidate]]) -> list[list[str]]:
    """What the contract calls each party, given the places that name it. The usual term comes first."""
    starts = sorted(mention.start for party in mentions for mention in party)
    called = []
    for party in mentions:
        ranks: dict[str, tuple[bool, bool, bool, int]] = {}
        for mention in party:
            stop = next((start for start in starts if start >= mention.end), len(view.text))
            sentence = view.sentence_at(mention.end)
            last = view.document.sentences[min(sentence + 3, len(view.document.sentences) - 1)].end
            after = terms_after(view, mention.end, min(stop, last, mention.end + _REACH))
            for place, term in enumerate(term_before(view, mention.start) + after):
                quoted = view.text[term.end : term.end + 2].lstrip(",. ")[:1] in ('"', "'")
                ends_sentence = view.sentence_at(term.start) > sentence
                if acts(view, term) or (not ends_sentence and term in after and (quoted or not place)):
                    rank = (acts(view, term) > 0, quoted, not ends_sentence, -place)
                    ranks[term.value] = max(ranks.get(term.value, rank), rank)
        called.append(sorted(ranks, key=ranks.__getitem__, reverse=True))
    return called


def occurrences(view: View, phrase: str) -> list[tuple[int, int]]:
    """Where a labelled phrase stands in the text, whatever its case and punctuation."""
    sought, tokens = tokenise_text(phrase), view.tokens
    words, places = sought.folded[sought.shapes != Shape.MARK], np.flatnonzero(tokens.shapes != Shape.MARK)
    firsts = np.arange(max(len(places) - len(words) + 1, 0) if len(words) else 0)
    for step, word in enumerate(words):
        firsts = firsts[tokens.folded[places[firsts + step]] == word]
    spans = []
    for first in firsts.tolist():
        start, end = int(tokens.starts[places[first]]), int(tokens.ends[places[first + len(words) - 1]])
        # Folded tokens have lost their digits.
        if re.findall(r"\d+", view.text[start:end]) == re.findall(r"\d+", phrase):
            stop = _ABBREVIATION.search(view.text, max(end - 6, start), end + 1) is not None
            closes = view.text[end : end + 1] == ")" and view.text.count("(", start, end) > view.text.count(
                ")", start, end
            )
            spans.append((start, end + (stop or closes)))
    return spans


_ABBREVIATION = re.compile(r"(?:\b(?:inc|corp|ltd|co|jr)|\.[a-z])\.$", re.IGNORECASE)


def _next_name(tagged: Sequence[Tagged], end: int) -> int:
    return next((span.start for span in tagged if span.start >= end and span.probability > 0.4), end + _REACH)
